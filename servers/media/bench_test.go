package media_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/library/librarytest"
)

// newsprint returns a maker of text whose words are as unevenly common as real ones.
func newsprint() func(words int) string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 50_000)
	return func(words int) string {
		var text strings.Builder
		for range words {
			text.WriteString(wordOfRank(ranks.Uint64()) + " ")
		}
		return text.String()
	}
}

func wordOfRank(rank uint64) (word string) {
	for rank += 60; rank > 0; rank /= 60 {
		word += string("bdfgklmnprtv"[rank%12]) + string("aeiou"[rank/12%5])
	}
	return word
}

// BenchmarkRefresh fetches 500 feeds of 50 items from one site that sends no ETag.
func BenchmarkRefresh(b *testing.B) {
	subscribed := func(b *testing.B) *newsroom {
		n, text := openNewsroom(b), newsprint()
		var outlines strings.Builder
		for f := range 500 {
			var items []string
			for i := range 50 {
				items = append(items, itemOf(text(8), i, fmt.Sprintf(
					"<link>/%d/%d</link><category>%s</category><description><![CDATA[<p>%s</p><p>%s</p>]]></description>", f, i, text(1), text(40), text(40))))
			}
			n.put(fmt.Sprint("/", f), channelOf(items...))
			fmt.Fprintf(&outlines, `<outline xmlUrl="%s/%d"/>`, n.url, f)
		}
		n.Call("media_opml", crowtest.Args{"text": "<opml><body>" + outlines.String() + "</body></opml>"})
		return n
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			n := subscribed(b)
			b.StartTimer()
			n.Want(n.Call("media_refresh", nil), "25000 new articles")
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		n := subscribed(b)
		n.Call("media_refresh", nil)
		n.Settle()
		for b.Loop() {
			n.Want(n.Call("media_refresh", nil), "500 sources: 0 new articles.")
		}
	})
}

// BenchmarkLibrary reads among 100,000 articles.
func BenchmarkLibrary(b *testing.B) {
	n, text := openNewsroom(b), newsprint()
	for s := range 200 {
		articles := make([]library.Article, 500)
		for i := range articles {
			body := text(80)
			articles[i] = library.Article{
				Title: text(8), Summary: body, Text: body, HTML: body, Topics: crow.JoinTags(text(1), text(1)),
				PublishedAt: n.Env.Stamp().Add(-time.Duration(i*80+s) * time.Minute),
			}
		}
		source := library.Source{URL: fmt.Sprint(n.url, "/", s), Name: text(2), Category: fmt.Sprint("c", s%5)}
		if _, err := librarytest.Follow(b.Context(), library.Of(n.Env), source, articles...); err != nil {
			b.Fatal(err)
		}
	}
	for id := range crow.ID(1000) { // as many acts as for_you remembers
		n.mark(1+id*97, "mark_read")
	}
	n.Settle()
	usual, common := wordOfRank(300)+" "+wordOfRank(2000), wordOfRank(20)
	for _, c := range []struct {
		name, action string
		args         crowtest.Args
	}{
		{"feed", "media_feed", nil},
		{"feed/far", "media_feed", crowtest.Args{"offset": 50_000}},
		{"feed/unread", "media_feed", crowtest.Args{"unread_only": true}},
		{"feed/category", "media_feed", crowtest.Args{"category": "c1", "unread_only": true}},
		{"feed/source", "media_feed", crowtest.Args{"source_id": 7, "unread_only": true}},
		{"feed/starred", "media_feed", crowtest.Args{"starred_only": true, "category": "c1"}},
		{"feed/saved", "media_feed", crowtest.Args{"saved_only": true, "unread_only": true}},
		{"feed/for_you", "media_feed", crowtest.Args{"sort": "for_you"}},
		{"search", "media_search", crowtest.Args{"query": usual}},
		{"search/common", "media_search", crowtest.Args{"query": common}},
		{"search/filtered", "media_search", crowtest.Args{"query": usual, "category": "c1", "date_from": "last week"}},
		{"briefing", "media_briefing", nil},
		{"briefing/category", "media_briefing", crowtest.Args{"topic": "c1"}},
		{"briefing/word", "media_briefing", crowtest.Args{"topic": common}},
		{"sources", "media_list_sources", nil},
		{"stats", "media_stats", nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			n.Call(c.action, c.args)
			for b.Loop() {
				n.Call(c.action, c.args)
			}
		})
	}
}
