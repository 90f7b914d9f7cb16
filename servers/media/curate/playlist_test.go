package curate_test

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
)

func TestPlaylist(t *testing.T) {
	d := open(t)
	d.follow("Herald", "", library.Article{Title: "Tides"}, library.Article{Title: "Show", AudioURL: "https://example.org/a.mp3"})
	d.Call("media_briefing", nil)
	d.Want(d.Fail(crow.Invalid, "media_playlist", args{"action": "create", "name": " "}), "name")
	id := d.Create("media_playlist", args{"action": "create", "name": "Commute"})
	d.Create("media_playlist", args{"action": "create", "name": "Other"})
	do := func(action string, more args) args {
		in := args{"action": action, "playlist_id": id}
		maps.Copy(in, more)
		return in
	}
	want := func(order string) {
		t.Helper()
		var page crow.Page[curate.Entry]
		d.Data("media_playlist_items", do("list", nil), &page)
		if got := fmt.Sprint(crow.Map(page.Items, func(e curate.Entry) string { return fmt.Sprintf("%d:%s%d", e.Position, e.Type, e.ItemID) })); got != order {
			t.Errorf("got %s, want %s", got, order)
		}
	}
	const items = "media_playlist_items"
	d.Call(items, do("add", args{"item_type": "article", "item_id": 1}))
	d.Call(items, do("add", args{"item_type": "briefing", "item_id": 1}))
	d.Call(items, do("add", args{"item_type": "episode", "item_id": 2}))
	d.wantIDs(d.Call("media_playlist", args{"action": "list"}), 1, 2)
	d.Fail(crow.Conflict, items, do("add", args{"item_type": "article", "item_id": 2}))
	d.Fail(crow.NotFound, items, do("add", args{"item_type": "briefing", "item_id": 2}))
	d.Fail(crow.Invalid, items, do("add", args{"item_type": "song", "item_id": 1}))
	d.Fail(crow.NotFound, items, args{"action": "list", "playlist_id": 9})
	d.Want(d.Fail(crow.Invalid, items, do("remove", args{"item_id": 1})), "item_type")
	d.Want(d.Fail(crow.Invalid, items, do("reorder", args{"item_ids": []int{2, 1}})), "item_types")
	d.Want(d.Fail(crow.Invalid, items, do("reorder", args{"item_ids": []int{2, 2}})), "twice")
	want("[1:article1 2:briefing1 3:episode2]")
	d.Call(items, do("reorder", args{"item_ids": []int{1, 2}, "item_types": []string{"briefing", "episode"}}))
	want("[1:briefing1 2:episode2 3:article1]")
	d.Call(items, do("remove", args{"item_type": "briefing", "item_id": 1}))
	want("[1:episode2 2:article1]")

	d.Call("media_playlist", args{"action": "rename", "id": id, "name": "Train"})
	d.Confirm("media_playlist", args{"action": "delete", "id": id})
	d.wantIDs(d.Call("media_playlist", args{"action": "list"}), 2)
	if _, err := d.Env.Journal.Revert(d.Context(), crow.Ref{Kind: curate.PlaylistKind, ID: id}); err != nil {
		t.Fatal(err)
	}
	d.Want(d.Call("media_playlist", args{"action": "list"}), "Train", "2 items")

	d.Call(items, do("remove", args{"item_id": 2}))
	d.Advance(40 * 24 * time.Hour)
	d.Call("media_edit_source", args{"id": 1, "enabled": false})
	d.RunJobs()
	d.wantIDs(d.Call("media_feed", nil), 1)
}

func TestSmartFolderHonoursEveryCondition(t *testing.T) {
	d := open(t)
	const folders = "media_smart_folders"
	d.follow("Herald", "Sea", library.Article{Title: "Ferry strike ends", Topics: "Work"}, library.Article{Title: "Ferry timetable", Topics: "Travel"},
		library.Article{Title: "Strike delays the ferry", Topics: "Travel, Work"})
	d.follow("Gazette", "Seaside", library.Article{Title: "Rail strike", Topics: "work", PublishedAt: 1})
	d.mark(1, library.MarkRead)
	id := d.Create(folders, args{"action": "create", "name": "All", "query": args{}})
	for _, c := range []struct {
		query args
		want  []crow.ID
	}{
		{args{}, []crow.ID{1, 2, 3, 4}},
		{args{"category": "sea"}, []crow.ID{1, 2, 3}},
		{args{"source_id": 2}, []crow.ID{4}},
		{args{"topics": []string{"WORK", "golf"}}, []crow.ID{1, 3, 4}},
		{args{"unread_only": true}, []crow.ID{2, 3, 4}},
		{args{"fts_query": "strikes"}, []crow.ID{1, 3, 4}},
		{args{"fts_query": "the ferry AND strike"}, []crow.ID{1, 3}},
		{args{"fts_query": `"ferry strike"`}, []crow.ID{1}},
		{args{"fts_query": "ferry zeppelin"}, nil},
		{args{"category": "Sea", "source_id": 1, "topics": []string{"work"}, "unread_only": true, "fts_query": "strike"}, []crow.ID{3}},
	} {
		d.Call(folders, args{"action": "update", "id": id, "query": c.query})
		d.wantIDs(d.Call(folders, args{"action": "view", "id": id}), c.want...)
	}
	for cause, query := range map[string]args{
		"starred": {"starred": true}, "topics": {"topics": []string{" "}}, "no word": {"fts_query": "?"}, "no OR": {"fts_query": "rail OR ferry"},
	} {
		d.Want(d.Fail(crow.Invalid, folders, args{"action": "update", "id": id, "query": query}), cause)
	}
	d.Fail(crow.NotFound, folders, args{"action": "create", "name": "X", "query": args{"source_id": 9}})
	d.Call(folders, args{"action": "update", "id": id, "name": "Strikes"})
	d.Want(d.Call(folders, args{"action": "list"}), "1 smart folder.", "Strikes", `"fts_query":"strike"`)
	d.wantIDs(d.Call("media_digest_preview", args{"smart_folder_id": id}), 3)
	d.Confirm(folders, args{"action": "delete", "id": id})
	d.Fail(crow.NotFound, "media_digest_preview", args{"smart_folder_id": id})
}

func TestAFullPlaylistTakesNoMore(t *testing.T) {
	d := open(t)
	d.follow("Herald", "", titled("Tides")...)
	id := d.Create("media_playlist", args{"action": "create", "name": "Long"})
	if _, err := crow.Exec(d.Context(), d.Env.DB, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
		INSERT INTO media_playlist_items (uuid, playlist_id, kind, item_id, title, position, updated_at) SELECT i, ?, 'briefing', i, '', i, 1 FROM n`, id); err != nil {
		t.Fatal(err)
	}
	d.Want(d.Fail(crow.Invalid, "media_playlist_items", args{"action": "add", "playlist_id": id, "item_type": "article", "item_id": 1}), "1000 items")
}
