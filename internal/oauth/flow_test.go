package oauth_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/oauth"
)

func TestFromDiscoveryToACallBehindATLSProxy(t *testing.T) {
	for _, keepHost := range []bool{true, false} {
		s := newSiteBehind(t, keepHost)
		document := s.url + "/.well-known/oauth-protected-resource/router/mcp"
		s.Want(s.send(s.web, http.MethodPost, "/router/mcp", "").want(401).header.Get("WWW-Authenticate"), `resource_metadata="`+document+`"`)
		s.get(s.web, document).want(200, `"resource":"`+s.url+`/router/mcp"`, `"authorization_servers":["`+s.url+`"]`)
		s.get(s.web, "/.well-known/oauth-protected-resource").want(200, `"resource":"`+s.url+`"`)
		s.get(s.web, "/.well-known/oauth-protected-resource/nothing/mcp").want(404)
		s.get(s.web, "/.well-known/oauth-authorization-server").want(200, `"issuer":"`+s.url+`"`, `"code_challenge_methods_supported":["S256"]`)

		page := s.ask()
		s.owner = s.browser()
		s.Want(s.get(s.owner, page).want(303).header.Get("Location"), "/dashboard/login?next="+url.QueryEscape(page))
		signIn := s.submit(s.owner, "/dashboard/login", values("password", password, "next", page)).want(303).header
		s.Want(signIn.Get("Location")+signIn.Get("Set-Cookie"), page, "Secure")
		s.get(s.owner, page).want(200, "Notes app", "<strong>app.test</strong>")
		back := s.answer(page, nil)
		if q := back.Query(); back.Host != "app.test" || q.Get("from") != "crow" || q.Get("state") != "a b&c" || q.Get("iss") != s.url {
			t.Errorf("the answer went to %s", back)
		}
		pair := s.redeem(back.Query().Get("code"), "redirect_uri", callback, "resource", s.url+"/router/mcp").want(200, `"expires_in":3600`)
		s.store(pair).want(200, "(id: 1")
		if list := s.consents(); len(list) != 1 || list[0].Name != "Notes app (app)" || list[0].Describe() != "full access" {
			t.Errorf("the consents are %+v", list)
		}
		s.must(s.tokens.Revoke(t.Context(), "notes app (app)"))
		s.store(pair).want(401)
		s.refresh(pair).want(400, "invalid_grant")
	}
}

func TestOnlyTheOwnerConsents(t *testing.T) {
	s := newSite(t)
	page := s.ask()
	form := s.form(page)
	secret, err := s.tokens.Create(t.Context(), "laptop", auth.Limits{})
	s.must(err)
	s.submit(s.web, page, form).want(303)
	s.submit(s.web, page, form, "Authorization", "Bearer "+secret).want(303)
	s.submit(s.owner, page, values("answer", "allow", "only", "memory")).want(403)
	s.submit(s.owner, page, form, "Origin", "https://friend.test").want(403)
	s.submit(s.owner, page, form, "Origin", "http://localhost:8000").want(403)
	s.get(s.owner, page+"?"+form.Encode()).want(200, "Refuse")
	s.redeem(filepath.Base(page)).want(400, "invalid_grant")
	waiting, err := oauth.Waiting(t.Context(), s.Env)
	if err != nil || len(waiting) != 1 || waiting[0].Path() != page || waiting[0].Name != "Notes app" {
		t.Fatalf("waiting: %v, %v", waiting, err)
	}
	if q := s.answer(page, values("answer", "refuse")).Query(); q.Get("error") != "access_denied" || q.Has("code") || q.Get("iss") != s.url {
		t.Errorf("a refusal gave %v", q)
	}
	s.submit(s.owner, page, form).want(404, "has been answered")

	answered, late := s.ask(), s.ask()
	s.answer(answered, nil)
	s.submit(s.owner, answered, form).want(404)
	s.Advance(10 * time.Minute)
	s.submit(s.owner, late, form).want(404, "has expired")
	if waiting, err := oauth.Waiting(t.Context(), s.Env); err != nil || len(waiting) != 0 {
		t.Errorf("waiting: %v, %v", waiting, err)
	}
}

func TestTheNestAndMCPStayApart(t *testing.T) {
	s := newSite(t)
	pair := s.connect("resource", "")
	s.Want(s.get(s.web, "/").want(302).header.Get("Location"), "/dashboard")
	s.Want(s.get(s.web, "/setup?token=abc").want(302).header.Get("Location"), "/dashboard/setup?token=abc")
	s.get(s.owner, "/dashboard/security").want(200)
	s.Want(s.get(s.web, "/dashboard/security", "Authorization", "Bearer "+pair.field("access_token")).want(303).header.Get("Location"), "/login")
	nest, _ := url.Parse(s.url + "/dashboard")
	for _, cookie := range s.owner.Jar.Cookies(nest) {
		s.send(s.web, http.MethodPost, "/router/mcp", "", "Cookie", cookie.String()).want(401)
	}
	for path, allowed := range map[string]string{
		"/dashboard/security": "", "/dashboard/login": "", "/authorize": "", "/router/mcp": "", "/token": "*", "/register": "*", "/revoke": "*",
		"/.well-known/oauth-authorization-server": "*", "/.well-known/oauth-protected-resource/mcp": "*",
	} {
		origin := map[bool]string{true: "https://friend.test", false: "https://other.test"}[strings.HasPrefix(path, "/dashboard")]
		got := s.send(s.owner, http.MethodOptions, path, "", "Origin", origin, "Access-Control-Request-Method", "POST")
		if got.header.Get("Access-Control-Allow-Origin") != allowed {
			t.Errorf("%s from %s: %v", path, origin, got.header)
		}
	}
}

func TestTheOwnerNarrows(t *testing.T) {
	s := newSite(t)
	project := s.Create("create_project", crowtest.Args{"name": "<i>Thesis</i>"})
	s.client = s.register(`"client_name":"<b>laptop</b>\u202e\n","token_endpoint_auth_method":"none"`, callback).field("client_id")
	page := s.ask()
	s.WantNo(s.get(s.owner, page).want(200, "&lt;b&gt;laptop", "&lt;i&gt;Thesis").body, "<b>", "<i>", "\u202e")
	form := s.form(page)
	form.Del("only")
	form.Set("read_only", "on")
	s.submit(s.owner, page, form).want(422, "at least one", `name="read_only" checked`)
	form.Set("only", "memory")
	form.Set("project", "99")
	s.submit(s.owner, page, form).want(422, "no project")

	back := s.answer(page, url.Values{"only": {"memory", "projects"}, "read_only": {"on"}, "project": {fmt.Sprint(project)}})
	pair := s.refresh(s.redeem(back.Query().Get("code")).want(200)).want(200)
	s.WantNo(s.store(pair).want(200, `"isError":true`).body, "(id: ")
	consent := s.consents()[0]
	s.Want(consent.Describe(), "read-only; only memory, projects; project #1")
	_, err := crow.Exec(t.Context(), s.Env.DB, "UPDATE tokens SET limits = '{}'")
	s.must(err)
	s.store(pair).want(200, "(id: 1")

	s.connect("resource", s.url+"/memory/mcp")
	if second := s.consents()[0]; second.Name != "b laptop b (app 2)" || second.Describe() != "only memory" {
		t.Errorf("a consent at the memory server is %+v", second)
	}
}

func TestCodes(t *testing.T) {
	s := newSite(t)
	other := s.register(`"token_endpoint_auth_method":"none"`, callback).field("client_id")
	code := s.code()
	for _, change := range [][]string{
		{"code_verifier", ""}, {"code_verifier", challenge}, {"client_id", other}, {"redirect_uri", "https://app.test/back"}, {"code", "other"},
	} {
		s.redeem(code, change...).want(400, "invalid_grant")
	}
	s.redeem(code, "resource", s.url+"/memory/mcp").want(400, "invalid_target")
	s.redeem(code, "grant_type", "client_credentials").want(400, "unsupported_grant_type")
	s.redeem(code, "client_id", "nobody").want(401, "invalid_client")
	s.send(s.web, http.MethodPost, "/token", `{"code":"x"}`, "Content-Type", "application/json").want(400, "urlencoded")
	pair := s.redeem(code).want(200)
	s.redeem(code, "code_verifier", challenge).want(400)
	s.store(pair).want(200)
	s.redeem(code).want(400, "used before")
	s.store(pair).want(401)
	s.redeem(code).want(400, "used before")

	code = s.code()
	s.Advance(10 * time.Minute)
	s.redeem(code).want(400, "expired")
}

func TestAudience(t *testing.T) {
	s := newSite(t)
	one, whole := s.connect(), s.connect("resource", strings.ToUpper(s.url)+"/")
	s.rpc(one, "/router/mcp", "tools/list", "{}").want(200)
	s.rpc(one, "/memory/mcp", "tools/list", "{}").want(401, "another address")
	s.get(s.web, "/crow.md", "Authorization", "Bearer "+one.field("access_token")).want(401)
	s.rpc(whole, "/memory/mcp", "tools/list", "{}").want(200)
	s.get(s.web, "/crow.md", "Authorization", "Bearer "+whole.field("access_token")).want(200)
	s.refresh(one, "resource", s.url).want(400, "invalid_target")
	s.rpc(s.connect("resource", s.url+"/router/sse"), "/router/messages?sessionId=x", "ping", "{}").want(404, "no such session")
	for _, resource := range []string{"https://other.test/router/mcp", s.url + "0/router/mcp", s.url + "/dashboard", s.url + "/router/mcp#x", s.direct} {
		s.Want(s.authorize("resource", resource).want(302).header.Get("Location"), "error=invalid_target")
	}
}

func TestASessionSurvivesARefresh(t *testing.T) {
	s := newSite(t)
	pair := s.connect()
	id := s.rpc(pair, "/router/mcp", "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`).
		want(200).header.Get("Mcp-Session-Id")
	s.store(pair, "Mcp-Session-Id", id).want(200, "(id: 1")
	s.Advance(time.Hour)
	for range 25 { // more than the throttle allows of wrong tokens
		s.store(pair, "Mcp-Session-Id", id).want(401, "invalid_token")
	}
	s.store(s.refresh(pair).want(200), "Mcp-Session-Id", id).want(200)
	s.store(s.connect(), "Mcp-Session-Id", id).want(404)
}

func TestRevocationAndIntrospection(t *testing.T) {
	s := newSite(t)
	other := s.register(`"token_endpoint_auth_method":"none"`, callback).field("client_id")
	for _, kind := range []string{"access_token", "refresh_token"} {
		pair := s.connect()
		inspect := func() answer {
			return s.send(s.web, http.MethodPost, "/introspect", `{"token":"`+pair.field("access_token")+`"}`, "Content-Type", "application/json")
		}
		s.refresh(pair, "client_id", other).want(400, "invalid_grant")
		s.refresh(pair, "refresh_token", pair.field("access_token")).want(400, "invalid_grant")
		s.submit(s.web, "/revoke", values("client_id", other, "token", pair.field(kind))).want(200)
		inspect().want(200, `"active":true`, s.client, `"aud":"`+s.url+`/router/mcp"`, fmt.Sprint(s.Env.Now().Add(time.Hour).Unix()))
		s.submit(s.web, "/revoke", values("client_id", s.client, "token", pair.field(kind))).want(200)
		inspect().want(401, `"active":false`)
		s.store(pair).want(401)
		s.refresh(pair).want(400, "invalid_grant")
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	s := newSite(t)
	registered := s.register(`"client_name":"Secretive"`, callback).want(201, "client_secret_basic")
	s.client = registered.field("client_id")
	secret, code := registered.field("client_secret"), s.code()
	s.redeem(code).want(401, "invalid_client")
	s.redeem(code, "client_secret", "wrong").want(401, "invalid_client")
	pair := s.redeem(code, "client_secret", secret).want(200)
	basic := &http.Request{Header: http.Header{}}
	basic.SetBasicAuth(s.client, secret)
	s.submit(s.web, "/token", values("grant_type", "refresh_token", "refresh_token", pair.field("refresh_token")),
		"Authorization", basic.Header.Get("Authorization")).want(200)

	files, _ := filepath.Glob(apptest.Of(s).Config.DBPath + "*")
	var stored []byte
	for _, file := range files {
		data, _ := os.ReadFile(file)
		stored = append(stored, data...)
	}
	for _, text := range append(strings.Split(pair.field("refresh_token"), "."), secret, code, pair.field("access_token"), "Secretive") {
		if bytes.Contains(stored, []byte(text)) != (text == "Secretive") {
			t.Errorf("the database must hold the name and no secret, but see %q", text)
		}
	}
}
