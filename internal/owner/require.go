package owner

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"

	"github.com/crow-mcp/crow"
)

// CSRFField is the field in which a form carries its CSRF token.
const CSRFField = "csrf"

type csrfKey struct{}

// CSRFToken returns the token that the forms of a request's page must send as
// [CSRFField]. It is empty unless the request has passed [Owner.Require].
func CSRFToken(ctx context.Context) string {
	token, _ := ctx.Value(csrfKey{}).(string)
	return token
}

// Require admits only the signed-in owner, as the [crow.Caller] "owner" via
// "nest", and sends anyone else to sign in. A request with an unsafe method is
// refused unless it comes from the same origin with the [CSRFToken].
// Its form is then parsed already.
func (o *Owner) Require(next http.Handler) http.Handler {
	return o.handle(func(w http.ResponseWriter, r *http.Request) error {
		secret := cookie(r, session)
		signedIn, err := o.valid(r.Context(), o.env.DB, session, secret)
		if err != nil {
			return err
		}
		safe := r.Method == http.MethodGet || r.Method == http.MethodHead
		if !signedIn {
			back := r.URL.RequestURI()
			if from, err := url.Parse(r.Referer()); err == nil && !safe {
				back = from.RequestURI() // the page with the form
				if known, _ := o.valid(r.Context(), o.env.DB, browser, cookie(r, browser)); known {
					back = cmp.Or(o.keepForm(w, r), back)
				}
			}
			return redirect(w, r, loginPath+"?next="+url.QueryEscape(localPath(back)))
		}
		token := hex.EncodeToString(digest("csrf " + secret))
		r = r.WithContext(crow.WithCaller(context.WithValue(r.Context(), csrfKey{}, token), crow.Caller{Name: "owner", Via: "nest"}))
		if !safe {
			sent := r.PostFormValue(CSRFField)
			if r.MultipartForm != nil { // net/http clears up only after the request that it made
				defer func() { _ = r.MultipartForm.RemoveAll() }()
			}
			if subtle.ConstantTimeCompare([]byte(sent), []byte(token)) != 1 {
				return o.refuseForm(w, r)
			}
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// refuseForm answers a form without this session's token, such as one that was
// filled before the owner signed in again in another tab.
func (o *Owner) refuseForm(w http.ResponseWriter, r *http.Request) error {
	if page := o.keepForm(w, r); page != "" {
		return redirect(w, r, page)
	}
	return crow.Errorf(crow.Denied, "This form is out of date, so nothing was changed. Go back, reload the page and try again.")
}

func (o *Owner) keepForm(w http.ResponseWriter, r *http.Request) (page string) {
	if o.Keep == nil {
		return ""
	}
	return o.Keep(w, r)
}
