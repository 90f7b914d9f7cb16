package nest

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/nest/qr"
)

// funcs returns the functions of docs/reference/pages.md. They read v when they are called.
func (v *visit) funcs() template.FuncMap {
	return template.FuncMap{
		"form": v.toolForm, "edit": v.editForm, "post": v.postForm, "filter": v.filterForm,
		"date":  func(t crow.Time) template.HTML { return v.time(t, day) },
		"clock": func(t crow.Time) template.HTML { return v.time(t, clock) },
		"ago":   func(t crow.Time) template.HTML { return v.time(t, ago) },

		"number": number, "count": count, "label": label,
		"clip": func(text any, length int) string { return crow.Clip(fmt.Sprint(text), length) },

		"query":      func(name string) string { return last(v.r.Form[name]) },
		"with_query": v.withQuery,
		"path":       func() string { return v.r.URL.EscapedPath() },
		"link":       v.Link,

		"tabs": v.tabs, "pages": v.pager, "undo": v.undoButton, "bar": bar, "qr": qr.SVG,
		"empty": func(title, hint string) template.HTML { return part("empty", []string{title, hint}) },
		"code":  func(text string, label ...string) template.HTML { return part("code", []string{text, last(label)}) },
		"stat": func(label string, value any, note ...string) template.HTML {
			return part("stat", []any{label, figure(value), last(note)})
		},
		"csrf": func() template.HTML {
			return hidden(url.Values{csrfField: {v.nest.Token(v.ctx)}, fromField: {v.r.URL.RequestURI()}})
		},
		"themes": func() template.HTML {
			return part("themes", map[string]any{
				"Form": v.newForm(themePath, nil), "Chosen": cmp.Or(theme(v.r), "system"),
				"Themes": [][2]string{{"system", "System"}, {"light", "Light"}, {"dark", "Dark"}},
			})
		},

		"list": func(items ...any) []any { return items },
		"dict": dict,
		"add":  func(a, b int) int { return a + b },
	}
}

func dict(pairs ...any) (map[string]any, error) {
	if len(pairs)%2 != 0 {
		return nil, errors.New("names and values must come in pairs")
	}
	all := make(map[string]any, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		all[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return all, nil
}

// text writes a value as a form holds it. A zero id is no value.
func text(value any) string {
	v := reflect.Indirect(reflect.ValueOf(value))
	switch {
	case !v.IsValid() || v.Interface() == crow.ID(0):
		return ""
	case v.Kind() == reflect.Slice:
		return strings.Join(crow.Map(elements(v.Interface()), text), ", ")
	}
	return fmt.Sprint(v.Interface())
}

// elements returns those of a slice, and none for anything else.
func elements(list any) (all []any) {
	if v := reflect.ValueOf(list); v.Kind() == reflect.Slice {
		for _, element := range v.Seq2() {
			all = append(all, element.Interface())
		}
	}
	return all
}

func label(name any) string { return capital(strings.ReplaceAll(fmt.Sprint(name), "_", " ")) }

func float(n any) float64 { return reflect.ValueOf(n).Convert(reflect.TypeFor[float64]()).Float() }

// number writes any number as a whole one, with its thousands apart.
func number(n any) string {
	digits := fmt.Sprintf("%.0f", float(n))
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// figure is number for an integer, and leaves anything else as it is.
func figure(value any) any {
	if reflect.ValueOf(value).CanInt() {
		return number(value)
	}
	return value
}

func count(n any, one, many string) string {
	if float(n) == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

func bar(value, most any) template.HTML {
	share := 0.0
	if float(value) > 0 && float(most) > 0 {
		share = min(max(100*float(value)/float(most), 0.5), 100) // a sliver tells little from nothing
	}
	return part("bar", fmt.Sprintf("%.1f%%", share))
}

func (v *visit) undoButton(act any) (template.HTML, error) {
	switch act := act.(type) {
	case crow.Act:
		return v.nest.undoButton(v.r, act), nil
	case crow.ID:
		return v.nest.undoButton(v.r, crow.Act{Change: act}), nil
	}
	return "", fmt.Errorf("undo takes a crow.Act or a crow.ID, not %T", act)
}

// time writes a moment in the owner's zone, in the words that say gives.
func (v *visit) time(t crow.Time, say func(then, now time.Time) string) template.HTML {
	if t == 0 {
		return ""
	}
	now := v.nest.Env.Now()
	then := t.In(now.Location())
	return part("time", []string{then.Format(time.RFC3339), then.Format("Monday 2 January 2006, 15:04 MST"), say(then, now)})
}

func day(then, _ time.Time) string   { return then.Format("2 Jan 2006") }
func clock(then, _ time.Time) string { return then.Format("2 Jan 2006, 15:04") }

func ago(then, now time.Time) string {
	var span string
	switch d := now.Sub(then).Abs(); {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		span = fmt.Sprint(int(d.Minutes()), " min")
	case d < 24*time.Hour:
		span = count(int(d.Hours()), "hour", "hours")
	case d < 7*24*time.Hour:
		span = count(int(d.Hours()/24), "day", "days")
	default:
		return day(then, now)
	}
	if then.After(now) {
		return "in " + span
	}
	return span + " ago"
}
