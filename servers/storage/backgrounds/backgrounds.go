// Package backgrounds has the tools that generate pictures with the owner's
// image service, keep them as files, and choose one as the blog's backdrop. Its
// table is made by the storage server's migrations.
package backgrounds

import (
	"context"
	"io"
	"strings"

	"github.com/crow-mcp/crow"
)

// Files is what backgrounds need of storage.
type Files struct {
	// Save stores a new file in no project, and returns its key.
	Save func(ctx context.Context, name string, content io.Reader) (key string, err error)
	// Link returns where a person can see a file: a URL or a local path.
	Link func(ctx context.Context, key string) (string, error)
}

// Tools returns the three background tools. They do not keep to projects.
func Tools(env *crow.Env, files Files) []crow.Tool {
	g := gallery{env, files}
	return []crow.Tool{
		crow.NewTool("crow_generate_background", "Draw a background image.", crow.Adds|crow.Reaches, g.generate).
			WithHelp("Generate a picture, wallpaper or backdrop from a description, with the image service in CROW_IMAGE_URL.\n" +
				"It is kept as a private file until set_background. The size is 1024 by 576, or the nearest shape that the model has."),
		crow.NewTool("crow_list_backgrounds", "List backgrounds.", crow.Reads, g.list).
			WithHelp("The gallery of generated pictures and wallpapers, newest first."),
		crow.NewTool("crow_set_background", "Set the blog's backdrop.", crow.Changes, g.set).
			WithHelp("Show a picture from list_backgrounds behind the blog, which makes it public.\n" +
				"The name " + none + " takes the wallpaper away."),
	}
}

// Current returns the file key of the blog's backdrop, or "" if it has none.
// The owner has made that file public, so any caller may ask.
func Current(ctx context.Context, env *crow.Env) (key string, err error) {
	return crow.One[string](ctx, env.DB, "SELECT ifnull((SELECT file_key FROM backgrounds WHERE chosen), '')")
}

// none is the name that no background has.
const none = "none"

type gallery struct {
	*crow.Env
	files Files
}

type background struct {
	ID        crow.ID   `json:"id"`
	Name      string    `json:"name"`
	Key       string    `json:"file_key"`
	Prompt    string    `json:"prompt"`
	Size      int       `json:"size_bytes"`
	Chosen    bool      `json:"chosen"`
	CreatedAt crow.Time `json:"created_at"`
}

func (g gallery) list(ctx context.Context, in crow.Paging) (crow.Result, error) {
	p, err := crow.ReadPage[background](ctx, g.DB, crow.Listing{
		Table: "backgrounds", Columns: "id, name, file_key, prompt, size_bytes, chosen, created_at", Order: "id DESC",
		Limit: crow.PageSize, Offset: in.Offset,
	})
	return p.Result(crow.Count(p.Total, "background", "backgrounds")+".", func(b background) crow.Item {
		return crow.Item{ID: b.ID, Time: b.CreatedAt, Body: b.Prompt, Facts: []string{
			crow.Fact("name", b.Name), crow.Count((b.Size+1023)/1024, "KB", "KB"), crow.Fact("key", b.Key), crow.FactIf(b.Chosen, "the blog's backdrop"),
		}}
	}), err
}

type setInput struct {
	Name string `json:"name" max:"200"`
}

func (g gallery) set(ctx context.Context, in setInput) (crow.Result, error) {
	name := strings.TrimSpace(in.Name)
	result := crow.Textf("The blog has no backdrop now.")
	err := g.DB.Write(ctx, func(tx crow.Tx) error {
		if _, err := tx.Exec(ctx, "UPDATE backgrounds SET chosen = 0, updated_at = ? WHERE chosen", g.Stamp()); err != nil || strings.EqualFold(name, none) {
			return err
		}
		missing := crow.Errorf(crow.NotFound, "name: no background is called %.60q; list_backgrounds shows the names", name)
		b, err := crow.OneOr[background](ctx, tx, missing, "SELECT id, name FROM backgrounds WHERE name = ?1 OR file_key = ?1", name)
		if err != nil {
			return err
		}
		result = crow.Done(b.ID, "%s is the blog's backdrop now, so anyone who can read the blog can see it.", b.Name)
		_, err = tx.Exec(ctx, "UPDATE backgrounds SET chosen = 1, updated_at = ? WHERE id = ?", g.Stamp(), b.ID)
		return err
	})
	return result, err
}
