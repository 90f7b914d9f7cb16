// Package table imports memories from CSV, TSV, xlsx and JSON Lines: one from each row.
package table

import (
	"bufio"
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/tabular"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// headSize is how much of a file its headings are sought in.
const headSize = 8192

// Importer reads any JSON Lines file, and a CSV or TSV file whose headings are
// those of memories. One that only might hold memories is passed on to become a
// dataset, and its account names the other reading.
func Importer(env *crow.Env) crow.Importer {
	return crow.Importer{
		Name: "memories as CSV or JSON Lines", As: "memories", Accepts: accepts,
		Import: func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
			file := bufio.NewReaderSize(req.File, headSize)
			head, _ := file.Peek(headSize) // reading on reports the fault
			if req.As != "" || isJSON(req.Name) || areOfMemories(headings(head)) {
				req.File = file
				return importMemories(ctx, env, req)
			}
			req.File, req.As = nil, "table"
			result, err := env.Mover.Import(ctx, req)
			result.Text += "\nIt was read as a table, by its headings. For a memory from each row, import it with --as memories."
			return result, err
		},
	}
}

func importMemories(ctx context.Context, env *crow.Env, req crow.ImportRequest) (_ crow.Result, err error) {
	r := reader{Run: intake.Start(env, req), zone: env.Now().Location(), unread: map[string]bool{}}
	if r.memories, err = r.Into(ctx, intake.Memories(env)); err != nil {
		return crow.Result{}, err
	}
	if isJSON(req.Name) {
		err = r.readLines(ctx, req.File)
	} else {
		err = r.readSheets(ctx, req)
	}
	if len(r.unread) > 0 {
		r.Notef("A memory has no place for: %s.", crow.Clip(strings.Join(slices.Sorted(maps.Keys(r.unread)), ", "), 500))
	}
	return r.Finish(ctx, err)
}

func isJSON(name string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(path.Ext(name)))
}

func accepts(name string, head []byte) bool {
	if isJSON(name) {
		return path.Ext(name) != ".json"
	}
	return tabular.Accepts(name) && !bytes.HasPrefix(head, []byte("PK\x03\x04")) &&
		slices.ContainsFunc(headings(head), func(name string) bool { return meanings()[name].column == "content" })
}

func headings(head []byte) []string { return crow.Map(tabular.Headings(head), intake.Name) }

// areOfMemories reports whether one heading is plainly a memory's, and none is foreign to memories.
func areOfMemories(headings []string) (plain bool) {
	for _, name := range headings {
		if _, known := meanings()[name]; !known {
			return false
		}
		plain = plain || slices.Contains([]string{"content", "memory", "memories", "fact", "facts"}, name)
	}
	return plain
}
