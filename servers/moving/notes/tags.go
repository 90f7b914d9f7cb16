package notes

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// tags takes those of the front matter and, unless Crow wrote the note, adds those in its text.
func (n *note) tags() crow.Tags {
	var tags []string
	for _, name := range []string{"tags", "tag"} {
		n.take(func(p property) bool {
			for _, value := range p.values {
				if !p.list && !strings.Contains(value, ",") {
					value = strings.Join(strings.Fields(value), ",")
				}
				tags = append(tags, intake.Tags(value)...)
			}
			return true
		}, name)
	}
	if n.ownUUID() == "" {
		return crow.JoinTags(append(tags, hashtags(n.body)...)...)
	}
	originals := map[string][]string{}
	for _, tag := range crow.Tags(n.own["tags"]).List() {
		originals[obsidianTag(tag)] = append(originals[obsidianTag(tag)], tag)
	}
	return crow.JoinTags(crow.Map(tags, func(tag string) string {
		if was, respelled := originals[tag]; respelled {
			return strings.Join(was, ",")
		}
		return tag
	})...)
}

// hashtags returns the tags in a text, as Obsidian finds them: after a space, not in code, and not digits alone.
func hashtags(body string) (tags []string) {
	var prose []byte
	for at, c := range body {
		if c != '#' {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(body[:at])
		rest := body[at+1:]
		tag := rest[:len(rest)-len(strings.TrimLeftFunc(rest, inTag))]
		if at > 0 && !unicode.IsSpace(before) || isNumber(tag) {
			continue
		}
		if prose == nil {
			prose = proseOf([]byte(body))
		}
		if prose[at] == '#' {
			tags = append(tags, tag)
		}
	}
	return tags
}

func inTag(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So) || r == '_' || r == '/' || r == '-'
}

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

// proseOf returns Markdown with zeros in place of all that is not plain text.
func proseOf(source []byte) []byte {
	prose := make([]byte, len(source))
	_ = ast.Walk(markdownParser().Parse(source), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if t, ok := node.(*ast.Text); ok {
			at := t.Value.Index()
			copy(prose[at.Start:], source[at.Start:at.Stop])
		}
		return ast.WalkContinue, nil
	})
	return prose
}

func isNumber(text string) bool { return strings.TrimFunc(text, unicode.IsDigit) == "" }

// obsidianTag respells a tag that Obsidian would not take.
func obsidianTag(tag string) string {
	if isNumber(tag) {
		return "_" + tag
	}
	return strings.Map(func(r rune) rune {
		if inTag(r) {
			return r
		}
		return '-'
	}, tag)
}
