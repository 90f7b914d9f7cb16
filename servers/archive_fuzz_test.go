package servers_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

// Whatever rows a sound archive has, each is taken or skipped with a cause, and the home can be exported again.
func FuzzArchiveRows(f *testing.F) {
	kept, err := zip.OpenReader("testdata/formats/1/export.zip")
	if err != nil {
		f.Fatal(err)
	}
	defer kept.Close()
	names, _ := fs.Glob(kept, "tables/*")
	names = append(names, "history.jsonl")
	for i, name := range names {
		rows, _ := fs.ReadFile(kept, name)
		f.Add(uint8(i), string(rows))
	}
	f.Add(uint8(slices.Index(names, "tables/memories.jsonl")), "null\n[]\n{\"id\":1,\"content\":7}\n{\"id\":2,\"content\":\"a\",\"x y\":1e999}\n{")
	f.Add(uint8(slices.Index(names, "tables/message_group_members.jsonl")), `{"id":1}`) // a column that the table lacks
	c := crowtest.New(f, servers.All()...)
	f.Fuzz(func(t *testing.T, entry uint8, rows string) {
		c := c.In(t)
		dir := sealed(t, names, names[int(entry)%len(names)], rows)
		result, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: dir})
		if crow.KindOf(err) == crow.Invalid {
			return
		}
		must(t, err)
		if account := result.Data.(crow.Account); rows != "" && len(account.Kinds)+len(account.Skipped) == 0 {
			t.Errorf("the account has nothing on %q", rows)
		}
		_, err = c.Env.Mover.Export(c.Context(), io.Discard)
		must(t, err)
	})
}

// sealed returns an unpacked archive with one entry, in which each table has had 100 ids.
func sealed(t *testing.T, all []string, name, rows string) (dir string) {
	lastIDs := map[string]int{"crow_changes": 100}
	for _, other := range all {
		lastIDs[strings.TrimSuffix(filepath.Base(other), ".jsonl")] = 100
	}
	manifest, err := json.Marshal(args{"format": 1, "last_ids": lastIDs, "entries": args{name: args{"sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(rows)))}}})
	must(t, err)
	dir = t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		name: {Data: []byte(rows)}, "crow-export.json": {Data: manifest},
		"crow-export.sha256": {Data: fmt.Appendf(nil, "%x  crow-export.json\n", sha256.Sum256(manifest))},
	}))
	return dir
}
