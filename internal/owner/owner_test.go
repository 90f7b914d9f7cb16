package owner_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
)

const (
	ok      = http.StatusOK
	onward  = http.StatusSeeOther
	denied  = http.StatusForbidden
	invalid = http.StatusUnprocessableEntity
	tooSoon = http.StatusTooManyRequests
)

func TestOnlyTheLinkClaims(t *testing.T) {
	s := newSite(t, nil)
	b, stale := s.browser(), s.newToken()
	s.Advance(25 * time.Hour)
	for _, token := range []string{"", "guess", stale} {
		b.setUp(token)
		b.logIn("")
		b.wantIn(false)
	}
	tokens := []string{s.newToken(), s.newToken()}
	s.Want(b.want(invalid, b.post("/setup", "token", tokens[0], "password", "short", "confirm", "short")), "12", tokens[0])
	s.Want(b.want(invalid, b.post("/setup", "token", tokens[0], "password", password, "confirm", "other")), "differ")

	var winners atomic.Int32
	var race sync.WaitGroup
	for i := range 4 {
		race.Go(func() {
			if s.browser().setUp(tokens[i%2]).Code == onward {
				winners.Add(1)
			}
		})
	}
	race.Wait()
	if winners.Load() != 1 || s.newToken() != "" {
		t.Errorf("%d claimed it, and the next link is %q", winners.Load(), s.newToken())
	}
}

func TestChosenSetupToken(t *testing.T) {
	const chosen = "a-token-from-my-compose-file"
	b := newSite(t, map[string]string{"CROW_SETUP_TOKEN": chosen}).browser()
	b.want(onward, b.setUp(chosen))
	b.token(b.Reset(t.Context(), "", false))
	b.want(denied, b.setUp(chosen))

	b = newSite(t, map[string]string{"CROW_SETUP_TOKEN": "1234"}).browser()
	b.want(denied, b.setUp("1234"))
}

func TestCookieAndCSRF(t *testing.T) {
	s := newSite(t, map[string]string{"CROW_GATEWAY_URL": "https://crow.example.org"})
	b := s.claim()
	session := b.cookies["crow_session"]
	s.Want(session.String(), "Path=/dashboard", "HttpOnly", "Secure", "SameSite=Lax")
	stored, err := crow.All[string](t.Context(), s.Env.DB, "SELECT CAST(hash AS TEXT) FROM crow_owner_secrets UNION SELECT password FROM crow_owner")
	s.WantNo(fmt.Sprint(stored, err), session.Value, password)
	s.Want(fmt.Sprint(stored), "$argon2id$v=19$m=19456,t=3,p=1$")

	other := s.browser()
	other.want(onward, other.logIn(password))
	b.want(ok, b.post("/page"))
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
		b.want(denied, b.do(method, "/page"))
		b.want(denied, b.do(method, "/page", "csrf", other.get("/page").Body.String()))
	}
	b.header.Set("Sec-Fetch-Site", "same-site")
	b.want(denied, b.post("/page"))
	b.want(denied, b.logIn(password))
}

func TestCookieIsSecureWhereTheBrowserKeepsIt(t *testing.T) {
	for public, origins := range map[string]map[string]bool{
		"https://crow.test": {"https://crow.test": true, "http://crow.test": true, "http://pi.local:3001": false},
		"":                  {"https://crow.test": true, "http://pi.local:3001": false},
	} {
		b := newSite(t, map[string]string{"CROW_GATEWAY_URL": public}).claim()
		b.header.Set("Sec-Fetch-Site", "same-origin")
		for origin, want := range origins {
			b.header.Set("Origin", origin)
			b.want(onward, b.logIn(password))
			if got := b.cookies["crow_session"].Secure; got != want {
				t.Errorf("at %s, with the public address %q: Secure is %t", origin, public, got)
			}
		}
	}
}

func TestSessionsEnd(t *testing.T) {
	const next = "caf\u00e9 with more words"
	for name, end := range map[string]func(b *browser){
		"expiry":     func(b *browser) { b.Advance(31 * 24 * time.Hour) },
		"logout":     func(b *browser) { b.want(onward, b.post("/logout")) },
		"everywhere": func(b *browser) { b.want(onward, b.post("/security", "act", "sign-out")) },
		"reset": func(b *browser) {
			token := b.token(b.Reset(b.t.Context(), "", false))
			b.want(denied, b.logIn(password))
			b.want(onward, b.setUp(token))
		},
		"change": func(b *browser) {
			b.want(denied, b.post("/security", "act", "password", "password", "wrong", "new_password", next, "confirm", next))
			b.want(onward, b.post("/security", "act", "password", "password", password, "new_password", next, "confirm", next))
			b.wantIn(true)
			b.want(denied, b.logIn(password))
			b.want(onward, b.logIn("cafe\u0301 with more words"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newSite(t, nil).claim()
			copied := b.browser()
			copied.cookies["crow_session"] = b.cookies["crow_session"]
			copied.wantIn(true)
			end(b)
			copied.wantIn(false)
		})
	}
}

func TestNextStaysInTheNest(t *testing.T) {
	b := newSite(t, nil).claim()
	b.Want(b.browser().get("/memory?q=a").Header().Get("Location"), "/dashboard/login?next=%2Fdashboard%2Fmemory%3Fq%3Da")
	b.Want(b.post("/login", "password", password, "next", "/dashboard/memory?q=a").Header().Get("Location"), "/dashboard/memory?q=a")
	for _, next := range []string{`/dashboard#/../\other.test`, "/dashboard/a%2fb/../../other"} {
		if location := b.get("/login?next=" + url.QueryEscape(next)).Header().Get("Location"); location != "/dashboard" {
			t.Errorf("%q leads to %q", next, location)
		}
	}
	parts := rapid.SampledFrom([]string{"/dashboard", "/", "/../", "..", `\`, "%2e", "%2f", "evil.test", "https:", "\t", "?", "#", "@"})
	property.Check(t, func(t *rapid.T) {
		next := rapid.SampledFrom([]string{"", "/dashboard"}).Draw(t, "start") + strings.Join(rapid.SliceOfN(parts, 0, 8).Draw(t, "next"), "")
		location := b.get("/login?next=" + url.QueryEscape(next)).Header().Get("Location")
		if u, err := url.Parse(location); err != nil || u.Host != "" || !strings.HasPrefix(path.Clean(u.Path)+"/", "/dashboard/") {
			t.Fatalf("%q leads to %q", next, location)
		}
	})
}

func TestThrottle(t *testing.T) {
	s := newSite(t, nil)
	known := s.claim()
	known.post("/logout")
	from := func(address string) *browser {
		b := s.browser()
		b.header.Set("X-Forwarded-For", address)
		return b
	}
	for i := range 8 { // the client's own part of the header counts for nothing
		known.want(denied, from(fmt.Sprintf("192.0.2.%d, 203.0.113.1", i)).logIn("guess"))
	}
	known.want(tooSoon, from("203.0.113.1").logIn(password))
	known.want(onward, from("203.0.113.2").logIn(password))
	for i := range 22 {
		known.want(denied, from(fmt.Sprint("198.51.100.", i)).logIn("guess"))
	}
	known.want(tooSoon, from("198.51.100.99").logIn("guess"))
	known.want(onward, known.logIn(password))
	s.Advance(31 * time.Second)
	known.want(onward, from("203.0.113.1").logIn(password))
}

func TestSecondFactor(t *testing.T) {
	s := newSite(t, nil)
	b, other := s.claim(), s.browser()
	other.logIn(password)
	key := find(`name="key" value="(\w+)"`, b.want(ok, b.get("/security/totp")))
	code := func() string {
		code, _ := totp.GenerateCode(key, s.Env.Now())
		return code
	}
	s.Want(b.want(invalid, b.post("/security/totp", "key", key, "code", "x", "password", password)), key)
	b.want(denied, b.post("/security/totp", "key", key, "code", code(), "password", "wrong"))
	recovery := find(`<pre>(\S+)`, b.want(ok, b.post("/security/totp", "key", key, "code", code(), "password", password)))
	b.wantIn(true)
	other.wantIn(false)

	try := func(status int, code string) {
		t.Helper()
		fresh := s.browser()
		fresh.want(onward, fresh.logIn(password))
		fresh.wantIn(false)
		fresh.want(status, fresh.post("/login/code", "code", code))
		fresh.wantIn(status == onward)
	}
	try(denied, code()) // it was used to turn the factor on
	s.Advance(30 * time.Second)
	other.post("/login/code", "code", code()) // with no password before it
	other.wantIn(false)
	try(onward, code()[:3]+" "+code()[3:])
	try(denied, code())
	try(onward, recovery)
	for range 3 {
		try(denied, recovery)
	}
	try(tooSoon, "000000")

	b.want(onward, b.setUp(s.token(s.Reset(t.Context(), "", false))))
	b.wantIn(false)
	b.want(onward, b.setUp(s.token(s.Reset(t.Context(), "", true))))
	b.wantIn(true)

	b.want(ok, b.post("/security/totp", "key", key, "code", code(), "password", password))
	b.want(denied, b.post("/security", "act", "totp-off", "password", "wrong"))
	b.want(onward, b.post("/security", "act", "totp-off", "password", password))
	other.logIn(password)
	other.wantIn(true)
}

func TestOnlyAKnownBrowserHasItsFormKept(t *testing.T) {
	s := newSite(t, nil)
	s.Keep = func(http.ResponseWriter, *http.Request) string { return "/dashboard/kept" }
	kept := func(b *browser) bool {
		return strings.Contains(b.do(http.MethodPost, "/page", "text", "A thought").Header().Get("Location"), "kept")
	}
	ours := s.claim()
	ours.want(http.StatusSeeOther, ours.post("/logout"))
	ours.wantIn(false)
	if !kept(ours) {
		t.Error("the owner's form was dropped")
	}
	if kept(s.browser()) {
		t.Error("a stranger's form was kept")
	}
	ours.header.Set("Sec-Fetch-Site", "same-site")
	if kept(ours) {
		t.Error("another site's form was kept")
	}
}
