package feed

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// identify names each entry after its id, else its link, recording, title or
// content, and drops those that are listed twice. The entries are newest first.
//
// Where several share a name, the oldest keeps it and the others add what sets
// them apart. So a new entry is never mistaken for one that was read before.
func identify(entries []entry) []entry {
	named, listed := map[string]bool{}, map[string]bool{}
	for i, e := range slices.Backward(entries) {
		var recording string
		if len(e.Enclosures) > 0 {
			recording, _, _ = strings.Cut(e.Enclosures[0].URL, "?") // a query often changes at each reading
		}
		content := cmp.Or(e.Title, e.Description, e.Content)
		name := digest(cmp.Or(strings.TrimSpace(e.GUID), e.Link, recording, content))
		full := digest(name, e.Link, recording, content, e.Published)
		switch {
		case listed[full]:
		case named[name]:
			entries[i].id = full
		default:
			entries[i].id = name
		}
		named[name], listed[full] = true, true
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.id == "" })
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
