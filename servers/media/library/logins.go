package library

import (
	"regexp"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

var login = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(https?://)[^/?#\s"<>]*@`) })

// DropLogins takes user:password out of every address in a record. A feed's
// may be in any of them, since a relative link is resolved against it.
func DropLogins(r crow.Record) {
	for column := range r {
		if text := r.Text(column); strings.Contains(text, "@") {
			r[column] = login().ReplaceAllString(text, "$1")
		}
	}
}
