package nest

import (
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

// noticeMark stands in the form that failed, until it is known whether one of
// its fields shows the message.
const noticeMark = "<!--notice-->"

// A retry is a form that failed, while its page is shown again.
type retry struct {
	typed url.Values
	err   error
	// placed says that a field shows the message.
	placed bool
}

type retryKey struct{}

func (t *retry) stale() bool { return errors.Is(t.err, errStale) }

// fail answers a visit whose view returned an error.
func (v *visit) fail(err error) {
	v.w.Header().Del("Content-Disposition")
	v.drain()
	q, asks := errors.AsType[question](err)
	switch from := v.origin(); {
	case v.retry != nil:
		v.errorPage(v.retry.err, v.retry.typed)
	case v.scripted():
		status, _ := describe(err)
		http.Error(v.w, sentence(err), status)
	case asks && v.posted():
		v.askOwner(q)
	case v.posted() && from != "":
		r := v.r.Clone(context.WithValue(v.r.Context(), retryKey{}, &retry{typed: v.r.PostForm, err: err}))
		r.URL, _ = url.Parse(from) // origin has checked it
		r.Method, r.Form, r.PostForm, r.MultipartForm = http.MethodGet, r.URL.Query(), url.Values{}, nil
		v.nest.mux.ServeHTTP(v.w, r)
	case crow.KindOf(err) == crow.NotFound && v.panel != nil && v.r.URL.Path != v.panel.path() && awaitsFlash(v.r):
		http.Redirect(v.w, v.r, v.panel.path(), http.StatusSeeOther) // the owner has just removed this page's item
	default:
		v.errorPage(err, v.r.PostForm)
	}
}

func (v *visit) errorPage(err error, typed url.Values) {
	status, title := describe(err)
	back := Root
	if v.panel != nil && v.r.URL.RequestURI() != v.panel.path() {
		back = v.panel.path()
	}
	v.nest.Frame(v.w, v.r, Page{Status: status, Title: title, Body: part("error", map[string]any{
		"Message": sentence(err), "Back": back, "Typed": rescued(typed),
	})})
}

func describe(err error) (status int, title string) {
	switch crow.KindOf(err) {
	case crow.Invalid:
		return http.StatusUnprocessableEntity, "That did not work"
	case crow.NotFound:
		return http.StatusNotFound, "Not found"
	case crow.Conflict:
		return http.StatusConflict, "Something is in the way"
	case crow.Denied:
		return http.StatusForbidden, "Not allowed"
	case crow.Unavailable:
		return http.StatusServiceUnavailable, "Not available now"
	}
	return http.StatusInternalServerError, "Something went wrong"
}

// message returns an error's text without the signature that is meant for a model.
func message(err error) string {
	text, _, _ := strings.Cut(err.Error(), "\nUsage: ")
	return text
}

func sentence(err error) string { return polish(strings.TrimPrefix(message(err), "id: ")) }

func polish(text string) string {
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return capital(text)
}

func capital(text string) string {
	first, width := utf8.DecodeRuneInString(text)
	if width == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[width:]
}

// about returns the message if it starts with a field's name, in the words of its label.
func (t *retry) about(name, label string) string {
	rest, ok := strings.CutPrefix(message(t.err), name)
	switch {
	case !ok || t.placed || t.stale():
		return ""
	case strings.HasPrefix(rest, ": "):
		rest = rest[2:]
	case strings.HasPrefix(rest, " "):
		rest = label + rest
	default:
		return ""
	}
	t.placed = true
	return polish(rest)
}

// rescued returns what the owner typed into a form that can no longer be shown.
func rescued(typed url.Values) map[string]string {
	texts := map[string]string{}
	for name := range typed {
		was, ours := typed[wasPrefix+name]
		if text := last(typed[name]); ours && text != "" && last(was) != digest(text) {
			texts[label(name)] = text
		}
	}
	return texts
}

// place puts the message into a page that was rendered again.
func (t *retry) place(body string) template.HTML {
	before, after, found := strings.Cut(body, noticeMark)
	var notice template.HTML
	switch {
	case !found:
		return part("failed", sentence(t.err)) + part("typed", rescued(t.typed)) + template.HTML(body)
	case t.stale():
		notice = part("stale", nil)
	case !t.placed:
		notice = part("failed", sentence(t.err))
	}
	return template.HTML(unfold(before)) + notice + template.HTML(after)
}

// unfold opens each <details> that is still unclosed where markup ends.
func unfold(markup string) string {
	const start, end = "<details", "</details"
	closed := 0
	for i := len(markup) - 1; i >= 0; i-- {
		switch rest := markup[i:]; {
		case strings.HasPrefix(rest, end):
			closed++
		case strings.HasPrefix(rest, start) && closed > 0:
			closed--
		case strings.HasPrefix(rest, start):
			markup = markup[:i] + start + " open" + rest[len(start):]
		}
	}
	return markup
}
