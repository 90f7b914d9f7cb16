package replica_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

// A countingJournal counts the erasures, each of which rewrites the database.
type countingJournal struct {
	crow.Journal
	erasures int
}

func (j *countingJournal) Erase(ctx context.Context, items ...crow.Ref) error {
	j.erasures++
	return j.Journal.Erase(ctx, items...)
}

func TestManyErasuresRewriteTheDatabaseOnce(t *testing.T) {
	w, a, b := pair(t)
	var items []crow.Ref
	for i := range 6 {
		items = append(items, crow.Ref{Kind: "memory", ID: a.store(fmt.Sprint("zqsecret ", i))})
	}
	a.exec("UPDATE memories SET content = 'zqsecret 0' WHERE id = 3")
	w.sync()
	counted := &countingJournal{Journal: b.Env.Journal}
	b.Env.Journal = counted
	check(t, a.Env.Journal.Erase(a.Context(), items...))
	if w.wantEqual(); counted.erasures != 1 {
		t.Errorf("%d erasures", counted.erasures)
	}
	wantNoTrace(t, b.Env, "zqsecret")
}

func TestWithoutSyncThereAreNoTriggers(t *testing.T) {
	w := newWorld(t, 2)
	a := w.machines[0]
	added := func() []string {
		return a.texts("SELECT name FROM sqlite_schema WHERE name GLOB 'replica_*' AND type != 'table'")
	}
	before := added()
	w.link(0, 1)
	during := added()
	a.write(func(ctx context.Context, tx crow.Tx) error { return replica.Stop(ctx, tx, "b") })
	if after := added(); len(before) > 0 || len(during) == 0 || len(after) > 0 {
		t.Errorf("before sync %q, during it %q, and after it %q", before, during, after)
	}
}
