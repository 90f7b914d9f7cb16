// Package web fetches URLs that Crow has no reason to trust.
package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	defaultMaxBytes = 10_000_000
	maxHeaderBytes  = 256 << 10
	maxRedirects    = 10
	maxTime         = 30 * time.Second
)

// A Client is a [crow.Web]. It is safe for concurrent use.
type Client struct {
	agent   string
	timeout time.Duration
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	// transport reads the settings when it is first needed.
	transport func() (http.RoundTripper, error)
}

// New returns a client that takes its settings from getenv. It does no I/O.
func New(getenv func(string) string, version string) *Client {
	c := &Client{
		agent:   "Crow/" + version,
		timeout: maxTime,
		resolve: net.DefaultResolver.LookupNetIP,
		dial:    new(net.Dialer).DialContext,
	}
	c.transport = sync.OnceValues(func() (http.RoundTripper, error) { return c.newTransport(getenv) })
	return c
}

// Get implements [crow.Web].
func (c *Client) Get(ctx context.Context, in crow.WebRequest) (crow.WebResponse, error) {
	transport, err := c.transport()
	if err != nil {
		return crow.WebResponse{}, err
	}
	timeout := min(cmp.Or(in.Timeout, c.timeout), c.timeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, err := c.request(limited, in)
	if err != nil {
		return crow.WebResponse{}, err
	}
	res, err := fetch(transport, req, cmp.Or(in.MaxBytes, defaultMaxBytes))
	if err != nil {
		return crow.WebResponse{}, cmp.Or(ctx.Err(), explain(err, req.URL.Host, timeout))
	}
	return res, nil
}

// RoundTrip implements [crow.Web].
func (c *Client) RoundTrip(req *http.Request) (*http.Response, error) {
	transport, err := c.transport()
	if err != nil {
		return nil, err
	}
	return transport.RoundTrip(req)
}

func (c *Client) request(ctx context.Context, in crow.WebRequest) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSpace(in.URL), nil)
	if err != nil || !fetchable(req.URL) {
		return nil, crow.Errorf(crow.Invalid, "%.60q is not a web address that starts with http:// or https://", in.URL)
	}
	req.Header.Set("User-Agent", c.agent)
	for name, values := range in.Header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	req.Header.Del("Accept-Encoding") // The transport decompresses only what it asked for itself.
	return req, nil
}

func fetchable(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func fetch(transport http.RoundTripper, req *http.Request, maxBytes int64) (crow.WebResponse, error) {
	client := http.Client{Transport: transport, CheckRedirect: checkRedirect}
	res, err := client.Do(req)
	if err != nil {
		return crow.WebResponse{}, err
	}
	defer res.Body.Close()
	tooLarge := crow.Errorf(crow.Unavailable, "the answer from %.60q is larger than the limit of %d bytes", res.Request.URL.Host, maxBytes)
	if res.ContentLength > maxBytes {
		return crow.WebResponse{}, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, res.Body, maxBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		err = tooLarge
	}
	final := *res.Request.URL
	final.User = nil
	return crow.WebResponse{URL: final.String(), MovedTo: movedTo(res.Request), Status: res.StatusCode, Header: res.Header, Body: body}, err
}

// movedTo walks back from the last request, to find [crow.WebResponse.MovedTo].
func movedTo(req *http.Request) (address string) {
	for ; req.Response != nil; req = req.Response.Request {
		if status := req.Response.StatusCode; status != http.StatusMovedPermanently && status != http.StatusPermanentRedirect {
			address = ""
		} else if address == "" {
			address = req.URL.String()
		}
	}
	return address
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	req.Header.Del("Referer") // The last URL may hold a secret.
	switch {
	case len(via) > maxRedirects:
		return crow.Errorf(crow.Unavailable, "%.60q redirects more than %d times", via[0].URL.Host, maxRedirects)
	case !fetchable(req.URL):
		return crow.Errorf(crow.Denied, "%.60q redirects to %.60q, which is not an http or https address", via[0].URL.Host, req.URL.Redacted())
	}
	return nil
}

// explain turns a failure into a [crow.Error] that does not repeat the URL.
func explain(err error, host string, timeout time.Duration) error {
	if known, ok := errors.AsType[*crow.Error](err); ok {
		return known
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return crow.Errorf(crow.Unavailable, "cannot find the host %.60q: %s", dns.Name, dns.Err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return crow.Errorf(crow.Unavailable, "%.60q did not answer in full within %s", host, timeout)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return crow.Errorf(crow.Unavailable, "cannot fetch from %.60q: %.200s", host, err.Error())
}
