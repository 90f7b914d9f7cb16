package blog

import (
	"html/template"
	"io"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
	"github.com/crow-mcp/crow/servers/storage"
)

// An editor is the data of editor.html. A new post has no ID.
type editor struct {
	// Post has an Excerpt only if one was written for it.
	Post     posts.Post
	Audience string
	Preview  template.HTML
}

type choice struct{ Value, Label string }

// readers returns the visibilities in the owner's words.
func readers() []choice {
	return []choice{{posts.Private, "Only me"}, {posts.Peers, "Contacts I share it with"}, {posts.Everyone, "Anyone (public)"}}
}

func (s server) editorPage(v crow.Visit) (err error) {
	if v.Request().PathValue("id") == "" {
		return v.Render("New post", "editor.html", editor{})
	}
	p, err := s.store.Get(v.Context(), v.ID("id"))
	if crow.KindOf(err) == crow.NotFound { // a notification or a share may still lead here
		if last, gone := s.Journal.Removed(v.Context(), crow.Ref{Kind: posts.Kind, ID: v.ID("id")}); gone == nil {
			return v.Render(last.Text, "trashed.html", last)
		}
	}
	if err != nil {
		return err
	}
	if !p.OwnExcerpt() {
		p.Excerpt = ""
	}
	preview, err := s.preview(v, p)
	if err != nil {
		return err
	}
	return v.Render(p.Title, "editor.html", editor{p, audience(p), preview})
}

// save stores the form of the editor.
func save(v crow.Visit) error {
	tool := "create_post"
	args := crow.Args{}
	if v.ID("id") != 0 {
		// The tool would replace an excerpt that is not sent along with new text.
		tool, args["excerpt"] = "edit_post", v.Get("excerpt")
	}
	result, err := v.Call(tool, v.Args(tool), args)
	if err != nil {
		return err
	}
	if id := result.Act.Added.ID; id != 0 {
		result.Text = "Draft saved."
		return v.Redirect(editorPath(id), result)
	}
	result.Text = "Saved."
	return v.Redirect(editorPath(v.ID("id")), result)
}

// livePreview answers the editor's script with the HTML of what is typed.
func (s server) livePreview(v crow.Visit) error {
	p := posts.Post{Content: v.Get("content"), Tags: crow.Tags(v.Get("tags"))}
	if utf8.RuneCountInString(p.Content) > maxContent {
		return crow.Errorf(crow.Invalid, "content must be at most %d characters", maxContent)
	}
	html, err := s.preview(v, p)
	if err != nil {
		return err
	}
	v.Writer().Header().Set("Content-Type", "text/html; charset=utf-8")
	_, err = io.WriteString(v.Writer(), string(html))
	return err
}

// preview renders a post's text as the site does, with its files from the Nest.
func (s server) preview(v crow.Visit, p posts.Post) (template.HTML, error) {
	if p.IsSong() {
		var html strings.Builder
		err := songTemplate().Execute(&html, chordpro.Parse(p.Content))
		return template.HTML(html.String()), err
	}
	_, body := p.Headers()
	return prose.Preview(v.Context(), s.Env, body, func(key string) string { return panelPath + "/media/" + url.PathEscape(key) })
}

var songTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "pages/song.html")) })

// media serves the preview a stored file, which the site does only once its post is public.
func (s server) media(v crow.Visit) error {
	stored := storage.FilesOf(s.Env)
	file, err := stored.Stat(v.Context(), v.Get("key"))
	if err != nil {
		return err
	}
	return stored.Serve(v.Writer(), v.Request(), file)
}
