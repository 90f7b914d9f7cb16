package storage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	uploadRoute   = "POST /storage/upload"
	downloadRoute = "GET /storage/file/{key...}"
	// formSlack is how much a form may hold beside its file.
	formSlack = 64 << 10
)

func (s server) routes() []crow.Route {
	return []crow.Route{
		{Pattern: uploadRoute, Serve: refusing(s.takeForm), MaxBody: -1},
		{Pattern: downloadRoute, Serve: s.redirect},
		{Pattern: "PUT " + linkPath + "{key...}", Serve: refusing(s.takeUpload), MaxBody: -1, Public: true},
		{Pattern: "GET " + linkPath + "{key...}", Serve: s.serveLink, Public: true},
	}
}

// refusing answers a [refusal] with its own status and code.
func refusing(serve func(http.ResponseWriter, *http.Request) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := serve(w, r)
		if why, ok := errors.AsType[refusal](err); ok {
			return writeJSON(w, why.status, map[string]string{"error": err.Error(), "code": why.code})
		} else if crow.KindOf(err) == crow.Denied {
			return writeJSON(w, http.StatusForbidden, map[string]string{"error": err.Error(), "code": "forbidden"})
		}
		return err
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(body)
}

// A receipt answers an upload over HTTP.
type receipt struct {
	Key       string   `json:"key"`
	Name      string   `json:"name"`
	Size      int64    `json:"size"`
	URL       string   `json:"url,omitempty"`
	ProjectID *crow.ID `json:"project_id"`
}

func receiptOf(f File) receipt {
	r := receipt{Key: f.Key, Name: f.Name, Size: f.Size}
	if f.ProjectID != 0 {
		r.ProjectID = &f.ProjectID
	}
	return r
}

// takeForm stores the file of a multipart form, whose other fields may come before or after it.
func (s server) takeForm(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	limit, err := s.maxUpload()
	if err != nil {
		return err
	} else if r.ContentLength > limit+formSlack {
		return tooLarge(limit)
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit+formSlack)
	form, err := r.MultipartReader()
	if err != nil {
		return crow.Errorf(crow.Invalid, "send a multipart form with the field file")
	}
	var u Upload
	part, err := nextFile(form, &u)
	if part == nil {
		return cmp.Or(err, crow.Errorf(crow.Invalid, "the form has no file in the field file"))
	}
	u.Name, u.MIME = part.FileName(), part.Header.Get("Content-Type")
	if u.Project != 0 { // so that a refusal need not wait for the bytes
		if _, err := s.projects.MayAdd(ctx, s.DB, u.Project); err != nil {
			return err
		}
	}
	in, err := s.receive(ctx, u, part)
	if err != nil {
		return err
	}
	defer in.release()
	if part, err = nextFile(form, &u); err != nil || part != nil {
		return cmp.Or(err, crow.Errorf(crow.Invalid, "the form has several files: send one at a time"))
	} else if err := mayAttach(ctx, u); err != nil {
		return err
	}
	file, err := s.keep(ctx, u, in)
	if err != nil {
		return err
	}
	answer := receiptOf(file)
	answer.URL = s.firstAccess(ctx, file).URL
	return writeJSON(w, http.StatusCreated, answer)
}

// nextFile reads fields into u, up to the next file or, with nil, the form's end.
func nextFile(form *multipart.Reader, u *Upload) (*multipart.Part, error) {
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short gives a wrapped EOF
			return nil, nil
		} else if err == nil && part.FormName() == "file" {
			return part, nil
		}
		var value []byte
		if err == nil {
			value, err = io.ReadAll(io.LimitReader(part, formSlack))
		}
		if err != nil {
			return nil, crow.Errorf(crow.Invalid, "the form is incomplete or too large, and nothing was stored: %w", err)
		}
		if err := u.setField(part.FormName(), strings.TrimSpace(string(value))); err != nil {
			return nil, err
		}
	}
}

func (u *Upload) setField(name, value string) error {
	if text := map[string]*string{"bucket": &u.Bucket, "reference_type": &u.ReferenceType}[name]; text != nil {
		*text = value
	}
	if id := map[string]*crow.ID{"project_id": &u.Project, "reference_id": &u.ReferenceID}[name]; id != nil && value != "" {
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 || n > crow.MaxID {
			return crow.Errorf(crow.Invalid, "%s must be a whole number above 0, not %.60q", name, value)
		}
		*id = crow.ID(n)
	}
	return nil
}

// redirect sends a caller with a token on to a signed link.
func (s server) redirect(w http.ResponseWriter, r *http.Request) error {
	life := linkLife
	if text := r.URL.Query().Get("expiry"); text != "" {
		seconds, err := strconv.ParseInt(text, 10, 64)
		if err != nil || seconds < 1 {
			return crow.Errorf(crow.Invalid, "expiry must be a number of seconds, not %.60q", text)
		}
		life = time.Duration(min(seconds, int64(maxLinkLife/time.Second))) * time.Second
	}
	file, err := s.readable(r.Context(), r.PathValue("key"))
	if err != nil {
		return err
	}
	link, err := s.sign(r.Context(), http.MethodGet, file.Key, life)
	if err != nil {
		return err
	}
	s.projects.AuditRead(r.Context(), file.ProjectID, file.ID)
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, link, http.StatusFound)
	return nil
}

// firstAccess returns the way to a file that was just stored, or none: the upload has succeeded either way.
func (s server) firstAccess(ctx context.Context, file File) access {
	r, err := find(ctx, s.DB, file.Key)
	if err != nil {
		return access{}
	}
	a, err := s.accessTo(ctx, r, linkLife)
	if err != nil {
		return access{}
	}
	return a
}
