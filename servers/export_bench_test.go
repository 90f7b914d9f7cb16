package servers_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

func BenchmarkMoving20000Memories(b *testing.B) {
	check := func(_ any, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	from, path := crowtest.New(b, servers.All()...), filepath.Join(b.TempDir(), "export.zip")
	check(crow.Exec(b.Context(), from.Env.DB, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
		INSERT INTO memories (uuid, content, category, tags, importance, created_at, updated_at, accessed_at)
		SELECT i, hex(randomblob(60)), 'c' || i % 8, 't' || i % 50, 1 + i % 10, i, i, i FROM n`))
	b.Run("export", func(b *testing.B) {
		for b.Loop() {
			file, err := os.Create(path)
			check(nil, err)
			check(from.Env.Mover.Export(from.Context(), file))
			check(nil, file.Close())
		}
	})
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			to := crowtest.New(b, servers.All()...)
			check(to.Env.Mover.Import(to.Context(), crow.ImportRequest{Path: path}))
		}
	})
}
