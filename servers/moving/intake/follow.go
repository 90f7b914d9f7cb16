package intake

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// follow brings an item up to date with its source, unless the owner has edited it.
func (s *Sink) follow(ctx context.Context, where string, was mark, a arrival) error {
	return s.change(ctx, "Updated", a.item, func(here crow.Record, tx crow.Tx) error {
		switch current := digest(here, s.Fields); {
		case here.Int(s.Rising) > a.record.Int(s.Rising):
			s.run.Present(s.Kind, 1)
			return nil
		case current == a.digest:
			s.run.Present(s.Kind, 1)
		// A file that Crow wrote still has the item's stamp, however it was edited.
		case current != was.digest && s.Rising == "" && (was.digest != 0 || here["updated_at"] != a.record["updated_at"]):
			s.run.Skip(where, "it was edited in Crow too, and Crow's version was kept")
			return nil
		default:
			if s.run.updated, s.run.example = s.run.updated+1, where; tx == nil {
				return nil
			}
			for _, column := range s.Fields {
				here[column] = a.record[column]
			}
			here["updated_at"] = max(int64(s.run.env.Stamp()), here.Int("updated_at")+1)
			if err := s.Update(ctx, tx, a.item, here); err != nil {
				return err
			}
		}
		if tx == nil {
			return nil
		}
		return remember(ctx, tx, a)
	})
}

// Withdraw moves to the trash an item that its source no longer has, unless the
// owner has edited it. It reports whether an import had brought such an item.
func (s *Sink) Withdraw(ctx context.Context, where, key string) (bool, error) {
	k := hash(s.name(key))
	was, imported := s.marks[k]
	if !imported || !s.live(was.item) {
		return imported, nil
	}
	return true, s.change(ctx, "Removed", was.item, func(here crow.Record, tx crow.Tx) error {
		if digest(here, s.Fields) != was.digest {
			return nil
		} else if s.run.updated, s.run.example = s.run.updated+1, where; tx == nil {
			return nil
		}
		if _, err := tx.Exec(ctx, "UPDATE imported SET item = 0 WHERE key = ?", k); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "DELETE FROM "+s.Portable.Table+" WHERE id = ?", was.item)
		return err
	})
}

// change gives f an item, if it still exists, within a change that can be
// undone. In a dry run there is no tx.
func (s *Sink) change(ctx context.Context, verb string, id crow.ID, f func(here crow.Record, tx crow.Tx) error) error {
	with := func(q crow.Querier, tx crow.Tx) error {
		var here crow.Record
		err := s.Read(ctx, q, crow.Filter{}.And("id = ?", id), func(r crow.Record) error {
			here = r
			return nil
		})
		if err != nil || here == nil {
			return err
		}
		return f(here, tx)
	}
	if s.run.DryRun {
		return with(s.run.env.DB, nil)
	}
	_, err := s.run.env.Journal.Change(ctx, fmt.Sprintf("%s #%d of %s by an import", verb, id, s.Kind), func(tx crow.Edit) error { return with(tx, tx) })
	return err
}
