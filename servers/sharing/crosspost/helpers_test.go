package crosspost_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing/crosspost"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

// A fixture is a Crow whose two targets are one mock.
type fixture struct {
	*crowtest.Crow
	t      *testing.T
	server *httptest.Server

	mu       sync.Mutex
	statuses []string
	// keys are the Idempotency-Keys that the mock remembers for Mastodon's token.
	keys map[string]int
	// refuse, if set, is the next answer, and nothing is posted.
	refuse int
	// during, if set, runs between the next post and its answer.
	during func()
}

func start(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, keys: map[string]int{}}
	f.server = httptest.NewServer(f)
	t.Cleanup(f.server.Close)
	f.Crow = crowtest.NewWith(t, map[string]string{
		"MASTODON_URL": f.server.URL + "/@ada", "MASTODON_ACCESS_TOKEN": "tusk", "GTS_URL": f.server.URL, "GTS_ACCESS_TOKEN": "sloth",
	}, memory.New, projects.New, storage.New, blog.New, func(env *crow.Env) crow.Server {
		return crow.Server{Name: "sharing", Summary: "Crossposts.", Files: os.DirFS(".."), Tools: crosspost.Tools(env), Jobs: crosspost.Jobs(env)}
	})
	return f
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var body struct{ Status string }
	token, key := r.Header.Get("Authorization"), r.Header.Get("Idempotency-Key")
	if r.URL.Path != "/api/v1/statuses" || json.NewDecoder(r.Body).Decode(&body) != nil || token != "Bearer tusk" && token != "Bearer sloth" {
		f.refuse = http.StatusUnauthorized
	}
	if f.refuse != 0 {
		w.WriteHeader(f.refuse)
		fmt.Fprintf(w, `{"error": "No good: %s"}`, token)
		f.refuse = 0
		return
	}
	if f.keys[key] == 0 || token != "Bearer tusk" {
		f.statuses = append(f.statuses, body.Status)
		f.keys[key] = len(f.statuses)
	}
	if during := f.during; during != nil {
		f.during = nil
		during()
	}
	fmt.Fprintf(w, `{"id": "10%d", "url": "https://example.social/@ada/10%[1]d"}`, f.keys[key])
}

func hangUp() { panic(http.ErrAbortHandler) }

func request(changes args) args {
	all := args{
		"source_app": "peertube", "source_post_id": "9", "target_app": "mastodon", "idempotency_key": "first-key", "confirm": "yes",
		"source_post": args{"title": "Low tide", "url": "https://example.org/tide"},
	}
	maps.Copy(all, changes)
	return all
}

// blogPost returns a request for a new post of the blog.
func (f *fixture) blogPost(visibility string, publish bool) args {
	id := f.Create("create_post", args{"title": "Rook notes", "content": "They **nest** early.", "visibility": visibility})
	if publish {
		f.Confirm("publish_post", args{"id": id})
	}
	return request(args{"source_app": "blog", "source_post_id": fmt.Sprint(id), "target_app": "gotosocial", "source_post": args{}})
}

// after runs the job once the time has passed.
func (f *fixture) after(d time.Duration) {
	f.Advance(d)
	f.RunJobs()
}

// expect checks the number of statuses at the targets, and the log.
func (f *fixture) expect(statuses int, inLog ...string) {
	f.t.Helper()
	f.Want(f.Call("list_crossposts", nil), inLog...)
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.statuses) != statuses {
		f.t.Fatalf("posted %q, want %d", f.statuses, statuses)
	}
}
