// Package export writes the public blog as the source of a Hugo or Jekyll site.
// Posts and files keep their addresses, so links to them go on working.
//
//	tools = append(tools, export.Tool(env))
package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// Tool returns crow_export_blog. It does no I/O.
func Tool(env *crow.Env) crow.Tool {
	return crow.NewTool("crow_export_blog", "Export for Hugo or Jekyll.", crow.Adds, exporter{env}.export).
		WithHelp("Move or migrate the blog to a static site generator or GitHub Pages.\n" +
			"Writes the published, public posts as Markdown files, with their images and audio, into a new folder, and says where. Drafts " +
			"and private posts are left out.")
}

type exporter struct{ *crow.Env }

type input struct {
	Format string `json:"format" enum:"hugo,jekyll" default:"hugo"`
}

type report struct {
	Format string `json:"format"`
	Path   string `json:"path,omitempty"`
	Posts  int    `json:"posts"`
	Files  int    `json:"files"`
	// Missing are the keys that posts name and no stored file has.
	Missing []string `json:"missing,omitempty"`
	// AsHTML are the posts whose Markdown would not have been safe elsewhere.
	AsHTML []string `json:"as_html,omitempty"`
}

func (e exporter) export(ctx context.Context, in input) (crow.Result, error) {
	list, err := posts.PublicOf(e.Env).List(ctx, posts.Query{WithContent: true})
	if err != nil {
		return crow.Result{}, err
	}
	r := report{Format: in.Format, Posts: len(list.Items)}
	if r.Posts == 0 {
		return crow.Textf("No post is published and public, so there is nothing to export.").WithData(r), nil
	}
	var target generator = hugo{}
	if in.Format == "jekyll" {
		target = jekyll{}
	}
	r.Path, err = e.inNewFolder(in.Format, func(root *os.Root) error {
		return site{e.Env, target, root, &r}.write(ctx, list.Items)
	})
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk && crow.KindOf(err) == crow.Internal {
		err = crow.Errorf(crow.Unavailable, "cannot write the export: %w", err)
	}
	if err != nil {
		return crow.Result{}, err
	}
	return crow.Textf("Exported %s and %s to %s\nRun `%s` there to see the site.%s%s",
		crow.Count(r.Posts, "public post", "public posts"), crow.Count(r.Files, "file", "files"), r.Path, target.command(),
		line("Posts name these files, which are not stored", r.Missing),
		line("Written as HTML, since their Markdown would not show the same there", r.AsHTML)).WithData(r), nil
}

func line(label string, names []string) string {
	return crow.FactIf(len(names) > 0, "\n"+label+": "+crow.Clip(fmt.Sprintf("%q", names), 1000))
}

// inNewFolder has fill write a folder, which gets its name only once it is whole.
func (e exporter) inNewFolder(format string, fill func(*os.Root) error) (path string, err error) {
	const unfinished = ".partial"
	parent := filepath.Join(e.DataDir, "exports")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(parent, "blog-"+format+e.Now().Format("-2006-01-02-")+"*"+unfinished)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	root, err := os.OpenRoot(draft)
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(root), root.Close()); err != nil {
		return "", err
	}
	path = strings.TrimSuffix(draft, unfinished)
	return path, os.Rename(draft, path)
}
