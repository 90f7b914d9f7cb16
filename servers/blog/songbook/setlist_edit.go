package songbook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

type createSetlistInput struct {
	Name        string    `json:"name" max:"200"`
	Description string    `json:"description,omitempty" max:"1000"`
	SongIDs     []crow.ID `json:"song_ids,omitempty" max:"1000"`
	Visibility  string    `json:"visibility,omitempty" enum:"private,public,peers"`
}

func (b book) createSetlist(ctx context.Context, in createSetlistInput) (crow.Result, error) {
	s := Setlist{Visibility: cmp.Or(in.Visibility, posts.Private)}
	if err := s.mayWrite(ctx); err != nil {
		return crow.Result{}, err
	}
	var added []crow.ID
	var audience string
	err := b.DB.Write(ctx, func(tx crow.Tx) (err error) {
		s.ID, err = tx.Insert(ctx, `INSERT INTO blog_setlists (uuid, name, description, visibility, created_at, updated_at)
			VALUES (?, ?, ?, ?, ?5, ?5)`, crow.NewUUID(), crow.OneLine(in.Name), strings.TrimSpace(in.Description), s.Visibility, b.Stamp())
		if err != nil {
			return err
		}
		for _, id := range in.SongIDs {
			if slices.Contains(added, id) {
				continue
			}
			if err := b.insertEntry(ctx, tx, "song_ids", s.ID, Entry{PostID: id, Position: len(added)}, 0); err != nil {
				return err
			}
			added = append(added, id)
		}
		audience, err = audienceOf(ctx, tx, s)
		return err
	})
	result := crow.Done(s.ID, "Setlist created (id: %d) with %s. %s", s.ID, crow.Count(len(added), "song", "songs"), audience)
	result.Act.Added = crow.Ref{Kind: SetlistKind, ID: s.ID}
	return result, err
}

// mayWrite keeps a caller who may not publish to the setlists that are off the site.
func (s Setlist) mayWrite(ctx context.Context) error {
	if s.Visibility != posts.Everyone {
		return nil
	}
	return posts.MayPublish(ctx, "a public setlist")
}

// edit runs f on a setlist as one change, which makes it the last updated.
func (b book) edit(ctx context.Context, id crow.ID, summary string, f func(tx crow.Tx, s *Setlist) error) (crow.ID, error) {
	return b.Journal.Change(ctx, summary, func(tx crow.Edit) error {
		s, err := setlistByID(ctx, tx, id)
		if err != nil {
			return err
		}
		if err := f(tx, &s); err != nil {
			return err
		}
		if err := s.mayWrite(ctx); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE blog_setlists SET name = ?, description = ?, visibility = ?, updated_at = ? WHERE id = ?",
			s.Name, s.Description, s.Visibility, max(b.Stamp(), s.UpdatedAt+1), id)
		return err
	})
}

type updateSetlistInput struct {
	ID          crow.ID `json:"id"`
	Name        string  `json:"name,omitempty" max:"200"`
	Description *string `json:"description,omitempty" max:"1000"`
	Visibility  string  `json:"visibility,omitempty" enum:"private,public,peers"`
	Reorder     string  `json:"reorder,omitempty" max:"5000" doc:"JSON: [{post_id,position,key_override?}]"`
}

func (b book) updateSetlist(ctx context.Context, in updateSetlistInput) (crow.Result, error) {
	if in == (updateSetlistInput{ID: in.ID}) {
		return crow.Result{}, crow.NothingToChange("name, description, visibility or reorder")
	}
	moves, err := parseMoves(in.Reorder)
	if err = cmp.Or(err, crow.NotBlank("name", in.Name)); err != nil {
		return crow.Result{}, err
	}
	var audience string
	change, err := b.edit(ctx, in.ID, fmt.Sprintf("Updated setlist #%d", in.ID), func(tx crow.Tx, s *Setlist) (err error) {
		s.Name, s.Visibility = cmp.Or(crow.OneLine(in.Name), s.Name), cmp.Or(in.Visibility, s.Visibility)
		if in.Description != nil {
			s.Description = strings.TrimSpace(*in.Description)
		}
		if err := b.reorder(ctx, tx, s.ID, moves); err != nil {
			return err
		}
		audience, err = audienceOf(ctx, tx, *s)
		return err
	})
	return crow.Done(in.ID, "Setlist #%d updated. %s", in.ID, audience).WithChange(change), err
}

func (b book) previewDelete(ctx context.Context, in crow.ByID) (string, error) {
	s, err := setlistByID(ctx, b.DB, in.ID)
	return fmt.Sprintf("This moves setlist #%d, %.60q, to the trash for 30 days. Its songs stay in the songbook.", s.ID, s.Name), err
}

func (b book) deleteSetlist(ctx context.Context, in crow.ByID) (crow.Result, error) {
	change, err := b.Journal.Change(ctx, fmt.Sprintf("Deleted setlist #%d", in.ID), func(tx crow.Edit) error {
		deleted, err := tx.Exec(ctx, "DELETE FROM blog_setlists WHERE id = ?", in.ID)
		if err == nil && deleted == 0 {
			return noSetlist(in.ID)
		}
		return err
	})
	return crow.Done(in.ID, "Setlist #%d deleted. It stays in the trash for 30 days.", in.ID).WithChange(change), err
}
