package crowcmd

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestMCPConfigFollowsOutsideServers(t *testing.T) {
	d := newDesk(t)
	d.crow(0, "integration add north --yes -- "+strings.Join(outsidetest.New(t).Command(), " "))
	d.shows(d.crow(0, "mcp-config"), "added     crow-north")
	if args := d.entries(".mcp.json")["crow-north"].Args; strings.Join(args, " ") != "stdio north" {
		t.Errorf("its entry runs %q", args)
	}
	for _, mode := range []string{"north", "tools"} {
		if d.crow(0, "connect cursor --mode "+mode); strings.Join(d.cursor().Args, " ") != "stdio "+mode {
			t.Errorf("--mode %s runs %q", mode, d.cursor().Args)
		}
	}
	d.shows(d.crow(1, "connect cursor --mode nort"), "north")
	d.shows(d.crow(0, "context"), "north")
	d.shows(d.crow(1, "stdio nort"), "birds, tides, north")
	d.shows(d.crow(0, "mcp-config --router"), "removed   crow-north")
	d.crow(0, "mcp-config")
	d.crow(0, "integration remove north")
	d.shows(d.crow(0, "mcp-config"), "removed   crow-north", "unchanged crow-birds")
}

func TestCommandsNameAMissingVariable(t *testing.T) {
	d := newDesk(t)
	crowWith := func(line string) string {
		var out strings.Builder
		run(t.Context(), strings.Fields(line), strings.NewReader(""), &out, &out, []crow.Factory{func(*crow.Env) crow.Server {
			return crow.Server{Name: "tides", Summary: "Keeps tides.", Needs: []string{"TIDES_KEY"}}
		}})
		return out.String()
	}
	t.Setenv("TIDES_KEY", "")
	for _, line := range []string{"mcp-config", "doctor", "stdio tides"} {
		d.shows(crowWith(line), "tides is left out until you set TIDES_KEY", "!crow-tides")
	}
	t.Setenv("TIDES_KEY", "sesame")
	d.shows(crowWith("mcp-config"), "crow-tides", "!TIDES_KEY")
}
