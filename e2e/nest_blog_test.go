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
	home.Run("call", "create_song", "title="+browser.Hostile, "content=[C][G]"+browser.Hostile, "tags="+browser.Hostile)
	home.Run("call", "create_setlist", "name="+browser.Hostile, "song_ids=[1]")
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
	b.Go("/dashboard/blog")
	b.Screenshot("blog")
	b.Press("New post")
	b.Fill("Title", "Notes from the estuary")
	b.Fill("Tags", "songbook")
	b.Fill("Text", "{key: G}\n[G]Out goes the [D]water, and [Em]in come the [C]birds")
	harness.Contains(t, previewed(".verse"), "Em", "birds")
	b.Fill("Tags", "birds, tides")
	b.Fill("Text", tideNotes)
	harness.Contains(t, previewed("table"), "Redshank")
	b.Fill("Readers", "Anyone (public)")
	b.Press("Save draft")
	b.Expect("Draft saved", "Only you can read it")
	b.Screenshot("blog-editor")
	onSite(http.StatusNotFound)

	b.Press("Publish")
	b.Expect("anyone who can reach the blog can read it")
	b.Press("Confirm")
	onSite(http.StatusOK)

	b.Go("/dashboard/blog/settings")
	b.Screenshot("blog-settings")
	b.Go("/dashboard/blog/setlists/1")
	b.Expect("1. " + browser.Hostile)
	b.Screenshot("blog-setlist-editor")
	b.Go("/dashboard/blog/1")
	b.Fill("Tags", "folk")
	b.Expect("Save before you publish")
}

func TestACaseStudyKeepsItsChartsOnTheBlog(t *testing.T) {
	t.Parallel()
	home, file := harness.NewHome(t, "CROW_SKIP_CONFIRM_GATES=1"), filepath.Join(t.TempDir(), "counts.csv")
	harness.Must(t, os.WriteFile(file, []byte(birdCounts), 0o600))
	home.Run("import", file)
	home.Run("call", "data_case_study_create", `{"title": "March counts", "description": "The reed bed gained all month.", "sections": [
		{"section_type": "chart", "title": "By week", "sql": "SELECT day, seen, site FROM counts", "config": {"backend_id": 1, "type": "line", "groupCol": "site"}},
		{"section_type": "chart", "title": "In all", "sql": "SELECT site, sum(seen) AS total FROM counts GROUP BY site", "config": {"backend_id": 1}}]}`)
	home.Run("call", "data_case_study_publish", "case_study_id=1")
	home.Run("call", "publish_post", "id=1")
	b := browser.Open(t, home)
	charted := func() {
		t.Helper()
		harness.Contains(t, browser.Eval[string](b, `Promise.all([...document.querySelectorAll("main img")].map(image =>
			(image.loading = "eager", image.decode().then(() => image.alt)))).then(String)`), "By week: line chart", "In all: bar chart")
	}
	b.Go("/dashboard/blog/1")
	charted()
	b.Press("Read on the site")
	charted()
	b.Screenshot("blog-case-study")
}
