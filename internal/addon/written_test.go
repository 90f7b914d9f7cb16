package addon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestWhatIsWrittenIntoABundleOutlastsIt(t *testing.T) {
	c, mock := crowtest.New(t), outsidetest.New(t)
	version := func(mock *outsidetest.Mock, text string, files ...string) string {
		dir := bundle(t, mock, text, object{"server": object{"command": mock.Command()[0], "args": append(mock.Command()[1:], "main.txt", "--data=state")}})
		for _, name := range append(files, "lib.js", "seed.db", "help.txt", "package.json", "bin/helper") {
			write(t, filepath.Join(dir, name), text)
		}
		return dir
	}
	config := apptest.Of(c).Config
	installed := filepath.Join(launch.BundlesDir(config.Home), "tides")
	holds := func(files map[string]string) {
		t.Helper()
		for name, want := range files {
			if got := read(filepath.Join(installed, name)); want != "" && got != want+"<nil>" || want == "" && got[:4] != "open" {
				t.Errorf("%s holds %q, want %q", name, got, want)
			}
		}
	}
	if err := install(c, version(mock, "one", "dropped.txt"), nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"state/log.json", "seed.db", "lib.js", "clash/x", "node_modules/a/cache", "package.json", "bin/helper", "uv.lock"} {
		write(t, filepath.Join(installed, name), "mine")
	}
	if err := os.Chmod(filepath.Join(installed, "bin", "helper"), 0o700); err != nil {
		t.Fatal(err)
	}
	call(c, "env") // so that it runs, and must be waited for

	broken := version(outsidetest.New(t).SetMode(outsidetest.CrashesAtStart), "bad")
	c.Want(fmt.Sprint(install(c, broken, nil)), "nothing has changed")
	holds(map[string]string{"state/log.json": "mine", "lib.js": "mine", "help.txt": "one"})

	review := c.Page(page).Submit("Review the add-on", crowtest.Args{"source": version(mock, "two", "seed.db-wal", "clash")})
	c.Want(review.Text, "stays there: seed.db, state/log.json.", "set-aside: bin/helper, clash/x, lib.js, package.json, uv.lock.")
	c.Want(review.Submit("Install and run exactly this", nil).Text, "Installed tides.")
	holds(map[string]string{
		"state/log.json": "mine", "seed.db": "mine", "lib.js": "two", "help.txt": "two", "clash": "two",
		"package.json": "two", "bin/helper": "two", "uv.lock": "", "seed.db-wal": "", "dropped.txt": "", "node_modules/a/cache": "",
	})
	aside, _ := filepath.Glob(filepath.Join(launch.AddonData(config, "tides"), "set-aside", "*"))
	if len(aside) != 1 {
		t.Fatalf("set aside: %q", aside)
	}
	c.Want(read(filepath.Join(aside[0], "lib.js"))+read(filepath.Join(aside[0], "clash", "x")), "mine<nil>mine<nil>")

	for _, deleteData := range []bool{false, true} {
		removal, err := apptest.Of(c).Addons.Remove(c.Context(), "tides", deleteData)
		if err != nil || install(c, version(mock, "three"), nil) != nil {
			t.Fatal("cannot remove and install it again", err)
		}
		if deleteData {
			holds(map[string]string{"state/log.json": "", "seed.db": "three"})
		} else {
			c.Want(removal.String(), "returns if you install it again")
			holds(map[string]string{"state/log.json": "mine", "seed.db": "mine", "help.txt": "three"})
		}
	}
}
