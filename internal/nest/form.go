package nest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
)

// A form writes one HTML form. Its exported methods are for templates, and
// docs/reference/pages.md describes them.
type form struct {
	ID string

	v      *visit
	action string
	hidden url.Values
	tool   *catalog.Action // describes the fields; may be nil
	item   map[string]any  // what is edited
	retry  *retry          // set if this is the form that failed
	get    bool
	upload bool
}

// newForm starts a form with its fixed fields, which also tell it from the page's others.
func (v *visit) newForm(action string, fixed url.Values) *form {
	id := "f" + digest(action + fixed.Encode())[:8]
	if v.forms[id]++; v.forms[id] > 1 {
		id = fmt.Sprint(id, "-", v.forms[id])
	}
	f := &form{ID: id, v: v, action: action, hidden: url.Values{
		csrfField: {v.nest.Token(v.ctx)}, formField: {id}, fromField: {v.r.URL.RequestURI()},
	}}
	maps.Copy(f.hidden, fixed)
	if v.retry != nil && v.retry.typed.Get(formField) == id {
		f.retry = v.retry
	}
	return f
}

func (v *visit) postForm(path string, pairs ...any) (*form, error) {
	named, err := dict(pairs...)
	fixed := url.Values{}
	for name, value := range named {
		fixed.Set(name, text(value))
	}
	return v.newForm(path, fixed), err
}

func (v *visit) toolForm(tool string, pairs ...any) (*form, error) {
	f, err := v.postForm(v.r.URL.RequestURI(), append(pairs, toolField, tool)...)
	if err != nil {
		return nil, err
	}
	return f.Like(tool)
}

func (v *visit) editForm(tool, table string, item any, pairs ...any) (*form, error) {
	var row struct {
		ID    crow.ID   `json:"id"`
		Stamp crow.Time `json:"updated_at"`
	}
	var fields map[string]any
	encoded, err := json.Marshal(item)
	if err != nil {
		return nil, err
	}
	for _, to := range []any{&row, &fields} {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		if err := decoder.Decode(to); err != nil {
			return nil, err
		}
	}
	f, err := v.toolForm(tool, append([]any{"id", row.ID}, pairs...)...)
	if err != nil {
		return nil, err
	}
	f.item = fields
	f.hidden.Set(editField, edit{table, row.ID, row.Stamp}.String())
	if f.retry != nil && !f.retry.stale() { // the owner has not been shown a newer version
		f.hidden.Set(editField, f.retry.typed.Get(editField))
	}
	return f, nil
}

func (v *visit) filterForm(tool string) (*form, error) {
	f := v.newForm(v.r.URL.EscapedPath(), url.Values{"filter": {tool}})
	f.get, f.hidden = true, url.Values{}
	if tool == "" {
		return f, nil
	}
	return f.Like(tool)
}

func (f *form) Like(tool string) (_ *form, err error) {
	f.tool, err = f.v.nest.Catalog.Resolve("", tool)
	return f, err
}

func (f *form) To(path string) *form {
	f.action = path
	f.hidden.Del(toolField)
	return f
}

func (f *form) Then(path string, message ...string) *form {
	f.hidden.Set(nextField, path)
	f.hidden.Set(doneField, last(message))
	return f
}

func (f *form) Upload() *form {
	f.upload = true
	return f
}

func (f *form) Open(class ...string) template.HTML {
	markup := f.start(last(class))
	if f.retry != nil {
		markup += noticeMark
	}
	return markup
}

func (f *form) start(class string) template.HTML {
	return part("form", map[string]any{
		"ID": f.ID, "Action": f.action, "Class": class, "Get": f.get, "Upload": f.upload, "Hidden": hidden(f.hidden), "Failed": f.retry != nil,
	})
}

// hidden writes hidden fields. A list can have hundreds, for which a template is too slow.
func hidden(fields url.Values) template.HTML {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, value := range fields[name] {
			out.WriteString(`<input type="hidden" name="` + template.HTMLEscapeString(name) + `" value="` + template.HTMLEscapeString(value) + `">`)
		}
	}
	return template.HTML(out.String())
}

func (f *form) Submit(label string, class ...string) template.HTML {
	style := "primary"
	if f.get {
		style = ""
	}
	if f.retry != nil && f.retry.stale() {
		label = "Overwrite with my version"
	}
	return part("submit", []string{label, append(class, style)[0]})
}

// Button leaves an error to the top of the page, where there is room for it.
func (f *form) Button(label string, class ...string) template.HTML {
	f.retry = nil
	return f.start("inline") + part("button", []string{label, last(class)}) + "</form>"
}

// sent returns what the form held when it was last sent, or nil.
func (f *form) sent() url.Values {
	switch {
	case f.get:
		return f.v.r.Form
	case f.retry != nil:
		return f.retry.typed
	}
	return nil
}

func (f *form) Value(name string) string {
	if values, ok := f.sent()[name]; ok {
		return last(values)
	}
	return text(f.item[name])
}

func (f *form) Has(name string, value any) bool { return slices.Contains(f.sent()[name], text(value)) }
