package feed_test

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/media/feed"
	"golang.org/x/net/html"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var now = time.Date(2026, 5, 10, 12, 0, 0, 0, time.UTC)

func answer(body, contentType string) crow.WebResponse {
	return crow.WebResponse{URL: "https://marsh.example/blog/feed.xml", Status: 200, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func rss(items ...string) string {
	return `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:content="http://purl.org/rss/1.0/modules/content/">` +
		`<channel><title>Marsh</title><item>` + strings.Join(items, "</item><item>") + `</item></channel></rss>`
}

func atom(entry string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/"><title>Marsh</title>` + entry + `</feed>`
}

func jsonFeed(item string) string {
	return `{"version":"https://jsonfeed.org/version/1.1","title":"Marsh","items":[` + item + `]}`
}

func parse(t rapid.TB, body string) feed.Feed {
	t.Helper()
	f, err := feed.Parse(answer(body, ""), now)
	if err != nil {
		t.Fatalf("%v in %.200s", err, body)
	}
	return f
}

var sameEpisode = []string{
	rss(`<guid>1</guid><title>Eels</title><link>/eels</link><author>ada@marsh.example (Ada)</author><category>Fish</category><category>fish</category>
		<pubDate>Fri, 01 May 2026 03:00:00 EST</pubDate><description>Short</description><content:encoded><![CDATA[<p>Long <b>eels</b></p>]]></content:encoded>
		<enclosure url="/e.mp3" type="audio/mpeg" length="9"/><itunes:duration>1:01:05</itunes:duration>`),
	atom(`<entry><id>1</id><title>Eels</title><link href="/eels"/><author><name>Ada</name></author><category term="Fish"/><updated>2026-05-01T10:00:00+02:00</updated>
		<summary>Short</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Long <b>eels</b></p></div></content>
		<media:content url="/e.mp3" fileSize="9" duration="3665"/></entry>`),
	jsonFeed(`{"id":1,"title":"Eels","url":"/eels","authors":[{"name":"Ada"}],"tags":["Fish"],"date_published":"2026-05-01T08:00:00Z","summary":"Short",
		"content_html":"<p>Long <b>eels</b></p>","attachments":[{"url":"/e.mp3","mime_type":"audio/mpeg","size_in_bytes":9,"duration_in_seconds":3665}]}`),
}

func TestEveryFormatGivesTheSameItem(t *testing.T) {
	want := []feed.Item{{
		ID: parse(t, sameEpisode[0]).Items[0].ID, Title: "Eels", URL: "https://marsh.example/eels", Author: "Ada", Published: time.Date(2026, 5, 1, 8, 0, 0, 0, time.UTC),
		Summary: "Short", HTML: "<p>Long <b>eels</b></p>", Text: "Long eels", Categories: []string{"Fish"},
		Enclosure: feed.Enclosure{URL: "https://marsh.example/e.mp3", Type: "audio/mpeg", Duration: 3665 * time.Second},
	}}
	for _, body := range sameEpisode {
		if f := parse(t, body); !reflect.DeepEqual(f.Items, want) || f.Kind != feed.Podcast || f.Title != "Marsh" {
			t.Errorf("%.20s gives\n%+v, not\n%+v", body, f, want)
		}
	}
}

func TestItemsAsTheyReallyAre(t *testing.T) {
	for _, c := range []struct{ body, field, want string }{
		{rss(`<title><![CDATA[A <em>big</em>  eel]]></title>`), "Title", "A big eel"},
		{rss(`<title>It&amp;#8217;s R&D&nbsp;day</title>`), "Title", "It’s R&D day"},
		{rss(`<title>List&lt;String&gt; and the &lt;div&gt; tag</title>`), "Title", "List<String> and the <div> tag"},
		{rss("<title>Be\x0bll&#x8;s&#0;</title>"), "Title", "Bells"},
		{rss("<title>Salt & tar\x1f at AT&T; caf&eacute;&hellip; &bogus;</title>"), "Title", "Salt & tar at AT&T; café… &bogus;"},
		{rss(`<description>&lt;p&gt;No title&lt;/p&gt;</description>`), "Title", "No title"},
		{rss(`<title>Tide</title><description>high &lt; 3 m</description>`), "Text", "high < 3 m"},
		{rss(`<title>Tide</title><description>One<br>two</description>`), "Summary", "One two"},
		{rss(`<guid>https://marsh.example/7</guid>`), "URL", "https://marsh.example/7"},
		{rss(`<title>x</title><link>javascript:alert(1)</link>`), "URL", ""},
		{rss(`<title>x</title><link>/a?b=1&copy=2</link>`), "URL", "https://marsh.example/a?b=1&copy=2"},
		{rss(`<title>x</title><pubDate>soon</pubDate>`), "Published", time.Time{}.String()},
		{rss(`<title>x</title><pubDate>Thu, 01 Jan 1970 00:00:00 GMT</pubDate>`), "Published", time.Time{}.String()},
		{rss("<title>x</title><pubDate>Sun,\u00a010 May 2026 12:00:00 GMT</pubDate>"), "Published", now.String()},
		{rss("<description>One\rtwo</description>"), "HTML", "<p>One<br>two</p>"},
		{rss(`<description>&lt;img src="a.png">Eel</description>`), "Text", "Eel"},
		{rss(`<title>x</title><pubDate>2099-01-01</pubDate>`), "Published", now.String()},
		{rss(`<title>x</title><enclosure url="/a.jpg" type="image/jpeg"/>`), "Enclosure", "{  0s}"},
		{rss(`<enclosure url="/a.mp3" length="?"/><itunes:duration>NaN</itunes:duration>`), "Enclosure", "{https://marsh.example/a.mp3 audio/mpeg 0s}"},
		{
			rss(`<link>/2026/a</link><description><![CDATA[<a href="b" onclick="x()">b</a><script>x()</script><img src="c.png" alt="Eel"><img src="/t.gif" width="1">]]></description>`),
			"HTML", `<a href="https://marsh.example/2026/b">b</a><a href="https://marsh.example/2026/c.png">[Image: Eel]</a>`,
		},
		{atom(`<entry xml:base="https://fen.example/x/"><title>x</title><link href="y"/></entry>`), "URL", "https://fen.example/x/y"},
		{atom(`<entry xml:base="/x/"><content type="html">&lt;a href="y">y&lt;/a></content></entry>`), "HTML", `<a href="https://marsh.example/x/y">y</a>`},
		{atom("<entry><title>Film</title><media:group><media:description>One\ntwo</media:description></media:group></entry>"), "HTML", "<p>One<br>two</p>"},
		{jsonFeed(`null,{"id":"1","content_text":"<b>bold</b>"}`), "Text", "<b>bold</b>"},
		{`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel/><item><title>Old</title></item></rdf:RDF>`, "Title", "Old"},
	} {
		if got := fmt.Sprint(reflect.ValueOf(parse(t, c.body).Items[0]).FieldByName(c.field)); got != c.want {
			t.Errorf("%s is %q, not %q, in %s", c.field, got, c.want, c.body)
		}
	}
}

func TestEncodings(t *testing.T) {
	declared := func(name, title string) string {
		return `<?xml version="1.0" encoding="` + name + `"?>` + rss("<title>"+title+"</title>")
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16", "é"))
	for _, c := range []struct{ body, contentType, want string }{
		{declared("ISO-8859-1", "\xe9\x92"), "text/xml; charset=utf-8", "é’"},
		{declared("Shift_JIS", "\x89\x4c"), "", "鵜"},
		{rss("<title>\xf3\xe6</title>"), "text/xml; charset=windows-1251", "уж"},
		{"\n\n" + declared("utf-8", "é"), "text/html; charset=iso-8859-1", "é"},
		{"\ufeff" + declared("iso-8859-1", "é"), "", "é"},
		{"\ufeff" + declared("utf-8", "cut\xc3"), "", "cut\ufffd"},
		{wide, "", "é"},
		{declared("utf-16", "é"), "", "é"},
		{declared("utf-8", "cut\xc3"), "", "cut\ufffd"},
	} {
		if f, err := feed.Parse(answer(c.body, c.contentType), now); err != nil || f.Items[0].Title != c.want {
			t.Errorf("%q gives %+v, %v", c.body, f.Items, err)
		}
	}
}

func TestWhatIsNoFeedSaysWhy(t *testing.T) {
	for body, want := range map[string]string{
		" ": "empty",
		"<!doctype html><title>Just a moment</title><p>Wait": `web page "Just a moment"`,
		"Database error":                     `starts "Database error"`,
		`{"error":"quota"}`:                  "not a JSON Feed",
		sameEpisode[0][:260]:                 "cut short",
		sameEpisode[2][:90]:                  "cut short",
		`<?xml version="1.0" encoding="x"?>`: `unknown encoding "x"`,
		rss(strings.Repeat("<a:b>", 100000)): "500 deep",
	} {
		if _, err := feed.Parse(answer(body, ""), now); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v", body, err)
		}
	}
}

// A reader keeps each item whose id it has not seen. As posts come and go, it must get each exactly once.
func TestEachPostIsNewExactlyOnce(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([]string{
			"<guid>%d</guid><title>Same</title>", "<guid>same</guid><link>/%d</link>", "<link>/same</link><title>%d</title>", "<description>%d</description>",
			`<title>Same</title><enclosure url="/%d.mp3"/>`,
		}).Draw(t, "shape")
		window, seen := rapid.IntRange(2, 5).Draw(t, "window"), map[string]bool{}
		var posts []string
		for n := range 8 {
			posts = slices.Insert(posts, 0, fmt.Sprintf(shape, n))
			listed := posts[:min(window, len(posts))]
			var fresh []int
			for i, item := range parse(t, rss(slices.Concat(listed, listed[len(listed)-1:])...)).Items {
				if !seen[item.ID] {
					fresh, seen[item.ID] = append(fresh, i), true
				}
			}
			if !slices.Equal(fresh, []int{0}) {
				t.Fatalf("after post %d, the items at %v are new", n, fresh)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, body := range sameEpisode {
		f.Add(body)
	}
	f.Add(jsonFeed(`{"id":"1","authors":[null],"content_html":"<svg onload=x><img src=x><iframe src=//a></iframe>"}`))
	f.Fuzz(func(t *testing.T, body string) {
		parsed, err := feed.Parse(answer(body, ""), now)
		if err != nil && crow.KindOf(err) != crow.Invalid {
			t.Fatal(err)
		}
		ids := map[string]bool{"": true}
		for _, item := range parsed.Items {
			if ids[item.ID] || item.Title == "" || item.Published.After(now) || !utf8.ValidString(item.Title+item.Text) || item.URL != "" && !strings.HasPrefix(item.URL, "http") {
				t.Fatalf("%+v", item)
			}
			ids[item.ID] = true
			for tokens := html.NewTokenizer(strings.NewReader(item.HTML)); tokens.Next() != html.ErrorToken; {
				for _, a := range tokens.Token().Attr {
					if strings.HasPrefix(a.Key, "on") || a.Key == "style" || a.Key == "src" && !strings.HasPrefix(a.Val, "data:image/") {
						t.Fatalf("%s is in %s", a.Key, item.HTML)
					}
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{50, 500} {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf("<title>Post %d</title><link>/%[1]d</link><pubDate>Fri, 01 May 2026 03:00:00 GMT</pubDate><description><![CDATA[%s]]></description>",
				i, strings.Repeat(`<p>The tide turned at dusk, and <a href="/eels">the eels</a> went out with it.</p>`, 12))
		}
		body := rss(items...)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				parse(b, body)
			}
		})
	}
}
