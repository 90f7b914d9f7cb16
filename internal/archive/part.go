package archive

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/crow-mcp/crow"
)

// filesPart stands for the files of all folders.
const filesPart = "(files)"

// A part is one table of an archive on its way in.
//
// An item that is here already keeps its id. Every other id is raised by the same
// Shift, into a range that is set aside before the first row is written. So order
// is kept, and a link to an item that does not come along points at nothing.
type part struct {
	standing
	archive, name string
	// table is nil for the changes and the files.
	table *table
	// last is the highest id that the table had used where it was exported.
	last int64
	// resumed is set if an earlier run set the range aside.
	resumed bool
	// here has the ids here of the items that this Crow has, live or in its history.
	here map[int64]int64
	// known has the lines that are here, of a table that is not numbered.
	known   map[int]bool
	vacant  []crow.ID
	retry   map[int]bool
	refused map[int64]bool
	// removed has the items that were deleted here, and erased those of them that left no history.
	removed, erased map[int64]bool
}

// A standing is what crow_imports keeps of a part.
type standing struct {
	Floor  int64  `json:"floor"`
	Shift  int64  `json:"shift"`
	Vacant string `json:"vacant"`
	Done   int    `json:"done"`
}

// loadPart returns a part as an earlier run left it, or else new.
func loadPart(ctx context.Context, q crow.Querier, m *manifest, name string, t *table) (p *part, err error) {
	p = &part{
		archive: m.sum, name: name, table: t, last: m.LastIDs[name],
		here: map[int64]int64{}, known: map[int]bool{}, retry: map[int]bool{},
		refused: map[int64]bool{}, removed: map[int64]bool{}, erased: map[int64]bool{},
	}
	p.standing, err = crow.OneOr[standing](ctx, q, nil, "SELECT floor, shift, vacant, done FROM crow_imports WHERE archive = ? AND part = ?", m.sum, name)
	if err != nil {
		return nil, err
	}
	if p.resumed = p.Vacant != ""; !p.resumed {
		p.Floor, err = lastID(ctx, q, name)
		p.Shift = p.Floor
		return p, err
	}
	lines, err := crow.All[int](ctx, q, "SELECT line FROM crow_import_skips WHERE archive = ? AND part = ?", m.sum, name)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		p.retry[line] = true
	}
	return p, json.Unmarshal([]byte(p.Vacant), &p.vacant)
}

// id returns the id here of what had that id in the archive.
func (p *part) id(id int64) int64 {
	if here, found := p.here[id]; found {
		return here
	} else if id <= 0 {
		return id
	}
	return id + p.Shift
}

func (p *part) optionalID(id *int64) any {
	if id == nil {
		return nil
	}
	return p.id(*id)
}

// covers reports whether an id lies in the range that is set aside.
func (p *part) covers(id int64) bool { return id > 0 && id <= p.last }

// wasHere reports whether this Crow had an item of its own before this archive came.
func (p *part) wasHere(id int64) bool {
	here, found := p.here[id]
	return found && here <= p.Floor && !slices.Contains(p.vacant, crow.ID(here))
}

// keepIDs leaves the ids as they are if every one that was used here is of the same item there.
func (p *part) keepIDs() {
	var same int64
	for there, here := range p.here {
		if there == here {
			same++
		}
	}
	if !p.resumed && same == p.Floor {
		p.Shift = 0
	}
}

// reserve sets the part's range of ids aside.
func (p *part) reserve(ctx context.Context, tx crow.Tx) error {
	if p.resumed {
		return nil
	}
	floor, err := lastID(ctx, tx, p.name)
	if err != nil {
		return err
	} else if floor != p.Floor { // another client has written meanwhile
		p.Floor, p.Shift = floor, floor
	}
	if p.last < 0 || p.last > crow.MaxID/2-p.Shift {
		return refused("the ids of its %s are too large", p.name)
	}
	if top := p.last + p.Shift; top > floor {
		if _, err := tx.Exec(ctx, "DELETE FROM sqlite_sequence WHERE name = ?", p.name); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "INSERT INTO sqlite_sequence VALUES (?, ?)", p.name, top); err != nil {
			return err
		}
	}
	n, err := tx.Exec(ctx, "INSERT OR IGNORE INTO crow_imports VALUES (?, ?, ?, ?, ?, 0)", p.archive, p.name, p.Floor, p.Shift, crow.JSONList(p.vacant))
	if err == nil && n == 0 {
		return errRunning()
	}
	return err
}

// advance notes that the lines up to done have been dealt with.
func (p *part) advance(ctx context.Context, tx crow.Tx, done int) error {
	_, err := tx.Exec(ctx, "UPDATE crow_imports SET done = max(done, ?) WHERE archive = ? AND part = ?", done, p.archive, p.name)
	return err
}

// checkAlone returns an error if another run has dealt with a line that this one has not.
func (p *part) checkAlone(ctx context.Context, tx crow.Tx, line int) error {
	done, err := crow.OneOr[int](ctx, tx, nil, "SELECT done FROM crow_imports WHERE archive = ? AND part = ?", p.archive, p.name)
	if err == nil && done > p.Done && done >= line {
		return errRunning()
	}
	return err
}

// note keeps a line for the next run if it was refused, and else forgets it.
func (p *part) note(ctx context.Context, tx crow.Tx, line int, wasRefused bool) (err error) {
	if wasRefused {
		_, err = tx.Exec(ctx, "INSERT OR IGNORE INTO crow_import_skips VALUES (?, ?, ?)", p.archive, p.name, line)
	} else if p.retry[line] {
		_, err = tx.Exec(ctx, "DELETE FROM crow_import_skips WHERE (archive, part, line) = (?, ?, ?)", p.archive, p.name, line)
	}
	return err
}

func errRunning() error {
	return crow.Errorf(crow.Conflict, "another import of this archive is running")
}
