package library_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/library/librarytest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func entry(guid, link, title string, day crow.Time) library.Entry {
	return library.Entry{GUID: guid, Article: library.Article{URL: link, Title: title, PublishedAt: day * 86_400_000}}
}

func TestWhichEntriesAreNew(t *testing.T) {
	l := library.Of(crowtest.New(t, media.New).Env)
	for name, c := range map[string]struct {
		later library.Entry
		added int
	}{
		"the same":             {entry("1", "/a", "Tides", 1), 0},
		"a corrected title":    {entry("1", "/a", "Tides rise", 2), 0},
		"a changed link":       {entry("1", "/a?from=rss", "Tides", 1), 0},
		"renumbered":           {entry("x", "/a", "Tides", 1), 0},
		"a reused id":          {entry("1", "/b", "Ferries", 2), 1},
		"the next bulletin":    {entry("2", "/a", "Tides", 2), 1},
		"another on that page": {entry("2", "/a", "Ferries", 1), 1},
	} {
		id, _, err := l.Subscribe(t.Context(), library.Source{URL: name}, library.Fetch{Entries: []library.Entry{entry("1", "/a", "Tides", 1)}})
		if added := must(l.Record(t.Context(), []library.Fetch{{SourceID: id, Entries: []library.Entry{c.later}}})); err != nil || added != c.added {
			t.Errorf("%s: added %d, want %d (%v)", name, added, c.added, err)
		}
	}
}

// Whatever a feed shows and drops, and whenever clean-up runs, each item
// arrives once, and a starred one stays.
func TestEachItemArrivesOnce(t *testing.T) {
	c, ctx := crowtest.New(t, media.New), t.Context()
	l := library.Of(c.Env)
	property.Check(t, func(t *rapid.T) {
		id := must(librarytest.Follow(ctx, l, library.Source{URL: crow.NewUUID()}))
		shown, added, starred := map[int]bool{}, 0, map[crow.ID]bool{}
		for _, numbers := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 9), 1, 5), 1, 3).Draw(t, "readings") {
			added += must(l.Record(ctx, []library.Fetch{{SourceID: id, Entries: crow.Map(numbers, func(i int) library.Entry {
				shown[i] = true
				return entry(fmt.Sprint(i), fmt.Sprint("/", i), "News", crow.Time(i))
			})}}))
			if first := must(l.List(ctx, library.Query{SourceID: id})).Items; len(first) > 0 && rapid.Bool().Draw(t, "star") {
				starred[first[0].ID] = l.Mark(ctx, first[0].ID, library.Star) == nil
			}
			must(0, l.Clean(ctx, c.Env.Stamp().Add(time.Hour), "false"))
		}
		if left := must(l.List(ctx, library.Query{SourceID: id})).Total; added != len(shown) || left != len(starred) {
			t.Fatalf("added %d of %d, and %d of %d starred are left", added, len(shown), left, len(starred))
		}
	})
}

func TestSignalsFollowTheMarks(t *testing.T) {
	l, ctx := library.Of(crowtest.New(t, media.New).Env), t.Context()
	must(librarytest.Follow(ctx, l, library.Source{URL: "a"}, library.Article{Title: "Tides"}, library.Article{Title: "Ferries"}))
	for _, action := range []library.Action{library.Star, library.Star, library.Save, library.Unsave, library.ThumbsUp, library.ThumbsDown} {
		must(0, l.Mark(ctx, 1, action))
	}
	cleared := must(l.MarkAllRead(ctx, library.Query{}))
	kinds := crow.Map(must(l.Signals(ctx, 10)), func(s library.Signal) string { return s.Kind })
	if cleared != 2 || !slices.Equal(kinds, []string{library.SignalDown, library.SignalStar}) {
		t.Errorf("cleared %d, with the signals %v", cleared, kinds)
	}
}

func TestEveryConditionHolds(t *testing.T) {
	l, ctx := library.Of(crowtest.New(t, media.New).Env), t.Context()
	must(librarytest.Follow(ctx, l, library.Source{URL: "a", Category: "Local"},
		library.Article{Title: "Ferry strike", Topics: "Économie, Sea"}, library.Article{Title: "Ferry race", Topics: "Sport"}, library.Article{Title: "Rates", Topics: "économie"}))
	must(librarytest.Follow(ctx, l, library.Source{URL: "b"}, library.Article{Title: "Ferry fares", Topics: "Économie", AudioURL: "/1.mp3"}))
	for _, c := range []struct {
		query library.Query
		want  []crow.ID
	}{
		{library.Query{Topics: []string{"sea", "SPORT"}}, []crow.ID{2, 1}},
		{library.Query{Topics: []string{"ÉCONOMIE"}, Text: "ferry"}, []crow.ID{4, 1}},
		{library.Query{Topics: []string{"économie"}, Text: "ferry", Category: "local"}, []crow.ID{1}},
		{library.Query{Episodes: true}, []crow.ID{4}},
	} {
		if got := crow.Map(must(l.List(ctx, c.query)).Items, func(a library.Article) crow.ID { return a.ID }); !slices.Equal(got, c.want) {
			t.Errorf("%+v gave %v, want %v", c.query, got, c.want)
		}
	}
}

func TestCountsFollowEveryChange(t *testing.T) {
	env := crowtest.New(t, media.New).Env
	l, ctx := library.Of(env), t.Context()
	property.Check(t, func(t *rapid.T) {
		url, category := fmt.Sprint(rapid.IntRange(1, 3).Draw(t, "feed")), rapid.SampledFrom([]string{"", "Sea", "Land"}).Draw(t, "category")
		id, err := librarytest.Follow(ctx, l, library.Source{URL: url, Category: category}, library.Article{Title: "Tides"}, library.Article{Title: "Ferries"})
		if crow.KindOf(err) == crow.Conflict {
			id = must(crow.One[crow.ID](ctx, env.DB, "SELECT id FROM media_sources WHERE url = ?", url))
		}
		switch rapid.IntRange(0, 4).Draw(t, "change") {
		case 0:
			must(l.MarkAllRead(ctx, library.Query{Category: category}))
		case 1:
			must(0, l.Edit(ctx, id, library.Change{Category: &category}))
		case 2:
			_, _, err = l.Remove(ctx, id, category == "", "0")
			must(0, err)
		case 3:
			must(0, l.Clean(ctx, env.Stamp()+1, "id % 3 = 0"))
		}
		for _, q := range []library.Query{{}, {Unread: true}, {Category: "sea"}, {SourceID: id, Unread: true}, {Starred: true}} {
			if got, want := must(library.Count(ctx, env.DB, q)), must(l.List(ctx, q)).Total; got != want {
				t.Fatalf("%+v counts %d, and lists %d", q, got, want)
			}
		}
	})
}
