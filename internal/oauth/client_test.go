package oauth_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
)

const public = `"token_endpoint_auth_method":"none"`

func TestRedirectsThatCanBeRegistered(t *testing.T) {
	s := newSite(t)
	for _, uri := range []string{
		"https://app.test", "http://127.0.0.1:33418/", "http://[::1]/cb", "http://localhost/cb",
		"cursor://anysphere.cursor-mcp/oauth/callback", "vscode://publisher.extension/done", "org.example.app:/cb",
	} {
		s.client = s.register(public, uri).want(201).field("client_id")
		page := s.ask("redirect_uri", "")
		s.submit(s.owner, page, s.form(page)).want(200, `href="`+strings.TrimPrefix(uri, "http://[::1]/cb"))
	}
	for _, uri := range []string{
		"javascript:alert(1)", "JavaScript://x/%0aalert(1)", " javascript://x", "data:text/html,x", "data:/x", "file:///tmp/x", "http://app.test/cb",
		"http://localhost.app.test/", "https://app.test/#x", "https://good.test@app.test/", `https://app.test\.good.test/`,
		"https://аpp.test/", "https://%D0%B0pp.test/", "https:///cb", "/cb", "", "https://app.test/" + strings.Repeat("x", 1000),
	} {
		s.register(public, callback, uri).want(400, "invalid_redirect_uri")
	}
	s.register(public).want(400, "invalid_redirect_uri")
	s.register(`"token_endpoint_auth_method":"private_key_jwt"`, callback).want(400, "invalid_client_metadata")
	s.register(`"client_name":"`+strings.Repeat("n", 20000)+`"`, callback).want(400, "16 KiB")
}

func TestRedirectsMatchExactlyButForALoopbackPort(t *testing.T) {
	s := newSite(t)
	s.client = s.register(public, callback, "http://127.0.0.1/cb", "http://[::1]:1/cb").field("client_id")
	for _, uri := range []string{callback, "http://127.0.0.1:50000/cb", "http://[::1]/cb"} {
		s.ask("redirect_uri", uri)
	}
	for _, uri := range []string{
		"", callback + "&x=1", "https://app.test/back", "https://app.test:444/back?from=crow", "https://APP.test/back?from=crow",
		"http://127.0.0.1:5/cb/", "http://localhost:5/cb", "http://127.0.0.1:5@app.test/cb",
	} {
		s.authorize("redirect_uri", uri).want(400, "not one that the client has declared")
	}
}

func TestErrorsGoBackOnlyToATrustedAddress(t *testing.T) {
	s := newSite(t)
	faults := [][]string{{"code_challenge", ""}, {"code_challenge", "short"}, {"code_challenge_method", "plain"}, {"code_challenge_method", ""}, {"response_type", "token"}}
	for _, fault := range faults {
		s.authorize(fault...).want(400, fault[0])
	}
	s.authorize("client_id", "nobody").want(400, "not registered")
	s.get(s.web, "/authorize?client_id=a&client_id=b").want(400, "more than once")
	s.connect()
	for _, fault := range faults {
		s.Want(s.authorize(fault...).want(302).header.Get("Location"), callback+"&error=", "state=a+b%26c", "iss=https")
	}
}

func TestStrangersAreBounded(t *testing.T) {
	s := newSite(t)
	pair := s.connect()
	count := func(table string, want int) {
		t.Helper()
		if got, err := crow.One[int](t.Context(), s.Env.DB, "SELECT count(*) FROM "+table); got != want {
			t.Errorf("%s has %d rows, want %d: %v", table, got, want, err)
		}
	}
	s.Advance(time.Hour)
	for range 20 {
		s.register(public, callback).want(201)
	}
	s.register(public, callback).want(429)
	s.authorize().want(429)
	s.store(s.refresh(pair).want(200)).want(200)

	const many = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 1100) "
	_, err := crow.Exec(t.Context(), s.Env.DB, many+"INSERT INTO oauth_clients (id, metadata, created_at) SELECT i, '{}', ? FROM n", s.Env.Stamp())
	s.must(err)
	_, err = crow.Exec(t.Context(), s.Env.DB, many+`INSERT INTO oauth_requests (id, client_id, client_name, checked, redirect, state, challenge, resource,
		created_at, expires_at) SELECT i, '', '', 0, '', '', '', '', 1, ? FROM n`, s.Env.Stamp().Add(time.Hour))
	s.must(err)
	s.Advance(time.Minute)
	s.form(s.ask())
	count("oauth_clients", 1001)
	count("oauth_requests", 256)

	s.Advance(31 * 24 * time.Hour)
	s.ask()
	count("oauth_clients", 1)
	count("oauth_requests", 1)
	count("tokens", 1)
	s.Advance(366 * 24 * time.Hour)
	s.register(public, callback).want(201)
	s.authorize().want(400, "expired")
	count("token_secrets", 0)
}

// A publisher stands in for the web, with one answer for any URL.
type publisher struct {
	crow.Web
	answer  crow.WebResponse
	err     error
	fetches int
}

func (p *publisher) Get(context.Context, crow.WebRequest) (crow.WebResponse, error) {
	p.fetches++
	return p.answer, p.err
}

func TestClientIDMetadataDocuments(t *testing.T) {
	const id = "https://maker.test/client.json"
	const document = `{"client_id":"` + id + `","client_name":"Published","redirect_uris":["` + callback + `"]}`
	serves := func(from, to string) publisher {
		return publisher{answer: crow.WebResponse{URL: id, Status: http.StatusOK, Body: []byte(strings.Replace(document, from, to, 1))}}
	}
	s, web := newSite(t), serves("", "")
	s.Env.Web, s.client = &web, id
	page := s.ask()
	s.get(s.web, page).want(303)
	if web.fetches != 0 {
		t.Error("a stranger made Crow fetch")
	}
	form := s.form(page)
	s.get(s.owner, page).want(200, "Published", "<strong>maker.test</strong>")
	s.store(s.refresh(s.redeem(s.answer(page, nil).Query().Get("code")).want(200)).want(200)).want(200)

	for cause, bad := range map[string]publisher{
		"another client_id": serves("maker", "other"),
		"has declared":      serves("app.test", "other.test"),
		"not a JSON object": serves("{", "["),
		"does not offer":    serves("{", `{"token_endpoint_auth_method":"client_secret_post",`),
		"no redirect":       {answer: crow.WebResponse{URL: id + "/moved", Status: http.StatusOK, Body: []byte(document)}},
		"status 200":        {answer: crow.WebResponse{URL: id, Status: http.StatusNotFound, Body: []byte(document)}},
		"is private":        {err: crow.Errorf(crow.Denied, "the address is private")},
	} {
		web = bad
		page := s.ask()
		s.get(s.owner, page).want(400, cause)
		s.submit(s.owner, page, form).want(400, cause)
	}
	for _, id := range []string{"https://maker.test", "https://maker.test/", "https://maker.test/a/../b", "https://me@maker.test/c", "https://maker.test/c#d"} {
		s.authorize("client_id", id).want(400, "needs a path")
	}
	s.authorize("redirect_uri", "javascript://x").want(400, "cannot be a redirect URI")
}
