package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

func TestOAuthWithTheTypeScriptSDK(t *testing.T) {
	t.Parallel()
	for _, flavour := range []string{"v1", "v2"} {
		t.Run(flavour, func(t *testing.T) {
			t.Parallel()
			home := harness.NewHome(t)
			home.Run("call", "create_project", "name="+browser.Hostile)
			b := browser.Open(t, home)
			cmd := home.Command("node", "--no-warnings", "clients/oauth.ts", flavour, b.Gateway.URL+"/router/mcp")
			stdin, err := cmd.StdinPipe()
			harness.Must(t, err)
			client := harness.Start(t, cmd)
			printed := func(start string) string {
				t.Helper()
				harness.Await(t, start, func() bool { return client.Exited() || strings.Contains(client.Log(), start) })
				return harness.Match(t, client.Log(), start+`(.*)`)
			}
			store := func(text string) string {
				fmt.Fprintln(stdin, text)
				return printed(text + ": ")
			}

			b.Go(printed("visit "))
			b.Expect("SDK "+flavour, "a program on this device")
			b.Click("Keep it to some projects")
			b.Screenshot("consent")
			b.Click("consulting")
			b.Click("Allow")
			printed("connected")
			harness.Contains(t, store("Jays bury acorns"), "(id: 1")
			name := "SDK " + flavour + " (app)"
			if list := home.Run("token", "list"); !strings.Contains(list, "only ") || strings.Contains(list, "consulting") {
				t.Errorf("the consent was not narrowed:\n%s", list)
			}

			_, err = home.DB().Exec("UPDATE token_secrets SET expires_at = 1 WHERE refresh NOT NULL")
			harness.Must(t, err)
			harness.Contains(t, store("Swifts sleep aloft"), "(id: 2")
			if got := strings.Count(client.Log(), "saved tokens"); got != 2 {
				t.Errorf("the client was given tokens %d times, want 2", got)
			}

			home.Run("token", "revoke", name)
			harness.Contains(t, store("Owls turn their heads"), "UnauthorizedError")
		})
	}
}
