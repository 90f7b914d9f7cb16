package curate_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
)

func numbered(n int, newest crow.Time, apart time.Duration) (articles []library.Article) {
	for i := range n {
		articles = append(articles, library.Article{
			Title: fmt.Sprint("Item ", i), Topics: crow.JoinTags(fmt.Sprint("t", i%7), fmt.Sprint("u", i%31)), PublishedAt: newest.Add(-time.Duration(i) * apart),
		})
	}
	return articles
}

func (d desk) forYou(c *crowtest.Crow, q library.Query) ([]crow.ID, int) {
	page, err := curate.ForYou(c.Context(), c.Env, q)
	if err != nil {
		d.t.Fatal(err)
	}
	return crow.Map(page.Items, func(r curate.Ranked) crow.ID { return r.ID }), page.Total
}

func TestForYouLearns(t *testing.T) {
	d := open(t)
	now := d.Env.Stamp()
	d.follow("Taught", "Boats", library.Article{Title: "Lesson", Topics: "Knots"}, library.Article{Title: "Same source", PublishedAt: now})
	d.follow("B", "BOATS", titled("Same category")...)
	d.follow("C", "Other", library.Article{Title: "Same topic", Topics: "knots"}, library.Article{Title: "Unrelated", PublishedAt: now})
	feed := func() string { return d.Call("media_feed", args{"sort": "for_you"}) }
	d.wantIDs(feed(), 5, 4, 3, 2, 1)
	for _, c := range []struct {
		do, undo library.Action
		want     []crow.ID
	}{
		{library.Star, library.Unstar, []crow.ID{1, 2, 4, 3, 5}},
		{library.MarkRead, library.MarkUnread, []crow.ID{2, 4, 3, 5, 1}},
		{library.ThumbsUp, library.ThumbsDown, []crow.ID{1, 2, 4, 3, 5}},
	} {
		d.mark(1, c.do)
		d.wantIDs(feed(), c.want...)
		d.mark(1, c.undo)
	}
	d.wantIDs(feed(), 5, 3, 4, 2, 1)
	d.Want(feed(), "score 0.")
}

// Whatever happens between pages, and whichever process is asked, the pages are those of the first order.
func TestForYouPagesAreStable(t *testing.T) {
	d := open(t)
	processes := []*crowtest.Crow{d.Crow, d.Another()}
	property.Check(t, func(t *rapid.T) {
		q := library.Query{Category: crow.NewUUID(), Unread: rapid.Bool().Draw(t, "unread")}
		d.follow("A", q.Category, numbered(rapid.IntRange(1, 6).Draw(t, "articles"), d.Env.Stamp(), time.Hour)...)
		want, _ := d.forYou(d.Crow, q)
		q.Limit = rapid.IntRange(2, 3).Draw(t, "limit")
		var got []crow.ID
		for ; q.Offset < len(want); q.Offset += q.Limit {
			ids, total := d.forYou(processes[q.Offset/q.Limit%2], q)
			if got = append(got, ids...); total != len(want) {
				t.Fatalf("total %d, want %d", total, len(want))
			}
			d.mark(rapid.SampledFrom(want).Draw(t, "id"), rapid.SampledFrom([]library.Action{library.MarkRead, library.Star, library.ThumbsDown}).Draw(t, "action"))
			d.follow("New", q.Category, titled("Just in")...)
			d.Advance(time.Hour)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestForYouReachesEveryArticleOnce(t *testing.T) {
	d := open(t)
	d.follow("Quiet", "", library.Article{Title: "Yesterday", PublishedAt: d.Env.Stamp().Add(-10 * time.Hour)}, library.Article{Title: "Liked"})
	d.follow("Busy", "", numbered(1300, d.Env.Stamp(), time.Second)...)
	d.mark(2, library.ThumbsUp)
	d.mark(2, library.Star)
	got, _ := d.forYou(d.Crow, library.Query{Unread: true})
	if !slices.Contains(got, 1) {
		t.Errorf("a busy source buried the favourite: %v", got)
	}
	// Both a ranked article and one beyond the first batch go before they are shown.
	if _, err := crow.Exec(t.Context(), d.Env.DB, "DELETE FROM media_articles WHERE id IN (900, 1250, ?)", got[3]); err != nil {
		t.Fatal(err)
	}
	d.follow("Late", "", numbered(3, d.Env.Stamp().Add(-time.Hour), time.Second)...)
	for total := len(got) + 1; len(got) < total; {
		var ids []crow.ID
		ids, total = d.forYou(d.Crow, library.Query{Unread: true, Offset: len(got), Limit: 200})
		got = append(got, ids...)
	}
	slices.Sort(got)
	if len(got) != 1300 || len(slices.Compact(got)) != 1300 || got[1299] != 1302 {
		t.Errorf("got %d articles up to #%d, want 1300 different ones up to #1302", len(got), got[len(got)-1])
	}
}

// BenchmarkCurate ranks and briefs among 100,000 articles, after 1,000 signals.
func BenchmarkCurate(b *testing.B) {
	d := open(b)
	for s := range 200 {
		d.follow(fmt.Sprint("Source ", s), fmt.Sprint("c", s%5), numbered(500, d.Env.Stamp().Add(-time.Duration(s)*time.Minute), 80*time.Minute)...)
	}
	for i := range 1000 {
		d.mark(crow.ID(1+i*97), library.MarkRead)
	}
	d.Settle()
	for name, in := range map[string]args{"first": {}, "unread": {"unread_only": true}, "category": {"category": "c1"}, "next": {"offset": 20}} {
		in["sort"] = "for_you"
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				d.Advance(time.Duration(1-2*(d.Env.Now().Hour()%2)) * time.Hour) // to and fro, so that each ranking is stored anew
				d.Call("media_feed", in)
			}
		})
	}
	b.Run("briefing", func(b *testing.B) {
		for b.Loop() {
			d.Call("media_briefing", nil)
		}
	})
}
