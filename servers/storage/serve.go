package storage

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"
)

// Open returns a file and its bytes, which the caller closes. It fails as
// [Files.Stat] does, or with [crow.Unavailable] if the store is at fault.
func (f Files) Open(ctx context.Context, key string) (File, io.ReadSeekCloser, error) {
	r, err := f.s.readable(ctx, key)
	if err != nil {
		return File{}, nil, err
	}
	content, err := f.s.open(ctx, r)
	return r.File, content, err
}

// Serve answers a GET or HEAD with a file, and honours ranges and conditions.
// Whatever the file holds, a browser will not run it. Serve checks no permission:
// that was done by the method that returned the file. It keeps a Cache-Control
// header that is set already, and returns an error only before it has written.
func (f Files) Serve(w http.ResponseWriter, r *http.Request, file File) error {
	stored, err := find(r.Context(), f.s.DB, file.Key)
	if err != nil {
		return err
	}
	content, err := f.s.open(r.Context(), stored)
	if err != nil {
		return err
	}
	defer content.Close()
	h := w.Header()
	h.Set("Content-Type", stored.MIME)
	h.Set("Content-Disposition", stored.disposition())
	h.Set("Content-Security-Policy", "sandbox; default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("ETag", `"`+stored.SHA256+`"`)
	if h.Get("Cache-Control") == "" {
		h.Set("Cache-Control", "private, no-cache")
	}
	http.ServeContent(w, r, "", stored.CreatedAt.In(time.UTC), content)
	return nil
}

// disposition has a browser show pictures, sound and film, and save all else.
func (f File) disposition() string {
	how := "attachment"
	if family, _, _ := strings.Cut(f.MIME, "/"); (family == "image" || family == "audio" || family == "video") && !isText(f.MIME) {
		how = "inline"
	}
	return mime.FormatMediaType(how, map[string]string{"filename": f.Name})
}

// open returns a file's bytes, from wherever they are by the time they are read.
func (s server) open(ctx context.Context, r record) (io.ReadSeekCloser, error) {
	f := &follower{moved: func(from place) (io.ReadSeekCloser, place) {
		now, err := find(ctx, s.DB, r.Key)
		if err != nil || now.place() == from {
			return nil, from
		}
		content, _ := s.openAt(ctx, now.place()) // the first failure is the one to report
		return content, now.place()
	}}
	var err error
	f.from = r.place()
	if f.ReadSeekCloser, err = s.openAt(ctx, f.from); err != nil && !f.follow() {
		return nil, err
	}
	return f, nil
}

// A follower reads on in the other store if its file is moved meanwhile.
type follower struct {
	io.ReadSeekCloser
	from   place
	offset int64
	// moved opens the file at its new place, or returns nil.
	moved func(from place) (io.ReadSeekCloser, place)
}

func (f *follower) follow() bool {
	content, at := f.moved(f.from)
	if content == nil {
		return false
	}
	if f.ReadSeekCloser != nil {
		_ = f.Close() // it was only read
	}
	f.ReadSeekCloser, f.from = content, at
	_, err := content.Seek(f.offset, io.SeekStart)
	return err == nil
}

func (f *follower) Read(p []byte) (int, error) {
	n, err := f.ReadSeekCloser.Read(p)
	f.offset += int64(n)
	if err != nil && !errors.Is(err, io.EOF) && f.follow() {
		return n, nil
	}
	return n, err
}

func (f *follower) Seek(offset int64, whence int) (int64, error) {
	at, err := f.ReadSeekCloser.Seek(offset, whence)
	if err == nil {
		f.offset = at
	}
	return at, err
}
