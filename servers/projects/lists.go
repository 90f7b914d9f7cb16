package projects

import "strings"

// those returns the elements that fit, and leaves all as it is.
func those[T any](all []T, fits func(T) bool) (found []T) {
	for _, element := range all {
		if fits(element) {
			found = append(found, element)
		}
	}
	return found
}

// joinFilled joins the parts that are not empty.
func joinFilled(gap string, parts ...string) string {
	return strings.Join(those(parts, func(part string) bool { return part != "" }), gap)
}
