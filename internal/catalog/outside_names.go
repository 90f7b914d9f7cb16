package catalog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crow-mcp/crow/internal/suggest"
)

// nameForClients gives each tool its own name, if clients accept that and no
// other tool is called so. Any other gets its server's name in front, and if
// need be a checksum behind.
func (r *Roster) nameForClients() {
	r.listed = map[string]*Action{}
	var rest []*Action
	for _, s := range r.Servers {
		for _, a := range s.Actions {
			if key := suggest.Key(a.Name); len(r.byKey[key]) == 1 && key != readerKey && a.Name == clientSafe(a.Name) {
				a.Foreign.Listed, r.listed[a.Name] = a.Name, a
			} else {
				rest = append(rest, a)
			}
		}
	}
	wanted := map[string]int{}
	for _, a := range rest {
		a.Foreign.Listed = clientSafe(a.Address())
		wanted[a.Foreign.Listed]++
	}
	for _, a := range rest {
		name := a.Foreign.Listed
		for try := 0; wanted[name] > 1 || r.listed[name] != nil || r.byKey[suggest.Key(name)] != nil; try++ {
			sum := sha256.Sum256(fmt.Append(nil, a.Address(), try))
			name = fmt.Sprintf("%.*s_%x", maxName-7, a.Foreign.Listed, sum[:3])
		}
		a.Foreign.Listed, r.listed[name] = name, a
	}
}

// clientSafe returns name as up to maxName ASCII letters, digits, hyphens and
// underscores, which start with a letter and never as Crow's own names do.
func clientSafe(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-') {
			return r
		}
		return '_'
	}, name)
	if name == "" || !unicode.IsLetter(rune(name[0])) || strings.HasPrefix(strings.ToLower(name), "crow_") {
		name = "x_" + name
	}
	return name[:min(len(name), maxName)]
}

// OwnName returns the name of an outside tool in a list of its server's alone:
// the one that it gave itself, if every client accepts that.
func (f *Foreign) OwnName() string {
	short := strings.TrimPrefix(f.Name, "crow_")
	if short != clientSafe(short) || len(f.Name) > maxName || f.Name == "crow_read_result" {
		return f.Listed
	}
	return f.Name
}

// Clashes reports whether a declared or another outside tool has the name of this outside one.
func (c *Catalog) Clashes(ctx context.Context, a *Action) bool {
	own := c.lookUp("", a.Name)
	roster, err := c.Roster(ctx)
	return err != nil || own != nil && own.Name == a.Name || len(roster.byKey[suggest.Key(a.Name)]) > 1
}
