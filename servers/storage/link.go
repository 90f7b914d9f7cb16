package storage

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

const (
	linkPath    = "/storage/link/"
	linkLife    = time.Hour
	maxLinkLife = 24 * time.Hour
)

// secret returns the key that signs links, and makes it on first use.
func (s server) secret(ctx context.Context) (string, error) {
	const read = "SELECT secret FROM storage_secret"
	if found, err := crow.All[string](ctx, s.DB, read); err != nil || len(found) > 0 {
		return strings.Join(found, ""), err
	}
	if _, err := crow.Exec(ctx, s.DB, "INSERT INTO storage_secret VALUES (1, ?) ON CONFLICT DO NOTHING", rand.Text()); err != nil {
		return "", err
	}
	return crow.One[string](ctx, s.DB, read)
}

// A grant is what a link says of itself.
type grant struct {
	until   int64   // in seconds
	contact crow.ID // on whose behalf it was made
	maker   crow.ID // the token or pairing that asked for it, or zero
	via     string  // and which of the two that is
}

func (g grant) String() string {
	return fmt.Sprintf("%d.%d.%d.%s.", g.until, g.contact, g.maker, g.via)
}

// grantIn reads the start of a link's token. What is malformed gives a grant with another token.
func grantIn(token string) (g grant) {
	_, _ = fmt.Sscanf(token, "%d.%d.%d.%s", &g.until, &g.contact, &g.maker, &g.via)
	g.via, _, _ = strings.Cut(g.via, ".")
	return g
}

var errRevoked = crow.Errorf(crow.Denied, "the token or the pairing that this link comes from was revoked; ask for a new link")

// token returns what lets one method be used on one key.
func (s server) token(ctx context.Context, method, key string, g grant) (string, error) {
	secret, err := s.secret(ctx)
	terms := g.String()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(method + " " + terms + key))
	return terms + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18]), err
}

// sign returns the path and query of a link for the caller.
func (s server) sign(ctx context.Context, method, key string, life time.Duration) (string, error) {
	caller := crow.CallerOf(ctx)
	g := grant{until: s.Now().Add(life).Unix(), contact: caller.Contact}
	makers, err := s.Admitted(ctx, caller.Via)
	if err != nil {
		return "", err
	} else if makers != nil {
		if g.via, g.maker = caller.Via, makers[caller.Name]; g.maker == 0 {
			return "", errRevoked
		}
	}
	token, err := s.token(ctx, method, key, g)
	return linkPath + key + "?token=" + token, err
}

// bearer checks a request's link. It returns a context with the rights of the
// person who made it, as they are now, which is to be used for its key alone.
func (s server) bearer(r *http.Request, method string) (context.Context, error) {
	given := r.URL.Query().Get("token")
	g := grantIn(given)
	want, err := s.token(r.Context(), method, r.PathValue("key"), g)
	switch {
	case err != nil:
		return nil, err
	case !hmac.Equal([]byte(given), []byte(want)):
		return nil, crow.Errorf(crow.Denied, "this link is not valid for a %s: it may have been cut short or changed", method)
	case s.Now().Unix() > g.until:
		return nil, crow.Errorf(crow.Denied, "this link has expired; ask for a new one")
	case g.maker != 0:
		makers, err := s.Admitted(r.Context(), g.via)
		if err != nil {
			return nil, err
		} else if !slices.Contains(slices.Collect(maps.Values(makers)), g.maker) {
			return nil, errRevoked
		}
	}
	return crow.WithCaller(r.Context(), crow.Caller{Name: "link", Via: "public", Contact: g.contact}), nil
}

// serveLink answers a download link.
func (s server) serveLink(w http.ResponseWriter, r *http.Request) error {
	ctx, err := s.bearer(r, http.MethodGet)
	if err != nil {
		return err
	}
	file, err := s.files().Stat(ctx, r.PathValue("key"))
	if err != nil {
		return err
	}
	w.Header().Set("Referrer-Policy", "no-referrer")
	return s.files().Serve(w, r, file)
}

// An access says how to get a file's bytes: from a URL until some time, or from a path.
type access struct {
	URL     string    `json:"url,omitempty"`
	Expires crow.Time `json:"expires_at,omitzero"`
	Path    string    `json:"path,omitempty"`
}

// accessTo returns a link to the gateway if one runs, and otherwise what the store itself offers.
func (s server) accessTo(ctx context.Context, r record, life time.Duration) (a access, err error) {
	if base := s.GatewayURL(ctx); base != "" {
		link, err := s.sign(ctx, http.MethodGet, r.Key, life)
		return access{URL: base + link, Expires: s.Stamp().Add(life)}, err
	} else if r.Store == Disk {
		a.Path, err = s.disk().Path(r.Object)
		return a, err
	}
	store, err := s.store(r.Store)
	if err != nil {
		return a, err
	}
	a.Expires = s.Stamp().Add(life)
	a.URL, err = store.Link(ctx, r.Object, blob.Download{Expiry: life, Type: r.MIME, Disposition: r.disposition()})
	return a, err
}

func (s server) describe(a access) string {
	if a.URL == "" {
		return "Local path, to read or copy (links need `crow serve` running): " + a.Path
	}
	return fmt.Sprintf("Download URL, until %s: %s", s.Clock(a.Expires), a.URL)
}

type urlInput struct {
	fileInput
	Expiry int `json:"expiry" min:"60" max:"86400" default:"3600"`
}

func (s server) getURL(ctx context.Context, in urlInput) (crow.Result, error) {
	r, err := s.named(ctx, in.Key)
	if err != nil {
		return crow.Result{}, err
	}
	s.projects.AuditRead(ctx, r.ProjectID, r.ID)
	a, err := s.accessTo(ctx, r, time.Duration(in.Expiry)*time.Second)
	return crow.Result{Text: s.describe(a), Data: a}, err
}
