package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// The tests that compile are not parallel, so that they starve no other.

func TestRelease(t *testing.T) {
	dist := filepath.Join(t.TempDir(), "a release")
	// Trimmed paths would make Go compile every library a second time.
	flags := "GOFLAGS=" + os.Getenv("GOFLAGS") + " -trimpath=false"
	targets := slices.Compact([]string{"linux-" + runtime.GOARCH, "linux-arm64"})
	runIn(t, "..", "env", append([]string{flags, "packaging/release.sh", "-o", dist}, targets...)...)
	sums := runIn(t, dist, "sha256sum", "--check", "--strict", "SHA256SUMS")
	version := harness.Match(t, sums, `crow-(\d+\.\d+\.\d+\S*)-linux-arm64.tar.gz: OK`)

	t.Run("the package", func(t *testing.T) {
		root := t.TempDir()
		dpkg := func(args ...string) {
			runIn(t, dist, "dpkg", append([]string{"--root", root, "--log", os.DevNull, "--force-not-root", "--force-bad-path"}, args...)...)
		}
		dpkg("--install", harness.Match(t, sums, `(crow_\S+_`+runtime.GOARCH+`.deb): OK`))
		binary := filepath.Join(root, "usr", "bin", "crow")
		harness.Contains(t, storeAndRecall(t, binary), "crow "+version+"\n")
		dpkg("--purge", "crow")
		if _, err := os.Stat(binary); err == nil {
			t.Error("purging the package left the program")
		}
	})

	t.Run("the arm64 archive on a Raspberry Pi 4's processor", func(t *testing.T) {
		dir, name := t.TempDir(), "crow-"+version+"-linux-arm64"
		runIn(t, dir, "tar", "-xf", filepath.Join(dist, name+".tar.gz"))
		harness.Contains(t, storeAndRecall(t, "qemu-aarch64", "-cpu", "cortex-a72", filepath.Join(dir, name, "crow")), "crow "+version+"\n")
	})
}

func TestInstallFromAClone(t *testing.T) {
	checkout, err := filepath.Abs("..")
	harness.Must(t, err)
	clone, bin := t.TempDir(), t.TempDir()
	runIn(t, clone, "git", "clone", "--depth=1", "file://"+checkout, ".")
	// At the checkout's path, Go finds the clone's packages in its cache.
	install := append(inPlaceOf(checkout, clone), "env", "GOBIN="+bin, "go", "install", "-C", checkout, "./cmd/crow")
	runIn(t, bin, install[0], install[1:]...)
	storeAndRecall(t, append(inPlaceOf(checkout, t.TempDir()), filepath.Join(bin, "crow"))...) // with no source to read
}

// inPlaceOf returns the start of a command that sees one folder at another's path.
func inPlaceOf(path, folder string) []string {
	return []string{"unshare", "--user", "--map-root-user", "--mount", "sh", "-c", `mount --bind "$0" "$1" && shift && exec "$@"`, folder, path}
}

// TestSystemdReadsTheUnit has systemd's own parser read the unit. It installs nothing.
func TestSystemdReadsTheUnit(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"my 100%h $HOME ; é", `Ada's "best" \n %h ${HOME}`} {
		units := t.TempDir()
		dir := filepath.Join(t.TempDir(), name)
		home := harness.NewHome(t, "CROW_HOME="+dir)
		runIn(t, units, "install", "-D", home.Binary, filepath.Join(dir, "crow"))
		home.Binary = filepath.Join(dir, "crow")
		harness.Must(t, os.WriteFile(filepath.Join(units, "crow.service"), []byte(home.Run("service", "install", "--print")), 0o600))

		verify := func(level string) string {
			return runIn(t, units, "env", "HOME="+units, "XDG_RUNTIME_DIR="+units, "SYSTEMD_LOG_LEVEL="+level,
				"systemd-analyze", "--user", "verify", "./crow.service")
		}
		if warnings := verify("warning"); strings.Contains(warnings, "crow.service") {
			t.Errorf("systemd warns:\n%s", warnings)
		}
		// At this level it prints what it has understood, with the command quoted as for a shell.
		understood := verify("debug")
		harness.Contains(t, understood[strings.Index(understood, "-> Unit crow.service")+1:], "Environment: CROW_HOME="+dir+"\n")
		words := runIn(t, units, "sh", "-c", `printf '%s\n' `+harness.Match(t, understood, `Command Line: (.*)`))
		if direct := home.Binary + "\nserve\n"; words != direct && words != "/bin/sh\n-c\nexec \"$0\" serve\n"+home.Binary+"\n" {
			t.Errorf("systemd would run %q, want %q", words, direct)
		}
	}
}

// storeAndRecall uses an installed Crow from outside the checkout, and returns its version line.
func storeAndRecall(t *testing.T, command ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	home := harness.NewHome(t)
	home.Binary = command[0]
	crow := func(args ...string) string { return home.Run(slices.Concat(command[1:], args)...) }
	crow("call", "store_memory", "content=The stopcock is behind the washing machine")
	harness.Contains(t, crow("call", "search_memories", "query=where is the stopcock?"), "behind the washing machine")
	home.CheckIntegrity()
	return crow("--version")
}

// runIn runs a program that must succeed, and returns all that it printed.
func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	return workshop{t, dir}.run(program, args...)
}
