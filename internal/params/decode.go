package params

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/suggest"
)

// Decode checks args and returns a pointer to the struct that holds them. Its
// errors are [crow.Invalid], and name the parameter.
func (p *Param) Decode(args Args) (any, error) {
	to := reflect.New(p.goType)
	return to.Interface(), p.decodeFields(args, to.Elem(), "")
}

func (p *Param) decodeFields(args Args, to reflect.Value, prefix string) error {
	given := make([]*Param, 0, len(p.Fields))
	for _, arg := range args {
		f := p.Meant(arg.Name)
		switch {
		case f == nil:
			return crow.Errorf(crow.Invalid, "Unknown parameter %.60q.%s", prefix+arg.Name, suggest.Hint(arg.Name, p.names()))
		case f.absent(arg.Value):
			continue
		case slices.Contains(given, f):
			return crow.Errorf(crow.Invalid, "%s is given twice", prefix+f.Name)
		}
		given = append(given, f)
		if err := f.decode(arg.Value, f.within(to), prefix+f.Name); err != nil {
			return err
		}
	}
	for _, f := range p.Fields {
		switch {
		case slices.Contains(given, f):
		case f.Required:
			return crow.Errorf(crow.Invalid, "%s is required", prefix+f.Name)
		case f.Default != "":
			f.within(to).Set(f.preset)
		}
	}
	return nil
}

func (p *Param) names() []string {
	names := make([]string, len(p.Fields))
	for i, f := range p.Fields {
		names[i] = f.Name
	}
	return names
}

// within returns the place for p's value in its struct.
func (p *Param) within(parent reflect.Value) reflect.Value {
	place := parent.FieldByIndex(p.index)
	if p.pointer {
		place.Set(reflect.New(p.goType))
		return place.Elem()
	}
	return place
}

// absent reports whether value is one of the ways in which clients leave a
// parameter out.
func (p *Param) absent(value jsontext.Value) bool {
	switch string(value) {
	case "null":
		return true
	case `""`:
		clears := p.pointer && p.Type == String && (p.Enum == nil || slices.Contains(p.Enum, ""))
		return !p.Required && !clears
	case "0", `"0"`:
		return !p.Required && !p.pointer && p.Default == "" && (p.Type == Integer || p.Type == Number)
	}
	return false
}

func (p *Param) decode(value jsontext.Value, to reflect.Value, path string) error {
	switch {
	case p.Type == Object:
		return p.decodeObject(value, to, path)
	case value.Kind() == '[' && (p.Type == Array || p.join != ""):
		return p.decodeList(value, to, path)
	case value.Kind() == '{' && p.Type == Array:
		return p.decodeItems(Args{{Value: value}}, to, path)
	case p.Type == String && p.Enum == nil && value.Kind() == '{':
		// Some parameters hold JSON in a string, and models send it bare.
		return p.fromText(string(value), to, path)
	}
	text, err := textOf(value, path)
	if err != nil {
		return err
	}
	return p.fromText(text, to, path)
}

func (p *Param) decodeObject(value jsontext.Value, to reflect.Value, path string) error {
	args, err := Parse(value, path)
	if err != nil {
		return err
	}
	if p.Fields != nil {
		return p.decodeFields(args, to, path+".")
	}
	if value.Kind() != '{' {
		text, _ := unquote(value, path) // Parse has checked it
		value = jsontext.Value(text)
	}
	switch {
	case len(args) == 0:
		value = jsontext.Value("{}")
	case len(value) > int(p.Max):
		return crow.Errorf(crow.Invalid, "%s is too large: %d bytes, and the most is %.0f", path, len(value), p.Max)
	case !value.IsValid():
		return crow.Errorf(crow.Invalid, "%s has a repeated key or text that is not valid Unicode", path)
	}
	to.SetBytes(value.Clone())
	return nil
}

func (p *Param) decodeList(value jsontext.Value, to reflect.Value, path string) error {
	items, err := split(value, path)
	if err != nil {
		return err
	}
	if p.Type == Array {
		return p.decodeItems(items, to, path)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i], err = textOf(item.Value, path); err != nil {
			return err
		}
	}
	return p.setString(strings.Join(texts, p.join), to, path)
}

func (p *Param) decodeItems(items Args, to reflect.Value, path string) error {
	if n := float64(len(items)); n > p.Max || n < p.Min {
		return crow.Errorf(crow.Invalid, "%s must have from %.0f to %.0f items, not %.0f", path, p.Min, p.Max, n)
	}
	to.Set(reflect.MakeSlice(p.goType, len(items), len(items)))
	for i, item := range items {
		if err := p.Items.decode(item.Value, to.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}
