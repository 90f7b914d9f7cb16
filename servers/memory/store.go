package memory

import (
	"context"
	"errors"
	"fmt"

	"github.com/crow-mcp/crow"
)

// The defaults of a store, as the tags of storeInput give them.
const (
	defaultCategory   = "general"
	defaultImportance = 5
)

type storeInput struct {
	Content    string    `json:"content" max:"50000" also:"text"`
	Category   string    `json:"category" max:"500" default:"general"`
	Context    string    `json:"context,omitempty" max:"50000" doc:"Why or where it came up"`
	Tags       crow.Tags `json:"tags,omitempty" max:"500"`
	Source     string    `json:"source,omitempty" max:"500"`
	Importance int       `json:"importance" min:"1" max:"10" default:"5"`
	Supersedes crow.ID   `json:"supersedes,omitempty" doc:"Memory that this outdates"`
	origin
}

// A receipt says what a store came to.
type receipt struct {
	ID crow.ID `json:"id"`
	// Repeat means that the memory was there already, and Amended that it gained something.
	Repeat     bool    `json:"repeat,omitempty"`
	Amended    bool    `json:"amended,omitempty"`
	Superseded crow.ID `json:"superseded,omitempty"`
	CloseTo    crow.ID `json:"close_to,omitempty"`
	crow.Act
}

// errAlters stops a store that would alter a memory outside the journal.
var errAlters = errors.New("this store needs the journal")

// store makes a plain write if it only adds, as nearly all do, and otherwise a recorded change.
func (s server) store(ctx context.Context, in storeInput) (_ crow.Result, err error) {
	if in.ProjectID, err = ownProject(ctx, in.ProjectID); err != nil {
		return crow.Result{}, err
	}
	if in.Supersedes != 0 && !mayUpdate(ctx) {
		return crow.Result{}, crow.Errorf(crow.Denied, "supersedes: this token may add memories but not change them")
	}
	var r receipt
	var near crow.Item
	err = errAlters
	if in.Supersedes == 0 {
		err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
			switch r, err = s.put(ctx, tx, in); {
			case err != nil:
				return err
			case r.Amended:
				return errAlters
			case !r.Repeat:
				near = s.closeTo(ctx, tx, r.ID, in)
			}
			return nil
		})
	}
	if errors.Is(err, errAlters) {
		r, err = s.storeAsChange(ctx, in)
	}
	if err != nil {
		return crow.Result{}, err
	}
	if r.Repeat {
		s.accesses.note(r.ID)
	}
	return r.result(near), nil
}

func (s server) storeAsChange(ctx context.Context, in storeInput) (r receipt, err error) {
	summary := "Added details to a memory that was stored again"
	if in.Supersedes != 0 {
		summary = fmt.Sprintf("Stored a memory in place of #%d", in.Supersedes)
	}
	change, err := s.Journal.Change(ctx, summary, func(tx crow.Edit) (err error) {
		if r, err = s.put(ctx, tx, in); err != nil || in.Supersedes == 0 || in.Supersedes == r.ID {
			return err
		}
		r.Superseded = in.Supersedes
		if !r.Repeat { // it joins the outdated one's project, on the machine that has that
			if _, err := tx.Exec(ctx, `UPDATE memories SET project_elsewhere = 1
				WHERE id = ? AND (SELECT project_elsewhere FROM memories WHERE id = ?)`, r.ID, in.Supersedes); err != nil {
				return err
			}
		}
		outdated, err := s.supersede(ctx, tx, in.Supersedes, r.ID)
		if err != nil {
			return err
		}
		current, err := s.memoryByID(ctx, tx, "id", r.ID)
		if err != nil {
			return err
		}
		// A repeat is saved even if it gains nothing, so that the change is in its history too.
		if heir := current.inheriting(outdated); heir != current || r.Repeat && !r.Amended {
			return s.save(ctx, tx, heir)
		}
		return nil
	})
	r.Act = crow.Act{Change: change}
	return r, err
}

// put inserts a memory or, if it is there already, adds whatever is new to that one.
func (s server) put(ctx context.Context, tx crow.Tx, in storeInput) (receipt, error) {
	first, err := repeated(ctx, tx, in)
	if err != nil {
		return receipt{}, err
	}
	// For a caller who may not learn of the first or alter it, a repeat is a new memory.
	if amended := first.with(in); first.ID != 0 && mayRead(ctx) && (amended == first || mayUpdate(ctx)) {
		r := receipt{ID: first.ID, Repeat: true, Amended: amended != first}
		if r.Amended {
			err = s.save(ctx, tx, amended)
		}
		return r, err
	}
	id, err := tx.Insert(ctx, `
		INSERT INTO memories (uuid, content, digest, category, context, tags, tag_keys, source, importance,
			instance_id, project_id, created_at, updated_at, accessed_at)
		VALUES (?, ?, ?, ?, nullif(?, ''), nullif(?, ''), ?, nullif(?, ''), ?, nullif(?, ''), ?, ?12, ?12, ?12)`,
		crow.NewUUID(), in.Content, digest(in.Content), in.Category, in.Context, in.Tags, tagKeys(in.Tags), in.Source, in.Importance,
		in.InstanceID, in.ProjectID, s.Stamp())
	return receipt{ID: id, Act: crow.Act{Added: ref(id)}}, err
}

// closeTo returns the memory with the same audience that a new one may outdate, if there is one.
func (s server) closeTo(ctx context.Context, tx crow.Tx, added crow.ID, in storeInput) crow.Item {
	if !mayRead(ctx) || !mayUpdate(ctx) { // the hint shows it, and says to update
		return crow.Item{}
	}
	near, err := s.Search.Similar(ctx, tx, memoriesTable, added, crow.Filter{}.And(
		"content != ? AND instance_id IS nullif(?, '') AND project_id IS ? AND (source IS ?) = ?",
		in.Content, in.InstanceID, in.ProjectID, makerLab, in.Source == makerLab))
	if err != nil { // it is only a hint
		s.Log.WarnContext(ctx, "could not look for a close memory", "error", err)
	}
	return near
}

func (r receipt) result(old crow.Item) crow.Result {
	result := crow.Textf("Memory stored (id: %d).", r.ID)
	switch {
	case r.Repeat:
		result = crow.Textf("Already stored (id: %d).%s", r.ID, crow.FactIf(r.Amended, " The new details were added to it."))
	case old.ID != 0:
		r.CloseTo = old.ID
		result.Text += fmt.Sprintf(" It is close to #%d. If that is now out of date, call update_memory with id=%d, supersedes=%d.", old.ID, r.ID, old.ID)
		result.Items = []crow.Item{{ID: old.ID, Time: old.Time, Body: crow.Clip(old.Body, 160)}}
	}
	result.Text += supersededNote(r.Superseded)
	result.Act, result.Data = r.Act, r
	return result.WithChange(r.Change)
}
