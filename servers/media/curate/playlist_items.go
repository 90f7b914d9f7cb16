package curate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/speech"
)

const (
	episode    = "episode"
	maxEntries = 1000
)

// An Entry is one item of a playlist.
type Entry struct {
	// Type is "article", "episode" (an article with an AudioURL) or "briefing".
	Type     string  `json:"item_type"`
	ItemID   crow.ID `json:"item_id"`
	Position int     `json:"position"`
	Title    string  `json:"title"`
	Source   string  `json:"source_name,omitempty"`
	AudioURL string  `json:"audio_url,omitempty"`
	// HasAudio tells that [speech.Serve] has a recording of it.
	HasAudio bool `json:"has_audio"`
}

// Entries returns a playlist's items in order. Positions count from 1.
func Entries(ctx context.Context, q crow.Querier, playlist crow.ID) ([]Entry, error) {
	return crow.All[Entry](ctx, q, `
		SELECT iif(a.audio_url != '', 'episode', i.kind) AS item_type, i.item_id, i.position, i.title, a.source_name, a.audio_url,
			EXISTS (SELECT 1 FROM media_audio WHERE kind = i.kind AND item_id = i.item_id) AS has_audio
		FROM media_playlist_items i LEFT JOIN media_articles a ON i.kind = 'article' AND a.id = i.item_id
		WHERE i.playlist_id = ? ORDER BY i.position`, playlist)
}

// kindOf returns what an item of a type is stored as, or "" for no type.
func kindOf(itemType string) (string, error) {
	switch itemType = strings.ToLower(strings.TrimSpace(itemType)); itemType {
	case episode:
		return speech.Article, nil
	case "", speech.Article, speech.Briefing:
		return itemType, nil
	}
	return "", crow.Errorf(crow.Invalid, "item_type must be article, briefing or episode, not %.60q", itemType)
}

func (e Entry) kind() string {
	kind, _ := kindOf(e.Type) // a stored type is valid
	return kind
}

type itemsInput struct {
	Action     string    `json:"action" enum:"add,remove,reorder,list"`
	PlaylistID crow.ID   `json:"playlist_id"`
	ItemType   string    `json:"item_type,omitempty" max:"50" doc:"article, briefing or episode"`
	ItemID     crow.ID   `json:"item_id,omitempty"`
	ItemIDs    []crow.ID `json:"item_ids,omitempty" max:"1000"`
	ItemTypes  []string  `json:"item_types,omitempty" max:"1000" itemmax:"50"`
	crow.Paging
}

func (c curator) playlistItems(ctx context.Context, in itemsInput) (crow.Result, error) {
	if in.Action == "list" {
		return c.listEntries(ctx, in)
	}
	var text string
	change, err := c.editPlaylist(ctx, in.PlaylistID, "Changed the items of", func(tx crow.Tx, p Playlist) error {
		entries, err := Entries(ctx, tx, p.ID)
		if err != nil {
			return err
		}
		switch in.Action {
		case "add":
			text, err = c.addEntry(ctx, tx, entries, in)
		case "remove":
			text, err = c.removeEntry(ctx, tx, entries, in)
		default:
			text, err = fmt.Sprintf("Playlist #%d reordered.", p.ID), c.reorderEntries(ctx, tx, entries, in)
		}
		return err
	})
	return crow.Done(in.PlaylistID, "%s", text).WithChange(change), err
}

func (c curator) listEntries(ctx context.Context, in itemsInput) (crow.Result, error) {
	if _, err := PlaylistByID(ctx, c.DB, in.PlaylistID); err != nil {
		return crow.Result{}, err
	}
	entries, err := Entries(ctx, c.DB, in.PlaylistID)
	heading := fmt.Sprintf("Playlist #%d has %s.", in.PlaylistID, crow.Count(len(entries), "item", "items"))
	return crow.PageOf(entries, in.Offset).Result(heading, func(e Entry) crow.Item {
		return crow.Item{Kind: e.Type, ID: e.ItemID, Facts: []string{fmt.Sprint("position ", e.Position), crow.Clip(e.Source, 60)}, Body: e.Title}
	}), err
}

func (c curator) addEntry(ctx context.Context, tx crow.Tx, entries []Entry, in itemsInput) (string, error) {
	kind, err := kindOf(in.ItemType)
	if err = cmp.Or(err, needs(in.Action, "item_type", kind != ""), needs(in.Action, "item_id", in.ItemID != 0)); err != nil {
		return "", err
	}
	if i, absent := locate(entries, kind, in.ItemID); absent == nil {
		return "", crow.Errorf(crow.Conflict, "%s #%d is already in the playlist, at position %d", kind, in.ItemID, i+1)
	}
	if len(entries) >= maxEntries {
		return "", crow.Errorf(crow.Invalid, "the playlist is full: it holds at most %d items", maxEntries)
	}
	title, err := crow.OneOr[string](ctx, tx, crow.Errorf(crow.NotFound, "item_id: %s #%d not found", kind, in.ItemID),
		"SELECT title FROM media_"+kind+"s WHERE id = ?", in.ItemID)
	if err != nil {
		return "", err
	}
	_, err = tx.Exec(ctx, "INSERT INTO media_playlist_items (uuid, playlist_id, kind, item_id, title, position, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
		crow.NewUUID(), in.PlaylistID, kind, in.ItemID, title, len(entries)+1, c.Stamp())
	return fmt.Sprintf("Added %s #%d to playlist #%d at position %d.", kind, in.ItemID, in.PlaylistID, len(entries)+1), err
}

func (c curator) removeEntry(ctx context.Context, tx crow.Tx, entries []Entry, in itemsInput) (string, error) {
	i, err := locate(entries, in.ItemType, in.ItemID)
	if err = cmp.Or(needs(in.Action, "item_id", in.ItemID != 0), err); err != nil {
		return "", err
	}
	e := entries[i]
	item := crow.Filter{}.And("playlist_id = ? AND kind = ? AND item_id = ?", in.PlaylistID, e.kind(), e.ItemID)
	if err := c.hold(ctx, tx, item); err != nil {
		return "", err
	}
	if _, err := tx.Exec(ctx, "DELETE FROM media_playlist_items WHERE "+item.SQL(), item.Args()...); err != nil {
		return "", err
	}
	return fmt.Sprintf("Removed %s #%d from playlist #%d.", e.Type, e.ItemID, in.PlaylistID), c.number(ctx, tx, in.PlaylistID, slices.Delete(entries, i, i+1))
}

// reorderEntries puts the items that are named first. The others follow as they were.
func (c curator) reorderEntries(ctx context.Context, tx crow.Tx, entries []Entry, in itemsInput) error {
	if err := needs(in.Action, "item_ids", len(in.ItemIDs) > 0); err != nil {
		return err
	}
	types := in.ItemTypes
	if len(types) == 0 {
		types = slices.Repeat([]string{in.ItemType}, len(in.ItemIDs))
	} else if len(types) != len(in.ItemIDs) {
		return crow.Errorf(crow.Invalid, "item_types needs one type for each of item_ids")
	}
	var first []Entry
	for n, id := range in.ItemIDs {
		i, err := locate(entries, types[n], id)
		if err != nil {
			return err
		}
		if slices.Contains(first, entries[i]) {
			return crow.Errorf(crow.Invalid, "item_ids names %s #%d twice", entries[i].Type, id)
		}
		first = append(first, entries[i])
	}
	rest := slices.DeleteFunc(entries, func(e Entry) bool { return slices.Contains(first, e) })
	return c.number(ctx, tx, in.PlaylistID, slices.Concat(first, rest))
}

// locate returns the index of an item. Its type may be left out where the id alone tells it.
func locate(entries []Entry, itemType string, id crow.ID) (int, error) {
	kind, err := kindOf(itemType)
	if err != nil {
		return 0, err
	}
	fits := func(e Entry) bool { return e.ItemID == id && (kind == "" || kind == e.kind()) }
	i := slices.IndexFunc(entries, fits)
	switch {
	case i < 0:
		return 0, crow.Errorf(crow.NotFound, "%s #%d is not in the playlist", cmp.Or(kind, "item"), id)
	case slices.ContainsFunc(entries[i+1:], fits):
		return 0, crow.Errorf(crow.Invalid, "the playlist has both article #%d and briefing #%[1]d: give item_type, or to reorder item_types", id)
	}
	return i, nil
}

// number gives entries the positions from 1.
func (c curator) number(ctx context.Context, tx crow.Tx, playlist crow.ID, entries []Entry) error {
	for i, e := range entries {
		if e.Position == i+1 {
			continue
		}
		if _, err := tx.Exec(ctx, "UPDATE media_playlist_items SET position = ?, updated_at = ? WHERE playlist_id = ? AND kind = ? AND item_id = ?",
			i+1, c.Stamp(), playlist, e.kind(), e.ItemID); err != nil {
			return err
		}
	}
	return nil
}
