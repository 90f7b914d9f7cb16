package storage_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

func filesPage(t *testing.T) (c *crowtest.Crow, send func(name, content string) *crowtest.Page) {
	c = crowtest.New(t, memory.New, projects.New, storage.New)
	return c, func(name, content string) *crowtest.Page {
		return c.Page("/dashboard/files").Submit("Upload", crowtest.Args{"file": crowtest.File{Name: name, Content: content}})
	}
}

func TestFilesPageUploadsFindsAndDeletes(t *testing.T) {
	c, send := filesPage(t)
	c.Want(c.Page("/dashboard/files").Text, "No files yet", "0 bytes of 5 GB")
	c.Want(send("herons.txt", "They nest in the alders.").Text, "Uploaded 1 file.", "herons.txt", "24 bytes of 5 GB")
	page := send("alders.md", "# A wet wood")
	c.RunJobs()
	c.Settle()

	found := page.Submit("Search", crowtest.Args{"query": "alders"})
	byName, byText, _ := strings.Cut(found.Text, "Found in their text")
	c.Want(byName, "alders.md")
	c.Want(byText, "herons.txt")
	c.WantNo(byText, "alders.md")
	c.Want(found.Click("Pictures").Text, "No files match")

	one := found.Click("herons.txt")
	c.Want(one.Text, "They nest in the alders.", "text/plain")
	c.Want(one.Click("Download").HTML, "They nest in the alders.")
	asked := one.Submit("Delete", nil)
	c.Want(asked.Text, "cannot be undone")
	c.Want(asked.Submit("Confirm", nil).Text, "Deleted herons.txt.", "1 file", "alders.md")
	if got := c.TryPage(one.Path + "/content").Status; got != http.StatusNotFound {
		t.Errorf("a deleted file's content has the status %d", got)
	}
}

func TestFilesPageSaysWhyAFileIsRefused(t *testing.T) {
	c, send := filesPage(t)
	c.Want(c.Page("/dashboard/files").Submit("Upload", nil).Text, "choose a file")
	c.Want(send("film.bin", strings.Repeat("\x00", 5<<20)).Text, "Uploaded 1 file.")
	c.Setenv("MAX_UPLOAD_SIZE", "10")
	c.Want(send("long.txt", "more than ten bytes").Text, "“long.txt” was not stored", "MAX_UPLOAD_SIZE", "1 file")
}

func TestFilesPageNeverRunsAnUpload(t *testing.T) {
	c, send := filesPage(t)
	for name, content := range map[string]string{
		"page.html":   "<!doctype html><p>Hello<script>alert(1)</script>",
		"drawing.svg": `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`,
	} {
		list := send(name, content)
		c.RunJobs()
		page := list.Click(name)
		c.WantNo(page.HTML, "<script>alert")
		header := page.Click("Download").Header
		c.Want(header.Get("Content-Security-Policy"), "sandbox;")
		c.Want(header.Get("Content-Disposition"), "attachment")
	}
}

func TestFilesPageNamesAProjectWhileItExists(t *testing.T) {
	c, _ := filesPage(t)
	project := c.Create("create_project", args{"name": "Spring Tides"})
	c.Call("upload_file", uploading("survey.txt", "x", args{"project_id": project}))
	list := c.Page("/dashboard/files")
	c.Want(list.Text, "Spring Tides")
	c.Want(list.Click("survey.txt").Text, "Spring Tides")
	c.Confirm("delete_research", args{"kind": "project", "id": project})
	c.WantNo(c.Page("/dashboard/files").HTML, "/dashboard/projects/1")
}
