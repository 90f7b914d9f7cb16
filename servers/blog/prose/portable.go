package prose

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/markdown"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

// Portable returns a post as Markdown for another program: with its citations
// written out, maths as MathML, and stored files at their [MediaPath]. If that
// program would show what [Render] removes, ok is false: use [HTMLBlock] instead.
func Portable(ctx context.Context, env *crow.Env, md string) (portable string, ok bool, err error) {
	doc, err := parse(md)
	if err != nil {
		return "", false, err
	}
	references, err := doc.cite(ctx, env)
	if err != nil {
		return "", false, err
	}
	portable, ok = doc.rewritten()
	if len(references) > 0 {
		portable += "\n\n## " + referencesTitle
		for _, r := range references {
			portable += "\n\n" + r.Text
		}
	}
	shown := safehtml.Policy{
		IDs: true, Class: func(string) bool { return true }, Refused: func() { ok = false },
		Resolve: func(address *url.URL) (string, bool) { return address.String(), true },
	}.Clean(plainHTML(portable))
	// A code block that is never closed would swallow the references.
	return portable, ok && (len(references) == 0 || strings.Contains(shown, referencesTitle+"</h2>")), nil
}

// HTMLBlock returns what [Render] does as one line, which any reader of Markdown
// passes on unchanged. It holds no braces, so no template language finds anything in it.
func HTMLBlock(ctx context.Context, env *crow.Env, md string) (string, error) {
	body, err := Render(ctx, env, md, nil)
	return "<div>" + asEntities(string(body), "\n\r{}") + "</div>", err
}

func asEntities(text, characters string) string {
	var pairs []string
	for _, r := range characters {
		pairs = append(pairs, string(r), fmt.Sprintf("&#%d;", r))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

var storageAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\]\(\s*<?|\]:\s*<?|(?:src|href|poster)=["']?)(storage:)`)
})

// rewritten returns the source with what only this package reads replaced, and whether that was possible.
func (d *document) rewritten() (string, bool) {
	type edit struct {
		place text.Segment
		with  string
	}
	var edits []edit
	ok := true
	keep := func(place text.Segment) { edits = append(edits, edit{place, string(d.source[place.Start:place.Stop])}) }
	math := func(f formula) { edits = append(edits, edit{f.place, asEntities(f.html(), "\n\\*_[]`~|$!{}^:@")}) }
	markdown.Walk(d.root, func(node ast.Node) {
		switch node := node.(type) {
		case *citation:
			edits = append(edits, edit{node.place, node.markdown})
		case *inlineMath:
			math(node.formula)
		case *mathBlock:
			math(node.formula)
		case *ast.CodeSpan:
			for _, part := range node.Value.Indices() {
				keep(text.NewSegment(part.Start, part.Stop))
			}
		case *ast.CodeBlock:
			if language, _ := node.Language(d.source); language == "math" {
				ok = false
			}
			for _, line := range node.Value.Segments() {
				keep(line)
			}
		}
	})
	for _, match := range storageAddress().FindAllSubmatchIndex(d.source, -1) {
		edits = append(edits, edit{text.NewSegment(match[2], match[3]), mediaRoot})
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.place.Start, b.place.Start) })
	var out strings.Builder
	at := 0
	for _, e := range edits {
		if e.place.Start >= at {
			out.Write(d.source[at:e.place.Start])
			out.WriteString(e.with)
			at = e.place.Stop
		}
	}
	out.Write(d.source[at:])
	return strings.TrimRight(out.String(), "\n"), ok
}
