package e2e

import (
	"bytes"
	"encoding/base64"
	"html"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// A blogger writes over stdio while a gateway, in another process, serves the site.
type blogger struct {
	t             *testing.T
	home          *harness.Home
	blog, storage *harness.Client
}

func newBlogger(t *testing.T) blogger {
	home := harness.NewHome(t, "CROW_SKIP_CONFIRM_GATES=1")
	b := blogger{t, home, home.Stdio("blog"), home.Stdio("storage")}
	b.blog.Call("crow_blog_settings", harness.Args{
		"action": "set", "title": "The Footbridge", "tagline": "Field notes, figures and a few songs from a river valley.", "author": "The valley survey",
	})
	return b
}

// publish creates a public post or song with a tool, and returns its id.
func (b blogger) publish(tool string, args harness.Args) string {
	args["visibility"] = "public"
	id := harness.Match(b.t, b.blog.Call(tool, args), `\(id: (\d+)`)
	b.blog.Call("crow_publish_post", harness.Args{"id": id, "confirm_token": ""})
	return id
}

func (b blogger) upload(name, mimeType string, content []byte) (key string) {
	return harness.Match(b.t, b.storage.Call("crow_upload_file", harness.Args{
		"file_name": name, "mime_type": mimeType, "data_base64": base64.StdEncoding.EncodeToString(content),
	}), `Key: (\S+)`)
}

func (b blogger) sample(name string) string {
	text, err := os.ReadFile("testdata/blog/" + name)
	harness.Must(b.t, err)
	return string(text)
}

func duskPicture(t *testing.T) []byte {
	sky := image.NewRGBA(image.Rect(0, 0, 900, 360))
	for y := range 360 {
		for x := range 900 {
			sky.Set(x, y, color.RGBA{uint8(60 + y/2), uint8(70 + y/5), uint8(140 - y/8), 255})
		}
	}
	var file bytes.Buffer
	harness.Must(t, png.Encode(&file, sky))
	return file.Bytes()
}

func TestBlogFeedsInAnotherParser(t *testing.T) {
	t.Parallel()
	const title, excerpt = "Rooks & jackdaws: ворон 🐦", "Is 3 < 4? Write <b> to shout."
	b := newBlogger(t)
	audio := []byte("ID3\x04\x00\x00\x00\x00\x00\x00" + strings.Repeat("\xff\xfb\x90\x00", 500))
	b.publish("crow_create_post", harness.Args{
		"title": title, "slug": "pilot", "excerpt": excerpt, "tags": "podcast, Q&A",
		"content": "**Audio:** storage:" + b.upload("pilot.mp3", "audio/mpeg", audio) + "\n**Duration:** 12:34\n\nShow *notes* \x0b ]]>",
	})
	b.blog.Call("crow_create_post", harness.Args{"title": "A draft", "content": "Not yet", "tags": "podcast", "visibility": "public"})
	gateway := b.home.Serve()
	origin := strings.Replace(gateway.URL, "127.0.0.1", "localhost", 1)

	for path, version := range map[string]string{"feed.xml": "rss20", "feed.atom": "atom10", "podcast.xml": "rss20"} {
		var feed struct {
			Version, Title string
			Entries        []struct {
				ID, Title, Author, Summary, Duration, Content string
				Published                                     int64
				Tags                                          []string
				Enclosures                                    []struct{ Href, Length, Type string }
			}
		}
		runJSON(t, gateway.Get("/blog/"+path).Body, &feed, "python", "clients/read_feed.py")
		if feed.Version != version || feed.Title != "The Footbridge" || len(feed.Entries) != 1 {
			t.Fatalf("%s is %+v", path, feed)
		}
		entry := feed.Entries[0]
		if version == "rss20" { // there a summary is HTML
			entry.Summary = strings.ReplaceAll(entry.Summary, "<", "(markup)")
			entry.Summary = html.UnescapeString(entry.Summary)
		}
		if entry.ID != origin+"/blog/pilot" || entry.Title != title || entry.Summary != excerpt || entry.Author != "The valley survey" ||
			!slices.Equal(entry.Tags, []string{"podcast", "Q&A"}) || time.Since(time.Unix(entry.Published, 0)).Abs() > 10*time.Minute {
			t.Errorf("%s has the entry %+v", path, entry)
		}
		if path != "podcast.xml" {
			continue
		}
		if len(entry.Enclosures) != 1 || entry.Enclosures[0].Length != strconv.Itoa(len(audio)) || entry.Duration != "12:34" {
			t.Fatalf("the episode is %+v", entry)
		}
		harness.Contains(t, entry.Content, "<em>notes</em>")
		if got := gateway.Get(strings.TrimPrefix(entry.Enclosures[0].Href, origin)); got.Body != string(audio) {
			t.Errorf("the recording answered %d with %d bytes", got.Status, len(got.Body))
		}
	}
}

// The browser fails the test for a request to another host, as for its other faults.
func TestBlogSiteInABrowser(t *testing.T) {
	t.Parallel()
	b := newBlogger(t)
	b.home.Run("call", "add_source", "title=Counting Birds in Flight", "source_type=book", "authors=Valley Survey Group", "publication_date=2019")
	picture := b.upload("dusk.png", "image/png", duskPicture(t))
	b.publish("crow_create_post", harness.Args{"title": browser.Hostile, "content": "Plain words.", "tags": browser.Hostile})
	song := b.publish("crow_create_song", harness.Args{"title": "Home Before the Dark", "content": b.sample("song.cho"), "tags": "folk"})
	b.publish("crow_create_post", harness.Args{"title": "First frost", "content": "The wires were white, and so were the rooks' faces.", "cover_image_key": picture})
	b.publish("crow_create_post", harness.Args{
		"title": "Counting four thousand rooks with one thumb", "tags": "birds, method",
		"content": strings.Replace(b.sample("long-post.md"), "PICTURE", picture, 1),
	})
	b.blog.Call("crow_create_setlist", harness.Args{"name": "Village hall", "description": "Friday, from eight.", "visibility": "public"})
	b.blog.Call("crow_add_to_setlist", harness.Args{"setlist_id": 1, "post_id": song, "key_override": "A", "notes": "Start slowly."})

	page := browser.New(t, b.home.Serve())
	// The owner chooses the mode, so each is a page of its own.
	for _, mode := range []string{"dark", "light"} {
		b.blog.Call("crow_blog_settings", harness.Args{"action": "set", "theme_mode": mode})
		page.Go("/blog")
		page.Expect("The Footbridge", "First frost", browser.Hostile)
		page.Screenshot("blog-index-" + mode)

		page.Press("Counting four thousand")
		page.Expect("Why a roost is hard to count", "Valley Survey Group")
		if !browser.Eval[bool](page, `document.querySelector(".body img").decode().then(() => !!document.querySelector("math"))`) {
			t.Error("the post has no maths")
		}
		page.Screenshot("blog-post-" + mode)

		page.Go("/blog/home-before-the-dark")
		page.Screenshot("blog-song-" + mode)
	}
	page.Press("Bb")
	page.Press("Piano")
	page.Expect("Key Bb (written in G)", "F/A")
	page.Screenshot("blog-song-piano")
	page.Go("/blog/songbook/setlist/1")
	page.Expect("Start slowly.", "E/G#")
	page.Screenshot("blog-setlist")

	b.blog.Call("crow_blog_customize_theme", harness.Args{"css": ":root { --crow-body-font: monospace } /* " + browser.Hostile + " */"})
	page.Go("/blog")
	harness.Contains(t, browser.Eval[string](page, "getComputedStyle(document.body).fontFamily"), "monospace")
}
