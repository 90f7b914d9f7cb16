package songbook

import (
	"cmp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// Portables lets setlists travel with their songs. A setlist needs only its name, and is then private.
func Portables(env *crow.Env) []crow.Portable {
	return []crow.Portable{{
		Table: "blog_setlists",
		Arrive: func(r crow.Record) error {
			return cmp.Or(
				arrival.Stamp(r, "created_at", env.Stamp()), arrival.Texts(r, map[string]int{"name": 500, "description": 5000}),
				arrival.Required(r, "name"), arrival.OneOf(r, "visibility", "private,public,peers"),
			)
		},
	}, {
		Table: "blog_setlist_songs", Key: []string{"setlist_id", "post_id"},
		Links: map[string]string{"setlist_id": "blog_setlists", "post_id": posts.Table},
		Arrive: func(r crow.Record) error {
			r.Default(crow.Record{"position": int64(0), "precedence": int64(0)})
			return cmp.Or(arrival.Stamp(r, "updated_at", env.Stamp()), arrival.Texts(r, map[string]int{"key_override": 20, "notes": 5000}))
		},
	}}
}
