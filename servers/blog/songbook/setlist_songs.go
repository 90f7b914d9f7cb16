package songbook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// maxPosition is the max tag of a position.
const maxPosition = 1_000_000

type entryInput struct {
	SetlistID crow.ID `json:"setlist_id"`
	PostID    crow.ID `json:"post_id" also:"song_id"`
}

type addSongInput struct {
	entryInput
	Position    *int   `json:"position,omitempty" max:"1000000"`
	KeyOverride string `json:"key_override,omitempty" max:"10"`
	Notes       string `json:"notes,omitempty" max:"1000"`
}

// An extent is what a setlist's entries leave free.
type extent struct {
	// Position follows the last song, and Precedence outranks every song.
	Position   int `json:"position"`
	Precedence int `json:"precedence"`
}

func extentOf(ctx context.Context, q crow.Querier, setlist crow.ID) (extent, error) {
	return crow.One[extent](ctx, q, `SELECT max(position) + 1 AS position, max(precedence) + 1 AS precedence
		FROM blog_setlist_songs WHERE setlist_id = ?`, setlist)
}

func (b book) addSong(ctx context.Context, in addSongInput) (crow.Result, error) {
	key, err := parseKey("key_override", in.KeyOverride)
	if err != nil {
		return crow.Result{}, err
	}
	e := Entry{PostID: in.PostID, KeyOverride: key, Notes: strings.TrimSpace(in.Notes)}
	summary := fmt.Sprintf("Added song #%d to setlist #%d", in.PostID, in.SetlistID)
	change, err := b.edit(ctx, in.SetlistID, summary, func(tx crow.Tx, s *Setlist) error {
		free, err := extentOf(ctx, tx, s.ID)
		if err != nil {
			return err
		}
		if e.Position = free.Position; in.Position != nil {
			e.Position = *in.Position
		}
		return b.insertEntry(ctx, tx, "post_id", s.ID, e, free.Precedence)
	})
	return crow.Done(in.SetlistID, "%s at position %d.", summary, e.Position).WithChange(change), err
}

// insertEntry adds a song to a setlist. Its errors name the parameter given.
func (b book) insertEntry(ctx context.Context, tx crow.Tx, parameter string, setlist crow.ID, e Entry, precedence int) error {
	p, err := crow.OneOr[posts.Post](ctx, tx, crow.Errorf(crow.NotFound, "%s: there is no song #%d", parameter, e.PostID),
		"SELECT tags FROM blog_posts WHERE id = ?", e.PostID)
	if err != nil {
		return err
	}
	if !p.IsSong() {
		return crow.Errorf(crow.Invalid, "%s: post #%d is not a song, as it lacks the tag %s", parameter, e.PostID, posts.SongTag)
	}
	added, err := tx.Exec(ctx, `INSERT INTO blog_setlist_songs (uuid, setlist_id, post_id, position, precedence, key_override, notes, updated_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (setlist_id, post_id) DO NOTHING`,
		crow.NewUUID(), setlist, e.PostID, e.Position, precedence, e.KeyOverride, e.Notes, b.Stamp())
	if err == nil && added == 0 {
		return crow.Errorf(crow.Conflict, "song #%d is already in setlist #%d; crow_update_setlist moves it or changes its key", e.PostID, setlist)
	}
	return err
}

func (b book) removeSong(ctx context.Context, in entryInput) (crow.Result, error) {
	summary := fmt.Sprintf("Removed song #%d from setlist #%d", in.PostID, in.SetlistID)
	change, err := b.edit(ctx, in.SetlistID, summary, func(tx crow.Tx, _ *Setlist) error {
		return changeEntry(ctx, tx, in, "DELETE FROM blog_setlist_songs")
	})
	return crow.Done(in.SetlistID, "%s.", summary).WithChange(change), err
}

// changeEntry runs an UPDATE or a DELETE on one entry, which must exist.
func changeEntry(ctx context.Context, tx crow.Tx, e entryInput, statement string, args ...any) error {
	changed, err := tx.Exec(ctx, statement+" WHERE setlist_id = ? AND post_id = ?", append(args, e.SetlistID, e.PostID)...)
	if err == nil && changed == 0 {
		return crow.Errorf(crow.NotFound, "song #%d is not in setlist #%d", e.PostID, e.SetlistID)
	}
	return err
}

const reorderExample = `[{"post_id":7,"position":0,"key_override":"G"}]`

// A move is one element of reorder. What is nil stays as it is.
type move struct {
	PostID      crow.ID `json:"post_id" also:"song_id"`
	Position    *int    `json:"position"`
	KeyOverride *string `json:"key_override"`
}

func parseMoves(text string) (moves []move, err error) {
	if text == "" {
		return nil, nil
	}
	if json.Unmarshal([]byte(text), &moves) != nil {
		return nil, crow.Errorf(crow.Invalid, "reorder must be a JSON list with whole numbers, such as %s", reorderExample)
	}
	for i, m := range moves {
		switch {
		case m.PostID < 1 || m.Position == nil && m.KeyOverride == nil:
			return nil, crow.Errorf(crow.Invalid, "reorder: item %d needs post_id, and position or key_override", i+1)
		case m.Position != nil && (*m.Position < 0 || *m.Position > maxPosition):
			return nil, crow.Errorf(crow.Invalid, "reorder: a position is from 0 to %d", maxPosition)
		case slices.ContainsFunc(moves[:i], func(earlier move) bool { return earlier.PostID == m.PostID }):
			return nil, crow.Errorf(crow.Invalid, "reorder names song #%d twice", m.PostID)
		case m.KeyOverride != nil:
			if *m.KeyOverride, err = parseKey("reorder: key_override", *m.KeyOverride); err != nil {
				return nil, err
			}
		}
	}
	return moves, nil
}

// reorder moves songs. One that lands on another's position passes it: moved up,
// it comes before that song, and moved down, after it.
func (b book) reorder(ctx context.Context, tx crow.Tx, setlist crow.ID, moves []move) error {
	free, err := extentOf(ctx, tx, setlist)
	if err != nil {
		return err
	}
	for i, m := range moves {
		err := changeEntry(ctx, tx, entryInput{setlist, m.PostID}, `UPDATE blog_setlist_songs SET
			precedence = CASE WHEN ?1 < position THEN ?2 WHEN ?1 > position THEN
				(SELECT min(precedence) - 1 FROM blog_setlist_songs WHERE setlist_id = ?3) ELSE precedence END,
			position = ifnull(?1, position), key_override = ifnull(?4, key_override), updated_at = ?5`,
			m.Position, free.Precedence+len(moves)-i, setlist, m.KeyOverride, b.Stamp())
		if err != nil {
			return err
		}
	}
	return nil
}
