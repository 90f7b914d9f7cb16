package songbook_test

import (
	"slices"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook"
)

// withSetlist starts with songs 1 to 4, and setlist 1 of the first three.
func withSetlist(t *testing.T) *crowtest.Crow {
	c := start(t)
	for _, title := range []string{"One", "Two", "Three", "Four"} {
		addSong(c, title, "{key: G}\n[G]La")
	}
	c.Want(c.Call("create_setlist", args{"name": "Friday", "song_ids": []int{1, 2, 1, 3}}), "3 songs", "not on the public site")
	return c
}

func songIDs(s songbook.Setlist) []crow.ID {
	return crow.Map(s.Songs, func(e songbook.Entry) crow.ID { return e.Post.ID })
}

func wantOrder(t *testing.T, c *crowtest.Crow, want ...crow.ID) {
	t.Helper()
	var s songbook.Setlist
	if c.Data("get_setlist", args{"id": 1}, &s); !slices.Equal(songIDs(s), want) {
		t.Errorf("the order is %v, want %v", songIDs(s), want)
	}
}

func TestSetlistOrder(t *testing.T) {
	c := withSetlist(t)
	c.Call("add_to_setlist", args{"setlist_id": 1, "post_id": 4, "position": 0, "key_override": "bb", "notes": "Count in"})
	wantOrder(t, c, 4, 1, 2, 3)
	c.Want(c.Call("get_setlist", args{"id": 1}), "Friday", "1. Four", "key: Bb", "original: G", "Count in", "4. Three")
	c.Call("update_setlist", args{"id": 1, "reorder": `[{"post_id":3,"position":1}]`})
	wantOrder(t, c, 4, 1, 3, 2)
	c.Call("update_setlist", args{"id": 1, "reorder": `[{"post_id":4,"position":1}]`})
	wantOrder(t, c, 1, 3, 2, 4)
	c.Want(c.Call("get_setlist", args{"id": 1}), "key: Bb")
	c.Call("update_setlist", args{"id": 1, "name": "Saturday", "reorder": `[{"post_id":4,"key_override":""}]`})
	c.WantNo(c.Call("get_setlist", args{"id": 1}), "Bb", "Friday")
	c.Call("remove_from_setlist", args{"setlist_id": 1, "post_id": 1})
	c.Want(c.Call("add_to_setlist", args{"setlist_id": 1, "post_id": 1}), "position 2")
	wantOrder(t, c, 3, 2, 4, 1)
}

func TestRefusalsChangeNothing(t *testing.T) {
	c := withSetlist(t)
	prose := must(posts.StoreOf(c.Env).Create(c.Context(), posts.Post{Title: "Prose", Content: "Words."}))
	version := must(posts.PublicOf(c.Env).Version(c.Context()))
	c.Fail(crow.NotFound, "create_setlist", args{"name": "Broken", "song_ids": []int{1, 99}})
	c.Fail(crow.Conflict, "add_to_setlist", args{"setlist_id": 1, "post_id": 1})
	c.Fail(crow.NotFound, "add_to_setlist", args{"setlist_id": 9, "post_id": 4})
	c.Fail(crow.Invalid, "add_to_setlist", args{"setlist_id": 1, "post_id": prose.ID})
	c.Fail(crow.Invalid, "add_to_setlist", args{"setlist_id": 1, "post_id": 4, "key_override": "loud"})
	c.Fail(crow.NotFound, "remove_from_setlist", args{"setlist_id": 1, "post_id": 4})
	c.Fail(crow.NotFound, "update_setlist", args{"id": 1, "name": "New", "reorder": `[{"post_id":1,"position":9},{"post_id":4,"position":0}]`})
	for _, reorder := range []string{
		"", "[", "[1,2]", `[{"post_id":1}]`, `[{"post_id":1,"position":-1}]`, `[{"post_id":1,"key_override":"Z"}]`,
		`[{"post_id":1,"position":1},{"post_id":1,"position":2}]`,
	} {
		c.Fail(crow.Invalid, "update_setlist", args{"id": 1, "reorder": reorder})
	}
	c.Fail(crow.NotFound, "get_setlist", args{"id": 2})
	c.Fail(crow.NotFound, "delete_setlist", args{"id": 2})
	if must(posts.PublicOf(c.Env).Version(c.Context())) != version {
		t.Error("something was written")
	}
}

func TestListSetlists(t *testing.T) {
	c := withSetlist(t)
	c.Advance(time.Minute)
	c.Call("create_setlist", args{"name": "Empty"})
	c.Advance(time.Minute)
	c.Call("remove_from_setlist", args{"setlist_id": 1, "post_id": 2})
	text := c.Call("list_setlists", nil)
	if c.Want(text, "2 songs", "0 songs"); !slices.Equal(crowtest.IDs(text), []crow.ID{1, 2}) {
		t.Errorf("the last updated is not first: %s", text)
	}
}

func TestPublicSetlist(t *testing.T) {
	c := withSetlist(t)
	c.Call("add_to_setlist", args{"setlist_id": 1, "post_id": 4, "key_override": "A"})
	for id, state := range map[crow.ID][2]string{
		1: {posts.Draft, posts.Everyone}, 2: {posts.Published, posts.Private}, 3: {posts.Published, posts.Peers}, 4: {posts.Published, posts.Everyone},
	} {
		_, _, err := posts.StoreOf(c.Env).Edit(c.Context(), id, "Edited", func(p *posts.Post) error {
			p.Status, p.Visibility = state[0], state[1]
			return nil
		})
		must(0, err)
	}
	for _, visibility := range []string{posts.Private, posts.Peers} {
		c.Call("update_setlist", args{"id": 1, "visibility": visibility})
		if s, err := songbook.PublicSetlist(c.Context(), c.Env, 1); crow.KindOf(err) != crow.NotFound || s.Name != "" {
			t.Errorf("a %s setlist gives %+v, %v", visibility, s, err)
		}
	}
	version := must(posts.PublicOf(c.Env).Version(c.Context()))
	c.Want(c.Call("update_setlist", args{"id": 1, "visibility": "public"}), "Anyone can read", "without 3 songs")
	if must(posts.PublicOf(c.Env).Version(c.Context())) == version {
		t.Error("the site's version stands still")
	}
	if s := must(songbook.PublicSetlist(c.Context(), c.Env, 1)); !slices.Equal(songIDs(s), []crow.ID{4}) || s.Songs[0].Key() != "A" {
		t.Errorf("the public sees %+v", s)
	}
	empty := c.Create("create_setlist", args{"name": "Empty", "visibility": "public"})
	if s := must(songbook.PublicSetlist(c.Context(), c.Env, empty)); len(s.Songs) != 0 {
		t.Errorf("an empty setlist shows %v", songIDs(s))
	}
}

func TestUndo(t *testing.T) {
	c := withSetlist(t)
	revert := func(kind string, id crow.ID) { must(c.Env.Journal.Revert(c.Context(), crow.Ref{Kind: kind, ID: id})) }

	c.Call("remove_from_setlist", args{"setlist_id": 1, "post_id": 2})
	c.Call("add_to_setlist", args{"setlist_id": 1, "post_id": 4})
	revert(songbook.SetlistKind, 1)
	revert(songbook.SetlistKind, 1)
	wantOrder(t, c, 1, 2, 3)

	c.Confirm("delete_setlist", args{"id": 1})
	c.Want(c.Call("list_songs", nil), "4 songs")
	revert(songbook.SetlistKind, 1)
	wantOrder(t, c, 1, 2, 3)

	must(posts.StoreOf(c.Env).Delete(c.Context(), 2))
	wantOrder(t, c, 1, 3)
	c.Want(c.Call("list_setlists", nil), "2 songs")
	revert(posts.Kind, 2)
	wantOrder(t, c, 1, 2, 3)
}

func TestASongAndItsSetlistReturnInAnyOrder(t *testing.T) {
	c := withSetlist(t)
	must(posts.StoreOf(c.Env).Delete(c.Context(), 2))
	c.Confirm("delete_setlist", args{"id": 1})
	must(posts.StoreOf(c.Env).Delete(c.Context(), 3))
	for _, ref := range []crow.Ref{{Kind: posts.Kind, ID: 2}, {Kind: songbook.SetlistKind, ID: 1}, {Kind: posts.Kind, ID: 3}} {
		if _, err := c.Env.Journal.Revert(c.Context(), ref); err != nil {
			t.Fatal(err)
		}
	}
	wantOrder(t, c, 1, 2, 3)
}

func TestNotesGoWithASongThatIsGoneForGood(t *testing.T) {
	c := withSetlist(t)
	c.Call("add_to_setlist", args{"setlist_id": 1, "post_id": 4, "notes": "For the landlord"})
	must(posts.StoreOf(c.Env).Delete(c.Context(), 2))
	must(0, c.Env.Journal.Erase(c.Context(), crow.Ref{Kind: posts.Kind, ID: 4}))
	must(0, songbook.Job(c.Env).Run(c.Context()))
	const traces = `SELECT (SELECT count(*) FROM blog_setlist_songs WHERE notes != '') +
		(SELECT count(*) FROM crow_versions WHERE concat(before, after) LIKE '%landlord%')`
	if left := must(crow.One[int](c.Context(), c.Env.DB, traces)); left != 0 {
		t.Errorf("%d rows still hold the notes", left)
	}
	must(c.Env.Journal.Revert(c.Context(), crow.Ref{Kind: posts.Kind, ID: 2}))
	wantOrder(t, c, 1, 2, 3)
}
