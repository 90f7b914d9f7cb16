package archive

import (
	"context"
	"io"
	"slices"

	"github.com/crow-mcp/crow"
)

func (in *arrival) bringTables(ctx context.Context) error {
	for _, t := range in.tables {
		b := &batch{in: in, part: in.parts[t.Table], entry: tableName(t.Table), label: t.label()}
		if err := b.run(ctx, func(n int, line []byte) step { return b.prepareRow(ctx, n, line) }); err != nil {
			return err
		}
	}
	return nil
}

func (in *arrival) bringHistory(ctx context.Context) error {
	b := &batch{in: in, part: in.parts[changesTable], entry: historyName, label: historyLabel}
	return b.run(ctx, func(_ int, line []byte) step {
		return step{write: func(tx crow.Tx) (bool, error) { return in.bringVersion(ctx, tx, line) }}
	})
}

// prepareRow does for a line all that needs no transaction.
func (b *batch) prepareRow(ctx context.Context, n int, line []byte) step {
	p, t := b.part, b.part.table
	r, err := t.parse(line)
	there := r.Int("id")
	_, here := p.here[there]
	if p.erased[there] {
		return step{there: there, write: func(crow.Tx) (bool, error) { return false, errErased() }}
	} else if here = here || p.known[n]; here && (isVacant(r) || !slices.Contains(p.vacant, crow.ID(p.id(there)))) {
		return step{write: func(crow.Tx) (bool, error) { return false, nil }}
	}
	if err == nil {
		err = b.in.checkLinks(p, r)
	}
	if err == nil {
		b.in.relink(p, r)
		err = b.storeContent(ctx, there, r)
	}
	if err == nil && !here && t.numbered && t.Fit == nil {
		if r, err = t.Complete(r); err == nil {
			return step{row: r, there: there}
		}
	}
	return step{there: there, write: func(tx crow.Tx) (bool, error) {
		if err == nil && here {
			err = t.Update(ctx, tx, crow.ID(r.Int("id")), r)
		} else if err == nil {
			err = t.insert(ctx, tx, r)
		}
		return true, err
	}}
}

// checkLinks returns a [crow.Invalid] error for a record that needs an item which is not here.
func (in *arrival) checkLinks(p *part, r crow.Record) error {
	if p.table.numbered && !p.covers(r.Int("id")) {
		return crow.Errorf(crow.Invalid, "its id is missing, or above the last one in the manifest")
	}
	for _, c := range p.table.columns {
		if target := in.parts[p.table.Links[c.Name]]; c.Bound && target != nil && (target.refused[r.Int(c.Name)] || target.removed[r.Int(c.Name)]) {
			return crow.Errorf(crow.Invalid, "it belongs to one of the %s that was skipped, or has been deleted here", target.table.label())
		}
	}
	return nil
}

func (b *batch) storeContent(ctx context.Context, there int64, r crow.Record) (err error) {
	t := b.part.table
	if t.Content == nil {
		return nil
	}
	name := contentName(t.Table, there)
	if _, listed := b.in.manifest.Entries[name]; !listed {
		return crow.Errorf(crow.Invalid, "its bytes were missing when it was exported")
	}
	var content io.ReadCloser
	if !b.in.account.DryRun {
		if content, err = b.in.folder.Open(name); err != nil {
			return err
		}
		defer content.Close()
	}
	release, err := t.Content.Store(ctx, r, content)
	if err == nil {
		b.afterwards = append(b.afterwards, release)
	}
	return err
}

func (t *table) insert(ctx context.Context, tx crow.Tx, r crow.Record) error {
	hasIDs := slices.ContainsFunc(t.columns, func(c column) bool { return c.Name == "id" })
	if id, has := r["id"]; has && hasIDs && !t.numbered { // so nothing links to it
		taken, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM "+t.Table+" WHERE id = ?)", id)
		if err != nil {
			return err
		} else if taken {
			delete(r, "id")
		}
	}
	if t.Fit != nil {
		if err := t.Fit(ctx, tx, r); err != nil {
			return err
		}
	}
	_, err := t.Insert(ctx, tx, r)
	return err
}

func errErased() error {
	return crow.Errorf(crow.Invalid, "it was erased here for good; to read it, import the archive into another CROW_HOME")
}
