package arrival

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/crow-mcp/crow"
)

const citedPart = `@[1-9]\d{0,8}(?:,[^\[\];@\n]*)?`

// Citation is the pattern of [@12], [@12, p. 4] and [@12; @13].
const Citation = `\[` + citedPart + `(?:[;,] ?` + citedPart + `)*\]`

var (
	// citationOrLink also finds the parenthesis that makes one the text of a link.
	citationOrLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(Citation + `\(?`) })
	citedSource    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@\d+`) })
)

// MovedCitations returns Markdown whose citations follow their sources.
func MovedCitations(md string, to crow.Moves) string {
	return citationOrLink().ReplaceAllStringFunc(md, func(citation string) string {
		if citation[len(citation)-1] == '(' {
			return citation
		}
		return citedSource().ReplaceAllStringFunc(citation, func(mark string) string {
			id, _ := strconv.Atoi(mark[1:]) // the pattern admits only a number
			return fmt.Sprint("@", to.ID("research_sources", crow.ID(id)))
		})
	})
}
