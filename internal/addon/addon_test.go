package addon_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/addon"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

const page = "/dashboard/extensions"

func TestMain(m *testing.M) {
	outsidetest.Main()
	m.Run()
}

type object = map[string]any

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o700) != nil {
		t.Fatal("cannot write", path)
	}
}

func read(path string) string {
	data, err := os.ReadFile(path)
	return fmt.Sprint(string(data), err)
}

// bundle writes the add-on "tides", whose server is the mock, if any, with main.txt as its script.
func bundle(t *testing.T, mock *outsidetest.Mock, script string, more object) string {
	t.Helper()
	dir, fields := t.TempDir(), object{"id": "tides", "name": "Tides", "description": "Knows the sea.", "category": "sea", "type": "bundle"}
	if mock != nil {
		fields["server"] = object{"command": mock.Command()[0], "args": append(mock.Command()[1:], "main.txt")}
	}
	maps.Copy(fields, more)
	text, _ := json.Marshal(fields)
	write(t, filepath.Join(dir, "manifest.json"), string(text))
	write(t, filepath.Join(dir, "main.txt"), script)
	return dir
}

func install(c *crowtest.Crow, source string, values map[string]string) error {
	m := apptest.Of(c).Addons
	staged, err := m.Stage(c.Context(), source)
	if err != nil {
		return err
	}
	defer staged.Close()
	plan, err := m.Plan(c.Context(), staged, values)
	if err != nil {
		return err
	}
	return m.Install(c.Context(), plan)
}

func call(c *crowtest.Crow, tool string) string {
	result, err := c.Env.Outside.Call(c.Context(), crow.OutsideCall{Server: "tides", Tool: tool})
	return fmt.Sprintln(result.Text(), err)
}

func TestLifeInTheNest(t *testing.T) {
	c, mock := crowtest.New(t), outsidetest.New(t)
	source := bundle(t, mock, "one", object{"panel": "panel.js", "skills": []string{"main.txt"},
		"env_vars": []object{{"name": "TIDE_KEY", "required": true, "secret": true}, {"name": "UNITS", "default": "feet"}, {"name": "SPARE"}}})
	write(t, filepath.Join(source, ".env"), "AUTHORS=secret")
	review := c.Page(page).Submit("Review the add-on", crowtest.Args{"source": source})
	c.Want(review.Text, "Real path of argument 3", addon.NoPanel, "left out until these have a value: TIDE_KEY")
	one := review.Submit("Install and run exactly this", nil)
	c.Want(c.Page(page).Text, "needs TIDE_KEY")
	if mock.Starts() != 0 {
		t.Fatal("it ran without its variable")
	}
	c.WantNo(one.Within("Variables").Submit("Save in .env", crowtest.Args{"value-TIDE_KEY": "sesame"}).Text, "sesame")
	data, env := launch.AddonData(apptest.Of(c).Config, "tides"), call(c, "env")
	c.Want(env, "TIDE_KEY=sesame", "UNITS=feet", "CROW_ADDON_DATA="+data)
	c.WantNo(env+read(filepath.Join(apptest.Of(c).Config.Home, "bundles", "tides", ".env")), "SPARE", "AUTHORS")
	c.Want(c.Page("/dashboard/skills/main").Value("text"), "one")
	c.Want(c.Page("/dashboard/integrations").Text, "No integrations")

	write(t, filepath.Join(data, "log"), "high water")
	removal, err := apptest.Of(c).Addons.Remove(c.Context(), "tides", false)
	c.Want(fmt.Sprint(removal, err, read(filepath.Join(data, "log")), call(c, "env")), "TIDES__TIDE_KEY", "high water", "no outside server")
	c.Want(c.Page(page).Text, "No add-ons")
	if _, err := apptest.Of(c).Addons.Remove(c.Context(), "tides", true); err != nil {
		t.Fatal(err)
	}
	c.WantNo(read(filepath.Join(data, "log"))+read(apptest.Of(c).Config.EnvFile()), "high water", "sesame")
}

func TestAFailedInstallChangesNothing(t *testing.T) {
	c, good, bad := crowtest.New(t), outsidetest.New(t), outsidetest.New(t).SetMode(outsidetest.CrashesAtStart)
	variables, bundles := object{"env_vars": []object{{"name": "TIDE_KEY"}}}, launch.BundlesDir(apptest.Of(c).Config.Home)
	broken := bundle(t, bad, "two", variables)
	write(t, filepath.Join(broken, "pyproject.toml"), "")
	c.Want(fmt.Sprint(install(c, broken, map[string]string{"TIDE_KEY": "second"})), "nothing has changed", "fatal:", "uv sync")
	if left, _ := os.ReadDir(bundles); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	c.Want(call(c, "env"), "no outside server")
	if err := install(c, bundle(t, good, "one", variables), map[string]string{"TIDE_KEY": "first"}); err != nil {
		t.Fatal(err)
	}
	c.Want(fmt.Sprint(install(c, broken, map[string]string{"TIDE_KEY": "second"})), "nothing has changed")
	c.Want(call(c, "env")+read(filepath.Join(bundles, "tides", "main.txt")), "TIDE_KEY=first", "one")
}

func TestPins(t *testing.T) {
	c, mock := crowtest.New(t), outsidetest.New(t)
	source := bundle(t, mock, "one", nil)
	for _, tool := range []string{"ebb", "flow"} {
		mock.SetTools(outsidetest.Tool(tool, "Tells."))
		err := install(c, source, nil)
		tools, _ := c.Env.Outside.Tools(c.Context(), "tides")
		if err != nil || len(tools) != 1 || tools[0].Name != tool {
			t.Fatalf("got %v, %v, want %s", tools, err, tool)
		}
	}
	write(t, filepath.Join(launch.BundlesDir(apptest.Of(c).Config.Home), "tides", "main.txt"), "two")
	c.Want(call(c, "flow"), "main.txt has changed")
}

func TestAServerCannotRegisterAnAddon(t *testing.T) {
	c := crowtest.New(t)
	err := c.Env.DB.Write(c.Context(), func(tx crow.Tx) error {
		return c.Env.Outside.Register(c.Context(), tx, crow.Registration{Name: "backend-1", Kind: crow.OutsideCommand, Connection: `{"command":"./x","addon":{"id":"tides"}}`})
	})
	c.Want(fmt.Sprint(err), "only `crow addon install`")
}
