package wire

import (
	"crypto/rand"
	"encoding/base32"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"golang.org/x/crypto/scrypt"

	"github.com/crow-mcp/crow"
)

// ShortLife is how long a short code and the invite behind it last.
const ShortLife = 10 * time.Minute

const (
	crockford   = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	shortLength = 12
)

// A ShortCode has the form XXXX-XXXX-XXXX. It stands for a Nostr key, which
// leaves an invite for itself on the relays.
type ShortCode string

// NewShortCode returns a random code.
func NewShortCode() ShortCode {
	var random [8]byte
	rand.Read(random[:])
	return grouped(base32.NewEncoding(crockford).EncodeToString(random[:]))
}

// ParseShortCode reads a code as it was typed: in any case, with or without
// dashes and spaces, and with I or L for 1 and O for 0.
func ParseShortCode(text string) (ShortCode, error) {
	code := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Dash, r) || r == '`':
			return -1
		case r == 'I' || r == 'L':
			return '1'
		case r == 'O':
			return '0'
		}
		return r
	}, strings.ToUpper(withoutGaps(text)))
	if len(code) != shortLength || strings.Trim(code, crockford) != "" {
		return "", crow.Errorf(crow.Invalid, "a short code has 12 letters and digits, as in XXXX-XXXX-XXXX, and never a U")
	}
	return grouped(code), nil
}

func grouped(code string) ShortCode {
	return ShortCode(code[:4] + "-" + code[4:8] + "-" + code[8:shortLength])
}

// Secret returns the code's key. To hinder guessing, that takes 128 MiB of
// memory and a good part of a second.
func (c ShortCode) Secret() (*Secret, error) {
	raw, err := scrypt.Key([]byte(strings.ReplaceAll(string(c), "-", "")), []byte("crow-shortcode-invite-v1"), 1<<17, 8, 1, 32)
	if err != nil {
		return nil, err
	}
	return secretFrom(raw)
}

type rendezvous struct {
	Code    string `json:"inviteCode"`
	Expires int64  `json:"expires"`
}

// LeaveInvite returns the event in which a short code's key leaves an invite
// code for itself, to last for ShortLife.
func (s *Secret) LeaveInvite(code string, now time.Time) (Event, error) {
	return s.Direct(s.Public(), compact(rendezvous{code, now.Add(ShortLife).UnixMilli()}), now)
}

// FindInvite returns the invite code that a short code's key left among events.
// The error is [crow.NotFound] if there is none that still lasts, and
// [crow.Conflict] if there are different ones: someone else knows the code.
func (s *Secret) FindInvite(events []Event, now time.Time) (string, error) {
	var found string
	for _, e := range events {
		var left rendezvous
		m, err := s.Open(e)
		if err != nil || m.From != s.Public() || json.Unmarshal([]byte(m.Text), &left) != nil ||
			left.Code == "" || left.Expires <= now.UnixMilli() {
			continue
		}
		if found != "" && found != left.Code {
			return "", crow.Errorf(crow.Conflict, "the short code leads to different invites, so someone else may know it: ask for a new one")
		}
		found = left.Code
	}
	if found == "" {
		return "", crow.Errorf(crow.NotFound, "no invite has that short code: it is mistyped, over ten minutes old, or on relays that this Crow does not use")
	}
	return found, nil
}
