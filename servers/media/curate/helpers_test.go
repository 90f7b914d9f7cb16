package curate_test

import (
	"slices"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/library/librarytest"
	"github.com/crow-mcp/crow/servers/memory"
)

type args = crowtest.Args

type desk struct {
	*crowtest.Crow
	t testing.TB
}

func open(t testing.TB) desk { return desk{crowtest.New(t, memory.New, media.New), t} }

// follow adds a source whose articles take the next ids. An undated one is an hour older than the one before.
func (d desk) follow(name, category string, articles ...library.Article) crow.ID {
	d.t.Helper()
	for i := range articles {
		if articles[i].PublishedAt == 0 {
			articles[i].PublishedAt = d.Env.Stamp().Add(-time.Duration(i) * time.Hour)
		}
	}
	id, err := librarytest.Follow(d.Context(), library.Of(d.Env), library.Source{URL: crow.NewUUID(), Name: name, Category: category}, articles...)
	if err != nil {
		d.t.Fatal(err)
	}
	return id
}

func titled(titles ...string) []library.Article {
	return crow.Map(titles, func(title string) library.Article { return library.Article{Title: title} })
}

func (d desk) mark(id crow.ID, action library.Action) {
	d.t.Helper()
	d.Call("media_article_action", args{"article_id": id, "action": action})
}

func (d desk) wantIDs(text string, want ...crow.ID) {
	d.t.Helper()
	if got := crowtest.IDs(text); !slices.Equal(got, want) {
		d.t.Errorf("got %v, want %v in:\n%s", got, want, text)
	}
}
