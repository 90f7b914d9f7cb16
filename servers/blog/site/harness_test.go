package site_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

const (
	origin = "https://birds.example"
	chart  = "{key: G}\n{subtitle: A round}\n{soc: Chorus}\n[G]Over the [D/F#]ridge [Em]we go\n{eoc}"
	gif    = "GIF89a\x01\x00\x01\x00\x00\x00\x00;"
)

// A rig is a Crow with its gateway, which a stranger visits.
type rig struct {
	*crowtest.Crow
	t   testing.TB
	url string
}

func start(t testing.TB) rig { return startWith(t, map[string]string{"CROW_GATEWAY_URL": origin}) }

func startWith(t testing.TB, settings map[string]string) rig {
	c := crowtest.NewWith(t, settings, memory.New, projects.New, storage.New, blog.New)
	url, _ := c.Gateway()
	return rig{c, t, url}
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// put stores a post, which is published and public unless it says otherwise.
func (r rig) put(p posts.Post) posts.Post {
	r.t.Helper()
	r.Advance(time.Minute)
	p.Content, p.Visibility = cmp.Or(p.Content, "Some words."), cmp.Or(p.Visibility, posts.Everyone)
	stored, err := posts.StoreOf(r.Env).Create(r.t.Context(), p)
	r.must(err)
	return r.edit(stored.ID, func(q *posts.Post) { q.Status, q.PublishedAt = cmp.Or(p.Status, posts.Published), r.Env.Stamp() })
}

func (r rig) edit(id crow.ID, change func(*posts.Post)) posts.Post {
	r.t.Helper()
	p, _, err := posts.StoreOf(r.Env).Edit(r.t.Context(), id, "Edited", func(p *posts.Post) error {
		change(p)
		return nil
	})
	r.must(err)
	return p
}

func (r rig) set(settings args) {
	r.t.Helper()
	all := args{"action": "set"}
	maps.Copy(all, settings)
	r.Call("blog_settings", all)
}

func (r rig) upload(name, content string, project crow.ID) string {
	r.t.Helper()
	file, err := storage.FilesOf(r.Env).Put(r.t.Context(), storage.Upload{Name: name, Project: project}, strings.NewReader(content))
	r.must(err)
	return file.Key
}

type reply struct {
	status int
	header http.Header
	body   string
}

// get sends no token and follows no redirect. Headers are pairs of name and value.
func (r rig) get(path string, headers ...string) reply {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, r.url+path, nil)
	r.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	r.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	r.must(err)
	return reply{response.StatusCode, response.Header, string(body)}
}

// expect requires a status, and returns the body.
func (r rig) expect(status int, path string, headers ...string) string {
	r.t.Helper()
	got := r.get(path, headers...)
	if got.status != status {
		r.t.Errorf("%s answered %d, not %d: %.200s", path, got.status, status, got.body)
	}
	return got.body
}

func (r rig) page(path string, headers ...string) string {
	r.t.Helper()
	return r.expect(http.StatusOK, path, headers...)
}

func (r rig) redirects(from, to string) {
	r.t.Helper()
	if got := r.get(from); got.status != http.StatusMovedPermanently || got.header.Get("Location") != to {
		r.t.Errorf("%s answered %d to %q, not 301 to %q", from, got.status, got.header.Get("Location"), to)
	}
}

func setlistPath(id crow.ID) string { return fmt.Sprint("/blog/songbook/setlist/", id) }
