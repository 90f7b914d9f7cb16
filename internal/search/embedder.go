package search

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/embed"
)

// Between two writes, one core embeds embedItems items, or fewer once they have
// that many passages. So a process that ends loses little work.
const embedItems = 32

// Job returns the background job that keeps the index and the vectors current.
// It uses one core, and loads no model while there is nothing to embed.
func (e *Engine) Job() crow.Job {
	return crow.Job{Name: "crow.search", Every: time.Second, Run: func(ctx context.Context) error {
		if err := e.Settle(ctx); err != nil {
			return err
		}
		needed, err := e.needsModel(ctx)
		if err != nil || !needed {
			return err
		}
		model, off := e.models.source.Model()
		if off != nil {
			return nil //nolint:nilerr // search is by keywords, as stats and the doctor say
		}
		return e.embedAll(ctx, model, embedding{cores: 1, order: "DESC"})
	}}
}

func (e *Engine) needsModel(ctx context.Context) (bool, error) {
	stored, err := storedModel(ctx, e.db)
	if err != nil || e.models.used.Swap(false) || stored.ID != "" && stored.Setting != e.models.source.Describe() {
		return true, err
	}
	for _, x := range e.indexes {
		if waiting, err := x.waiting(ctx, e.db, "ASC", 1); err != nil || len(waiting) > 0 && !x.private {
			return true, err
		}
	}
	return false, nil
}

// Reindex returns when every index and, if there is a model, every vector is
// current. It calls progress with the number of items that it has embedded.
func (e *Engine) Reindex(ctx context.Context, progress func(done int)) error {
	if err := e.Settle(ctx); err != nil {
		return err
	}
	model, off := e.models.source.Model()
	if off != nil {
		return nil //nolint:nilerr // the caller reports [Engine.Meaning]
	}
	// The job starts at the newest item, so the two meet without repeating each other's work.
	return e.embedAll(ctx, model, embedding{cores: runtime.GOMAXPROCS(0), order: "ASC", progress: progress})
}

// An embedding is one pass over the waiting items.
type embedding struct {
	cores    int
	order    string
	progress func(done int)
}

func (e *Engine) embedAll(ctx context.Context, model embed.Model, how embedding) error {
	if err := e.adopt(ctx, model); err != nil {
		return err
	}
	// Collections take turns, so that a large import does not hold up a new memory.
	var done atomic.Int64
	for before := int64(-1); done.Load() > before; {
		before = done.Load()
		for _, x := range e.indexes {
			ids, err := x.waiting(ctx, e.db, how.order, how.cores*embedItems)
			if err != nil {
				return err
			}
			var group errgroup.Group
			for share := range slices.Chunk(ids, max(1, (len(ids)+how.cores-1)/how.cores)) {
				group.Go(func() error {
					taken, err := e.embedSome(ctx, x, model, share)
					done.Add(int64(taken))
					return err
				})
			}
			if err := group.Wait(); err != nil {
				return err
			}
			if len(ids) > 0 && how.progress != nil {
				how.progress(int(done.Load()))
			}
		}
	}
	return nil
}

func (x *index) waiting(ctx context.Context, db crow.Querier, order string, limit int) ([]crow.ID, error) {
	return crow.All[crow.ID](ctx, db, x.sql("SELECT item FROM crow_search_waiting WHERE name = '{table}' ORDER BY item "+order+" LIMIT ?"), limit)
}

// embedSome embeds the first of the items outside the write lock, and then stores
// the vectors of those that have not changed meanwhile. It returns how many it took.
func (e *Engine) embedSome(ctx context.Context, x *index, model embed.Model, ids []crow.ID) (taken int, err error) {
	sizes, err := x.sizes(ctx, e.db, ids)
	if err != nil {
		return 0, err
	}
	passages := 0
	for i, size := range sizes {
		if passages >= embedItems {
			ids = ids[:i]
			break
		}
		passages += 1 + size/passageSize
	}
	items, err := x.load(ctx, e.db, ids)
	if err != nil {
		return 0, err
	}
	vectors, err := e.models.embed(ctx, model, items)
	if err != nil {
		return 0, err
	}
	return len(ids), e.db.Write(ctx, func(tx crow.Tx) error {
		if stored, err := storedModel(ctx, tx); err != nil {
			return err
		} else if stored.ID != model.ID() {
			return errModelChanged
		}
		current, err := x.load(ctx, tx, ids)
		for _, id := range ids {
			byID := func(it item) bool { return it.ID == id }
			was, is := slices.IndexFunc(items, byID), slices.IndexFunc(current, byID)
			switch {
			case err != nil:
			case is < 0:
				err = x.putVectors(ctx, tx, item{ID: id}, nil)
			case was >= 0 && items[was].gist() == current[is].gist():
				err = x.putVectors(ctx, tx, current[is], vectors[id])
			}
		}
		return err
	})
}

// putVectors replaces an item's vectors, and takes it off the queue.
func (x *index) putVectors(ctx context.Context, tx crow.Tx, it item, vectors [][]float32) error {
	waited, err := tx.Exec(ctx, x.sql("DELETE FROM crow_search_waiting WHERE name = '{table}' AND item = ?"), it.ID)
	if err != nil || waited == 0 {
		return err
	}
	_, err = tx.Exec(ctx, x.sql("DELETE FROM crow_search_vectors WHERE name = '{table}' AND item = ?"), it.ID)
	digest := it.digest()
	for _, vector := range vectors {
		if err == nil {
			_, err = tx.Exec(ctx, x.sql("INSERT INTO crow_search_vectors VALUES (NULL, '{table}', ?, ?, ?, ?)"),
				it.ID, digest, signsOf(vector), pack(vector))
		}
	}
	return err
}

// keepRecent stores the vectors that searches made, so that someone who uses
// only the command line, where no job runs, does not pay for them again.
func (e *Engine) keepRecent(ctx context.Context) error {
	model, err := e.models.source.Model()
	if err != nil {
		return err
	}
	if stored, err := storedModel(ctx, e.db); err != nil || stored.ID != "" && stored.ID != model.ID() {
		return err
	}
	err = errors.Join(e.Settle(ctx), e.adopt(ctx, model))
	for _, x := range e.indexes {
		if err == nil {
			err = e.keepRecentOf(ctx, x, model)
		}
	}
	return err
}

func (e *Engine) keepRecentOf(ctx context.Context, x *index, model embed.Model) error {
	ids, err := x.waiting(ctx, e.db, "DESC", maxEarly)
	if err != nil {
		return err
	}
	items, _, err := x.loadShort(ctx, e.db, ids)
	ids = nil
	for _, it := range items {
		if e.models.has(model, it) {
			ids = append(ids, it.ID)
		}
	}
	if ids != nil {
		_, err = e.embedSome(ctx, x, model, ids)
	}
	return err
}

// Reembed implements [crow.Searcher].
func (e *Engine) Reembed(ctx context.Context, table string, filter crow.Filter) (int, error) {
	x, err := e.index(table)
	if err != nil {
		return 0, err
	}
	return crow.Exec(ctx, e.db, x.sql("INSERT OR REPLACE INTO crow_search_waiting SELECT '{table}', id FROM {table} WHERE {live} AND ")+filter.SQL(),
		filter.Args()...)
}
