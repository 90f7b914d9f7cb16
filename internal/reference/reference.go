// Package reference writes the tool reference from the servers' declarations.
package reference

import (
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/params"
)

const preface = `# Tool reference

Generated from the tools' declarations by ` + "`go test ./servers -update`" + `; the tests fail when it is stale.
Through the router, a tool is an action of its category, with or without ` + "`crow_`" + `. See [modes](../clients.md#modes).
`

// Markdown returns the reference page.
func Markdown(servers []*catalog.Server) string {
	var page strings.Builder
	page.WriteString(preface)
	for _, s := range servers {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", s.Name, s.Summary)
		for _, a := range s.Actions {
			writeAction(&page, a)
		}
		if len(s.Prompts)+len(s.Resources) > 0 {
			fmt.Fprintf(&page, "\n### Prompts and resources of %s\n\n", s.Name)
		}
		for _, p := range s.Prompts {
			fmt.Fprintf(&page, "- Prompt `%s`: %s\n", p.Name, p.Summary)
		}
		for _, r := range s.Resources {
			fmt.Fprintf(&page, "- Resource `%s` (%s): %s\n", r.URI, r.MIME, r.Summary)
		}
	}
	page.WriteString("\n## Long results\n\nThis tool belongs to no server. The tools mode lists it, and the router takes it as an action of any category.\n")
	reader, _ := catalog.Compile(catalog.ReaderTool(nil)) // the servers' catalog has compiled it already
	writeAction(&page, reader)
	return page.String()
}

func writeAction(page *strings.Builder, a *catalog.Action) {
	fmt.Fprintf(page, "\n### %s\n\n%s\n\n*%s*\n", a.Name, strings.TrimSpace(a.Summary+" "+a.Help), effect(a))
	if len(a.Params.Fields) > 0 {
		page.WriteString("\n| Parameter | Takes | Default | Notes |\n|---|---|---|---|\n")
		writeFields(page, "", a.Params)
	}
}

func effect(a *catalog.Action) string {
	text := map[crow.Effect]string{crow.Reads: "Reads.", crow.Adds: "Adds.", crow.Changes: "Changes."}[a.Effect&^crow.Reaches]
	if a.Effect&crow.Reaches != 0 {
		text += " Reaches outside Crow."
	}
	if a.Preview != nil {
		text += " May ask for confirmation."
	}
	return text
}

func writeFields(page *strings.Builder, prefix string, p *params.Param) {
	for _, f := range p.Fields {
		preset := f.Default
		if f.Required {
			preset = "required"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", prefix+f.Name, takes(f), preset, strings.ReplaceAll(f.Doc, "|", `\|`))
		if writeFields(page, prefix+f.Name+".", f); f.Items != nil {
			writeFields(page, prefix+f.Name+"[].", f.Items)
		}
	}
}

func takes(p *params.Param) string {
	switch {
	case p.Enum != nil:
		return "`" + strings.Join(p.Enum, "`, `") + "`"
	case p.Type == params.String:
		return fmt.Sprintf("text, up to %.0f characters", p.Max)
	case p.Type == params.Array:
		return fmt.Sprintf("list of up to %.0f: %s", p.Max, takes(p.Items))
	case p.Type == params.Integer && p.Max != crow.MaxID || p.Type == params.Number:
		return fmt.Sprintf("%s, %.10g to %.10g", p.Type, p.Min, p.Max)
	}
	return string(p.Type)
}
