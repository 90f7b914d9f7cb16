package nest

import (
	"context"
	"errors"
	"io"
	"math"
	"mime/multipart"
	"net/http"
	"net/url"

	"github.com/crow-mcp/crow"
)

const (
	// scriptHeader marks a form that upload.js sends. It is answered with 204 or
	// with an error as plain text, and never with a page.
	scriptHeader = "X-Crow-Upload"
	// maxLead is how much of a streamed form may come before its first file.
	maxLead = 64 << 10
)

// A stream is a multipart form that has been read up to its first file.
type stream struct {
	body  io.Reader
	parts *multipart.Reader
	first *multipart.Part
	err   error // why there is no further part
}

type streamKey struct{}

// asStream reads the fields before a multipart form's first file, among them the
// CSRF token, and returns the request with those as its whole form. So the guard
// decides before any file is read.
func asStream(r *http.Request) (*http.Request, bool) {
	s := &stream{body: r.Body}
	lead := &io.LimitedReader{R: r.Body, N: maxLead}
	r = r.WithContext(context.WithValue(r.Context(), streamKey{}, s))
	r.Body = io.NopCloser(lead)
	if s.parts, s.err = r.MultipartReader(); s.err != nil {
		return nil, false
	}
	r.PostForm, r.MultipartForm = url.Values{}, &multipart.Form{}
	for s.err == nil {
		if s.first, s.err = s.parts.NextPart(); s.err != nil || s.first.FileName() != "" {
			break
		}
		var value []byte
		value, s.err = io.ReadAll(s.first)
		r.PostForm.Add(s.first.FormName(), string(value))
	}
	if s.broken() {
		clear(r.PostForm) // half a form must not pass for a whole one
	}
	lead.N = math.MaxInt64
	return r, true
}

// next returns the field's next file.
func (s *stream) next(field string) (*multipart.Part, error) {
	for s.err == nil {
		part := s.first
		if s.first = nil; part == nil {
			part, s.err = s.parts.NextPart()
		}
		if s.err == nil && part.FormName() == field && part.FileName() != "" {
			return part, nil
		}
	}
	if s.broken() {
		return nil, s.err
	}
	return nil, http.ErrMissingFile
}

func (s *stream) broken() bool {
	return s.err != nil && s.err != io.EOF //nolint:errorlint // the error of a form that is cut short wraps io.EOF
}

// A noFile error names the field in which no file came.
type noFile string

func (field noFile) Error() string { return string(field) + ": choose a file" }
func (noFile) Unwrap() error       { return http.ErrMissingFile }

func (v *visit) Upload(field string) (string, io.Reader, error) {
	missing := &crow.Error{Kind: crow.Invalid, Err: noFile(field)}
	if s, ok := v.ctx.Value(streamKey{}).(*stream); ok {
		part, err := s.next(field)
		if errors.Is(err, http.ErrMissingFile) {
			return "", nil, missing
		} else if err != nil {
			return "", nil, crow.Errorf(crow.Invalid, "The upload broke off: %.200v.", err)
		}
		return part.FileName(), part, nil
	}
	file, header, err := v.r.FormFile(field)
	if err != nil {
		return "", nil, missing
	}
	v.uploads = append(v.uploads, file)
	return header.Filename, file, nil
}

// drain drops the rest of a streamed form, because a browser that is cut off
// while it sends shows no answer.
func (v *visit) drain() {
	if s, ok := v.ctx.Value(streamKey{}).(*stream); ok {
		_, _ = io.Copy(io.Discard, s.body)
	}
}

func (v *visit) scripted() bool { return v.posted() && v.r.Header.Get(scriptHeader) != "" }
