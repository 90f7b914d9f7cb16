package memory

import (
	"context"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
)

// accesses counts how often memories are recalled, without making a read wait
// for a write. All that comes in before the next write shares it.
type accesses struct {
	env *crow.Env

	mu   sync.Mutex
	open *accessBatch
}

type accessBatch struct {
	began  time.Time
	last   crow.Time
	counts map[crow.ID]int
}

// batchLife bounds what is lost with a batch that the database has dropped.
const batchLife = time.Second

func (a *accesses) note(ids ...crow.ID) {
	if len(ids) == 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	now := a.env.Now()
	if a.open == nil || now.Sub(a.open.began).Abs() > batchLife {
		batch := &accessBatch{began: now, counts: map[crow.ID]int{}}
		a.open = batch
		a.env.DB.Later(func(ctx context.Context, tx crow.Tx) error { return a.write(ctx, tx, batch) })
	}
	a.open.last = crow.TimeOf(now)
	for _, id := range ids {
		a.open.counts[id]++
	}
}

func (a *accesses) write(ctx context.Context, tx crow.Tx, batch *accessBatch) error {
	a.mu.Lock()
	if a.open == batch {
		a.open = nil
	}
	a.mu.Unlock()

	byCount := map[int][]crow.ID{}
	for id, count := range batch.counts {
		byCount[count] = append(byCount[count], id)
	}
	for count, ids := range byCount {
		_, err := tx.Exec(ctx, `
			UPDATE memories SET access_count = access_count + ?, accessed_at = max(?, accessed_at)
			WHERE id IN (SELECT value FROM json_each(?))`, count, batch.last, crow.JSONList(ids))
		if err != nil {
			return err
		}
	}
	return nil
}
