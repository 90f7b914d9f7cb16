package owner

import (
	"context"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
)

// minSetupToken is the fewest characters of CROW_SETUP_TOKEN.
const minSetupToken = 16

// SetupLink returns a link that sets the password, or "" if one is set. Base is
// the gateway's address, such as "http://127.0.0.1:3001". Once one link has
// been used, none works. It holds CROW_SETUP_TOKEN if the instance was never
// claimed, and otherwise a new secret that lasts a day.
func (o *Owner) SetupLink(ctx context.Context, base string) (string, error) {
	a, err := readAccount(ctx, o.env.DB)
	if err != nil || a.Password != "" {
		return "", err
	}
	token := o.chosenToken(a)
	if token == "" {
		if a.ID == 0 && o.env.Getenv("CROW_SETUP_TOKEN") != "" {
			o.env.Log.Warn("CROW_SETUP_TOKEN is ignored, as it is short enough to guess", "least", minSetupToken)
		}
		err = o.env.DB.Write(ctx, func(tx crow.Tx) (err error) {
			token, err = o.issue(ctx, tx, link)
			return err
		})
	}
	return linkTo(base, token), err
}

// Reset takes the password away, ends every session and earlier link, and
// returns a new setup link. The second factor stays unless dropSecondFactor is set.
func (o *Owner) Reset(ctx context.Context, base string, dropSecondFactor bool) (string, error) {
	var token string
	err := o.env.DB.Write(ctx, func(tx crow.Tx) error {
		err := setPassword(ctx, tx, "")
		if err == nil && dropSecondFactor {
			err = setTOTP(ctx, tx, "", 0)
		}
		if err == nil {
			token, err = o.issue(ctx, tx, link)
		}
		return err
	})
	return linkTo(base, token), err
}

func linkTo(base, token string) string {
	return strings.TrimRight(base, "/") + SetupPath + "?token=" + url.QueryEscape(token)
}

// chosenToken returns CROW_SETUP_TOKEN, if it is in force.
func (o *Owner) chosenToken(a account) string {
	if token := strings.TrimSpace(o.env.Getenv("CROW_SETUP_TOKEN")); a.ID == 0 && len(token) >= minSetupToken {
		return token
	}
	return ""
}

// checkLink returns a [crow.Denied] error unless token may set the password.
func (o *Owner) checkLink(ctx context.Context, q crow.Querier, token string) (account, error) {
	a, err := readAccount(ctx, q)
	if err != nil {
		return a, err
	}
	ok, err := o.valid(ctx, q, link, token)
	if chosen := o.chosenToken(a); chosen != "" {
		ok = ok || subtle.ConstantTimeCompare(digest(chosen), digest(token)) == 1
	}
	if err == nil && (!ok || a.Password != "") {
		err = crow.Errorf(crow.Denied, `This link is wrong, used or expired. For a new one, run "crow password reset" on Crow's machine.`)
	}
	return a, err
}

func (o *Owner) setupPage(r *http.Request) (view, error) {
	token := r.FormValue("token")
	if token == "" {
		return view{goTo: loginPath}, nil
	}
	_, err := o.checkLink(r.Context(), o.env.DB, token)
	return view{template: "setup", title: "Choose a password", Data: token}, err
}

func (o *Owner) setUp(w http.ResponseWriter, r *http.Request) error {
	ctx, token := r.Context(), r.Form.Get("token")
	if _, err := o.checkLink(ctx, o.env.DB, token); err != nil { // so that a stranger costs no hash
		return err
	}
	hashed, err := hashNewPassword(r, "password")
	if err != nil {
		return err
	}
	g := grant{}
	err = o.env.DB.Write(ctx, func(tx crow.Tx) error {
		a, err := o.checkLink(ctx, tx, token) // of two at once, the second fails here
		if err == nil {
			err = setPassword(ctx, tx, hashed)
		}
		if err == nil {
			err = o.admit(ctx, tx, a, g)
		}
		return err
	})
	if err != nil {
		return err
	}
	return o.enter(w, r, g)
}
