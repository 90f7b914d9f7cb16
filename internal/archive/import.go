package archive

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// An arrival is one archive as it is imported. It implements [crow.Moves].
type arrival struct {
	*Mover
	folder   fs.FS
	manifest *manifest
	tables   []*table
	parts    map[string]*part
	// files has the place here of each file of a folder.
	files      map[string]string
	renamed    int
	renumbered bool
	account    crow.Account
}

func (m *Mover) importer() crow.Importer {
	return crow.Importer{Name: "archives of crow export", As: "export", Import: m.importArchive, AcceptsFolder: func(folder fs.FS) bool {
		_, manifestErr := fs.Stat(folder, manifestName)
		_, sealErr := fs.Stat(folder, sealName)
		return manifestErr == nil || sealErr == nil
	}}
}

func (m *Mover) importArchive(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
	if req.Project != 0 {
		return crow.Result{}, crow.Errorf(crow.Invalid, "an export brings its own projects, so it cannot go into one")
	}
	in := &arrival{Mover: m, folder: req.Folder, parts: map[string]*part{}, files: map[string]string{}, account: crow.Account{DryRun: req.DryRun}}
	ours, err := schemas(ctx, m.Env.DB)
	if err != nil {
		return crow.Result{}, err
	}
	if in.manifest, err = verify(ctx, req.Folder, ours); err != nil {
		return crow.Result{}, err
	}
	if err := m.Env.DB.Read(ctx, func(q crow.Querier) error { return in.plan(ctx, q) }); err != nil {
		return crow.Result{}, err
	}
	for _, step := range []func(context.Context) error{in.reserve, in.bringFiles, in.bringTables, in.bringHistory} {
		if err := step(ctx); err != nil {
			return crow.Result{}, err
		}
	}
	in.conclude()
	return in.account.Result(), nil
}

// plan works out what is here already, and changes nothing.
func (in *arrival) plan(ctx context.Context, q crow.Querier) (err error) {
	if in.tables, err = in.Mover.tables(ctx, q); err != nil {
		return err
	}
	for _, name := range []string{changesTable, filesPart} {
		if in.parts[name], err = loadPart(ctx, q, in.manifest, name, nil); err != nil {
			return err
		}
	}
	for _, t := range in.tables {
		if in.parts[t.Table], err = loadPart(ctx, q, in.manifest, t.Table, t); err != nil {
			return err
		}
	}
	for _, numbered := range []bool{true, false} { // the key of any other may name any numbered item
		for _, t := range in.tables {
			if t.numbered == numbered && err == nil {
				err = in.match(ctx, q, in.parts[t.Table])
			}
		}
	}
	return err
}

func (in *arrival) reserve(ctx context.Context) error {
	return in.write(ctx, func(tx crow.Tx) error {
		for _, p := range in.parts {
			if err := p.reserve(ctx, tx); err != nil {
				return err
			}
			in.renumbered = in.renumbered || p.last > 0 && p.Shift > 0
			for there, here := range p.here {
				in.renumbered = in.renumbered || there != here
			}
		}
		return nil
	})
}

// write runs f as a transaction, which a dry run takes back.
func (in *arrival) write(ctx context.Context, f func(tx crow.Tx) error) error {
	if !in.account.DryRun {
		return in.Env.DB.Write(crow.Bulk(ctx), f)
	}
	rehearsed := errors.New("dry run")
	err := in.Env.DB.Write(crow.Bulk(ctx), func(tx crow.Tx) error {
		// The rows that these link to have been taken back already.
		_, err := tx.Exec(ctx, "PRAGMA defer_foreign_keys = ON")
		if err == nil {
			err = f(tx)
		}
		if err == nil {
			return rehearsed
		}
		return err
	})
	if errors.Is(err, rehearsed) {
		return nil
	}
	return err
}

func (in *arrival) conclude() {
	for _, name := range in.manifest.names() {
		if table, ok := strings.CutPrefix(strings.TrimSuffix(name, ".jsonl"), "tables/"); ok && in.parts[table] == nil && in.manifest.Entries[name].Lines > 0 {
			in.account.Skip(name, "no server of this Crow has that table")
		}
	}
	added := slices.ContainsFunc(in.account.Kinds, func(t crow.Tally) bool { return t.Added > 0 })
	if added && in.renumbered && !in.parts[filesPart].resumed {
		in.account.Notes = append(in.account.Notes, "Some ids were taken here, so new items have other ids. Their links follow them.")
	}
	if in.renamed > 0 {
		in.account.Notes = append(in.account.Notes, crow.Count(in.renamed, "file has", "files have")+` "-imported" in the name, since a different file had it.`)
	}
}

// ID implements [crow.Moves].
func (in *arrival) ID(table string, id crow.ID) crow.ID {
	if p := in.parts[table]; p != nil {
		return crow.ID(p.id(int64(id)))
	}
	return id
}

// File implements [crow.Moves].
func (in *arrival) File(path string) string {
	if place, found := in.files[path]; found {
		return place
	}
	return path
}

// Renumbered implements [crow.Moves].
func (in *arrival) Renumbered() bool { return in.renumbered }

// relink gives a record the ids of this Crow.
func (in *arrival) relink(p *part, r crow.Record) {
	if p.table.numbered {
		r["id"] = p.id(r.Int("id"))
	}
	for name, target := range p.table.Links {
		if id, isID := r[name].(int64); isID {
			r[name] = int64(in.ID(target, crow.ID(id)))
		}
	}
	if p.table.Relink != nil {
		p.table.Relink(r, in)
	}
}
