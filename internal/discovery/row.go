package discovery

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow/internal/catalog"
)

// A tool is embedded by what it is for: the first line of its help, or the start of an outside
// tool's description. What follows is mostly how to call it, and counts only for its words.
const (
	maxGist  = 400
	maxWords = 2000
)

// A row is what is searched of one action. Its title and text are embedded.
type row struct{ tool, title, text, labels string }

func rowOf(a *catalog.Action) row {
	// The name is among the labels too, as it says the most.
	title := spaced(a.Short)
	if a.Foreign == nil {
		purpose, usage, _ := strings.Cut(a.Help, "\n")
		return row{a.Short, title, a.Summary + " " + purpose, strings.Join([]string{a.Server.Name, title, usage, a.Params.Signature()}, " ")}
	}
	description := strings.Join(strings.Fields(a.Foreign.Title+" "+a.Foreign.Description), " ")
	gist := fmt.Sprintf("%.*s", maxGist, description)
	server := spaced(cmp.Or(a.Server.Outside.Title, a.Server.Name))
	// A long description must not drown the name, so that is repeated.
	labels := []string{server, title, title, title, description[len(gist):]}
	for _, field := range a.Foreign.Shape().Fields {
		labels = append(labels, spaced(field.Name), field.Doc)
	}
	return row{a.Short, server + ": " + title, gist, fmt.Sprintf("%.*s", maxWords, strings.Join(labels, " "))}
}

// spaced writes a name as words: "get_page", "getPage" and "GETPage" have two each.
func spaced(name string) string {
	var out []rune
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			r = ' '
		} else if i > 0 && unicode.IsUpper(r) &&
			(unicode.IsLower(runes[i-1]) || unicode.IsUpper(runes[i-1]) && i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])) {
			out = append(out, ' ')
		}
		out = append(out, r)
	}
	return string(out)
}
