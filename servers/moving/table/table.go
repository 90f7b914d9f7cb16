// Package table imports memories from CSV, TSV, xlsx and JSON Lines: one from each row.
package table

import (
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

// Importer reads any JSON Lines file, and a CSV or TSV file whose headings are
// those of memories. The owner can choose it for any other table.
func Importer(env *crow.Env) crow.Importer {
	return crow.Importer{
		Name: "memories as CSV or JSON Lines", As: "memories", Accepts: accepts,
		Import: func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
			r := reader{Run: intake.Start(env, req), zone: env.Now().Location(), unread: map[string]bool{}}
			var err error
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
		},
	}
}

func isJSON(name string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(path.Ext(name)))
}

func accepts(name string, head []byte) bool {
	if isJSON(name) {
		return path.Ext(name) != ".json"
	} else if !tabular.Accepts(name) || bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return false
	}
	names := crow.Map(tabular.Headings(head), intake.Name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
	}
	foreign := slices.ContainsFunc(names, func(name string) bool {
		_, known := meanings()[name]
		return !known
	})
	return !foreign && has("content", "memory", "memories", "fact", "facts")
}
