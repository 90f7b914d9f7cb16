package notes_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
	"github.com/crow-mcp/crow/servers/moving/notes"
)

func TestVault(t *testing.T) {
	c := intaketest.New(t)
	c.Save("Garden/Pond.md", "---\r\ntitle: Pond\r\ntype: place\r\ntags: [water, \"#frogs\"]\r\naliases:\r\n  - The pool\r\ncreated: 2024-05-01T10:00\r\n---\r\n"+
		"# Pond\r\nDug with [[Ines|her]] #summer_job/2024, not #12, `a #span` or [[Plan#Costs]].\r\n```\r\n#code\r\n```\r\n")
	c.Save("2024-02-03.md", "---\ntags: #ice #cold\n---\nIt froze.")
	c.Save("Broken.md", "---\ntitle: a: b\n---\nStill here.")
	c.Save("Vague.md", "---\ndate: 01/02/2024\n---\nSome day.")
	c.Save("Empty.md", "\n")
	c.Save("pond.png", "x")
	c.Save(".trash/Old.md", "Thrown away.")
	c.Want(c.Import(c.Dir), "memories: 4", "Empty.md: it is empty", "pond.png: not a Markdown note", "not valid YAML", "ambiguous")
	c.Want(c.Memories(), "[[Ines|her]]", "|Garden/Pond\naliases: The pool|place|water, frogs, summer_job/2024|5|2024-05-01 08:00:00",
		"It froze.|2024-02-03|note|ice, cold|5|2024-02-02 23:00:00", "title: a: b\n---\nStill here.", "date: 01/02/2024")
	c.WantNo(c.Memories(), "Thrown")
}

func TestEditsOnEitherSide(t *testing.T) {
	c := intaketest.New(t)
	c.Save("one/a.md", "First apple.")
	c.Save("one/b.md", "First berry.")
	vault := filepath.Join(c.Dir, "one")
	c.Import(vault)
	c.Call("update_memory", crow.Args{"id": 2, "content": "Crow's berry."})
	c.Save("one/a.md", "Second apple.")
	c.Save("one/b.md", "Second berry.")
	c.Want(c.Outcome(crow.ImportRequest{Path: vault, DryRun: true}), "Would update 1 item")
	c.Want(c.Memories(), "First apple.")
	c.Want(c.Import(vault), "Updated 1 item", "b.md: it was edited in Crow too")
	c.Import(filepath.Dir(c.Save("other/one/a.md", "Another vault's apple.")))
	c.Want(c.Memories(), "Second apple.", "Crow's berry.", "Another vault's apple.")
	c.WantNo(c.Memories(), "First", "Second berry")
	c.WantNo(c.Import(vault), "Updated")
}

func TestLongNoteIsKeptWhole(t *testing.T) {
	c := intaketest.New(t)
	for _, paragraphs := range []int{6000, 3000, 6000} {
		long := strings.Repeat("Æbler på træet, år efter år.\n\n", paragraphs) + "End."
		c.Import(c.Save("Long.md", long))
		got, err := crow.One[string](c.Context(), c.Env.DB, "SELECT group_concat(content, '' ORDER BY id) FROM memories")
		if c.Check(err); got != long {
			t.Fatalf("the parts have %d bytes, and the note %d", len(got), len(long))
		}
	}
}

func TestWrittenFolderReadsBack(t *testing.T) {
	from, to := intaketest.New(t), intaketest.New(t)
	piece := rapid.OneOf(rapid.SampledFrom([]string{"---\n", "\r\n", " #tag ", "[[a|b]]", "../", "\"", ": ", "CON", "null", "\u2028"}), rapid.StringN(1, 8, -1))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.ReplaceAll(strings.Join(pieces, ""), "\x00", "") + "x\n" })
	project := from.Create("create_project", crow.Args{"name": "Pond"})
	to.Create("create_project", crow.Args{"name": "Pond"})
	from.Create("add_note", crow.Args{"project_id": project, "title": "Depth", "content": "Two metres.", "note_type": "insight"})
	for seed := range 60 {
		from.Call("store_memory", crow.Args{
			"content": text.Example(seed), "context": text.Example(seed + 100), "category": text.Example(seed + 200),
			"tags": "two words, 2024, c++", "importance": seed%10 + 1, "project_id": project,
		})
	}
	dir := filepath.Join(from.Dir, "vault")
	_, err := notes.Write(from.Context(), from.Env, dir)
	from.Check(err)
	if _, err := notes.Write(from.Context(), from.Env, dir); crow.KindOf(err) != crow.Conflict {
		t.Errorf("writing over a folder gave %v", err)
	}
	to.Want(to.Import(dir), "notes: 1")
	for _, query := range []string{
		"SELECT json_array(content, context, category, tags, importance, project_id, created_at, updated_at) FROM memories ORDER BY uuid",
		"SELECT json_array(uuid, title, content, note_type, project_id, created_at) FROM research_notes",
	} {
		want, err := crow.All[string](from.Context(), from.Env.DB, query)
		from.Check(err)
		got, err := crow.All[string](to.Context(), to.Env.DB, query)
		if to.Check(err); !reflect.DeepEqual(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	depth, err := os.ReadFile(filepath.Join(dir, "Notes", "Pond", "Depth.md"))
	from.Check(err)
	from.Save("vault/Notes/Pond/Depth.md", strings.Replace(string(depth), "Two", "Three", 1))
	from.Want(from.Import(dir), "Imported nothing", "Updated 1 item")
	from.Want(from.Call("deep_recall", crow.Args{"topic": "metres"}), "Three metres")
}

func TestTwoVaultsImportedFromWithinStayApart(t *testing.T) {
	c := intaketest.New(t)
	for _, vault := range []string{"Home", "Work"} {
		t.Chdir(filepath.Dir(c.Save(vault+"/Inbox.md", vault+" errands.")))
		c.Import(".")
	}
	c.Want(c.Memories(), "Home errands.", "Work errands.")
}
