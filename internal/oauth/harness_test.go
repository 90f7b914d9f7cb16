package oauth_test

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/servers"
)

const (
	password = "seven ravens on a wire"
	callback = "https://app.test/back?from=crow"
	// The example of RFC 7636, appendix B.
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

// A site is a gateway behind a TLS proxy, its signed-in owner, and a registered client.
// No redirect is followed, so nothing but the proxy is ever dialled.
type site struct {
	*crowtest.Crow
	t      testing.TB
	url    string // the proxy's
	direct string // the gateway's
	web    *http.Client
	owner  *http.Client
	tokens *auth.Tokens
	client string
}

func newSite(t testing.TB) *site { return newSiteBehind(t, true) }

func newSiteBehind(t testing.TB, keepHost bool) *site {
	t.Helper()
	proxy := httptest.NewUnstartedServer(nil)
	s := &site{t: t, url: "https://" + proxy.Listener.Addr().String()}
	s.Crow = crowtest.NewWith(t, map[string]string{"PORT": "0", "CROW_GATEWAY_URL": s.url, "CORS_ALLOWED_ORIGINS": "https://friend.test"}, servers.All()...)
	s.tokens = auth.NewTokens(s.Env)
	config, err := gateway.ReadConfig(s.Env.Getenv)
	s.must(err)
	g, err := gateway.Listen(config, gateway.Options{
		Env: s.Env, Catalog: apptest.Of(s).Catalog, Surfaces: apptest.Of(s).Surfaces, Owner: apptest.Of(s).Owner, Nest: apptest.Of(s).Dashboard(), Health: apptest.Of(s).DB.Health,
	})
	s.must(err)
	done := make(chan error)
	go func() { done <- g.Serve(t.Context()) }()
	t.Cleanup(func() { s.must(<-done) })
	s.direct = g.URL()
	target, _ := url.Parse(s.direct)
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.SetXForwarded()
		if keepHost {
			r.Out.Host = r.In.Host
		}
	}}
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	s.web = &http.Client{Transport: proxy.Client().Transport, CheckRedirect: stay, Timeout: 20 * time.Second}
	s.owner = s.browser()
	link, err := apptest.Of(s).Owner.SetupLink(t.Context(), s.url)
	s.must(err)
	path, token, _ := strings.Cut(link, "?token=")
	s.submit(s.owner, path, url.Values{"token": {token}, "password": {password}, "confirm": {password}}).want(303)
	s.client = s.register(`"client_name":"Notes app","token_endpoint_auth_method":"none"`, callback).want(201).field("client_id")
	return s
}

func (s *site) browser() *http.Client {
	b := *s.web
	b.Jar, _ = cookiejar.New(nil)
	return &b
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

// send sends a request to a path or a URL. Headers are names and values.
func (s *site) send(by *http.Client, method, to, body string, headers ...string) answer {
	s.t.Helper()
	if strings.HasPrefix(to, "/") {
		to = s.url + to
	}
	r, err := http.NewRequestWithContext(context.Background(), method, to, strings.NewReader(body))
	s.must(err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := by.Do(r)
	s.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.must(err)
	return answer{s.t, response.StatusCode, response.Header, string(text)}
}

func (s *site) get(by *http.Client, to string, headers ...string) answer {
	return s.send(by, http.MethodGet, to, "", headers...)
}

func (s *site) submit(by *http.Client, to string, form url.Values, headers ...string) answer {
	return s.send(by, http.MethodPost, to, form.Encode(), append([]string{"Content-Type", "application/x-www-form-urlencoded", "Origin", s.url}, headers...)...)
}

func (a answer) want(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("got status %d, want %d: %.2000s", a.status, status, a.body)
	}
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Fatalf("missing %q in %.3000s", part, a.body)
		}
	}
	return a
}

func (a answer) field(name string) string {
	a.t.Helper()
	var fields map[string]any
	_ = json.Unmarshal([]byte(a.body), &fields)
	text, ok := fields[name].(string)
	if !ok {
		a.t.Fatalf("no %s in %s", name, a.body)
	}
	return text
}

func (s *site) register(fields string, redirects ...string) answer {
	list, _ := json.Marshal(redirects)
	return s.send(s.web, http.MethodPost, "/register", `{`+fields+`,"redirect_uris":`+string(list)+`}`)
}

// values makes a form of names and values. A later one wins, and an empty one removes.
func values(pairs ...string) url.Values {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if form.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			form.Del(pairs[i])
		}
	}
	return form
}

func (s *site) authorize(changes ...string) answer {
	return s.get(s.web, "/authorize?"+values(append([]string{
		"response_type", "code", "client_id", s.client, "redirect_uri", callback, "state", "a b&c",
		"code_challenge", challenge, "code_challenge_method", "S256", "resource", s.url + "/router/mcp",
	}, changes...)...).Encode())
}

// ask makes a request, and returns the path of its consent page.
func (s *site) ask(changes ...string) string {
	s.t.Helper()
	page := s.authorize(changes...).want(302).header.Get("Location")
	s.Want(page, "/dashboard/oauth/consent/")
	return page
}

// form returns what a browser would send from the consent page, on pressing Allow.
func (s *site) form(page string) url.Values {
	s.t.Helper()
	form := values("answer", "allow")
	body := s.get(s.owner, page).want(200).body
	for _, input := range regexp.MustCompile(`(?:"hidden" name="(\w+)" value="(\w+)"|name="(\w+)" value="(\w+)" checked)`).FindAllStringSubmatch(body, -1) {
		form.Add(input[1]+input[3], input[2]+input[4])
	}
	return form
}

// answer sends the consent form with changes, and returns where the browser goes next.
func (s *site) answer(page string, changes url.Values) *url.URL {
	s.t.Helper()
	form := s.form(page)
	maps.Copy(form, changes)
	to, err := url.Parse(strings.TrimPrefix(s.submit(s.owner, page, form).want(200).header.Get("Refresh"), "0; url="))
	s.must(err)
	return to
}

func (s *site) code(changes ...string) string {
	return s.answer(s.ask(changes...), nil).Query().Get("code")
}

func (s *site) redeem(code string, changes ...string) answer {
	return s.submit(s.web, "/token", values(append([]string{
		"grant_type", "authorization_code", "client_id", s.client, "code", code, "code_verifier", verifier,
	}, changes...)...))
}

func (s *site) refresh(pair answer, changes ...string) answer {
	return s.submit(s.web, "/token", values(append([]string{
		"grant_type", "refresh_token", "client_id", s.client, "refresh_token", pair.field("refresh_token"),
	}, changes...)...))
}

func (s *site) connect(changes ...string) answer { return s.redeem(s.code(changes...)).want(200) }

func (s *site) rpc(pair answer, path, method, params string, headers ...string) answer {
	return s.send(s.web, http.MethodPost, path, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`, append([]string{
		"Authorization", "Bearer " + pair.field("access_token"), "Content-Type", "application/json", "Accept", "application/json, text/event-stream",
	}, headers...)...)
}

// store saves a memory through the router.
func (s *site) store(pair answer, headers ...string) answer {
	return s.rpc(pair, "/router/mcp", "tools/call", `{"name":"crow_memory","arguments":{"action":"store_memory","params":{"content":"Rooks nest in March"}}}`, headers...)
}

func (s *site) consents() []auth.Token {
	list, err := s.tokens.List(s.t.Context())
	s.must(err)
	return list
}
