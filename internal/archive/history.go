package archive

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

const (
	changesTable = "crow_changes"
	historyLabel = "history and trash entries"
)

// A version is a line of the history: what one change did to one item.
type version struct {
	Change  int64     `json:"change"`
	At      crow.Time `json:"at"`
	Caller  string    `json:"caller"`
	Summary string    `json:"summary"`
	Undoes  *int64    `json:"undoes,omitempty"`
	Table   string    `json:"table"`
	Item    int64     `json:"item"`
	// Successor is the item that superseded this one.
	Successor *int64          `json:"successor,omitempty"`
	Undone    bool            `json:"undone"`
	Before    json.RawMessage `json:"before,omitempty"`
	After     json.RawMessage `json:"after,omitempty"`
}

// image returns the item as the change found it, or else as it left it.
func (v version) image() json.RawMessage {
	if v.Before != nil {
		return v.Before
	}
	return v.After
}

func ofKind(tables []*table, kind string) *table {
	if i := slices.IndexFunc(tables, func(t *table) bool { return t.undoable.Kind == kind }); i >= 0 {
		return tables[i]
	}
	return nil
}

func (e *export) writeHistory(ctx context.Context, q crow.Querier) (err error) {
	if e.manifest.LastIDs[changesTable], err = lastID(ctx, q, changesTable); err != nil {
		return err
	}
	var about entry
	err = e.add(historyName, &about, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return q.Query(ctx, `SELECT change, at, caller, summary, undoes, kind, item, successor, undone, before, after
			FROM crow_versions CROSS JOIN crow_changes ON id = change ORDER BY seq`, nil, func(row *sql.Rows) error {
			var v version
			var kind string
			var before, after []byte
			if err := row.Scan(&v.Change, &v.At, &v.Caller, &v.Summary, &v.Undoes, &kind, &v.Item, &v.Successor, &v.Undone, &before, &after); err != nil {
				return err
			}
			t := ofKind(e.tables, kind)
			if t == nil {
				return nil
			}
			about.Lines++
			v.Table, v.Before, v.After = t.Table, t.leavingImage(before), t.leavingImage(after)
			return encoder.Encode(v)
		})
	})
	e.account.Add(historyLabel, about.Lines)
	return err
}

// leavingImage turns the journal's image of a row into a record of the archive.
func (t *table) leavingImage(image []byte) json.RawMessage {
	r, err := t.parse(image)
	if err != nil { // there was no row
		return nil
	}
	t.leave(r)
	return t.appendRecord(nil, r)
}

// bringVersion adds a line of the history, unless its item was here before.
func (in *arrival) bringVersion(ctx context.Context, tx crow.Tx, line []byte) (added bool, err error) {
	var v version
	if json.Unmarshal(line, &v) != nil || v.image() == nil || !in.parts[changesTable].covers(v.Change) {
		return false, crow.Errorf(crow.Invalid, "it is not a version of an item")
	}
	p := in.parts[v.Table]
	switch {
	case p == nil || p.table == nil || p.table.undoable.Kind == "" || !p.covers(v.Item):
		return false, crow.Errorf(crow.Invalid, "this Crow keeps no history of such an item")
	case p.erased[v.Item]:
		return false, errErased()
	case p.refused[v.Item]:
		return false, crow.Errorf(crow.Invalid, "its item was skipped")
	case p.wasHere(v.Item):
		return false, nil
	}
	before, err := in.arrivingImage(ctx, tx, p, v.Item, v.Before)
	if err != nil {
		return false, err
	}
	after, err := in.arrivingImage(ctx, tx, p, v.Item, v.After)
	if err != nil {
		return false, err
	}
	changes := in.parts[changesTable]
	_, err = tx.Exec(ctx, "INSERT OR IGNORE INTO crow_changes (id, at, caller, summary, undoes) VALUES (?, ?, ?, ?, ?)",
		changes.id(v.Change), int64(v.At), v.Caller, in.renumber(v.Summary), changes.optionalID(v.Undoes))
	if err != nil {
		return false, err
	}
	n, err := tx.Exec(ctx, `INSERT OR IGNORE INTO crow_versions (change, kind, item, successor, undone, before, after, project)
		VALUES (?, ?, ?, ?, ?, ?6, ?7, ifnull(coalesce(?6, ?7) ->> nullif(?8, ''), 0))`,
		changes.id(v.Change), p.table.undoable.Kind, p.id(v.Item), p.optionalID(v.Successor), v.Undone, before, after, p.table.undoable.Project)
	return n > 0, err
}

// arrivingImage checks a record as a live one is checked, and returns the
// journal's image of it, or nil for none. SQLite writes the image, since the
// journal compares it to the letter with those that SQLite writes.
func (in *arrival) arrivingImage(ctx context.Context, q crow.Querier, p *part, item int64, text json.RawMessage) (any, error) {
	if text == nil {
		return nil, nil
	}
	r, err := p.table.parse(text)
	if err != nil {
		return nil, err
	}
	r["id"] = item
	in.relink(p, r)
	if r, err = p.table.Complete(r); err != nil {
		return nil, err
	}
	var args []any
	for _, c := range p.table.columns {
		if value, present := r[c.Name]; present {
			args = append(args, c.Name, value)
		}
	}
	return crow.One[string](ctx, q, "SELECT json_object(?"+strings.Repeat(", ?", len(args)-1)+")", args...)
}

var mentions = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:([a-z_]+) #|(change) )(\d+)`) })

// renumber follows the ids in a summary such as "Updated memory #7". One whose
// kind is not plain is taken out, if it might have changed.
func (in *arrival) renumber(summary string) string {
	if !in.Renumbered() {
		return summary
	}
	return mentions().ReplaceAllStringFunc(summary, func(mention string) string {
		found := mentions().FindStringSubmatch(mention)
		id, _ := strconv.ParseInt(found[3], 10, 64)
		if found[2] != "" {
			return fmt.Sprint("change ", in.ID(changesTable, crow.ID(id)))
		} else if t := ofKind(in.tables, found[1]); t != nil {
			return fmt.Sprint(found[1], " #", in.ID(t.Table, crow.ID(id)))
		}
		return found[1]
	})
}
