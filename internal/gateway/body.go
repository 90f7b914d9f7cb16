package gateway

import (
	"io"
	"net/http"
	"time"
)

// stride is how many bytes count as progress: each stride of a transfer has a
// deadline of its own.
const stride = 64 << 10

// limitBody caps r's body. It refuses a request that declares more, and then
// returns false.
func limitBody(w http.ResponseWriter, r *http.Request, limit int64) bool {
	if r.ContentLength > limit {
		fail(w, &http.MaxBytesError{Limit: limit})
		return false
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	return true
}

// allowSlowBody lets r's body take any time while it makes progress.
func allowSlowBody(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 {
		r.Body = &slowBody{ReadCloser: r.Body, connection: http.NewResponseController(w)}
	}
}

type slowBody struct {
	io.ReadCloser
	connection *http.ResponseController
	progress   int // since the deadline was last set
}

func (b *slowBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	// At the body's end net/http lifts the deadline, to watch for the client's leaving.
	if b.progress += n; b.progress >= stride && err == nil {
		b.progress = 0
		_ = b.connection.SetReadDeadline(time.Now().Add(readTimeout))
	}
	return n, err
}
