package e2e

import (
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

func TestNestSkills(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	router := connectAs(t, home, "cursor", "router")
	read := func() string { return router.Call("crow_discover", args{"action": "skill:consulting"}) }
	b := browser.Open(t, home)
	b.Press("Skills")
	b.Screenshot("skills")
	b.Press("consulting")
	b.Fill("Text", "Offer tea before any pitch.")
	b.Press("Save")
	b.Screenshot("skill")
	harness.Contains(t, read(), "Offer tea")
	b.Press("Reset")
	b.Press("Confirm")
	harness.Contains(t, read(), "crow_consulting_promote")
}
