package crow

import (
	"context"
	"net/http"
	"time"
)

// Web is the one way to fetch a URL that came from a model, a feed or a peer.
// It speaks http and https only, limits size, time and redirects, and reaches
// no private or otherwise special address unless the owner has allowed it.
type Web interface {
	// Get follows redirects and reads the whole answer. A status such as 404
	// is an answer, not an error. The error is [Invalid] for a bad URL,
	// [Denied] for an address that is not allowed, and otherwise [Unavailable].
	Get(ctx context.Context, req WebRequest) (WebResponse, error)
	// RoundTrip makes one request through the same guard of addresses, for a
	// connection that stays open, such as a WebSocket. Size and time are the
	// caller's to limit.
	RoundTrip(req *http.Request) (*http.Response, error)
}

// A WebRequest asks for one URL.
type WebRequest struct {
	URL    string
	Header http.Header
	// MaxBytes is the largest body, once decompressed. Zero means 10 MB.
	MaxBytes int64
	// Timeout is the time for the whole answer. Zero means 30 seconds, which is also the most.
	Timeout time.Duration
}

// A WebResponse is a whole answer.
type WebResponse struct {
	// URL is where the answer came from, after any redirects.
	URL string
	// MovedTo is as far as permanent redirects led, before any temporary one:
	// the address to ask for next time. It is empty if there were none.
	MovedTo string
	Status  int
	Header  http.Header
	Body    []byte
}
