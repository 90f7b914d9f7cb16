package work

import (
	"slices"
	"strings"
)

// FormatNames writes names for people to read and edit, with semicolons
// between them. [ParseNames] reads the text back to the same names.
func FormatNames(names []Name) string {
	texts := make([]string, len(names))
	for i, name := range names {
		for _, texts[i] = range name.spellings() {
			if !strings.ContainsFunc(texts[i], isSemicolon) || isEnclosed(texts[i]) {
				if slices.Equal(parseGroup(texts[i], len(names) > 1), names[i:i+1]) {
					break
				}
			}
		}
	}
	return strings.Join(texts, "; ")
}

// spellings lists ways to write n, from the plainest to one that is never misread.
func (n Name) spellings() []string {
	if n.Literal != "" {
		return []string{n.Literal, "{" + escape(n.Literal) + "}"}
	}
	family := joinFilled(" ", n.Particle, n.Family)
	var labelled []string
	for _, field := range n.labels() {
		if *field.value != "" {
			labelled = append(labelled, field.label+"={"+escape(*field.value)+"}")
		}
	}
	return []string{
		joinFilled(" ", n.Given, family, n.Suffix),
		joinFilled(" ", n.Family, n.Given),
		joinFilled(", ", family, n.Given, n.Suffix),
		joinFilled(" ", n.Given, n.Particle, "{"+n.Family+"}", n.Suffix),
		joinFilled(" ", "{"+n.Given+"}", n.Particle, "{"+n.Family+"}", n.Suffix),
		strings.Join(labelled, ", "),
	}
}

type labelledField struct {
	label string
	value *string
}

func (n *Name) labels() []labelledField {
	return []labelledField{{"family", &n.Family}, {"given", &n.Given}, {"prefix", &n.Particle}, {"suffix", &n.Suffix}}
}

// parseLabelled reads BibLaTeX's form: "family=Berg, given=Jan, prefix=van".
func parseLabelled(text string) (name Name, ok bool) {
	if !strings.Contains(text, "=") {
		return Name{}, false
	}
	for _, piece := range split(text, isComma) {
		label, value, _ := strings.Cut(piece, "=")
		for _, field := range name.labels() {
			if strings.TrimSpace(label) == field.label {
				*field.value = unbrace(strings.TrimSpace(value))
			}
		}
	}
	return name, name != Name{}
}

func joinFilled(sep string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, isBlank), sep)
}
