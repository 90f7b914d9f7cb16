package manifest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/addon/manifest"
)

func FuzzParse(f *testing.F) {
	f.Add(`{"id":"tides","name":"Tides","description":"Tide tables","version":"1.0.0","type":"mcp-server","category":"other",
		"server":{"command":"node","args":["a.js"],"envKeys":["KEY"]},"env_vars":[{"name":"PORT","default":80}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := manifest.Parse([]byte(text))
		if err != nil {
			return
		}
		if !manifest.ValidID(m.ID) || !filepath.IsLocal(m.ID) {
			t.Errorf("the id %q was accepted", m.ID)
		}
		for _, v := range m.Variables() {
			if strings.ContainsAny(v.Name, "=\n") {
				t.Errorf("the variable %q was accepted", v.Name)
			}
		}
	})
}
