package params

import (
	"slices"
	"strings"
)

// NameTool tells the description of a tool's input the tool's name, such as
// "update_project". The id of what that names may then be given as either id
// or project_id, since tools differ in which they take and models guess.
func (p *Param) NameTool(name string) { p.tool = name }

// Takes reports whether an argument of that name is decoded into any field.
func (p *Param) Takes(name string) bool { return p.Has(name) || p.idField(name) != nil }

// idField returns the field that an unknown name for the tool's own id stands for, or nil.
func (p *Param) idField(name string) *Param {
	ownID := func(name string) bool {
		noun, ok := strings.CutSuffix(name, "_id")
		return ok && p.tool != "" && strings.Contains("_"+p.tool+"_", "_"+noun+"_")
	}
	if ownID(name) {
		return p.field("id")
	}
	ids := slices.DeleteFunc(slices.Clone(p.Fields), func(f *Param) bool { return !f.Required || !strings.HasSuffix(f.Name, "_id") })
	if name == "id" && len(ids) == 1 && ownID(ids[0].Name) {
		return ids[0]
	}
	return nil
}
