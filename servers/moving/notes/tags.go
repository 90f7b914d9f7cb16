package notes

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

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

var hashtag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s\pZ])#([\pL\pN\pM\p{So}_/-]+)`)
})

// hashtags returns the tags in a text, as Obsidian finds them: after a space, not in code, and not digits alone.
func hashtags(body string) (tags []string) {
	source := []byte(body)
	if !hashtag().Match(source) {
		return nil
	}
	prose := make([]byte, len(source))
	_ = ast.Walk(parser.New().Parse(source), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if t, ok := node.(*ast.Text); ok {
			at := t.Value.Index()
			copy(prose[at.Start:], source[at.Start:at.Stop])
		}
		return ast.WalkContinue, nil
	})
	for _, at := range hashtag().FindAllSubmatchIndex(source, -1) {
		if tag := body[at[2]:at[3]]; prose[at[2]-1] == '#' && !isNumber(tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func isNumber(text string) bool { return strings.TrimFunc(text, unicode.IsDigit) == "" }

// obsidianTag respells a tag that Obsidian would not take.
func obsidianTag(tag string) string {
	if isNumber(tag) {
		return "_" + tag
	}
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So) || r == '_' || r == '/' {
			return r
		}
		return '-'
	}, tag)
}
