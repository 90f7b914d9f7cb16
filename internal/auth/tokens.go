// Package auth keeps what opens the gateway: the named tokens that the owner
// makes, and the consents that the owner gives to OAuth clients. Both are a
// [Token], and are listed, limited and revoked alike.
//
//	secret, err := auth.NewTokens(env).Create(ctx, "laptop", auth.Limits{ReadOnly: true})
package auth

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

// Files holds the migrations of this package and of package oauth.
//
//go:embed migrations
var Files embed.FS

const (
	maxName = 64
	columns = "t.id, t.name, t.limits, t.created_at, t.last_used_at, t.client_id, t.resource"
	// live holds for a token that has not lapsed at the time given as its argument.
	live = "(t.expires_at IS NULL OR t.expires_at > ?)"
)

// A Token is all that is known of a secret once it has been handed out.
type Token struct {
	// ID is never used again, not even by a replacement. A refresh keeps it.
	ID   crow.ID `json:"id"`
	Name string  `json:"name"`
	Limits
	Created crow.Time `json:"created_at"`
	// LastUsed is right to about a minute, and zero for an unused token.
	LastUsed crow.Time `json:"last_used_at"`
	// Client is the OAuth client id of a consent, and empty for other tokens.
	Client string `json:"client_id,omitempty"`
	// Resource is the address for which a consent was given.
	Resource string `json:"resource,omitempty"`
}

// Caller returns whoever holds the token.
func (t Token) Caller() crow.Caller {
	return crow.Caller{Name: t.Name, Via: "http", ReadOnly: t.ReadOnly, Only: t.Only, Projects: t.Projects}
}

// A row is a token as it is stored.
type row struct {
	Token
	Stored     string    `json:"limits"`
	Generation int       `json:"generation"`
	Expires    crow.Time `json:"expires_at"`
}

func (r row) token() (Token, error) {
	var err error
	r.Limits, err = decodeLimits(r.Stored)
	return r.Token, err
}

// Tokens issues and checks tokens. It stores only their SHA-256 and caches no
// verdict, so a change made by another process holds at once. Names are
// compared without regard to ASCII case.
type Tokens struct {
	env *crow.Env

	mu       sync.Mutex
	recorded map[crow.ID]use // the last use that was queued for writing
}

// NewTokens returns the tokens in env's database.
func NewTokens(env *crow.Env) *Tokens {
	return &Tokens{env: env, recorded: map[crow.ID]use{}}
}

// Create issues a token and returns its secret: 64 hexadecimal characters.
// A bad name is a [crow.Invalid] error, and one in use a [crow.Conflict].
// [ReadLimits] makes limits of what a person typed.
func (t *Tokens) Create(ctx context.Context, name string, limits Limits) (secret string, err error) {
	return t.issue(ctx, name, limits, false)
}

// Replace is like [Tokens.Create], but revokes any token that has the name.
// The new token keeps each of the old one's limits that limits leaves unset.
func (t *Tokens) Replace(ctx context.Context, name string, limits Limits) (secret string, err error) {
	return t.issue(ctx, name, limits, true)
}

func (t *Tokens) issue(ctx context.Context, name string, limits Limits, replace bool) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unfitForName) {
		return "", crow.Errorf(crow.Invalid,
			"%.60q cannot name a token: use 1 to %d letters, digits, spaces and - _ . @ '", name, maxName)
	}
	secret := NewSecret()
	err := t.env.DB.Write(ctx, func(tx crow.Tx) error {
		old, err := t.find(ctx, tx, "t.name = ?", name)
		switch {
		case errors.Is(err, ErrUnknownToken):
		case err != nil:
			return err
		case !replace:
			return crow.Errorf(crow.Conflict, "a token named %q exists: choose another name, or revoke that one first", name)
		}
		if _, err := tx.Exec(ctx, "DELETE FROM tokens WHERE name = ?", name); err != nil {
			return err
		}
		id, err := tx.Insert(ctx, "INSERT INTO tokens (name, limits, created_at) VALUES (?, ?, ?)",
			name, limits.or(old.Limits).encode(), t.env.Stamp())
		if err == nil {
			_, err = tx.Exec(ctx, "INSERT INTO token_secrets (token_id, hash) VALUES (?, ?)", id, Hash(secret))
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Named returns the token or consent that has the name, or [ErrUnknownToken].
func (t *Tokens) Named(ctx context.Context, name string) (Token, error) {
	return t.find(ctx, t.env.DB, "t.name = ?", strings.TrimSpace(name))
}

// Get returns the token or consent that has the id, or [ErrUnknownToken].
func (t *Tokens) Get(ctx context.Context, id crow.ID) (Token, error) {
	return t.find(ctx, t.env.DB, "t.id = ?", id)
}

func (t *Tokens) find(ctx context.Context, q crow.Querier, where string, arg any) (Token, error) {
	found, err := crow.One[row](ctx, q, "SELECT "+columns+" FROM tokens t WHERE "+where+" AND "+live, arg, t.env.Stamp())
	if errors.Is(err, sql.ErrNoRows) {
		return Token{}, ErrUnknownToken
	} else if err != nil {
		return Token{}, err
	}
	return found.token()
}

// List returns every token and consent, in the order of their names.
func (t *Tokens) List(ctx context.Context) ([]Token, error) {
	rows, err := crow.All[row](ctx, t.env.DB, "SELECT "+columns+" FROM tokens t WHERE "+live+" ORDER BY t.name", t.env.Stamp())
	tokens := make([]Token, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		tokens[i], err = rows[i].token()
	}
	return tokens, err
}

// Revoke ends the named token or consent, or returns a [crow.NotFound] error.
func (t *Tokens) Revoke(ctx context.Context, name string) error {
	return crow.ExecOr(ctx, t.env.DB, errNoName(name), "DELETE FROM tokens WHERE name = ?", strings.TrimSpace(name))
}

func errNoName(name string) error {
	return crow.Errorf(crow.NotFound, "no token is named %.60q: `crow token list` shows the names", name)
}

func unfitForName(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune(" -_.@'", r)
}
