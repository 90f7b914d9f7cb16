package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

func TestInstallAddonFromGit(t *testing.T) {
	t.Parallel()
	home, repository := harness.NewHome(t), t.TempDir()
	git := func(args ...string) {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"}, args...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %q: %v\n%s", args, err, out)
		}
	}
	git("init")
	for _, version := range []string{"1.0.0", "2.0.0"} {
		text := `{"id":"tides","name":"Tides","description":"Knows the sea.","category":"sea","type":"skill","version":"` + version + `"}`
		harness.Must(t, os.WriteFile(filepath.Join(repository, "manifest.json"), []byte(text), 0o600))
		git("add", ".")
		git("commit", "-m", version)
		git("tag", "v"+version)
	}
	url := "file://" + filepath.ToSlash(repository)
	harness.Contains(t, home.Fail("addon", "install", url), "--yes")
	harness.Contains(t, home.Run("addon", "list"), "No add-ons")
	for ref, version := range map[string]string{"": "2.0.0", "#v1.0.0": "1.0.0"} {
		home.Run("addon", "install", url+ref, "--yes")
		harness.Contains(t, home.Run("addon", "list"), "tides", version)
	}
	harness.Contains(t, home.Run("addon", "remove", "tides"), "Removed tides")
}
