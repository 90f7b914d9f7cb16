package journal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// Erase implements [crow.Journal].
func (j *Journal) Erase(ctx context.Context, items ...crow.Ref) (err error) {
	var tables, erased []string
	for _, item := range items {
		var touched []string
		if touched, err = j.erase(ctx, item); err != nil {
			break
		}
		tables, erased = append(tables, touched...), append(erased, name(item))
	}
	if len(erased) == 0 {
		return err
	}
	if err := j.env.Search.Forget(ctx, tables...); err != nil {
		return fmt.Errorf("%s is deleted, but traces of it may be left in the files: %w", crow.Clip(strings.Join(erased, ", "), 200), err)
	}
	return err
}

// erase deletes an item and its versions, and returns the tables that held them.
func (j *Journal) erase(ctx context.Context, item crow.Ref) (tables []string, err error) {
	if err := j.known(item.Kind); err != nil {
		return nil, err
	}
	_, err = j.record(ctx, "Erased "+name(item), func(e *edit) error {
		if err := e.trash(ctx, item); err != nil && crow.KindOf(err) != crow.NotFound {
			return err
		}
		gone, err := e.removedWith(ctx, item)
		if err != nil {
			return err
		} else if len(gone) == 0 {
			return noItem(item)
		}
		t := e.tables[item.Kind]
		if err := e.allowImages(ctx, t, gone[0].Before); err != nil {
			return err
		}
		if t.EraseCopies {
			copies, err := selectVersions(ctx, e, removed+" AND kind = ?1 AND before ->> ?2 = ?3 ->> ?2", t.Kind, t.Text, string(gone[0].Before))
			if err != nil {
				return err
			}
			gone = append(gone, slices.DeleteFunc(copies, func(v version) bool { return e.allowImages(ctx, t, v.Before) != nil })...)
		}
		earlier, err := e.removedFrom(ctx, item)
		if err != nil {
			return err
		}
		gone = append(gone, slices.DeleteFunc(earlier, func(v version) bool { return v.Change == gone[0].Change })...)
		gone = slices.DeleteFunc(gone, func(v version) bool { return v.After != "" }) // these only lost a link
		tables = crow.Map(gone, func(v version) string { return e.tables[v.Kind].Table })
		if err := j.announce(ctx, e, gone); err != nil {
			return err
		}
		return forget(ctx, e, crow.Map(gone, version.ref))
	})
	return tables, err
}

// forget deletes the versions of items, and of those that they superseded.
func forget(ctx context.Context, tx crow.Tx, items []crow.Ref) error {
	for _, item := range items {
		if _, err := tx.Exec(ctx, "DELETE FROM crow_versions WHERE kind = ?1 AND item IN ("+lineage+")", item.Kind, item.ID); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, "DELETE FROM crow_changes WHERE "+emptyChange+" AND id NOT IN (SELECT change FROM crow_open_change)")
	return err
}

// Job returns the job that empties the trash of what has been there for [crow.TrashLife].
func (j *Journal) Job() crow.Job {
	return crow.Job{Name: "crow.trash", Every: time.Hour, Run: j.purge}
}

func (j *Journal) purge(ctx context.Context) error {
	expired := func(q crow.Querier) ([]crow.Ref, error) {
		return crow.All[crow.Ref](ctx, q, "SELECT kind, item AS id FROM "+versions+" WHERE "+inTrash+" AND at <= ? LIMIT 1000",
			j.env.Stamp().Add(-crow.TrashLife))
	}
	for {
		if items, err := expired(j.env.DB); err != nil || len(items) == 0 {
			return err
		}
		err := j.env.DB.Write(ctx, func(tx crow.Tx) error {
			items, err := expired(tx) // one may have been restored meanwhile
			if err != nil {
				return err
			}
			return forget(ctx, tx, items)
		})
		if err != nil {
			return err
		}
	}
}
