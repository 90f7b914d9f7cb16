package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// TestNewAddon takes each template from `crow addon new` to its first calls, outside the checkout.
func TestNewAddon(t *testing.T) {
	t.Parallel()
	for language, prepare := range map[string]func(workshop){"go": prepareGo, "js": prepareJS, "python": preparePython} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			home := harness.NewHome(t)
			parent := t.TempDir()
			w := workshop{t, filepath.Join(parent, "bird-log")}
			create := home.Command(home.Binary, "addon", "new", "bird-log", "--lang", language)
			harness.Contains(t, workshop{t, parent}.output(create), "cd bird-log", "crow addon install .")
			prepare(w)
			w.output(home.Command(home.Binary, "addon", "check", "."))
			w.output(home.Command(home.Binary, "addon", "install", ".", "--yes"))
			harness.Must(t, os.RemoveAll(w.dir)) // the installed copy stands alone

			harness.Contains(t, home.Run("call", "bird-log/crow_bird_log_add", "title=Herons", "body=Nesting by the weir"), "(id: 1)")
			query := args{"query": `"weir* (`}
			harness.Contains(t, home.Stdio("bird-log").Call("crow_bird_log_search", query), "Herons")
			routed := args{"action": "crow_bird_log_search", "params": query}
			harness.Contains(t, home.Stdio("router").Call("crow_tools", routed), "Herons")

			var shared int
			harness.Must(t, home.DB().QueryRow("SELECT count(*) FROM sqlite_schema WHERE name LIKE 'entries%'").Scan(&shared))
			if shared > 0 {
				t.Error("the add-on made its table in Crow's own database")
			}
		})
	}
}

func TestNewAddonRefusesCrowsOwnNames(t *testing.T) {
	home := harness.NewHome(t)
	t.Chdir(t.TempDir())
	for _, name := range []string{"memory", "crow-memory", "router"} {
		harness.Contains(t, home.Fail("addon", "new", name, "--lang", "js"), "is taken")
	}
	harness.Contains(t, home.Fail("addon", "new", "../birds", "--lang", "js"), "lower-case")
}

// A workshop is the folder in which an author works.
type workshop struct {
	t   *testing.T
	dir string
}

func (w workshop) output(cmd *exec.Cmd) string {
	w.t.Helper()
	cmd.Dir = w.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%q: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

// run runs one of the author's own tools, with their environment.
func (w workshop) run(program string, args ...string) string {
	w.t.Helper()
	return w.output(exec.Command(program, args...))
}

func (w workshop) read(path string) string {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	text, err := os.ReadFile(path)
	harness.Must(w.t, err)
	return string(text)
}

// pinned returns a path in the folder of the packages that CI has installed.
func (w workshop) pinned(path ...string) string {
	w.t.Helper()
	abs, err := filepath.Abs(filepath.Join("clients", filepath.Join(path...)))
	harness.Must(w.t, err)
	return abs
}

func prepareGo(w workshop) {
	w.run("go", "mod", "tidy")
	w.run("go", "build", "-o", "bin/server")
	harness.Contains(w.t, w.run("go", "test", "./..."), "ok  \tcrow-bird-log/server")
	w.run("go", "vet", "./...")
	if unformatted := w.run("gofmt", "-l", "."); unformatted != "" {
		w.t.Errorf("not formatted: %s", unformatted)
	}
}

// prepareJS stands in for `npm install` by copying CI's packages, which must be of the versions asked for.
func prepareJS(w workshop) {
	type npmPackage struct {
		Version                       string
		Dependencies, DevDependencies map[string]string
	}
	read := func(path string) (p npmPackage) {
		harness.Must(w.t, json.Unmarshal([]byte(w.read(path)), &p))
		return p
	}
	var install func(name string)
	install = func(name string) {
		from, to := w.pinned("node_modules", name), filepath.Join(w.dir, "node_modules", name)
		_, nested := os.Stat(from) // then it came with the package that needs it
		if _, err := os.Stat(to); err == nil || nested != nil {
			return
		}
		harness.Must(w.t, os.MkdirAll(filepath.Dir(to), 0o700))
		w.run("cp", "-R", from, to)
		inner, err := filepath.Glob(filepath.Join(from, "node_modules", "*", "package.json"))
		harness.Must(w.t, err)
		for _, file := range append(inner, filepath.Join(from, "package.json")) {
			for dependency := range read(file).Dependencies {
				install(dependency)
			}
		}
	}
	own := read("package.json")
	for _, list := range []map[string]string{own.Dependencies, own.DevDependencies} {
		for name, version := range list {
			if have := read(w.pinned("node_modules", name, "package.json")).Version; have != version {
				w.t.Fatalf("the template asks for %s %s, but %s is tested", name, version, have)
			}
			if name != "typescript" && name != "@biomejs/biome" { // these two are on PATH
				install(name)
			}
		}
	}
	harness.Match(w.t, w.run("npm", "test"), `\bpass 1\b`)
	w.run("npm", "run", "lint")
}

// preparePython stands in for `pip install` with a path to CI's packages, which must be of the versions asked for.
func preparePython(w workshop) {
	wanted := strings.Fields(w.read("requirements.txt") + w.read("requirements-dev.txt"))
	harness.Contains(w.t, w.read(w.pinned("requirements.txt")), wanted...)
	const python = ".venv/bin/python"
	packages := func(python string) string {
		return strings.TrimSpace(w.run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))
	}
	w.run("python3", "-m", "venv", "--without-pip", ".venv")
	harness.Must(w.t, os.WriteFile(filepath.Join(packages(python), "ci.pth"), []byte(packages("python3")), 0o600))
	harness.Contains(w.t, w.run(python, "-m", "unittest"), "Ran 1 test")
	w.run("ruff", "check")
	w.run("ruff", "format", "--check")
	w.run(python, "-m", "mypy")
}
