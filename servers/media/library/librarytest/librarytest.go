// Package librarytest fills a library for tests, with no feed to fetch.
package librarytest

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

// Follow subscribes to a source, whose articles then arrive one by one, so that their ids ascend.
func Follow(ctx context.Context, l library.Library, s library.Source, articles ...library.Article) (crow.ID, error) {
	id, _, err := l.Subscribe(ctx, s, library.Fetch{})
	if err != nil {
		return 0, err
	}
	_, err = l.Record(ctx, crow.Map(articles, func(a library.Article) library.Fetch {
		return library.Fetch{SourceID: id, Entries: []library.Entry{{GUID: crow.NewUUID(), Article: a}}}
	}))
	return id, err
}
