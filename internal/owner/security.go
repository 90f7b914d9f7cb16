package owner

import (
	"net/http"

	"github.com/crow-mcp/crow"
)

type security struct {
	Done                    string // the act that has just succeeded
	SecondFactor            bool
	RecoveryCodes, Sessions int
}

func (o *Owner) securityPage(r *http.Request) (view, error) {
	ctx, s := r.Context(), security{Done: r.URL.Query().Get("done")}
	err := o.env.DB.Read(ctx, func(q crow.Querier) error {
		a, err := readAccount(ctx, q)
		if s.SecondFactor = a.TOTPKey != ""; err == nil {
			s.RecoveryCodes, err = count(ctx, q, recovery, o.env.Stamp())
		}
		if err == nil {
			s.Sessions, err = count(ctx, q, session, o.env.Stamp())
		}
		return err
	})
	return view{template: "security", title: "Security", Data: s}, err
}

func (o *Owner) secureAccount(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, act, g := r.Context(), r.PostForm.Get("act"), grant{}
	switch act {
	case "password":
		err = o.changePassword(r, g)
	case "totp-off":
		err = o.withPassword(r, func(tx crow.Tx, _ account) error { return setTOTP(ctx, tx, "", 0) })
	case "sign-out":
		g[session] = ""
		err = o.env.DB.Write(ctx, func(tx crow.Tx) error { return revoke(ctx, tx, halfway, session) })
	default:
		err = crow.Errorf(crow.Invalid, "The form did not say what to do.")
	}
	if err != nil {
		return err
	}
	o.setCookies(w, r, g)
	if act == "sign-out" {
		return redirect(w, r, loginPath)
	}
	return redirect(w, r, securityPath+"?done="+act)
}

// changePassword ends every session, and grants this browser a new one.
func (o *Owner) changePassword(r *http.Request, g grant) error {
	hashed, err := hashNewPassword(r, "new_password")
	if err != nil {
		return err
	}
	return o.withPassword(r, func(tx crow.Tx, _ account) error {
		if err := setPassword(r.Context(), tx, hashed); err != nil {
			return err
		}
		return o.add(r.Context(), tx, g, session, browser)
	})
}
