package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

const tideNotes = "The estuary empties **twice a day**, and the waders follow the water out.[^1]\n\n" +
	"## What came\n\n| Bird | Seen |\n|---|--:|\n| Curlew | 14 |\n| Redshank | 31 |\n\n" +
	"> Count at half tide, when they are nearest.\n\n```go\ntotal := curlews + redshanks\n```\n\n[^1]: Less far at neaps.\n"

func TestNestBlog(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	home.Run("call", "create_post", "title="+browser.Hostile, "content="+browser.Hostile, "tags="+browser.Hostile)
	b := browser.Open(t, home)
	previewed := func(selector string) string {
		return browser.Eval[string](b, fmt.Sprintf(`new Promise(resolve => setInterval(() => {
			const found = document.querySelector("#preview %s"); if (found) resolve(found.textContent) }, 20))`, selector))
	}
	onSite := func(want int) {
		t.Helper()
		if got := b.Fetch("/blog/notes-from-the-estuary").Status; got != want {
			t.Errorf("the site answers %d, want %d", got, want)
		}
	}
	b.Press("Blog")
	b.Press("New post")
	b.Fill("Title", "Notes from the estuary")
	b.Fill("Text", tideNotes)
	harness.Contains(t, previewed("table"), "Redshank")
	b.Press("Save draft")
	b.Expect("Draft saved", "Only you can read it")
	b.Fill("Readers", "Anyone (public)")
	b.Fill("Tags", "birds, tides")
	b.Expect("Save before you publish")
	b.Press("Save draft")
	b.Screenshot("blog-editor")
	onSite(http.StatusNotFound)

	b.Press("Publish")
	b.Expect("anyone who can reach the blog can read it")
	b.Screenshot("blog-publish")
	b.Press("Confirm")
	b.Expect("On the site")
	onSite(http.StatusOK)

	b.Press("Blog")
	b.Expect("1 on the site")
	b.Screenshot("blog")
	b.Go("/dashboard/blog/settings")
	b.Fill("Title", "Mudflat journal")
	b.Press("Save")
	b.Expect("Settings saved")
	b.Screenshot("blog-settings")
	harness.Contains(t, b.Fetch("/blog").Body, "Mudflat journal", "Notes from the estuary")

	b.Go("/dashboard/blog/2")
	b.Press("Unpublish")
	onSite(http.StatusNotFound)
	b.Fill("Tags", "songbook")
	b.Fill("Text", "{key: G}\n[G]Out goes the [D]water, and [Em]in come the [C]birds")
	harness.Contains(t, previewed(".verse"), "Em", "birds")
	b.Press("Save draft")
	b.Screenshot("blog-song")

	home.Run("call", "create_setlist", "name="+browser.Hostile)
	b.Go("/dashboard/blog/setlists")
	b.Go("/dashboard/blog/setlists/1")
	b.Fill("Song", "Notes from the estuary")
	b.Fill("Notes", browser.Hostile)
	b.Press("Add song")
	b.Expect("1. Notes from the estuary", "Key G")
	b.Screenshot("blog-setlist-editor")
}

func TestACaseStudyKeepsItsChartsOnTheBlog(t *testing.T) {
	t.Parallel()
	home, file := harness.NewHome(t), filepath.Join(t.TempDir(), "counts.csv")
	harness.Must(t, os.WriteFile(file, []byte(birdCounts), 0o600))
	home.Run("import", file)
	home.Run("call", "data_case_study_create", `{"title": "March counts", "description": "The reed bed gained all month.", "sections": [
		{"section_type": "chart", "title": "By week", "sql": "SELECT day, seen, site FROM counts", "config": {"backend_id": 1, "type": "line", "groupCol": "site"}},
		{"section_type": "chart", "title": "In all", "sql": "SELECT site, sum(seen) AS total FROM counts GROUP BY site", "config": {"backend_id": 1}}]}`)
	b := browser.Open(t, home)
	charted := func() {
		t.Helper()
		harness.Contains(t, browser.Eval[string](b, `Promise.all([...document.querySelectorAll("main img")].map(image =>
			(image.loading = "eager", image.decode().then(() => image.alt)))).then(String)`), "By week: line chart", "In all: bar chart")
	}
	b.Go("/dashboard/data/studies/1")
	b.Press("Make a blog draft")
	charted()
	b.Press("Publish")
	b.Expect("stored files", "figure-1-")
	b.Press("Confirm")
	b.Press("Read on the site")
	charted()
	b.Screenshot("blog-case-study")
}
