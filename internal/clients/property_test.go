package clients_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/clients"
	"github.com/crow-mcp/crow/internal/property"
)

// A writer makes up a configuration file and remembers the comments in it.
type writer struct {
	*rapid.T
	comments []string
}

func (w *writer) pick(options ...string) string { return rapid.SampledFrom(options).Draw(w.T, "pick") }

// comment returns nothing, or a unique comment in one of the forms.
func (w *writer) comment(forms ...string) string {
	if w.pick("", "", "comment") == "" {
		return ""
	}
	text := fmt.Sprintf(`note %d, "{[`, len(w.comments))
	w.comments = append(w.comments, text)
	return fmt.Sprintf(w.pick(forms...), text)
}

// servers returns some entries, each a name followed by keys and values.
func (w *writer) servers() [][]string {
	all := [][]string{
		{"crow", "command", `"/old/crow"`, "timeout", "30"},
		{"crow-memory", "command", `"/old/crow"`, "args", `["stdio", "memory"]`},
		{"crow-core", "command", `"theirs"`, "args", `["#", "//"]`},
		{"crowbar", "url", `"https://example.test/mcp"`},
		{"tides", "command", `"tides"`, "big", "4611686018427387905"},
	}
	return rapid.Permutation(all).Draw(w.T, "order")[:rapid.IntRange(0, len(all)).Draw(w.T, "count")]
}

func (w *writer) object(pairs ...string) string {
	gap := func() string { return w.comment("/* %s */", " // %s\n") + w.pick("", " ", "\n", "\n\t", " \n    ") }
	text := "{"
	for i := 0; i < len(pairs); i += 2 {
		text += gap() + strconv.Quote(pairs[i]) + w.pick(":", ": ", " :\n") + pairs[i+1] + gap()
		if i+2 < len(pairs) || w.pick("", ",") != "" {
			text += ","
		}
	}
	return text + gap() + "}"
}

func (w *writer) json(root string) string {
	var servers []string
	for _, s := range w.servers() {
		if s[0] == "crow-memory" { // it will be removed, with the comments inside it
			servers = append(servers, s[0], `{"command": "/old/crow", "args": ["stdio", "memory"]}`)
		} else {
			servers = append(servers, s[0], w.object(s[1:]...))
		}
	}
	return w.object("theme", `"dark"`, root, w.object(servers...))
}

func (w *writer) toml() string {
	end := func() string { return w.comment(" # %s", "\n# %s") + w.pick("\n", "\n\n") }
	text, layout := `theme = "dark"`+end(), w.pick("headers", "dotted", "table", "inline")
	if layout == "table" {
		text += "[mcp_servers]" + end()
	}
	var inline []string
	for _, s := range w.servers() {
		var pairs []string
		for i := 1; i < len(s); i += 2 {
			pairs = append(pairs, s[i]+" = "+s[i+1])
		}
		lines := func(prefix string) (text string) {
			for _, pair := range pairs {
				text += w.pick("", "\t") + prefix + pair + end()
			}
			return text
		}
		braced := s[0] + " = { " + strings.Join(pairs, ", ") + " }"
		switch {
		case layout == "headers":
			text += fmt.Sprintf(w.pick("[mcp_servers.%s]", "[ mcp_servers . %q ]"), s[0]) + end() + lines("")
		case layout == "dotted":
			text += lines("mcp_servers." + s[0] + ".")
		case layout == "inline":
			inline = append(inline, w.pick(braced, s[0]+"."+strings.Join(pairs, ", "+s[0]+".")))
		case w.pick("", "braced") == "":
			text += lines(s[0] + ".")
		default:
			text += braced + end()
		}
	}
	if layout == "inline" {
		text += "mcp_servers = {" + strings.Join(inline, ", ") + "}" + end()
	}
	return text + w.pick("", "[profiles.fast]\nmodel = 'small'")
}

func TestMergeKeepsEverythingElseAndIsIdempotent(t *testing.T) {
	dir := t.TempDir()
	property.Check(t, func(rt *rapid.T) {
		w := &writer{T: rt}
		name := w.pick("codex", "codex", "codex", "cursor", "vscode", "opencode")
		path, text := filepath.Join(dir, name), ""
		if name == "codex" {
			text = w.toml()
		} else {
			text = w.json(roots[name])
		}
		newline := w.pick("\n", "\r\n")
		text = w.pick("", "\ufeff") + strings.ReplaceAll(text, "\n", newline)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			rt.Fatal(err)
		}
		before := decode(rt, name, text)
		for _, transport := range []string{w.pick("stdio", "http"), w.pick("stdio", "http")} {
			ch, place := change(rt, name, path, overHTTP), rapid.String().Draw(rt, "place")
			if transport == "stdio" {
				ch.Entries = []clients.Entry{{Name: "crow", Command: "/crow", Args: stdio.Args, Env: map[string]string{"CROW_HOME": place}}}
			}
			ch.Supersedes = []string{"router", "core", "memory"}
			apply(rt, ch)
			if apply(rt, ch).Changed {
				rt.Fatalf("a second run changed\n%s", read(rt, path))
			}
			after := decode(rt, name, read(rt, path))
			crow := dig(after, roots[name], "crow")
			if transport == "stdio" && dig(crow, "env", "CROW_HOME") != place && dig(crow, "environment", "CROW_HOME") != place ||
				(dig(crow, "url") != nil) != (transport == "http") || (dig(crow, "command") != nil) != (transport == "stdio") ||
				dig(crow, "timeout") != dig(before, roots[name], "crow", "timeout") || dig(after, roots[name], "crow-memory") != nil {
				rt.Fatalf("wrong entries in\n%s", read(rt, path))
			}
			for _, keys := range [][]string{{"theme"}, {"profiles"}, {roots[name], "crow-core"}, {roots[name], "crowbar"}, {roots[name], "tides"}} {
				if !reflect.DeepEqual(dig(before, keys...), dig(after, keys...)) {
					rt.Fatalf("%v changed in\n%s", keys, read(rt, path))
				}
			}
		}
		got := read(rt, path)
		for _, comment := range w.comments {
			if !strings.Contains(got, comment) {
				rt.Fatalf("lost %q from\n%s\nin\n%s", comment, text, got)
			}
		}
		if strings.Contains(text, "\r\n") && strings.Count(got, "\n") != strings.Count(got, "\r\n") {
			rt.Fatalf("mixed line ends in %q", got)
		}
	})
}
