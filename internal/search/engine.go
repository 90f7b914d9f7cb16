// Package search is the one engine behind every collection.
//
// Triggers note each changed row in a log, which is all that a write pays. The
// indexer moves the log into an FTS5 table in batches. A process that searches
// keeps a view: the postings that it has read from FTS5, and on top of them the
// rows that changed since, which it analyses itself. So an item is found as
// soon as it is stored, and a search never writes or waits.
package search

import (
	"context"
	files "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/database"
	"github.com/crow-mcp/crow/internal/embed"
	"github.com/crow-mcp/crow/internal/panics"
)

// Files holds the migrations of the engine's own tables.
//
//go:embed migrations
var Files files.FS

// An Engine implements [crow.Searcher].
type Engine struct {
	db      *database.DB
	env     *crow.Env
	indexes []*index
	indexer indexer
	models  models
}

var _ crow.Searcher = (*Engine)(nil)

// New returns an engine with no collections. It does no I/O.
func New(db *database.DB, env *crow.Env) *Engine {
	e := &Engine{db: db, env: env}
	e.models.source = embed.NewSource(env.Getenv)
	db.OnCommit(e.noteWrite)
	return e
}

// Declare adds collections. Call it before [Engine.Open].
func (e *Engine) Declare(collections ...crow.Collection) error {
	for _, c := range collections {
		x, err := newIndex(c)
		if _, unknown := e.index(c.Table); err == nil && unknown == nil {
			err = errors.New("the table is a collection already")
		}
		if err != nil {
			return fmt.Errorf("collection %q: %w", c.Table, err)
		}
		if x.Show == nil {
			x.Show = func(ctx context.Context, ids []crow.ID) ([]crow.Item, error) { return x.show(ctx, e.db, ids) }
		}
		e.indexes = append(e.indexes, x)
	}
	return nil
}

// DeclarePrivate adds a collection of the platform's own, which
// [Engine.Collections] does not list. Its first Text column is an item's name.
func (e *Engine) DeclarePrivate(c crow.Collection) error {
	err := e.Declare(c)
	if err == nil {
		e.indexes[len(e.indexes)-1].private = true
	}
	return err
}

// Collections implements [crow.Searcher].
func (e *Engine) Collections() (all []crow.Collection) {
	for _, x := range e.indexes {
		if !x.private {
			all = append(all, x.Collection)
		}
	}
	return all
}

func (e *Engine) index(table string) (*index, error) {
	for _, x := range e.indexes {
		if x.Table == table {
			return x, nil
		}
	}
	return nil, fmt.Errorf("search: %q is not a collection", table)
}

// withSession runs f on a collection's view, level with the database.
func (e *Engine) withSession(ctx context.Context, table string, f func(*session) error) error {
	x, err := e.index(table)
	if err != nil {
		return err
	}
	// The lock comes first, so that the view never meets an older snapshot.
	x.mu.Lock()
	defer x.mu.Unlock()
	return e.db.Read(ctx, func(db crow.Querier) error {
		s := &session{ctx: ctx, db: db, now: e.env.Now(), index: x}
		behind, err := s.catchUp()
		if err != nil {
			return err
		}
		if behind {
			e.wake(0)
		}
		return panics.Catch(func() error { return f(s) }) // the caller may be a goroutine of its own
	})
}

// Forget implements [crow.Searcher].
func (e *Engine) Forget(ctx context.Context, tables ...string) error {
	if err := e.Settle(ctx); err != nil {
		return err
	}
	for _, x := range e.indexes {
		if !slices.Contains(tables, x.Table) {
			continue
		}
		// A deleted row's terms stay in FTS5 until their segment is written again.
		if _, err := crow.Exec(ctx, e.db, x.sql("INSERT INTO {table}_fts ({table}_fts) VALUES ('optimize')")); err != nil {
			return err
		}
	}
	return e.db.Scrub(ctx)
}
