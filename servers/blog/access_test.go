package blog_test

import (
	"testing"

	"github.com/crow-mcp/crow"
)

func TestABlogTokenPublishesNoStoredFile(t *testing.T) {
	c := start(t)
	token := c.As(crow.Caller{Only: []string{"blog", "memory"}})
	token.Fail(crow.Denied, "create_post", args{"title": "a", "content": "![](/blog/media/tax.png)"})
	token.Fail(crow.Denied, "create_post", args{"title": "a", "content": "a", "cover_image_key": "tax.png"})
	token.Fail(crow.Denied, "create_post", args{"title": "a", "content": "**Artwork:** storage:tax.png", "tags": "podcast"})
	token.Fail(crow.Denied, "create_song", args{"title": "a", "content": "[C][G]", "audio_key": "tax.mp3"})
	token.Fail(crow.Denied, "blog_settings", args{"action": "set", "podcast_cover_url": "storage:tax.png"})
	plain := live(token, args{"title": "Plain", "content": "**Audio:** storage:tax.mp3"}).ID
	token.Fail(crow.Denied, "edit_post", args{"id": plain, "tags": "podcast"})

	id := draft(c, args{"title": "The owner's", "visibility": "public", "cover_image_key": "tax.png"}).ID
	token.Fail(crow.Denied, "publish_post", args{"id": id})
	c.Confirm("publish_post", args{"id": id})
	token.Call("edit_post", args{"id": id, "title": "Mended"})
	c.Call("edit_post", args{"id": id, "visibility": "private"})
	token.Fail(crow.Denied, "edit_post", args{"id": id, "visibility": "public"})
	token.Fail(crow.Denied, "undo", args{"kind": "post", "id": id})
	c.As(crow.Caller{Only: []string{"blog", "memory", "storage", "projects"}}).Call("undo", args{"kind": "post", "id": id})
}

func TestAnUndoBringsBackNoReferenceThatTheTokenMayNotRead(t *testing.T) {
	c := start(t)
	c.Create("add_source", args{"title": "A ledger", "source_type": "book"})
	id := live(c, args{"title": "Accounts", "content": "See [@1]."}).ID
	c.Call("edit_post", args{"id": id, "content": "See nothing."})
	c.Want(c.As(crow.Caller{Only: []string{"blog", "memory", "storage"}}).Fail(crow.Denied, "undo", args{"kind": "post", "id": id}), "get_source")
	c.As(crow.Caller{Only: []string{"blog", "memory", "storage", "projects/get_source"}}).Call("undo", args{"kind": "post", "id": id})
	equal(t, read(c, args{"id": id}).Content, "See [@1].")
}

func TestATokenThatMayNotPublish(t *testing.T) {
	c := start(t)
	token := c.As(crow.Caller{Only: []string{"memory", "storage", "blog/unpublish_post", "blog/create_setlist", "blog/update_setlist"}})
	id := live(c, args{"title": "Withdrawn"}).ID
	token.Call("unpublish_post", args{"id": id})
	token.Fail(crow.Denied, "undo", args{"kind": "post", "id": id})

	token.Fail(crow.Denied, "create_setlist", args{"name": "Mine", "visibility": "public"})
	token.Fail(crow.Denied, "update_setlist", args{"id": token.Create("create_setlist", args{"name": "Mine"}), "visibility": "public"})
}

func TestANewTagThatUncoversACitationAsksFirst(t *testing.T) {
	c := start(t)
	c.Create("add_source", args{"title": "A ledger", "source_type": "book"})
	for tag, content := range map[string]string{"podcast": "**Season:** [@1]\n\nNotes.", "songbook": "[C]La [G]la [@1]"} {
		id := live(c, args{"title": tag, "tags": tag, "content": content}).ID
		c.Want(c.Call("edit_post", args{"id": id, "tags": ""}), "sources: #1", "confirm_token")
	}
}
