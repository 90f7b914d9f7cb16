package launch_test

import (
	"testing"

	"github.com/crow-mcp/crow/internal/launch"
)

// What is stored and approved is what was read.
func FuzzParse(f *testing.F) {
	f.Add(`{"command":"node","args":["/srv/a b.js","é"],"envVars":["KEY"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := launch.Parse(text)
		if err != nil {
			return
		}
		if again, err := launch.Parse(spec.Text()); err != nil || again.Text() != spec.Text() {
			t.Errorf("%s became %s, %v", spec.Text(), again.Text(), err)
		}
	})
}
