package gateway

import (
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// flushDelay lets an answer and the end of its response share one packet.
	flushDelay = 5 * time.Millisecond
	// heartbeatEvery is below the time after which proxies and clients drop a
	// silent stream.
	heartbeatEvery = 25 * time.Second
)

// A replyWriter is the response of an MCP endpoint, a route or a page. It gives each write a
// deadline of its own, joins flushes that come close together, and keeps a
// silent event stream alive. The handler's caller must call finish.
type replyWriter struct {
	http.ResponseWriter

	mu       sync.Mutex
	begun    bool
	events   bool // the response is an event stream
	due      bool // a flush is waiting for the timer
	finished bool
	timer    *time.Timer
}

func (w *replyWriter) WriteHeader(status int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.prepare()
	w.ResponseWriter.WriteHeader(status)
}

func (w *replyWriter) Write(p []byte) (written int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return 0, io.ErrClosedPipe
	}
	for {
		w.prepare()
		n, err := w.ResponseWriter.Write(p[written:min(written+stride, len(p))])
		if written += n; err != nil || written == len(p) {
			return written, err
		}
	}
}

// Flush sends what has been written, within flushDelay.
func (w *replyWriter) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.due || w.finished {
		return
	}
	w.due = true
	if !w.begun {
		w.prepare()
		w.ResponseWriter.WriteHeader(http.StatusOK)
	}
	if w.timer == nil {
		w.timer = time.AfterFunc(flushDelay, w.tick)
	} else {
		w.timer.Reset(flushDelay)
	}
}

// Unwrap serves [http.ResponseController].
func (w *replyWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *replyWriter) tick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return
	}
	w.prepare()
	// A failed write ends the request's context, which the handler watches.
	if !w.due && w.events {
		_, _ = io.WriteString(w.ResponseWriter, ": alive\n\n")
	}
	_ = http.NewResponseController(w.ResponseWriter).Flush()
	w.due = false
	if w.events {
		w.timer.Reset(heartbeatEvery)
	}
}

// prepare comes before each write, with the lock held.
func (w *replyWriter) prepare() {
	if !w.begun {
		w.begun = true
		if w.events = w.Header().Get("Content-Type") == "text/event-stream"; w.events {
			w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
		}
	}
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout))
}

func (w *replyWriter) hasBegun() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.begun
}

func (w *replyWriter) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.prepare() // net/http has yet to write the end
	w.finished = true
	if w.timer != nil {
		w.timer.Stop()
	}
}
