package gateway_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/internal/surface"
)

const (
	hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	// patience bounds a wait for something that must happen.
	patience = 20 * time.Second
)

func call(tool string) string {
	return `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"` + tool + `","arguments":{}}}`
}

// A site is a running gateway with small servers of its own, and a token.
type site struct {
	*crowtest.Crow
	t       testing.TB
	web     *http.Client
	gateway *gateway.Gateway
	tokens  *auth.Tokens
	token   string
	stop    func()
	// crow_wait reports on started, then waits for release or reports on cancelled.
	started, release, cancelled chan struct{}
}

// newSite starts a site with settings given as names and values.
func newSite(t testing.TB, settings ...string) *site {
	t.Helper()
	s := &site{t: t, started: make(chan struct{}, 1), release: make(chan struct{}), cancelled: make(chan struct{}, 1)}
	s.web = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	s.Crow = crowtest.New(t, s.memory, blog)
	s.Setenv("PORT", "0")
	for i := 0; i < len(settings); i += 2 {
		s.Setenv(settings[i], settings[i+1])
	}
	s.tokens = auth.NewTokens(s.Env)
	s.token = s.newToken("laptop")
	s.start()
	return s
}

func (s *site) newToken(name string) string {
	secret, err := s.tokens.Create(s.t.Context(), name, auth.Limits{})
	s.must(err)
	return secret
}

func (s *site) listen() (*gateway.Gateway, error) {
	config, err := gateway.ReadConfig(s.Env.Getenv)
	s.must(err)
	return gateway.Listen(config, gateway.Options{
		Env: s.Env, Catalog: apptest.Of(s).Catalog, Health: apptest.Of(s).DB.Health, Owner: apptest.Of(s).Owner, Nest: apptest.Of(s).Dashboard(),
		Surfaces: surface.New(apptest.Of(s).Catalog, surface.Options{Version: "test", Getenv: s.Env.Getenv, Log: s.Env.Log, Home: apptest.Of(s).Config.Home}),
	})
}

func (s *site) start() {
	g, err := s.listen()
	s.must(err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- g.Serve(ctx) }()
	s.gateway, s.stop = g, sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			s.t.Error(err)
		}
	})
	s.t.Cleanup(s.stop)
}

func (s *site) memory(*crow.Env) crow.Server {
	type upload struct {
		Data string `json:"data" max:"2000000"`
	}
	return crow.Server{
		Name: "memory", Aliases: []string{"notes"}, Summary: "Remember.", Category: true,
		Tools: []crow.Tool{
			crow.NewTool("crow_who", "Name the caller.", crow.Reads, func(ctx context.Context, _ struct{}) (crow.Result, error) {
				return crow.Textf("%s by %s", crow.CallerOf(ctx).Name, crow.CallerOf(ctx).Via), nil
			}),
			crow.NewTool("crow_measure", "Measure.", crow.Reads, func(_ context.Context, in upload) (crow.Result, error) {
				return crow.Textf("%d bytes", len(in.Data)), nil
			}),
			crow.NewTool("crow_wait", "Wait.", crow.Reads, s.wait),
		},
		Routes: []crow.Route{{Pattern: "GET /page/{how}", Serve: page}},
	}
}

func (s *site) wait(ctx context.Context, _ struct{}) (crow.Result, error) {
	s.started <- struct{}{}
	select {
	case <-s.release:
	case <-ctx.Done():
		s.cancelled <- struct{}{}
	}
	return crow.Textf("waited"), nil
}

func page(w http.ResponseWriter, r *http.Request) error {
	switch r.PathValue("how") {
	case "missing":
		return crow.Errorf(crow.NotFound, "no such page")
	case "broken":
		return errors.New("secret detail")
	case "panics":
		panic("secret detail")
	}
	_, err := fmt.Fprint(w, "for ", crow.CallerOf(r.Context()).Name)
	return err
}

func blog(*crow.Env) crow.Server {
	return crow.Server{Name: "blog", Summary: "Publish.", Tools: []crow.Tool{
		crow.NewTool("crow_posts", "List posts.", crow.Reads, func(context.Context, struct{}) (crow.Result, error) {
			return crow.Textf("no posts"), nil
		}),
	}}
}

// request returns a signed-in request. Headers are names and values; an empty
// value removes the header.
func (s *site) request(method, path, body string, headers ...string) *http.Request {
	r, err := http.NewRequest(method, s.gateway.URL()+path, strings.NewReader(body))
	s.must(err)
	headers = append([]string{"Authorization", "Bearer " + s.token, "Content-Type", "application/json",
		"Accept", "application/json, text/event-stream"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i+1] == "" {
			r.Header.Del(headers[i])
		}
	}
	r.Host = r.Header.Get("Host")
	return r
}

// An answer has the status 0, and the error as its body, if the exchange failed.
type answer struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

func (s *site) send(r *http.Request) answer {
	response, err := s.web.Do(r)
	if err != nil {
		return answer{t: s.t, body: err.Error()}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{t: s.t, body: err.Error()}
	}
	return answer{s.t, response.StatusCode, response.Header, string(body)}
}

func (s *site) get(path string, headers ...string) answer {
	return s.send(s.request(http.MethodGet, path, "", headers...))
}

func (s *site) post(path, body string, headers ...string) answer {
	return s.send(s.request(http.MethodPost, path, body, headers...))
}

// begin posts a call to crow_wait, and returns once the tool is running.
func (s *site) begin(path string, headers ...string) <-chan answer {
	done := make(chan answer, 1)
	go func() { done <- s.post(path, call("crow_wait"), headers...) }()
	await(s.t, s.started)
	return done
}

func (a answer) want(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("got status %d, want %d: %.300s", a.status, status, a.body)
	}
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Fatalf("missing %q in %.600s", part, a.body)
		}
	}
	return a
}

// session opens a session on /mcp and returns the headers that continue it.
func (s *site) session() []string {
	s.t.Helper()
	id := s.post("/mcp", hello).want(200).header.Get("Mcp-Session-Id")
	headers := []string{"Mcp-Session-Id", id, "Mcp-Protocol-Version", "2025-06-18"}
	s.post("/mcp", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, headers...).want(202)
	return headers
}

// stream opens an event stream. The channel gives each event's data, and is
// closed when the server ends the stream.
func (s *site) stream(r *http.Request) <-chan string {
	s.t.Helper()
	response, err := (&http.Client{Transport: s.web.Transport}).Do(r) //nolint:bodyclose // the reader closes it
	s.must(err)
	answer{t: s.t, status: response.StatusCode}.want(200)
	events := make(chan string, 16)
	go func() {
		defer close(events)
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				events <- data
			}
		}
	}()
	return events
}

// legacy opens prefix/sse and returns its stream and its address for messages.
func (s *site) legacy(prefix string) (<-chan string, string) {
	events := s.stream(s.request(http.MethodGet, prefix+"/sse", ""))
	return events, await(s.t, events)
}

func await[T any](t testing.TB, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return v
}

func awaitEnd(t testing.TB, events <-chan string) {
	t.Helper()
	for await(t, events) != "" {
		continue
	}
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
