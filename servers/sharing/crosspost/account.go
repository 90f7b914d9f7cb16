package crosspost

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/crow-mcp/crow"
)

// The targets.
const (
	mastodon   = "mastodon"
	gotosocial = "gotosocial"
)

const (
	requestTime = 30 * time.Second
	maxAnswer   = 1 << 20
)

// An account is the owner's, at an address that they have set.
type account struct {
	endpoint *url.URL
	token    string
}

func (s server) account(target string) (account, error) {
	prefix := map[string]string{mastodon: "MASTODON", gotosocial: "GTS"}[target]
	address, token := strings.TrimSpace(s.Getenv(prefix+"_URL")), strings.TrimSpace(s.Getenv(prefix+"_ACCESS_TOKEN"))
	if address == "" || token == "" {
		return account{}, fmt.Errorf("set %[1]s_URL and %[1]s_ACCESS_TOKEN in Crow's .env, and restart it", prefix)
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return account{}, fmt.Errorf("%s_URL is not an address such as https://example.social", prefix)
	}
	// Neither app runs below a path, so one that is given is a profile's.
	return account{&url.URL{Scheme: base.Scheme, Host: base.Host, Path: "/api/v1/statuses"}, token}, nil
}

// fingerprint tells accounts apart without holding the token.
func (a account) fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(a.endpoint.String()+" "+a.token)))
}

// A verdict is what one attempt shows.
type verdict int

const (
	posted  verdict = iota
	refused         // not posted, and it never will be
	putOff          // not posted, but it may be later
	unknown         // perhaps posted
)

type outcome struct {
	verdict
	id, url string
	cause   string
}

// post makes one request. It has a connection of its own, since net/http repeats
// a request with an Idempotency-Key if a reused connection breaks.
func (a account) post(ctx context.Context, key, body string) outcome {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.endpoint.String(), strings.NewReader(body))
	if err != nil {
		return outcome{verdict: refused, cause: err.Error()}
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	request.Header.Set("User-Agent", "Crow")
	client := http.Client{
		Timeout:       requestTime,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	switch {
	case err != nil && connected.Load():
		return outcome{verdict: unknown, cause: err.Error()}
	case err != nil:
		return outcome{verdict: putOff, cause: err.Error()}
	}
	defer response.Body.Close()
	return a.read(response)
}

func (a account) read(response *http.Response) outcome {
	var answer struct{ ID, URL, Error string }
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&answer) // a proxy's error page is not JSON
	detail := cmp.Or(answer.Error, response.Header.Get("Location"), http.StatusText(response.StatusCode))
	cause := fmt.Sprintf("%s answered %d: %s", a.endpoint.Host, response.StatusCode, crow.Clip(strings.ReplaceAll(detail, a.token, "(token)"), 200))
	switch code := response.StatusCode; {
	case code/100 == 2 && answer.ID != "":
		return outcome{verdict: posted, id: crow.Clip(answer.ID, 200), url: crow.Clip(answer.URL, 500)}
	case code/100 == 2:
		return outcome{verdict: unknown, cause: cause + ", but with no status"}
	case code == http.StatusTooManyRequests:
		return outcome{verdict: putOff, cause: cause}
	case code/100 == 5:
		return outcome{verdict: unknown, cause: cause}
	}
	return outcome{verdict: refused, cause: cause}
}
