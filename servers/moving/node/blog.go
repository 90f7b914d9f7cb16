package node

import "github.com/crow-mcp/crow"

const visibilities = "private,public,peers"

// post takes a status or a visibility that is missing or unknown as the one that shows least.
func (*move) post(r row) (crow.Record, error) {
	record := r.dated(r.texts("slug", "title", "content", "author", "tags", "cover_image_key"), "published_at", "created_at", "updated_at")
	record["id"], record["uuid"], record["excerpt"] = r.id("id"), r.uuid("blog_posts", "slug"), r.clipped("excerpt", 1000)
	record["status"], record["visibility"] = r.choice("status", "draft,published,archived"), r.choice("visibility", visibilities)
	return record, nil
}

func (*move) setlist(r row) (crow.Record, error) {
	return r.dated(crow.Record{
		"id": r.id("id"), "uuid": r.uuid("songbook_setlists", "name"), "name": r.text("name"), "description": r.text("description"),
		"visibility": r.choice("visibility", visibilities),
	}, "created_at", "updated_at"), nil
}

func (*move) setlistSong(r row) (crow.Record, error) {
	record := crow.Record{
		"uuid": r.uuid("songbook_setlist_items", "setlist_id", "post_id"), "setlist_id": r.id("setlist_id"), "post_id": r.id("post_id"),
		"position": r.whole("position", 0, 9999), "precedence": int64(0), "key_override": r.text("key_override"), "notes": r.text("notes"),
	}
	record.Default(crow.Record{"position": int64(0)})
	return record, nil
}
