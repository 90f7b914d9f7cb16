package media_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

const mediaPage = "/dashboard/media"

func TestMediaPageFollowsReadsAndMarks(t *testing.T) {
	n := openNewsroom(t)
	n.put("/rss", channelOf(itemOf("Ferry", 1, "<link>/ferry</link><description>It sails.</description>"), itemOf("Quay", 2), itemOf("Buoy", 3)))
	n.put("/", `<html><link rel="alternate" type="application/rss+xml" href="/rss">`)
	n.put("/ferry", "<html><main><p>It sails at noon, weather permitting.</p></main>")
	refused := n.Page(mediaPage).Submit("Follow", crowtest.Args{"address": n.url + "/gone"})
	n.Want(refused.Text, "404")
	n.Want(refused.Value("address"), "/gone")
	list := refused.Submit("Follow", crowtest.Args{"address": n.url, "category": "Port"})
	n.Want(list.Text, "Following Harbour Times, with 3 new articles.", "3 unread", "Port")

	n.Want(list.Click("Ferry").Submit("Load the full text", nil).Text, "weather permitting")
	n.Want(list.Click("Quay").Click("Newer").Text, "Ferry")
	n.Want(list.Click("Quay").Click("Older").Text, "Buoy")
	list.Within("Quay").Submit("Star", nil)
	list.Within("Buoy").Submit("Save", nil)
	n.Settle()
	for view, titles := range map[string][2]string{"Starred": {"Quay", "Buoy"}, "Saved": {"Buoy", "Quay"}, "Unread": {"Quay", "Ferry"}, "For you": {"Buoy", "Nothing here"}} {
		n.Want(list.Click(view).Text, titles[0])
		n.WantNo(list.Click(view).Text, titles[1])
	}
	found := list.Submit("Search", crowtest.Args{"query": "weather"})
	n.Want(found.Text, "Ferry")
	n.WantNo(found.Text, "Quay")
	n.Want(list.Submit("Search", crowtest.Args{"query": "?!"}).Text, "No articles match")
	n.Want(list.Click("Starred").Submit("Mark all as read", nil).Submit("Confirm", nil).Text, "Marked 1 article as read.")
	n.wantTitles(crowtest.Args{"unread_only": true}, "Buoy")
}

func TestMediaPageManagesSources(t *testing.T) {
	n := openNewsroom(t)
	n.follow("/rss", itemOf("Ferry", 1))
	n.put("/rss", "<html><title>Back soon</title>")
	sources := n.Page(mediaPage+"/sources").Within("Harbour Times").Submit("Refresh", nil)
	n.Want(sources.Text, "1 source failed", `the web page "Back soon"`, "Next try")
	n.Want(n.Page(mediaPage).Text, "1 source is failing")

	sources = sources.Click("Edit").Submit("Save", crowtest.Args{"name": "Tides", "category": "Sea / Port"})
	n.Want(sources.Click("Edit").Submit("Pause", nil).Click("Sources").Text, "Tides", "Paused")
	file := sources.Click("Export as OPML").HTML
	n.Want(sources.Submit("Remove", nil).Submit("Confirm", nil).Text, "Add a source")
	n.wantTitles(nil, "Ferry")
	n.Want(sources.Submit("Import", crowtest.Args{"file": crowtest.File{Name: "a.opml", Content: "name,url"}}).Text, "not OPML")
	n.Want(sources.Submit("Import", crowtest.Args{"file": crowtest.File{Name: "a.opml", Content: file}}).Text, "Imported: feeds: 1", "Tides", "Sea / Port")
}

func TestReaderCleansWhatIsStored(t *testing.T) {
	n := openNewsroom(t)
	n.follow("/rss", itemOf("Ferry", 1))
	if _, err := crow.Exec(n.Context(), n.Env.DB, "UPDATE media_articles SET html = ?", `<p onclick="alert(1)">Aboard<script>alert(2)</script><img src="//far.example/a">`); err != nil {
		t.Fatal(err)
	}
	page := n.Page(mediaPage).Click("Ferry")
	n.Want(page.Text, "Aboard")
	n.WantNo(page.HTML, "alert(", `src="//far`)
}

func TestEpisodesAreRelayedInPiecesAndOnlyAsSound(t *testing.T) {
	n := openNewsroom(t)
	n.follow("/rss", itemOf("Pilot", 1, `<enclosure url="/pilot.mp3" type="audio/mpeg"/>`))
	const episode = mediaPage + "/articles/1/episode"
	n.Want(n.Page(mediaPage).Click("Podcasts").HTML, episode)
	n.wantAsked("/pilot.mp3", 0)
	n.Want(n.TryPage(episode).HTML, "its host answered 404")

	n.route("/pilot.mp3", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(strings.Repeat("x", 3<<20)))
	})
	got := n.TryPage(episode)
	n.Want(fmt.Sprintln(got.Status, got.Header.Get("Content-Range"), len(got.HTML)), "206 bytes 0-2097151/3145728 2097152")

	n.route("/pilot.mp3", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", fmt.Sprint(64<<20+1)) })
	n.Want(n.TryPage(episode).HTML, "larger than the limit")

	n.put("/pilot.mp3", "<html><script>alert(1)</script>")
	n.Want(fmt.Sprint(n.Page(episode).Header), "Content-Type:[audio/mpeg]", "sandbox", "nosniff")
}

func TestMediaPageKeepsFolders(t *testing.T) {
	n := openNewsroom(t)
	source := n.follow("/rss", itemOf("Ferry late", 1, "<category>Boats</category>"), itemOf("Ferry fares", 2), itemOf("Quay", 3, "<category>Boats</category>"))
	n.Settle()
	folder := n.Page(mediaPage).Click("Folders").Submit("Save folder", crowtest.Args{"name": "Crossing", "words": "ferry", "source": source, "unread": true})
	n.Want(folder.Text, "Folder saved.", "2 articles", "Ferry late", "Ferry fares")
	folder = folder.Submit("Save folder", crowtest.Args{"topics": "boats, rail"})
	n.Want(folder.Text, "1 article", "Ferry late")
	n.Want(n.Call("media_smart_folders", crowtest.Args{"action": "list"}), "1 smart folder", "source_id", "unread_only", `"rail"`)
	n.Want(folder.Click("Folders").Text, "Crossing")
	n.WantNo(folder.Submit("Delete", nil).Submit("Confirm", nil).Text, "Crossing")
}

func TestMediaPageBriefsAndQueues(t *testing.T) {
	n := openNewsroom(t)
	briefings := n.Page(mediaPage).Click("Briefings")
	n.Want(briefings.Submit("Brief me", nil).Text, "No unread")
	n.Want(briefings.Submit("Save schedule", nil).Text, "Next scheduled for")
	n.WantNo(briefings.Submit("Save schedule", crowtest.Args{"enabled": false}).Text, "Next scheduled for")

	n.follow("/rss", itemOf("Ferry", 1, "<description>It sails.</description>"), itemOf("Pilot", 2, `<enclosure url="/pilot.mp3" type="audio/mpeg"/>`))
	playlist := n.Page(mediaPage).Click("Playlists").Submit("Create", crowtest.Args{"name": "Commute"})
	briefing := briefings.Submit("Brief me", nil)
	n.Want(briefing.Text, "Ferry", "It sails.", "Harbour Times")
	n.Want(briefing.Submit("Read it aloud", nil).Text, "CROW_SPEECH_URL")
	const frame = "\xff\xfb\x90\x00" // an MP3 frame of 417 bytes starts so
	n.put("/v1/audio/speech", strings.Repeat(frame+strings.Repeat("\x00", 413), 40))
	n.Setenv("CROW_SPEECH_URL", n.url+"/v1")
	n.Setenv("CROW_SPEECH_MODEL", "narrator")
	for _, page := range []*crowtest.Page{briefing, n.Page(mediaPage).Click("Ferry")} {
		spoken := page.Submit("Read it aloud", nil)
		n.Want(spoken.Text, "The recording is ready.")
		n.Want(spoken.HTML, `src="`+page.Path+`/audio"`)
		n.Want(n.Page(page.Path+"/audio").HTML, frame)
	}
	for _, page := range []*crowtest.Page{briefing, n.Page(mediaPage).Click("Ferry"), n.Page(mediaPage).Click("Pilot")} {
		n.Want(page.Submit("Add", crowtest.Args{"playlist_id": 1}).Text, "Added to the playlist.")
	}
	playlist = n.Page(playlist.Path).Within("Pilot").Submit("To the top", nil)
	n.Want(playlist.HTML, "/episode")
	n.WantNo(playlist.Within("Pilot").Text, "To the top")
	n.Want(playlist.Within("Ferry").Submit("Remove", nil).Submit("Save", crowtest.Args{"name": "Walk"}).Text, "Walk 2 items")
}

func TestMediaPageSetsTheDigest(t *testing.T) {
	n := openNewsroom(t)
	page := n.Page(mediaPage).Click("Digest")
	n.Want(page.Text, "CROW_SMTP_HOST")
	n.Want(page.Submit("Save digest", crowtest.Args{"enabled": true}).Text, "Email is required")
	page = page.Submit("Save digest", crowtest.Args{"email": "me@example.org", "schedule": "weekly", "custom_instructions": "Be brief", "enabled": true}).Submit("Confirm", nil)
	n.Want(n.Call("media_digest_settings", nil), "enabled, weekly", "me@example.org", "Be brief")
	page.Submit("Save digest", crowtest.Args{"email": "", "custom_instructions": "", "enabled": false})
	settings := n.Call("media_digest_settings", nil)
	n.Want(settings, "disabled, weekly", "email: none")
	n.WantNo(settings, "Be brief")
}

func TestMediaPageServesItsAssets(t *testing.T) {
	n := openNewsroom(t)
	for name, mediaType := range map[string]string{"/media.js": "text/javascript", "/media.css": "text/css"} {
		asset := n.Page(mediaPage + name)
		n.Want(asset.Header.Get("Content-Type"), mediaType)
		n.Want(asset.HTML, "{")
	}
}

func TestFeedResolvesByEveryName(t *testing.T) {
	n := openNewsroom(t)
	n.follow("/rss", itemOf("Ferry", 1))
	for _, name := range []string{"feed", "media_feed", "crow_media_feed"} {
		n.Want(n.Call(name, nil), "Ferry")
	}
	if _, err := n.Try("search", crowtest.Args{"query": "ferry"}); crow.KindOf(err) != crow.NotFound {
		t.Errorf("search could mean several actions, but gives %v", err)
	}
}
