package site

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

const wordsAMinute = 230

// An article is the page of a post or episode.
type article struct {
	Body  template.HTML
	Facts []string
	Audio link
}

func (v visit) post() (*document, error) {
	p, err := v.posts.BySlug(v.ctx, v.pathValue("slug"))
	if err != nil {
		return nil, err
	} else if p.IsSong() || p.Slug != v.pathValue("slug") {
		return redirect(p.Path()), nil
	}
	var a article
	text := p.Content
	if p.HasTag(posts.PodcastTag) {
		var headers posts.Headers
		headers, text = p.Headers()
		a.Audio = linkTo(headers.Get("audio"))
		a.Facts = facts(labelled("Season", headers.Get("season")), labelled("Episode", headers.Get("episode")), headers.Get("duration"))
	} else if minutes := len(strings.Fields(text)) / wordsAMinute; minutes > 1 {
		a.Facts = []string{fmt.Sprint(minutes, " minute read")}
	}
	if a.Body, err = prose.Render(v.ctx, v.Env, text, nil); err != nil {
		return nil, err
	}
	doc, err := v.html("post", v.card(p).page(a))
	if err == nil {
		doc.brief = len(p.Cited()) > 0
	}
	return doc, err
}

func labelled(label, value string) string { return crow.FactIf(value != "", label+" "+value) }

// facts leaves out the empty ones.
func facts(all ...string) []string {
	return slices.DeleteFunc(all, func(fact string) bool { return fact == "" })
}
