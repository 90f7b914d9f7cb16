package media_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

// A webFunc stands in for services on the internet.
type webFunc func(crow.WebRequest) string

func (webFunc) RoundTrip(*http.Request) (*http.Response, error) { return nil, http.ErrNotSupported }

func (f webFunc) Get(_ context.Context, req crow.WebRequest) (crow.WebResponse, error) {
	return crow.WebResponse{URL: req.URL, Status: http.StatusOK, Body: []byte(f(req))}, nil
}

func TestAddingASource(t *testing.T) {
	n := openNewsroom(t)
	n.put("/", `<html><head><link rel="alternate" type="application/rss+xml" href="/news.xml"></head></html>`)
	n.put("/news.xml", channelOf(itemOf("Tides", 1), itemOf("Ferries", 2)))
	n.Want(n.Call("media_add_source", crowtest.Args{"url": n.url, "category": "Local News"}), "(id: 1)", "2 new articles", "Harbour Times", "/news.xml")
	for _, same := range []string{n.url, n.url + "/news.xml"} {
		n.Want(n.Fail(crow.Conflict, "media_add_source", crowtest.Args{"url": same}), "source #1")
	}
	n.Want(n.Fail(crow.Unavailable, "media_add_source", crowtest.Args{"url": n.url + "/missing"}), "404")
	n.Want(n.Fail(crow.Invalid, "media_add_source", nil), "exactly one")
	n.Want(n.Fail(crow.Invalid, "media_add_source", crowtest.Args{"url": n.url, "query": "tides"}), "exactly one")
	n.Want(n.Call("media_list_sources", crowtest.Args{"category": "local"}), "1 source", "unread: 2")
	n.Want(n.Call("media_list_sources", crowtest.Args{"category": "sport"}), "0 sources")

	n.follow("/show", itemOf("Pilot", 3, `<enclosure url="/1.mp3" type="audio/mpeg"/>`))
	n.Want(n.Call("media_list_sources", nil), "podcast")
}

func TestSearchesAndChannels(t *testing.T) {
	n := openNewsroom(t)
	n.Env.Web = webFunc(func(crow.WebRequest) string { return channelOf(itemOf("Tides", 1)) })
	n.Want(n.Call("media_add_source", crowtest.Args{"query": "sea walls"}), "google_news", "\n  sea walls\n", "q=sea")
	n.Want(n.Call("media_add_source", crowtest.Args{"youtube_channel": "UC" + strings.Repeat("a", 22)}), "youtube", "channel_id=UCaaa")
}

func TestAPasswordIsSentButNeverShown(t *testing.T) {
	n := openNewsroom(t)
	n.route("/members", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "sesame" {
			fmt.Fprint(w, channelOf(itemOf("Tides", 1, "<link>/tides</link>")))
		}
	})
	added := n.Call("media_add_source", crowtest.Args{"url": strings.Replace(n.url, "//", "//ann:sesame@", 1) + "/members"})
	n.WantNo(n.Call("media_refresh", nil), "failed")
	n.WantNo(added+n.Call("media_list_sources", nil)+n.Call("media_opml", nil)+n.Call("media_get_article", crowtest.Args{"id": 1}), "sesame")
}

func TestEditingASource(t *testing.T) {
	n := openNewsroom(t)
	id := n.follow("/a", itemOf("Tides", 1))
	n.Fail(crow.Invalid, "media_edit_source", crowtest.Args{"id": id})
	n.Fail(crow.NotFound, "media_edit_source", crowtest.Args{"id": 9, "name": "x"})
	n.Call("media_edit_source", crowtest.Args{"id": id, "name": "Quay", "category": "Море", "enabled": false})
	n.Want(n.Call("media_feed", crowtest.Args{"category": "МОРЕ"}), "Quay", "Tides")
	n.Want(n.Call("media_list_sources", nil), "0 sources, and 1 disabled")
	n.Want(n.Call("media_list_sources", crowtest.Args{"enabled_only": false}), "Quay")
	n.Want(n.Fail(crow.Conflict, "media_refresh", crowtest.Args{"source_id": id}), "disabled")
	n.Fail(crow.NotFound, "media_refresh", crowtest.Args{"source_id": 9})
}

func TestRemovingASource(t *testing.T) {
	for deleteArticles, left := range map[bool]string{false: "Plain, Saved, Starred", true: "Saved, Starred"} {
		n := openNewsroom(t)
		items := []string{itemOf("Plain", 1), itemOf("Saved", 2), itemOf("Starred", 3)}
		id := n.follow("/a", items...)
		n.mark(1, "star")
		n.mark(2, "save")
		args := crowtest.Args{"id": id, "delete_articles": deleteArticles}
		n.Want(n.Call("media_remove_source", args), map[bool]string{false: "keeps its 3 articles", true: "deletes 1 article for good, and keeps 2"}[deleteArticles])
		n.Confirm("media_remove_source", args)
		n.wantTitles(nil, left)
		n.Want(n.Call("media_get_article", crowtest.Args{"id": 1}), "Harbour Times")
		n.Fail(crow.NotFound, "media_remove_source", args)

		again := n.follow("/a", items...)
		n.wantTitles(crowtest.Args{"source_id": again}, "Plain, Saved, Starred")
		n.wantTitles(nil, "Plain, Saved, Starred")
	}
}

func TestOPMLInAndOut(t *testing.T) {
	n := openNewsroom(t)
	n.put("/a", channelOf(itemOf("Tides", 1)))
	file := fmt.Sprintf(`<opml version="1.0"><body><outline text="Sea &amp; Sky"><outline text="Quay" xmlUrl="%s/a"/></outline>
		<outline text="Down" xmlUrl="%[1]s/down"/><outline text="Old" xmlUrl="ftp://files.example/a"/></body></opml>`, n.url)
	importer := n.Server("media").Importers[0]
	dry, err := importer.Import(n.Context(), crow.ImportRequest{File: strings.NewReader(file), DryRun: true})
	if err != nil || !importer.Accepts("feeds.xml", []byte(file)) {
		t.Fatalf("the file was not taken: %v", err)
	}
	n.Want(dry.Text, "Would import", "feeds: 2")
	n.Want(n.Call("media_opml", crowtest.Args{"text": file}), "Imported:\n  feeds: 2", "Skipped:\n  ftp://files.example/a")
	n.RunJobs()
	n.wantTitles(crowtest.Args{"category": "sea & sky"}, "Tides")
	n.Want(n.Call("media_list_sources", nil), "404")
	n.Want(n.Call("media_opml", crowtest.Args{"text": n.Call("media_opml", nil)}), "Imported nothing", "Already there:\n  feeds: 2")
	n.Fail(crow.Invalid, "media_opml", crowtest.Args{"text": "<html>Sign in</html>"})
}
