package curate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

// A Playlist is a queue of articles, episodes and briefings.
type Playlist struct {
	ID          crow.ID   `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Items       int       `json:"item_count"`
	UpdatedAt   crow.Time `json:"updated_at"`
}

const playlistColumns = `id, name, description, updated_at,
	(SELECT count(*) FROM media_playlist_items WHERE playlist_id = media_playlists.id) AS item_count`

// PlaylistByID returns a playlist, or a [crow.NotFound] error.
func PlaylistByID(ctx context.Context, q crow.Querier, id crow.ID) (Playlist, error) {
	return crow.OneOr[Playlist](ctx, q, crow.Errorf(crow.NotFound, "playlist #%d not found", id),
		"SELECT "+playlistColumns+" FROM media_playlists WHERE id = ?", id)
}

type playlistInput struct {
	Action      string  `json:"action" enum:"create,list,rename,delete"`
	ID          crow.ID `json:"id,omitempty"`
	Name        string  `json:"name,omitempty" max:"500"`
	Description *string `json:"description,omitempty" max:"2000"`
	crow.Paging
}

func (c curator) previewPlaylist(ctx context.Context, in playlistInput) (string, error) {
	if in.Action != "delete" {
		return "", nil
	}
	p, err := PlaylistByID(ctx, c.DB, in.ID)
	return fmt.Sprintf("This moves playlist #%d, %.60q, to the trash for 30 days. It lists %s, and deletes none.",
		p.ID, p.Name, crow.Count(p.Items, "item", "items")), cmp.Or(needs(in.Action, "id", in.ID != 0), err)
}

func (c curator) playlist(ctx context.Context, in playlistInput) (crow.Result, error) {
	name := crow.OneLine(in.Name)
	switch in.Action {
	case "create":
		if err := needs(in.Action, "name", name != ""); err != nil {
			return crow.Result{}, err
		}
		id, err := crow.Insert(ctx, c.DB, "INSERT INTO media_playlists (uuid, name, description, created_at, updated_at) VALUES (?, ?, ?, ?4, ?4)",
			crow.NewUUID(), name, described(in.Description, ""), c.Stamp())
		result := crow.Done(id, "Playlist created (id: %d).", id)
		result.Act.Added = crow.Ref{Kind: PlaylistKind, ID: id}
		return result, err
	case "rename":
		if err := cmp.Or(needs(in.Action, "id", in.ID != 0), needs(in.Action, "name", name != "" || in.Description != nil)); err != nil {
			return crow.Result{}, err
		}
		change, err := c.editPlaylist(ctx, in.ID, "Renamed", func(tx crow.Tx, p Playlist) error {
			_, err := tx.Exec(ctx, "UPDATE media_playlists SET name = ?, description = ? WHERE id = ?",
				cmp.Or(name, p.Name), described(in.Description, p.Description), p.ID)
			return err
		})
		return crow.Done(in.ID, "Playlist #%d renamed.", in.ID).WithChange(change), err
	case "delete":
		change, err := c.editPlaylist(ctx, in.ID, "Deleted", func(tx crow.Tx, p Playlist) error {
			if err := c.hold(ctx, tx, crow.Filter{}.And("playlist_id = ?", p.ID)); err != nil {
				return err
			}
			_, err := tx.Exec(ctx, "DELETE FROM media_playlists WHERE id = ?", p.ID)
			return err
		})
		return crow.Done(in.ID, "Playlist #%d deleted. It stays in the trash for 30 days.", in.ID).WithChange(change), err
	}
	page, err := crow.ReadPage[Playlist](ctx, c.DB, crow.Listing{
		Table: "media_playlists", Columns: playlistColumns, Order: "updated_at DESC, id DESC", Limit: crow.PageSize, Offset: in.Offset,
	})
	return page.Result(crow.Count(page.Total, "playlist", "playlists")+".", func(p Playlist) crow.Item {
		return crow.Item{ID: p.ID, Time: p.UpdatedAt, Facts: []string{crow.Count(p.Items, "item", "items")}, Body: p.Name, Notes: []string{p.Description}}
	}), err
}

// described returns the description that was given, or else the old one.
func described(given *string, old string) string { return strings.TrimSpace(*cmp.Or(given, &old)) }

// editPlaylist runs f on a playlist as one change, which makes it the last updated.
func (c curator) editPlaylist(ctx context.Context, id crow.ID, verb string, f func(crow.Tx, Playlist) error) (crow.ID, error) {
	return c.Journal.Change(ctx, fmt.Sprintf("%s playlist #%d", verb, id), func(tx crow.Edit) error {
		p, err := PlaylistByID(ctx, tx, id)
		if err != nil {
			return err
		}
		if err := f(tx, p); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE media_playlists SET updated_at = ? WHERE id = ?", max(c.Stamp(), p.UpdatedAt+1), id)
		return err
	})
}
