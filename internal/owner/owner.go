// Package owner decides who is the owner in a browser: the setup link, the
// password, the second factor, sessions, and their pages.
//
//	o := owner.New(env)
//	o.Mount(mux)                             // sign-in, and /dashboard/security
//	mux.Handle("/dashboard/", o.Require(ui)) // whatever only the owner may see
//	link, err := o.SetupLink(ctx, "http://127.0.0.1:3001")
//
// It reads cookies and never the Authorization header, so no MCP token opens a page.
package owner

import (
	"cmp"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// Files holds the package's migrations.
//
//go:embed migrations
var Files embed.FS

// The paths of the package's pages.
const (
	homePath     = "/dashboard"
	SetupPath    = homePath + "/setup"
	loginPath    = homePath + "/login"
	codePath     = loginPath + "/code"
	logoutPath   = homePath + "/logout" // takes a POST with the CSRF token
	securityPath = homePath + "/security"
)

// A Page is the content of one of the package's pages, without its heading.
type Page struct {
	Status int
	Title  string
	Body   template.HTML
	// SignedIn is false for a page that anyone can see, which must show no menu or data.
	SignedIn bool
}

// An Owner guards the pages of one Crow.
type Owner struct {
	// Frame writes a page inside the Nest's layout. Set it before serving.
	Frame func(w http.ResponseWriter, r *http.Request, page Page)
	// Keep, if set, is offered a form of this site whose session has ended, if its
	// browser has signed in before. It returns the page that will show what was typed, or "".
	Keep func(w http.ResponseWriter, r *http.Request) (page string)

	env     *crow.Env
	origins *http.CrossOriginProtection
	tlsHost string // the public address's host name, if that is https

	passwords, codes throttle
}

// New returns the Owner of env's database. It does no I/O.
func New(env *crow.Env) *Owner {
	o := &Owner{env: env, origins: http.NewCrossOriginProtection()}
	o.passwords.everyone, o.passwords.each = pace{30, 5 * time.Second}, pace{8, 30 * time.Second}
	o.codes.everyone, o.codes.each = pace{10, 5 * time.Minute}, pace{5, 5 * time.Minute}
	public := cmp.Or(strings.TrimSpace(env.Getenv("CROW_GATEWAY_URL")), strings.TrimSpace(env.Getenv("RENDER_EXTERNAL_URL")))
	if u, err := url.Parse(public); err == nil && u.Host != "" {
		if u.Scheme == "https" {
			o.tlsHost = u.Hostname()
		}
		// For a proxy that rewrites Host. The gateway refuses to start on a bad URL.
		_ = o.origins.AddTrustedOrigin(u.Scheme + "://" + strings.ToLower(u.Host))
	}
	return o
}

// Mount adds the package's pages to mux. They guard themselves, so mux itself
// must not be behind [Owner.Require].
func (o *Owner) Mount(mux *http.ServeMux) {
	for path, f := range map[string]form{
		SetupPath: {o.setupPage, o.setUp},
		loginPath: {o.loginPage, o.logIn},
		codePath:  {o.codePage, o.checkCode},
	} {
		mux.Handle("GET "+path, o.serve(f))
		mux.Handle("POST "+path, o.serve(f))
	}
	for path, f := range map[string]form{
		logoutPath:             {o.logoutPage, o.logOut},
		securityPath:           {o.securityPage, o.secureAccount},
		securityPath + "/totp": {o.totpPage, o.enableTOTP},
	} {
		mux.Handle("GET "+path, o.Require(o.serve(f)))
		mux.Handle("POST "+path, o.Require(o.serve(f)))
	}
}
