package skills

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func readText(text string) Skill { return read(fstest.MapFS{"a.md": {Data: []byte(text)}}, "a.md") }

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	const clean = "---\ndescription: 'Tea: how to brew it'\ntriggers: [green tea, théière]\n---\nBoil.\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "UTF-16": wide, "blank lines first": "\n\n" + clean,
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"bare colon, commas": "--- \nDescription: Tea: how to brew it\ntriggers: green tea, théière\n---  \nBoil.",
		"folded, block list": "---\n# mine\ndescription: >\n  Tea: how to\n  brew it\ntriggers:\n- green tea # often\n- \"théière\"\nother: {\n...\nBoil.",
		"tabs":               "---\ndescription:\t\"Tea: how to brew it\"\ntriggers:\n\t- green tea\n\t- théière\n---\nBoil.",
		"list over lines":    "---\ntriggers: [\n  green tea,\n  théière\n]\ndescription: Tea: how to brew it\n---\nBoil.",
		"unclosed list":      "---\ntriggers: [green tea, théière\ndescription: Tea: how to brew it\n---\nBoil.",
	} {
		s := readText(text)
		if s.Description != "Tea: how to brew it" || !slices.Equal(s.Triggers, []string{"green tea", "théière"}) || s.Body != "Boil." ||
			(s.Problem != "") != (name == "unclosed list") {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestWithoutFrontMatterAllIsBody(t *testing.T) {
	for text, description := range map[string]string{
		"# Tea\n\nBrew it well.": "Brew it well.", "# Tea": "Tea", "": "No description.",
		"---\nA rule above.\n---\nMore.": "A rule above.", "---\nname: tea\nNever closed.": "name: tea",
	} {
		if s := readText(text); s.Body != text || s.Description != description {
			t.Errorf("%q: got %+v", text, s)
		}
	}
}

func TestAnyTextIsASkill(t *testing.T) {
	parts := []string{"---\n", "\n", "\r\n", "description:", "triggers:", "name:", " ", "- ", "[", "]", "&a ", "*a", "\"", "tea", "\xff", "\x00", ": ", "../"}
	property.Check(t, func(t *rapid.T) {
		s := readText(strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), "") + "\nThe end")
		if !strings.HasSuffix(s.Body, "The end") || s.Description == "" || strings.Contains(s.Description, "\n") || strings.ContainsAny(s.Name, "./") {
			t.Fatalf("got %+v", s)
		}
	})
}

func TestANameIsItsOwnSlug(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		if name := slug(rapid.String().Draw(t, "title")); slug(name) != name || strings.ContainsAny(name, `./\:_ `) {
			t.Fatalf("%q becomes %q", name, slug(name))
		}
	})
}
