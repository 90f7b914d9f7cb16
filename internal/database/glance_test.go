package database_test

import (
	"context"
	"testing"

	"github.com/crow-mcp/crow"
)

func TestAGlanceSeesAllThatIsCommittedAndNoMore(t *testing.T) {
	path, ctx := newPath(t), t.Context()
	db, other := open(t, path), open(t, path)
	want := func(birds int) {
		t.Helper()
		must(t, db.Glance(ctx, func(q crow.Querier) error {
			got, err := crow.One[int](ctx, q, "SELECT count(*) FROM birds")
			if got != birds {
				t.Errorf("it saw %d birds, want %d", got, birds)
			}
			return err
		}))
	}
	add := func(tx crow.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO birds DEFAULT VALUES")
		return err
	}
	must(t, db.Write(ctx, func(tx crow.Tx) error {
		defer want(0)
		return add(tx)
	}))
	want(1)
	must(t, other.Write(ctx, func(tx crow.Tx) error {
		defer want(1)
		return add(tx)
	}))
	want(2)

	wantError(t, db.Glance(ctx, func(crow.Querier) error { return context.Canceled }), "canceled")
	must(t, db.Write(ctx, add))
	want(3)
}
