package check

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/cost"
	"github.com/crow-mcp/crow/internal/integration"
)

const (
	// maxName leaves room for the prefix that clients add.
	maxName = 48
	// longDescription is in characters, and cutDescription in bytes: Claude Code drops the rest.
	longDescription = 400
	cutDescription  = 2048
	// manyTools is the most that Windsurf takes from all its servers together.
	manyTools = 100
)

// readTools reviews a server's list as it wrote it, and returns the tools that can be read.
func (r *Report) readTools(entries []json.RawMessage) (tools []crow.OutsideTool) {
	for i, entry := range entries {
		var tool crow.OutsideTool
		switch {
		case json.Unmarshal(entry, &tool) != nil || tool.Name == "":
			r.add(Fault, "schema", "", "tool %d of the list is not in the form that MCP prescribes", i+1)
		case slices.ContainsFunc(tools, func(t crow.OutsideTool) bool { return t.Name == tool.Name }):
			r.add(Fault, "name", tool.Name, "two tools have this name, so the second cannot be called")
		default:
			tools = append(tools, tool)
			r.reviewName(tool.Name)
			r.reviewDescription(tool)
			r.reviewSchemas(tool)
		}
	}
	r.Tools, r.Tokens = len(tools), integration.Tokens(tools)
	if len(entries) == 0 {
		r.add(Fault, "start", "", "the server lists no tools")
	} else if len(tools) > manyTools {
		r.add(Warning, "description", "", "the server lists %d tools, and some clients take %d in all", len(tools), manyTools)
	}
	return tools
}

func (r *Report) reviewName(name string) {
	if !strings.HasPrefix(name, "crow_") {
		r.add(Fault, "name", name, "start the name with crow_, as Crow's other tools do")
	}
	if len(name) > maxName {
		r.add(Fault, "name", name, "the name has %d characters; clients add a prefix, which leaves room for %d", len(name), maxName)
	}
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		r.add(Fault, "name", name, "use only lower-case letters, digits and underscores, which every client accepts")
	}
}

func (r *Report) reviewDescription(tool crow.OutsideTool) {
	length, tokens := utf8.RuneCountInString(tool.Description), cost.Estimate(tool.Description)
	switch {
	case strings.TrimSpace(tool.Description) == "":
		r.add(Warning, "description", tool.Name, "it has no description, so crow_discover can find it only by its name")
	case len(tool.Description) > cutDescription:
		r.add(Fault, "description", tool.Name, "the description costs about %d tokens, and clients cut it after %d of its %d bytes; move the detail to a skill",
			tokens, cutDescription, len(tool.Description))
	case length > longDescription:
		r.add(Warning, "description", tool.Name, "the description has %d characters and costs about %d tokens in every conversation that lists it; keep it under %d",
			length, tokens, longDescription)
	}
}
