package nest

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/nest/onsite"
)

// A visit implements [crow.Visit].
type visit struct {
	nest  *Nest
	panel *panel // nil at the Nest's own addresses
	w     *response
	r     *http.Request
	ctx   context.Context
	// retry is set while a page is shown again because its form failed.
	retry     *retry
	confirmed bool
	forms     map[string]int // how often each form's id was used
	uploads   []io.Closer
}

// A response knows whether it has begun.
type response struct {
	http.ResponseWriter
	begun bool
}

func (w *response) WriteHeader(status int) {
	w.begun = true
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(p []byte) (int, error) {
	w.begun = true
	return w.ResponseWriter.Write(p)
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// view makes a handler of serve, and answers for it if it fails.
func (n *Nest) view(p *panel, serve func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{nest: n, panel: p, w: &response{ResponseWriter: w}, r: r, ctx: r.Context(), forms: map[string]int{}}
		v.retry, _ = v.ctx.Value(retryKey{}).(*retry)
		err := n.Catalog.Guard(v.ctx, "the page "+r.Pattern, func() error {
			if err := v.watchEdit(); err != nil {
				return err
			}
			return serve(v)
		})
		for _, file := range v.uploads {
			_ = file.Close()
		}
		if err != nil && v.w.begun {
			panic(http.ErrAbortHandler) // so that half a download never passes for a whole one
		} else if err != nil {
			v.fail(err)
		}
	})
}

func (v *visit) Context() context.Context    { return v.ctx }
func (v *visit) Request() *http.Request      { return v.r }
func (v *visit) Writer() http.ResponseWriter { return v.w }

func (v *visit) posted() bool { return v.r.Method == http.MethodPost }

func (v *visit) All(name string) []string {
	if value := v.r.PathValue(name); value != "" {
		return []string{value}
	}
	if v.r.PostForm.Has(name) {
		return crow.Map(v.r.PostForm[name], unixLines)
	}
	return crow.Map(v.r.Form[name], unixLines)
}

func (v *visit) Get(name string) string { return last(v.All(name)) }

// last returns the value that counts: a ticked checkbox follows its hidden "false".
func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (v *visit) ID(name string) crow.ID {
	id, err := strconv.Atoi(v.Get(name))
	if err != nil || id < 0 || id > crow.MaxID {
		return 0
	}
	return crow.ID(id)
}

func (v *visit) Offset() int { return int(v.ID("offset")) }

func (v *visit) Link(kind string, id crow.ID) string {
	for _, p := range v.nest.panels {
		if link, ok := p.Links[kind]; ok {
			return withID(link, id)
		}
	}
	return ""
}

func withID(path string, id crow.ID) string {
	return strings.ReplaceAll(path, "{id}", strconv.FormatInt(int64(id), 10))
}

// Waiting leaves out a panel that fails, so that Home still opens.
func (v *visit) Waiting() (all []crow.Approval) {
	for _, p := range v.nest.panels {
		if p.Waiting != nil {
			_ = v.nest.Catalog.Guard(v.ctx, p.ID+" approvals", func() error {
				waiting, err := p.Waiting(v.ctx)
				all = append(all, waiting...)
				return err
			})
		}
	}
	return all
}

// origin returns the page that held the form, or "" if that is unknown.
func (v *visit) origin() string {
	from := v.r.PostForm.Get(fromField)
	if referrer, err := url.Parse(v.r.Referer()); from == "" && err == nil {
		from = referrer.RequestURI()
	}
	if !within(from) {
		return ""
	}
	return from
}

func (v *visit) Redirect(path string, done crow.Result) error {
	if v.retry != nil {
		return v.retry.err // the page has moved, and what was typed must not go with it
	}
	if v.scripted() {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	path = cmp.Or(path, v.origin(), Root)
	to, ok := onsite.Under("", path)
	if !ok {
		return crow.Errorf(crow.Invalid, "%.60q is not a page of this Crow.", path)
	}
	v.nest.flashes.put(v.w, done)
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

func (v *visit) Download(name, kind string, content io.Reader) error {
	v.w.Header().Set("Content-Type", kind)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, err := io.Copy(v.w, content)
	return err
}
