package e2e

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// silence is a WAV file of ten minutes, which is several of the pieces that Crow relays.
func silence() []byte {
	const rate, size = 8000, 600 * 8000
	file := binary.LittleEndian.AppendUint32([]byte("RIFF"), 36+size)
	file = append(file, "WAVEfmt "...)
	for _, field := range []uint32{16, 1 | 1<<16, rate, rate, 1 | 8<<16} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	return append(binary.LittleEndian.AppendUint32(append(file, "data"...), size), bytes.Repeat([]byte{128}, size)...)
}

// A gazette is a site with a feed.
type gazette struct {
	*httptest.Server
	down  atomic.Bool
	loads atomic.Int32 // of its recording and its picture
}

func openGazette(t *testing.T) *gazette {
	site := new(gazette)
	item := func(hours int, title, body, more string) string {
		return fmt.Sprintf("<item><title>%s</title><pubDate>%s</pubDate><description>%s</description>%s</item>",
			html.EscapeString(title), time.Now().Add(-time.Duration(hours)*time.Hour).Format(time.RFC1123Z), html.EscapeString(body), more)
	}
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/{$}": `<html><link rel="alternate" type="application/rss+xml" href="/rss">`,
		"/otters": "<html><nav>Menu</nav><main><h1>Otters return</h1><p>Two were seen at the weir.</p><h2>Why now</h2>" +
			`<p>They had not come so far <a href="/map">upstream</a> for thirty years.</p></main>`,
		"/rss": `<rss version="2.0"><channel><title>Estuary Gazette</title>` +
			item(1, "Otters return", "Two were seen at the weir.", "<link>/otters</link>") +
			item(2, "The sea wall", `<h2>What broke</h2><p onclick="localStorage.ran=1">`+strings.Repeat("The spring tide took out nine metres of it. ", 9)+
				`</p><img src="/wall.png" alt="The gap" onerror="localStorage.ran=1"><script>localStorage.ran=1</script>`+
				`<blockquote>Mend it by autumn.</blockquote><pre>`+strings.Repeat("stone,", 40)+`</pre>`, "") +
			item(3, "Dawn chorus", "An hour in the reeds.", `<enclosure url="/dawn.wav" type="audio/wav"/>`) +
			item(4, html.EscapeString(browser.Hostile), browser.Hostile, "") + "</channel></rss>",
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			if site.down.Load() {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			fmt.Fprint(w, body)
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		site.loads.Add(1)
		http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(silence()))
	})
	site.Server = httptest.NewServer(mux)
	t.Cleanup(site.Close)
	return site
}

// playEnd plays the page's first recording near its end, and returns its length.
const playEnd = `(async player => {
	player.muted = true;
	await player.play();
	player.currentTime = 599.9;
	await new Promise((ended, failed) => Object.assign(player, {onended: ended, onerror: failed}));
	return player.duration;
})(document.querySelector("audio"))`

func TestNestMedia(t *testing.T) {
	t.Parallel()
	site := openGazette(t)
	home := harness.NewHome(t, "CROW_FETCH_ALLOW="+site.Listener.Addr().String())
	b := browser.Open(t, home)
	await := func(condition string) {
		t.Helper()
		harness.Await(t, condition, func() bool { return browser.Eval[bool](b, "!!("+condition+")") })
	}
	b.Press("Media")
	b.Fill("Address or words", site.URL)
	b.Fill("Category", "Local")
	b.Press("Follow")
	b.Expect("Following Estuary Gazette, with 4 new articles.", browser.Hostile)

	b.Type("jjjksm")
	await(`document.querySelectorAll("[data-article]:nth-child(2) [aria-pressed=true]").length == 2`)
	b.Screenshot("media-feed")
	b.Absent("Star or unstar")
	b.Type("?")
	b.Expect("Star or unstar")
	browser.Eval[bool](b, `!!(onclick = event => { event.preventDefault(); window.opened = event.target.innerText })`)
	b.Type("?o")
	harness.Contains(t, browser.Eval[string](b, "window.opened"), "The sea wall")
	b.Go(browser.Eval[string](b, "document.activeElement.href"))
	b.Expect("What broke", "[Image: The gap]")
	b.Screenshot("media-reader")
	if browser.Eval[bool](b, `"ran" in localStorage`) {
		t.Error("an article's script ran")
	}

	b.Press("Newer")
	await(`document.querySelector(".story h2 + p > a[href$='/map']")`)
	b.Screenshot("media-full-text")
	b.Click("Star")
	await(`document.querySelector("[data-key=s][aria-pressed=true]")`)
	harness.Contains(t, home.Run("call", "feed", "starred_only=true"), "2 articles", "Otters return", "The sea wall")

	home.Run("call", "media_playlist", "action=create", "name=Commute")
	home.Run("call", "media_playlist_items", "action=add", "playlist_id=1", "item_type=episode", "item_id=2")
	b.Go("/dashboard/media/playlists/1")
	b.Expect("Dawn chorus")
	b.Click("Rename") // a page may play only once it has been touched
	b.Screenshot("media-playlist")
	if n := site.loads.Load(); n != 0 {
		t.Errorf("the site was asked for %d files before anyone pressed play", n)
	}
	if seconds := browser.Eval[float64](b, playEnd); seconds != 600 {
		t.Errorf("the episode lasts %v s", seconds)
	}

	b.Go("/dashboard/media/briefings")
	b.Screenshot("media-briefings")
	b.Press("Brief me")
	b.Expect(browser.Hostile)
	b.Go("/dashboard/media/folders")
	b.Screenshot("media-folders")
	b.Go("/dashboard/media/digest")
	b.Screenshot("media-digest")

	site.down.Store(true)
	home.Run("call", "media_refresh")
	b.Press("Sources")
	b.Expect("Failed 1 time", "503")
	b.Screenshot("media-sources")
}
