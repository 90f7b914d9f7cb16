package addon_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

// TestAKilledInstall runs itself again as the process that installs, and kills that while the new version starts.
func TestAKilledInstall(t *testing.T) {
	if source := os.Getenv("INSTALL_SOURCE"); source != "" {
		c := crowtest.NewWith(t, map[string]string{"CROW_HOME": os.Getenv("INSTALL_HOME")})
		t.Fatal("it was not killed:", install(c, source, map[string]string{"TIDE_KEY": "second"}))
	}
	c, hanging := crowtest.New(t), outsidetest.New(t).SetMode(outsidetest.HangsAtStart)
	home, variables := apptest.Of(c).Config.Home, object{"env_vars": []object{{"name": "TIDE_KEY"}}}
	bundles, data := launch.BundlesDir(home), filepath.Join(launch.AddonData(apptest.Of(c).Config, "tides"), "log")
	killed := func(whileItRuns string) *crowtest.Crow {
		t.Helper()
		starts := hanging.Starts()
		installer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAKilledInstall$")
		installer.Env = append(os.Environ(), "INSTALL_HOME="+home, "INSTALL_SOURCE="+bundle(t, hanging, "two", variables), "TMPDIR="+t.TempDir())
		if err := installer.Start(); err != nil {
			t.Fatal(err)
		}
		for end := time.Now().Add(time.Minute); hanging.Starts() == starts; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(end) {
				t.Fatal("the new version never started")
			}
		}
		c.Another() // must leave alone an installation that is under way
		c.Want(read(filepath.Join(bundles, "tides", "main.txt")), whileItRuns)
		_ = installer.Process.Kill()
		_ = installer.Wait()
		write(t, data, "written since")
		return c.Another()
	}

	next := killed("two")
	left, _ := os.ReadDir(bundles)
	c.Want(fmt.Sprint(left, call(next, "env"), read(data)), "[]", "no outside server", "written since")
	c.WantNo(read(apptest.Of(c).Config.EnvFile()), "second")

	if err := install(c, bundle(t, outsidetest.New(t), "one", variables), map[string]string{"TIDE_KEY": "first"}); err != nil {
		t.Fatal(err)
	}
	next = killed("two")
	left, _ = os.ReadDir(bundles)
	c.Want(fmt.Sprint(left, call(next, "env"), read(filepath.Join(bundles, "tides", "main.txt"))), "[d tides/]", "TIDE_KEY=first", "one<nil>")
}
