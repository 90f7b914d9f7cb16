package catalog

import (
	"strings"
	"unicode"
)

// The parts of an outside tool's line, in bytes, which follow tokens in any
// script better than characters do. Five lines stay within about 350 tokens.
const (
	maxLine      = 250
	maxSummary   = 140
	leastSummary = 50
	maxOptional  = 70  // optional parameters are shown until the list is this long
	maxRequired  = 120 // and required ones until it is this long
	maxUsage     = 2000
)

// signature lists the required parameters until the list is required bytes long,
// and then the others until it is optional bytes long.
func (f *Foreign) signature(required, optional int) string {
	var list []string
	length, fields := 0, f.Shape().Fields
	for _, first := range []bool{true, false} {
		for _, field := range fields {
			name, limit := oneLine(field.Name), required
			if !first {
				name, limit = name+"?", optional
			}
			if field.Required == first && length+len(name) <= limit {
				list, length = append(list, name), length+len(name)+len(", ")
			}
		}
	}
	if len(list) < len(fields) {
		list = append(list, "…")
	}
	return oneLine(f.Name) + "(" + strings.Join(list, ", ") + ")"
}

// foreignLine is [Action.Line] for an outside tool: one line, however it describes itself.
func (a *Action) foreignLine() string {
	start := "- " + a.Server.Name + "/" + a.Foreign.signature(maxRequired, maxOptional)
	if a.Summary == "" {
		return start
	}
	room := min(maxSummary, max(leastSummary, maxLine-len(start)))
	summary := clipBytes(a.Summary, room)
	if end := strings.LastIndex(summary, ". "); summary != a.Summary && end > room/4 {
		summary = summary[:end+1]
	}
	return start + ": " + summary
}

// oneLine puts a space for each run of what is blank or cannot be seen.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// clipBytes cuts a text that is longer than limit, between words if it can.
func clipBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit/2 {
		limit = space
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
