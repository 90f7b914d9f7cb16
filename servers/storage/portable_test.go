package storage_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestFilesTravelInAnExport(t *testing.T) {
	onDisk := func() *shelf {
		c := crowtest.New(t, memory.New, projects.New, storage.New)
		return &shelf{Crow: c, t: t, files: storage.FilesOf(c.Env)}
	}
	from, to, clashing := newShelf(t), onDisk(), onDisk()
	large := strings.Repeat("\x00tide", 100_000)
	file := from.upload("chart", large)
	var archive bytes.Buffer
	_, err := from.Env.Mover.Export(from.Context(), &archive)
	from.must(err)
	req := crow.ImportRequest{Path: filepath.Join(t.TempDir(), "export.zip")}
	from.must(os.WriteFile(req.Path, archive.Bytes(), 0o600))

	_, err = to.Env.Mover.Import(to.Context(), req)
	to.must(err)
	if to.content(file.Key) != large || to.claims() != 0 {
		t.Error("the file did not arrive whole, or is still claimed")
	}

	clashing.upload("chart", "another, with the same key") // the clocks stand still
	if _, err = clashing.Env.Mover.Import(clashing.Context(), req); crow.KindOf(err) != crow.Invalid {
		t.Errorf("a post could now show the wrong file: %v", err)
	}
}
