package web

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
)

// allowing returns a client that may reach site, until the test ends.
func allowing(t *testing.T, site *httptest.Server) *Client {
	t.Cleanup(site.Close)
	return New(func(string) string { return site.Listener.Addr().String() }, "1.2")
}

func wantUnavailable(t *testing.T, c *Client, req crow.WebRequest, part string) {
	t.Helper()
	res, err := c.Get(t.Context(), req)
	if crow.KindOf(err) != crow.Unavailable || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "secret") || res.Body != nil {
		t.Errorf("got %d bytes and %v, want an error with %q", len(res.Body), err, part)
	}
}

func TestGet(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/new", http.StatusFound)
			return
		}
		w.Header().Set("ETag", "v1")
		w.WriteHeader(http.StatusGone)
		fmt.Fprintf(w, "%s|%s|%s", r.UserAgent(), r.Header.Get("Accept"), r.Referer())
	}))
	url := strings.Replace(site.URL, "//", "//me:secret@", 1) + "/old"
	res, err := allowing(t, site).Get(t.Context(), crow.WebRequest{URL: url, Header: http.Header{"accept": {"text/plain"}}})
	if err != nil || res.URL != site.URL+"/new" || res.Status != http.StatusGone || res.Header.Get("ETag") != "v1" || string(res.Body) != "Crow/1.2|text/plain|" {
		t.Errorf("got %+v (%s), %v", res, res.Body, err)
	}
}

func TestSizeCountsAfterDecompression(t *testing.T) {
	const size = 100_000
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/plain" {
			w.Header().Set("Content-Length", fmt.Sprint(size))
			_, _ = w.Write(make([]byte, size))
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		defer packed.Close()
		_, _ = packed.Write(make([]byte, size))
	}))
	c := allowing(t, site)
	for _, path := range []string{"/plain", "/packed"} {
		req := crow.WebRequest{URL: site.URL + path, MaxBytes: size, Header: http.Header{"Accept-Encoding": {"gzip"}}}
		if res, err := c.Get(t.Context(), req); err != nil || len(res.Body) != size {
			t.Errorf("%s: got %d bytes, %v", path, len(res.Body), err)
		}
		req.MaxBytes--
		wantUnavailable(t, c, req, "limit of 99999 bytes")
	}
}

func TestBrokenSites(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "/short":
			w.Header().Set("Content-Length", "10")
			fmt.Fprint(w, "half")
		case "/stall":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	c := allowing(t, site)
	wantUnavailable(t, c, crow.WebRequest{URL: site.URL + "/loop?key=secret"}, "more than 10 times")
	wantUnavailable(t, c, crow.WebRequest{URL: site.URL + "/short?key=secret"}, "unexpected EOF")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Get(cancelled, crow.WebRequest{URL: site.URL}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}

	wantUnavailable(t, c, crow.WebRequest{URL: site.URL + "/stall", Timeout: 10 * time.Millisecond}, "within 10ms")
	hasty := allowing(t, site)
	hasty.timeout = 20 * time.Millisecond
	wantUnavailable(t, hasty, crow.WebRequest{URL: site.URL + "/stall", Timeout: time.Hour}, "within 20ms")
}

func TestOnlyPermanentRedirectsMoveAnAddress(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var status int // /301/302/end redirects to /302/end
		if _, err := fmt.Sscanf(r.URL.Path, "/%d/", &status); err == nil {
			http.Redirect(w, r, r.URL.Path[4:], status)
		}
	}))
	c := allowing(t, site)
	for path, want := range map[string]string{
		"/end": "", "/302/301/end": "", "/301/308/end": site.URL + "/end", "/301/307/301/end": site.URL + "/307/301/end",
	} {
		if res, err := c.Get(t.Context(), crow.WebRequest{URL: site.URL + path}); err != nil || res.MovedTo != want {
			t.Errorf("%s moved to %q, want %q (%v)", path, res.MovedTo, want, err)
		}
	}
}

func TestCertificatesAreChecked(t *testing.T) {
	site := httptest.NewTLSServer(http.NotFoundHandler())
	wantUnavailable(t, allowing(t, site), crow.WebRequest{URL: site.URL + "?key=secret"}, "certificate")
}
