package gateway

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/iotest"
	"time"
)

// A deadlineCounter counts how often each deadline is put off.
type deadlineCounter struct {
	http.ResponseWriter
	reads, writes int
}

func (d *deadlineCounter) SetReadDeadline(time.Time) error  { d.reads++; return nil }
func (d *deadlineCounter) SetWriteDeadline(time.Time) error { d.writes++; return nil }

func TestEachStrideOfATransferPutsOffItsDeadline(t *testing.T) {
	content := make([]byte, 3*stride+1)
	w := &deadlineCounter{ResponseWriter: httptest.NewRecorder()}
	r := httptest.NewRequest(http.MethodPut, "/", iotest.OneByteReader(bytes.NewReader(content)))
	allowSlowBody(w, r)
	if _, err := io.Copy(io.Discard, r.Body); err != nil || w.reads != 3 {
		t.Errorf("reading put the deadline off %d times, with the error %v", w.reads, err)
	}
	if n, err := (&replyWriter{ResponseWriter: w}).Write(content); err != nil || n != len(content) || w.writes != 4 {
		t.Errorf("writing %d bytes put the deadline off %d times, with the error %v", n, w.writes, err)
	}
}
