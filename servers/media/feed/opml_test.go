package feed_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/media/feed"
	"pgregory.net/rapid"
)

const exported = `<?xml version="1.0" encoding="ISO-8859-1"?><opml version="1.0"><head/><body>
	<outline title="Nature"><outline text="Caf` + "\xe9" + ` & birds">
		<outline text="Owls&nbsp;now" xmlurl=" https://a.example/?a=1&b=2 " htmlUrl="https://a.example/"/></outline></outline>
	<outline text="Again" xmlUrl="https://a.example/?a=1&amp;b=2"/>
	<outline xmlUrl="feed://b.example/rss" category="/News/Local,/Other"/>
</body></opml>`

func TestReadOPML(t *testing.T) {
	got, err := feed.ReadOPML([]byte(exported))
	want := []feed.Subscription{
		{Title: "Owls now", URL: "https://a.example/?a=1&b=2", SiteURL: "https://a.example/", Category: "Nature / Café & birds"},
		{URL: "https://b.example/rss", Category: "News / Local"},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
	for file, want := range map[string]string{
		"": "not OPML", "name,url": "not OPML", rss(""): "not OPML", exported[:250]: "cut short", "<opml><body/></opml>": "no feeds",
		"<opml><body>" + strings.Repeat("<outline>", 100000): "500 deep",
	} {
		if _, err := feed.ReadOPML([]byte(file)); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v", file, err)
		}
	}
}

func TestOPMLRoundTrip(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		want := make([]feed.Subscription, rapid.IntRange(1, 9).Draw(t, "feeds"))
		for i := range want {
			want[i] = feed.Subscription{
				URL: fmt.Sprintf("https://a.example/?n=%d&copy=1", i), Title: rapid.StringMatching(`[aé<>&"';#1]{1,8}`).Draw(t, "title"),
				Category: rapid.StringMatching(`([a&/]{1,2}b( / [a<]){0,2})?`).Draw(t, "category"),
			}
		}
		file, err := feed.WriteOPML("Sources", want)
		if err != nil {
			t.Fatal(err)
		}
		got, err := feed.ReadOPML(file)
		slices.SortFunc(got, func(a, b feed.Subscription) int { return cmp.Compare(a.URL, b.URL) })
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s gives %+v, %v", file, got, err)
		}
	})
}

func FuzzReadOPML(f *testing.F) {
	f.Add([]byte(exported))
	f.Fuzz(func(t *testing.T, file []byte) {
		if list, err := feed.ReadOPML(file); len(list) == 0 && crow.KindOf(err) != crow.Invalid {
			t.Fatalf("no feeds, and the error is %v", err)
		}
	})
}
