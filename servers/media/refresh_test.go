package media_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media/library"
)

// pass moves the clock on, and runs the jobs.
func (n *newsroom) pass(d time.Duration) {
	n.Advance(d)
	n.RunJobs()
}

func TestTheJobKeepsToEachInterval(t *testing.T) {
	n := openNewsroom(t)
	n.follow("/slow")
	quick := n.follow("/quick")
	n.Call("media_edit_source", crowtest.Args{"id": quick, "fetch_interval_min": 5})
	n.put("/quick", channelOf(itemOf("Tides", 0)))
	for range 30 {
		n.pass(time.Minute)
	}
	n.wantAsked("/quick", 7)
	n.wantAsked("/slow", 2)
	n.wantTitles(nil, "Tides")

	n.Setenv("CROW_MEDIA_TASKS", "0")
	n.pass(time.Hour)
	n.wantAsked("/slow", 2)
}

func TestConditionalRequests(t *testing.T) {
	n := openNewsroom(t)
	const modified = "Mon, 01 Mar 2027 08:00:00 GMT"
	var spared atomic.Int32
	n.route("/a", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") == `"v1"` && r.Header.Get("If-Modified-Since") == modified {
			spared.Add(1)
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("ETag", `"v1"`)
		w.Header().Set("Last-Modified", modified)
		fmt.Fprint(w, channelOf(itemOf("Tides", 1)))
	})
	n.Call("media_add_source", crowtest.Args{"url": n.url + "/a"})
	if text := n.Call("media_refresh", nil) + n.Call("media_refresh", nil); spared.Load() != 2 {
		t.Errorf("%d of 2 requests were conditional: %s", spared.Load(), text)
	}
	n.WantNo(n.Call("media_list_sources", nil), "failed")
}

func TestBackOffAndRecovery(t *testing.T) {
	n := openNewsroom(t)
	n.follow("/bad")
	n.follow("/good")
	n.put("/bad", "<html><title>Maintenance</title></html>")
	n.put("/good", channelOf(itemOf("Tides", 1)))
	n.Want(n.Call("media_refresh", nil), "1 new article", "1 source failed", "[#1]", "not a feed")
	for range 7 { // tries after 30, 60 and 120 minutes
		n.pass(30 * time.Minute)
	}
	n.wantAsked("/bad", 5)
	n.Want(n.Call("media_list_sources", nil), "failed 4 times", "next try: 2027-03-10 19:30", "not a feed")
	n.Want(n.Call("media_stats", nil), "2 sources, 1 failing")

	n.put("/bad", channelOf(itemOf("Back", 0)))
	n.Want(n.Call("media_refresh", crowtest.Args{"source_id": 1}), "1 new article")
	n.WantNo(n.Call("media_list_sources", nil), "failed", "error")
}

func TestRetryAfter(t *testing.T) {
	for header, wait := range map[string]time.Duration{"10800": 3 * time.Hour, "Wed, 10 Mar 2027 15:00:00 GMT": 3 * time.Hour, "999999999": 48 * time.Hour} {
		n := openNewsroom(t)
		n.follow("/a")
		n.route("/a", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		n.Want(n.Call("media_refresh", nil), "429")
		n.pass(wait - time.Minute)
		n.Want(n.Call("media_refresh", nil), "asked Crow to wait until")
		n.wantAsked("/a", 2)
		n.pass(time.Minute)
		n.wantAsked("/a", 3)
	}
}

func TestOnlyAFeedThatMovedForGoodChangesItsAddress(t *testing.T) {
	n := openNewsroom(t)
	for path, to := range map[string]http.Handler{
		"/moved":   http.RedirectHandler("/new", http.StatusMovedPermanently),
		"/visitor": http.RedirectHandler("/spare", http.StatusFound),
		"/parked":  http.RedirectHandler("/advert", http.StatusMovedPermanently),
	} {
		n.follow(path, itemOf("Tides", 1))
		n.route(path, to.ServeHTTP)
	}
	n.put("/new", channelOf(itemOf("Tides", 1)))
	n.put("/spare", channelOf(itemOf("Tides", 1)))
	n.put("/advert", "<html>This domain is for sale</html>")
	n.Want(n.Call("media_refresh", nil), "0 new articles")
	list := n.Call("media_list_sources", nil)
	n.Want(list, "/new", "/visitor", "/parked")
	n.WantNo(list, "/moved", "/spare", "/advert")
	n.Want(n.Call("media_opml", crowtest.Args{"text": `<opml><body><outline xmlUrl="` + n.url + `/moved"/></body></opml>`}), "Imported nothing")
}

func TestStalledFeedsHoldUpNoOther(t *testing.T) {
	t.Parallel()
	n := openNewsroom(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stalled atomic.Int32
	for i := range 4 { // all of the host's places
		path := fmt.Sprint("/stalled", i)
		n.follow(path)
		n.route(path, func(http.ResponseWriter, *http.Request) { stalled.Add(1); <-ctx.Done() })
	}
	good := n.follow("/good")
	n.route("/good", func(w http.ResponseWriter, _ *http.Request) {
		if stalled.Load() != 4 {
			t.Error("the host was asked for more than four feeds at once")
		}
		fmt.Fprint(w, channelOf(itemOf("Tides", 1)))
	})
	done := make(chan string)
	go func() {
		text, _ := n.Try("media_refresh", nil)
		done <- text
	}()
	for unread := 0; unread == 0; {
		select {
		case text := <-done:
			t.Fatalf("the good feed was not stored before the rest gave up: %s", text)
		case <-time.After(20 * time.Millisecond):
			source, _ := library.Of(n.Env).Source(ctx, good)
			unread = source.Unread
		}
	}
	stop()
	n.Want(<-done, "1 new article", "4 sources failed")
}

func TestABacklogIsNotNews(t *testing.T) {
	n := openNewsroom(t)
	var items []string
	for i := range 130 {
		items = append(items, itemOf(fmt.Sprint("Issue ", i), 200-i))
	}
	n.follow("/a", items...)
	n.Want(n.Call("media_feed", crowtest.Args{"limit": 1}), "100 articles", "Issue 129")
	n.put("/a", channelOf(append(items, itemOf("Tides", 0))...))
	n.Want(n.Call("media_refresh", nil), " 1 new article")
}

func TestCleanUp(t *testing.T) {
	n := openNewsroom(t)
	items := []string{itemOf("Plain", 1), itemOf("Saved", 2), itemOf("Starred", 3), itemOf("Listed", 4)}
	n.follow("/a", items...)
	n.mark(2, "star")
	n.mark(3, "save")
	playlist := n.Create("media_playlist", crowtest.Args{"action": "create", "name": "Later"})
	n.Call("media_playlist_items", crowtest.Args{"action": "add", "playlist_id": playlist, "item_type": "article", "item_id": 1})
	n.pass(29 * 24 * time.Hour)
	n.Setenv("CROW_MEDIA_KEEP_DAYS", "0")
	n.pass(2 * 24 * time.Hour)
	n.wantTitles(nil, "Plain, Saved, Starred, Listed")

	n.Setenv("CROW_MEDIA_KEEP_DAYS", "")
	n.RunJobs()
	n.put("/a", channelOf(append(items, itemOf("Fresh", 0))...))
	n.Call("media_refresh", nil)
	n.wantTitles(nil, "Fresh, Saved, Starred, Listed")
	n.Confirm("media_remove_source", crowtest.Args{"id": 1, "delete_articles": true})
	n.wantTitles(nil, "Saved, Starred, Listed")
}
