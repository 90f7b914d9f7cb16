package params

import (
	"slices"
	"strings"
)

// NameTool tells the description of a tool's input the tool's name, such as
// "update_project". The id of what that names may then be given as either id
// or project_id, since tools differ in which they take and models guess.
func (p *Param) NameTool(name string) { p.tool = name }

// Meant returns the field that an argument of that name is decoded into, or nil.
// Where no field has the name, an id goes without its ending: project for project_id.
func (p *Param) Meant(name string) *Param {
	if f := p.field(name); f != nil {
		return f
	} else if f := p.field(name + "_id"); f != nil && f.goType == idType {
		return f
	}
	return p.idField(name)
}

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
