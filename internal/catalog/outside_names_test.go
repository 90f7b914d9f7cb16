package catalog

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/outside"
	"github.com/crow-mcp/crow/internal/property"
)

func TestListedNamesAreSafeAndUnique(t *testing.T) {
	safe := regexp.MustCompile(`^[A-Za-z][\w-]{0,47}$`)
	property.Check(t, func(t *rapid.T) {
		var snapshot outside.Snapshot
		for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`(crow|a|1|[._]){1,2}`), 1, 4, rapid.ID).Draw(t, "servers") {
			names := rapid.SliceOfNDistinct(rapid.StringMatching(`(crow_|a|A|b{50}|[_/ é\n]){1,3}`), 1, 6, rapid.ID).Draw(t, "tools")
			snapshot.Servers = append(snapshot.Servers, outside.Server{Registration: crow.Registration{Name: name},
				Tools: crow.Map(names, func(name string) crow.OutsideTool { return crow.OutsideTool{Name: name} })})
		}
		roster := new(Catalog).newRoster(&snapshot)
		for _, s := range roster.Servers {
			for _, a := range s.Actions {
				if name := a.Foreign.Listed; !safe.MatchString(name) || strings.HasPrefix(name, "crow_") || roster.Listed(name) != a || strings.Contains(a.Line(), "\n") {
					t.Fatalf("%q is listed as %q and %q", a.Address(), name, a.Line())
				}
			}
		}
	})
}
