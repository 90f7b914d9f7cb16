package crow

import (
	"context"
	"time"
)

// TrashLife is how long a deleted item can be brought back.
const TrashLife = 30 * 24 * time.Hour

// An Undoable gives a table history, a trash and undo, for whatever is done to
// it inside [Journal.Change]. The table needs the column id INTEGER PRIMARY KEY
// AUTOINCREMENT. A deleted row really leaves it, so no query needs to know of
// the trash. Tables that triggers derive from it need no declaration; tables
// that a foreign key's ON DELETE reaches do.
type Undoable struct {
	Table string
	// Kind is the word for one item, such as "memory". No two tables share one.
	Kind string
	// Text is the column that shows an item in its history and in the trash.
	Text string
	// Project optionally names the column with the item's project. A caller
	// who is limited to some projects is kept to those.
	Project string
	// Allow, if set, returns a [Denied] or [NotFound] error unless the caller
	// may see the past of this table's items in a project or, with write, undo
	// and erase there. The project is zero for none, and may itself be in the
	// trash. With write it runs inside the journal's transaction, and may write
	// only to that: ctx.Value((*Tx)(nil)).
	Allow func(ctx context.Context, project ID, write bool) error
	// Stamp optionally names the change stamp, a [Time]. An undo raises it.
	Stamp string
	// Quiet lists columns that change with no edit, such as a count of reads.
	// They never stand in the way of an undo, which leaves them as they are.
	Quiet []string
	// Derived lists columns that only repeat others. History does not show them.
	Derived []string
	// EraseCopies has [Journal.Erase] also take the removed items whose Text is the same.
	EraseCopies bool
}

// A Ref names one item of an [Undoable] table.
type Ref struct {
	Kind string `json:"kind"`
	ID   ID     `json:"id"`
}

// An Act is something that can be undone: a change or, since a plain insert
// needs none, the adding of one item. The zero Act is nothing.
type Act struct {
	Change ID  `json:"change,omitempty"`
	Added  Ref `json:"added,omitzero"`
}

// An Edit is a transaction that the [Journal] records. A row that it deletes
// goes to the trash.
type Edit interface {
	Tx
	// Supersede removes an item in favour of another of its kind. Instead of
	// going to the trash, it stays in that item's history. If it does not
	// exist, the error is [NotFound].
	Supersede(ctx context.Context, old Ref, by ID) error
}

// A Change is one recorded transaction.
type Change struct {
	ID      ID     `json:"id"`
	At      Time   `json:"at"`
	Caller  string `json:"caller,omitempty"`
	Summary string `json:"summary"`
	// Items counts the rows that it touched.
	Items  int  `json:"items"`
	Undone bool `json:"undone"`
}

// A Fate is what a change did to one item.
type Fate string

// The fates.
const (
	Added      Fate = "added"
	Edited     Fate = "edited"
	Trashed    Fate = "trashed"
	Superseded Fate = "superseded"
	Restored   Fate = "restored"
)

// A Version is an item as one change found it or, if it was Added or Restored,
// as that change left it.
type Version struct {
	Ref
	Change ID     `json:"change"`
	At     Time   `json:"at"`
	Caller string `json:"caller,omitempty"`
	Fate   Fate   `json:"fate"`
	// By is the item that superseded this one.
	By     ID     `json:"by,omitempty"`
	Undone bool   `json:"undone"`
	Text   string `json:"text"`
	// Was holds the earlier values of the other columns that an edit changed.
	Was map[string]string `json:"was,omitempty"`
}

// A Journal keeps the past of every server's [Undoable] tables. An unknown kind
// is an [Invalid] error, and an unknown item or change a [NotFound] one. Lists
// come newest first.
type Journal interface {
	// Change is [DB.Write], with all that f does recorded as one change. It
	// returns zero if f touched no row. The summary, such as "Updated memory
	// #7", outlives an erasure, so it must hold no stored text.
	Change(ctx context.Context, summary string, f func(tx Edit) error) (ID, error)
	// Undo takes back an act as a whole, and returns the change that did so,
	// which can be undone in turn. Items keep their ids, and one whose adding
	// is undone goes to the trash. If an item has changed since, nothing is
	// done, and a [Conflict] error says what is in the way.
	Undo(ctx context.Context, act Act) (Change, error)
	// Revert takes one item a step back. One that was removed returns, with
	// the rows that went along because they referred to it. Otherwise its last
	// change is undone, or its adding if there is none.
	Revert(ctx context.Context, item Ref) (Change, error)
	// Erase removes for good each item, whether live or removed, with its history
	// and the items that it superseded. Its text is then nowhere in the files.
	// That rewrites the database, so name all the items in one call. It stops at
	// the first that fails.
	Erase(ctx context.Context, items ...Ref) error

	// Changes lists the changes.
	Changes(ctx context.Context, offset int) (Page[Change], error)
	// History lists the versions of an item, and of those that it superseded.
	History(ctx context.Context, item Ref, offset int) (Page[Version], error)
	// Trash lists the items in the trash: those of one kind, or of all for "".
	Trash(ctx context.Context, kind string, offset int) (Page[Version], error)
	// Removed returns the last version of an item that is in the trash or superseded.
	Removed(ctx context.Context, item Ref) (Version, error)
}
