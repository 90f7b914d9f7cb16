// Package params turns a tool's input struct into its schema, its signature
// and a decoder that is forgiving in form and strict in meaning.
package params

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/suggest"
)

// A Type is a JSON Schema type.
type Type string

// The types of parameter.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Array   Type = "array"
	Object  Type = "object"
)

// A Param describes one value: a tool's whole input, a parameter, or the items
// of a list.
type Param struct {
	Name     string
	Doc      string
	Type     Type
	Required bool
	// Min and Max bound a number, or the length of a string, list or free object.
	Min, Max float64
	Enum     []string
	// Default is the value of an absent parameter, as its tag spells it.
	Default string
	// Items describes the items of an Array.
	Items *Param
	// Fields describes an Object. It is nil for one that takes anything.
	Fields []*Param

	goType  reflect.Type
	index   []int
	key     string
	also    string // another name that is taken for it
	pointer bool
	preset  reflect.Value // Default, decoded
	join    string        // what parts the items of a list that is sent for text
	tool    string        // see [Param.NameTool]
}

var (
	idType     = reflect.TypeFor[crow.ID]()
	tagsType   = reflect.TypeFor[crow.Tags]()
	objectType = reflect.TypeFor[crow.Object]()
)

// Of describes the struct type t, by the tags that [crow.NewTool] lists. It
// fails if anything in t is unbounded or cannot be a parameter.
func Of(t reflect.Type) (*Param, error) {
	if t == nil || t.Kind() != reflect.Struct {
		return nil, errors.New("its input must be a struct")
	}
	p := &Param{}
	return p, p.describe(t, "", "")
}

func (p *Param) describe(t reflect.Type, tag reflect.StructTag, maxTag string) (err error) {
	p.goType = t
	limit := tag.Get(maxTag)
	switch kind := t.Kind(); {
	case t == idType:
		p.Type, limit = Integer, strconv.Itoa(crow.MaxID)
	case t == objectType:
		p.Type = Object
	case kind == reflect.Bool:
		p.Type = Boolean
		return nil
	case kind == reflect.String && tag.Get("enum") != "":
		p.Type, p.Enum = String, strings.Split(tag.Get("enum"), ",")
		return nil
	case t == tagsType:
		p.Type, p.join = String, ","
	case kind == reflect.String:
		p.Type, p.join = String, tag.Get("join")
	case kind == reflect.Int || kind == reflect.Int64:
		p.Type = Integer
	case kind == reflect.Float64:
		p.Type = Number
	case kind == reflect.Slice:
		p.Type, p.Items = Array, &Param{Required: true}
		if err := p.Items.describe(t.Elem(), tag, "itemmax"); err != nil {
			return err
		}
	case kind == reflect.Struct:
		p.Type = Object
		return p.describeFields(t)
	default:
		return fmt.Errorf("%s cannot be a parameter", t)
	}
	if p.Max, err = strconv.ParseFloat(limit, 64); err != nil {
		return fmt.Errorf("it is unbounded: give it a number in the tag %q", maxTag)
	}
	if least := tag.Get("min"); least != "" && maxTag == "max" {
		if p.Min, err = strconv.ParseFloat(least, 64); err != nil || p.Min > p.Max {
			return errors.New("its min tag must be a number, no higher than max")
		}
	} else if t == idType && p.Required {
		p.Min = 1
	}
	return nil
}

func (p *Param) describeFields(t reflect.Type) error {
	p.Fields = []*Param{}
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous || !f.IsExported() || name == "-" {
			continue
		}
		field := &Param{
			Name: name, Doc: f.Tag.Get("doc"), Default: f.Tag.Get("default"),
			index: f.Index, key: suggest.Key(name), also: f.Tag.Get("also"), pointer: f.Type.Kind() == reflect.Pointer,
		}
		field.Required = !field.pointer && field.Default == "" && !strings.Contains(options, "omit")
		if name == "" || p.field(name) != nil {
			return fmt.Errorf("field %s needs a json tag with a name of its own", f.Name)
		}
		if field.also != "" && p.field(field.also) != nil {
			return fmt.Errorf("parameter %s: its also tag has the name of another", name)
		}
		if field.pointer {
			f.Type = f.Type.Elem()
		}
		err := field.describe(f.Type, f.Tag, "max")
		if err == nil && field.Default != "" {
			field.preset = reflect.New(f.Type).Elem()
			err = field.fromText(field.Default, field.preset, "its default")
		}
		if err != nil {
			return fmt.Errorf("parameter %s: %w", name, err)
		}
		p.Fields = append(p.Fields, field)
	}
	return nil
}

// field returns the field with that name in any spelling, or nil.
func (p *Param) field(name string) *Param {
	for _, f := range p.Fields {
		if f.Name == name {
			return f
		}
	}
	key := suggest.Key(name)
	for _, f := range p.Fields {
		if f.key == key || f.also != "" && f.also == name {
			return f
		}
	}
	return nil
}

// With returns a description of the same struct that also lists the fields of
// extra. It serves for schemas and signatures, not for decoding.
func (p *Param) With(extra *Param) *Param {
	both := *p
	both.Fields = append(append([]*Param{}, p.Fields...), extra.Fields...)
	return &both
}

// Has reports whether p has a field of that name, in any spelling.
func (p *Param) Has(name string) bool { return p.field(name) != nil }

// Signature lists the fields, as in "content, category?, tags?".
func (p *Param) Signature() string {
	names := make([]string, len(p.Fields))
	for i, f := range p.Fields {
		names[i] = f.Name
		if !f.Required {
			names[i] += "?"
		}
	}
	return strings.Join(names, ", ")
}
