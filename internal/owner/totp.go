package owner

import (
	"context"
	"crypto/rand"
	"html/template"
	"net/http"
	"strings"

	"github.com/pquerna/otp/hotp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/nest/qr"
)

const (
	totpSeconds   = 30
	totpKeyLength = 32 // in base 32: the 160 bits that RFC 4226 recommends
	recoveryCodes = 10
)

// stepOf returns the time step that a code belongs to, or zero. A clock may be a step off.
func (o *Owner) stepOf(key, code string) int64 {
	now := o.env.Now().Unix() / totpSeconds
	for step := now + 1; step >= now-1; step-- {
		if len(key) == totpKeyLength && hotp.Validate(bare(code), uint64(step), key) { //nolint:gosec // after 1970
			return step
		}
	}
	return 0
}

// bare returns a code without the ways in which people write it down.
func bare(code string) string {
	return strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(code, "-", " ")), ""))
}

// spendCode accepts, once, a code from the app or a recovery code.
func (o *Owner) spendCode(ctx context.Context, tx crow.Tx, code string) error {
	a, err := readAccount(ctx, tx)
	if err != nil {
		return err
	}
	if step := o.stepOf(a.TOTPKey, code); step > a.TOTPStep {
		_, err := tx.Exec(ctx, "UPDATE crow_owner SET totp_step = ?", step)
		return err
	}
	if ok, err := o.spend(ctx, tx, recovery, bare(code)); ok || err != nil {
		return err
	}
	return crow.Errorf(crow.Denied, "That code is wrong, or was used already. Wait for the next one, and check your phone's clock.")
}

// setTOTP stores a key, or "" for none, and ends the old one's recovery codes.
func setTOTP(ctx context.Context, tx crow.Tx, key string, step int64) error {
	if _, err := tx.Exec(ctx, "UPDATE crow_owner SET totp_key = ?, totp_step = ?", key, step); err != nil {
		return err
	}
	return revoke(ctx, tx, recovery, halfway)
}

// An offer is a key that is not yet in force, with its QR code.
type offer struct {
	Key  string
	Code template.HTML
}

func (*Owner) totpPage(r *http.Request) (view, error) {
	key := r.PostForm.Get("key") // after a mistake, the one that was scanned
	if len(key) != totpKeyLength {
		key = (rand.Text() + rand.Text())[:totpKeyLength]
	}
	code, err := qr.SVG("otpauth://totp/Crow:owner?issuer=Crow&secret="+key, "QR code of the key")
	return view{template: "totp", title: "Set up a second factor", Data: offer{key, code}}, err
}

// enableTOTP also signs out every other browser, as none of them has shown the factor.
func (o *Owner) enableTOTP(w http.ResponseWriter, r *http.Request) error {
	ctx, key, g := r.Context(), r.PostForm.Get("key"), grant{}
	step := o.stepOf(key, r.PostForm.Get("code"))
	if step == 0 {
		return crow.Errorf(crow.Invalid, "That is not the code for this key. Check your phone's clock, and enter the code that it shows now.")
	}
	codes := make([]string, recoveryCodes)
	err := o.withPassword(r, func(tx crow.Tx, _ account) error {
		if err := setTOTP(ctx, tx, key, step); err != nil {
			return err
		}
		for i := range codes {
			text := strings.ToLower(rand.Text())
			codes[i] = text[:4] + "-" + text[4:8] + "-" + text[8:12] + "-" + text[12:16]
			if err := o.keep(ctx, tx, recovery, bare(codes[i])); err != nil {
				return err
			}
		}
		if err := revoke(ctx, tx, session, browser); err != nil {
			return err
		}
		if err := o.keep(ctx, tx, session, cookie(r, session)); err != nil {
			return err
		}
		return o.add(ctx, tx, g, browser)
	})
	if err != nil {
		return err
	}
	o.setCookies(w, r, g)
	return o.show(w, r, http.StatusOK, view{template: "recovery", title: "Save your recovery codes", Data: codes})
}
