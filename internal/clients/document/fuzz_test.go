package document_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/clients/document"
)

// Whatever parses can be given a server and have it taken away, and its other settings stay.
func FuzzEdit(f *testing.F) {
	f.Add(false, "// mine\n{\"theme\": [1, {\"a\": null}], /* c */ \"servers\": {\"x\": {},},}")
	f.Add(true, "theme = \"dark\" # mine\n[servers.x]\nargs = [\n 'a', \"\"\"b\"\"\",\n]\n[[other]]\nk.l = {m = 1}\n")
	f.Fuzz(func(t *testing.T, isTOML bool, text string) {
		format := map[bool]document.Format{false: document.JSON, true: document.TOML}[isTOML]
		d, err := document.Parse(format, []byte(text))
		if err != nil {
			return
		}
		theme, path := d.Get([]string{"theme"}), []string{"servers", "crow", "command"}
		if d.Set(path[:2], document.Object{{Key: "command", Value: "crow"}}) != nil {
			return
		}
		if d, err = document.Parse(format, d.Bytes()); err != nil || d.Get(path) != "crow" {
			t.Fatalf("the server was not added: %v", err)
		}
		if err := d.Delete(path[:2]); err == nil && d.Get(path) != nil {
			t.Errorf("the server is still in %q", d.Bytes())
		}
		if now := d.Get([]string{"theme"}); !reflect.DeepEqual(now, theme) && !strings.Contains(text, "nan") {
			t.Errorf("another setting went from %v to %v", theme, now)
		}
	})
}
