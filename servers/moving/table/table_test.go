package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
)

func TestFilesAsPeopleWriteThem(t *testing.T) {
	c := intaketest.New(t)
	for _, tc := range []struct{ name, file, as, account, memories string }{
		{"a.csv", "Memory;Tags;Priority;Created At\r\nOwns a kayak;#boat #sea;High;02/03/2024 9:30 PM\r\nRows daily;;;25/03/2024\r\n", "",
			"--as table", "Owns a kayak||general|boat, sea|8|2024-03-02 20:30:00"},
		{"b.csv", "content,date\nRan,2024-01-01\nRan,2024-01-02\nRan,2024-01-02\n", "", "data row 3: it repeats", "Ran||general||5|2024-01-01 23:00"},
		{"c.csv", "content,date\nSwam,01/02/2024\n", "", "ambiguous", ""},
		{"d.csv", "fact,type\nLikes figs, not dates,food\nLikes plums,food\nLikes pears,food\n", "", "more cells than there are headings", "Likes plums||food"},
		{"e.csv", "text,stars\nFine inn,4\n", "memories", "no place for: stars", "Fine inn||general"},
		{"f.csv", "content,stars\nPoor inn,1\n", "", "--as memories", ""},
		{"g.csv", "site,stars\nInn,1\n", "memories", "error: no column holds the memory", ""},
		{"h.jsonl", `{"memory":"Plays oboe","metadata":{"tags":["music","wind"],"importance":0.7},"createdAt":1709285400000}` + "\n[1]\n{}", "",
			"line 3: no column holds", "Plays oboe||general|music, wind|7|2024-03-01 09:30:00"},
		{"i.jsonl", `{"text":"Sings","timestamp":"2024-03-01T09:30:00.5-05:00"}`, "", "memories: 1", "Sings||general||5|2024-03-01 14:30:00"},
		{"k.csv", "content,created\nKnits,45352.5\n", "", "memories: 1", "Knits||general||5|2024-03-01 11:00:00"},
		{"j.jsonl", "{\n\"text\": \"Hums\"\n}", "", "error: no line could be read", ""},
	} {
		before := c.Memories()
		c.Want(c.Outcome(crow.ImportRequest{Path: c.Save(tc.name, tc.file), As: tc.as}), tc.account)
		after := c.Memories()
		if c.Want(after, tc.memories); tc.memories == "" && after != before {
			t.Errorf("%s added memories: %s", tc.name, after)
		}
		if c.Outcome(crow.ImportRequest{Path: c.Save(tc.name, tc.file), As: tc.as}); c.Memories() != after {
			t.Errorf("a second import of %s changed the memories", tc.name)
		}
	}
}

func lines(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `{"content":"Shelf %d holds the maps of district %d","tags":["maps"]}`+"\n", i, i%97)
	}
	return b.String()
}

func TestAnImportThatStoppedGoesOn(t *testing.T) {
	c := intaketest.New(t)
	c.Want(c.Outcome(crow.ImportRequest{Path: c.Save("m.jsonl", lines(2100)+strings.Repeat("x", 17<<20))}), "line 2101 is longer", "(2000 items) stays")
	c.Want(c.Import(c.Save("m.jsonl", lines(2100))), "Imported:\n  memories: 100\nAlready there:\n  memories: 2000")
}

func BenchmarkImport(b *testing.B) {
	file := lines(100_000)
	for b.Loop() {
		c := intaketest.New(b)
		c.Import(c.Save("m.jsonl", file))
	}
}
