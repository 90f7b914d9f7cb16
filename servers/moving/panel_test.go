package moving_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

const page = "/dashboard/moving"

// ended reloads the page, as a browser would, for as long as it asks to be.
func ended(c *crowtest.Crow, p *crowtest.Page) *crowtest.Page {
	for p.Header.Get("Refresh") != "" {
		time.Sleep(50 * time.Millisecond)
		p = c.Page(page)
	}
	return p
}

func TestAnExportFromTheNestIsImportedInAnother(t *testing.T) {
	from, to := crowtest.New(t, servers.All()...), crowtest.New(t, servers.All()...)
	from.Call("store_memory", crowtest.Args{"content": "The ferry leaves at six"})
	export := from.Page(page).Submit("Download an export", nil)
	from.Want(export.Header.Get("Content-Disposition"), "crow-export-2027-03-10.zip")

	checked := ended(to, to.Page(page).Submit("Check the file", crowtest.Args{"file": crowtest.File{Name: "mine.zip", Content: export.HTML}}))
	to.Want(checked.Text, "Dry run of mine.zip", "Nothing has changed yet.", "Memories 1 0")
	to.WantNo(to.Call("list_memories", nil), "ferry")
	to.Want(ended(to, checked.Submit("Import now", nil)).Text, "The import has ended.", "Memories 1 0")
	to.Want(to.Call("list_memories", nil), "ferry")
	if _, err := os.Stat(filepath.Join(to.Env.DataDir, ".upload")); err == nil {
		t.Error("the upload was kept")
	}
}

func TestOnlyTheLatestDryRunIsImported(t *testing.T) {
	c, notes := crowtest.New(t, servers.All()...), t.TempDir()
	if err := os.WriteFile(filepath.Join(notes, "Tides.md"), []byte("Low at noon."), 0o600); err != nil {
		t.Fatal(err)
	}
	c.Want(c.Page(page).Submit("Check the path", crowtest.Args{"path": "Notes"}).Text, "must be a whole path")
	c.Want(ended(c, c.Page(page).Submit("Check the path", crowtest.Args{"path": t.TempDir()})).Text, "is not a folder that Crow imports")
	stale := ended(c, c.Page(page).Submit("Check the path", crowtest.Args{"path": `"` + notes + `"`}))
	latest := ended(c, c.Page(page).Submit("Check the path", crowtest.Args{"path": notes}))
	c.Want(stale.Submit("Import now", nil).Text, "no longer the latest")
	c.WantNo(latest.Submit("Cancel", nil).Text, "Dry run of")
}
