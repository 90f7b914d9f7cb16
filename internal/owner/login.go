package owner

import (
	"context"
	"net/http"
	"net/url"

	"github.com/crow-mcp/crow"
)

func (o *Owner) loginPage(r *http.Request) (view, error) {
	next := localPath(r.FormValue("next"))
	if signedIn, err := o.valid(r.Context(), o.env.DB, session, cookie(r, session)); signedIn && r.Method != http.MethodPost || err != nil {
		return view{goTo: next}, err
	}
	a, err := readAccount(r.Context(), o.env.DB)
	if a.Password == "" {
		return view{template: "unclaimed", title: "Crow needs a password"}, err
	}
	return view{template: "login", title: "Sign in", Data: next}, err
}

func (o *Owner) logIn(w http.ResponseWriter, r *http.Request) error {
	g := grant{}
	if err := o.withPassword(r, func(tx crow.Tx, a account) error { return o.admit(r.Context(), tx, a, g) }); err != nil {
		return err
	}
	return o.enter(w, r, g)
}

// admit grants what the password is worth.
func (o *Owner) admit(ctx context.Context, tx crow.Tx, a account, g grant) error {
	if a.TOTPKey != "" {
		return o.add(ctx, tx, g, halfway)
	}
	return o.add(ctx, tx, g, session, browser)
}

// enter sends a browser on, to the second factor if it owes that.
func (o *Owner) enter(w http.ResponseWriter, r *http.Request, g grant) error {
	o.setCookies(w, r, g)
	next := localPath(r.Form.Get("next"))
	if g[session] == "" {
		next = codePath + "?next=" + url.QueryEscape(next)
	}
	return redirect(w, r, next)
}

func (o *Owner) codePage(r *http.Request) (view, error) {
	next := localPath(r.FormValue("next"))
	if ok, err := o.valid(r.Context(), o.env.DB, halfway, cookie(r, halfway)); !ok {
		return view{goTo: loginPath + "?next=" + url.QueryEscape(next)}, err
	}
	return view{template: "code", title: "Enter your code", Data: next}, nil
}

func (o *Owner) checkCode(w http.ResponseWriter, r *http.Request) error {
	ctx, late := r.Context(), crow.Errorf(crow.Denied, "Enter your password again.")
	if ok, err := o.valid(ctx, o.env.DB, halfway, cookie(r, halfway)); err != nil {
		return err
	} else if !ok { // without the password, nobody can use up the allowance for codes
		return late
	}
	forgive, err := o.attempt(r, &o.codes)
	if err != nil {
		return err
	}
	g := grant{halfway: ""}
	err = o.env.DB.Write(ctx, func(tx crow.Tx) error {
		if ok, err := o.spend(ctx, tx, halfway, cookie(r, halfway)); err != nil {
			return err
		} else if !ok {
			return late
		}
		if err := o.spendCode(ctx, tx, r.PostForm.Get("code")); err != nil {
			return err
		}
		return o.add(ctx, tx, g, session, browser)
	})
	if err != nil {
		return err
	}
	forgive()
	return o.enter(w, r, g)
}

func (*Owner) logoutPage(*http.Request) (view, error) {
	return view{template: "logout", title: "Sign out"}, nil
}

func (o *Owner) logOut(w http.ResponseWriter, r *http.Request) error {
	err := o.env.DB.Write(r.Context(), func(tx crow.Tx) error {
		_, err := o.spend(r.Context(), tx, session, cookie(r, session))
		return err
	})
	if err != nil {
		return err
	}
	o.setCookies(w, r, grant{session: ""})
	return redirect(w, r, loginPath)
}
