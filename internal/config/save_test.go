package config_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/property"
)

func TestSave(t *testing.T) {
	for name, c := range map[string]struct {
		before, value, after string
		refused              bool
	}{
		"empty file":       {"", "new", "Z='new'\n", false},
		"no last newline":  {"# mine\nA=$1", "new", "# mine\nA=$1\nZ='new'\n", false},
		"in place":         {"A=1\n\nexport Z=\"a #b\" # why\n# Z=old\n", "new", "A=1\n\nexport Z='new' # why\n# Z=old\n", false},
		"twice":            {"Z=1\nA=1\nZ=2\n", "new", "Z='new'\nA=1\n", false},
		"Windows":          {"\ufeffA=1\r\nZ=1\r\n", "new", "A=1\r\nZ='new'\r\n", false},
		"removed":          {"Z=1 # why\nA=1\n", "", "# why\nA=1\n", false},
		"inside a value":   {"A=\"x\nZ=1\ny\"\n", "new", "", true},
		"broken file":      {"A=\"open\n", "new", "", true},
		"a second setting": {"A=1\n", "x'\nB='2", "A=1\nZ=\"x'\\nB='2\"\n", false},
		"a Windows path":   {"", `C:\new\`, `Z='C:\new\'` + "\n", false},
		"JSON":             {"", `{"a": "$b #c"}`, `Z='{"a": "$b #c"}'` + "\n", false},
		"a lone return":    {"A=1\n", "x\ry", "", true},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			cfg, err := config.Load(func(name string) string { return map[string]string{"CROW_HOME": home}[name] })
			if err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(home, ".env")
			if err := os.WriteFile(path, []byte(c.before), 0o644); err != nil {
				t.Fatal(err)
			}
			if err := cfg.Save("Z", c.value); (err != nil) != c.refused {
				t.Fatalf("got error %v, want one: %t", err, c.refused)
			}
			if c.refused {
				c.after = c.before
			}
			if got, _ := os.ReadFile(path); string(got) != c.after {
				t.Errorf("the file holds %q, want %q", got, c.after)
			}
			if c.refused {
				return
			}
			if saved, err := cfg.Saved("Z"); saved != c.value || err != nil {
				t.Errorf("Saved gives %q, %v", saved, err)
			}
			if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("the mode is %v", info.Mode())
			}
		})
	}
}

func TestAnyValueComesBackOrIsRefused(t *testing.T) {
	home := t.TempDir()
	cfg, err := config.Load(func(name string) string { return map[string]string{"CROW_HOME": home}[name] })
	if err != nil {
		t.Fatal(err)
	}
	property.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.RuneFrom([]rune("an'\"\\$#= \n{é")), 1, 8, -1).Draw(t, "value")
		want, _ := cfg.Saved("Z")
		if cfg.SaveAll(map[string]string{"A": "1", "Z": value}) == nil {
			want = value
		} else if !strings.ContainsAny(value, "'\n") {
			t.Fatalf("%q was refused", value)
		}
		if got, err := cfg.Saved("Z"); got != want || err != nil {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}
