package site

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/storage"
	"github.com/crow-mcp/crow/servers/storage/backgrounds"
)

func (s *site) media(w http.ResponseWriter, r *http.Request) error {
	file, err := s.publicFile(r.Context(), r.PathValue("key"))
	if crow.KindOf(err) == crow.NotFound {
		return s.notFound(w, r)
	} else if err != nil {
		return err
	}
	// A reader may keep the file, but no proxy may go on serving it once its post is withdrawn.
	w.Header().Set("Cache-Control", "private, max-age=86400")
	if err := storage.FilesOf(s.Env).Serve(w, r, file); err != nil {
		w.Header().Set("Cache-Control", "no-store")
		s.Log.Warn("cannot serve a file of the blog", "key", file.Key, "error", err)
		return crow.Errorf(crow.Unavailable, "this file cannot be read just now") // the cause names the owner's disk or store
	}
	return nil
}

// publicFile returns a stored file that anyone may read. The site must show
// it, and its project, if it has one, must exist and let the owner read it.
// For any other key the error is [crow.NotFound].
func (s *site) publicFile(ctx context.Context, key string) (storage.File, error) {
	if shown, err := s.shows(ctx, key); err != nil || !shown {
		return storage.File{}, cmp.Or(err, errNoPage)
	}
	return posts.ShownFile(ctx, s.Env, key)
}

// shows reports whether a key is that of a public post's file, the podcast's cover or the backdrop.
func (s *site) shows(ctx context.Context, key string) (bool, error) {
	if shown, err := s.posts.ShowsFile(ctx, key); err != nil || shown {
		return shown, err
	}
	backdrop, err := backgrounds.Current(ctx, s.Env)
	return key != "" && key == backdrop, err
}

// A link is the address in a header line or setting, such as that of a recording.
type link struct {
	// Address is a path of the site if Stored is set, or else a web address or "".
	Address string
	Stored  bool
}

// linkTo reads "storage:KEY" or a web address. Anything else gives no link.
func linkTo(address string) link {
	if key, ok := posts.StorageKey(address); ok && key != "" {
		return link{mediaPath(key), true}
	}
	if u, err := url.Parse(address); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return link{Address: u.String()}
	}
	return link{}
}

// from returns the whole URL, for a site at origin.
func (l link) from(origin string) string { return crow.FactIf(l.Stored, origin) + l.Address }
