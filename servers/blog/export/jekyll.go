package export

import (
	"strings"
	"time"

	"github.com/crow-mcp/crow/servers/blog/posts"
)

// jekyllSettings make Jekyll read Markdown as the blog does, and leave stored files alone.
const jekyllSettings = `theme: minima
plugins: [jekyll-redirect-from]
future: true
kramdown: {input: GFM, hard_wrap: true}
defaults:
  - scope: {path: blog/media}
    values: {render_with_liquid: false}
`

// gemfile names what jekyllSettings use.
const gemfile = `source "https://rubygems.org"
gem "jekyll", "~> 4.3"
gem "minima"
gem "jekyll-redirect-from"
`

type jekyll struct{}

func (jekyll) command() string { return "bundle install && bundle exec jekyll serve" }
func (jekyll) static() string  { return "." }

func (jekyll) scaffold(s site, settings posts.Settings) error {
	if err := s.file("Gemfile", strings.NewReader(gemfile)); err != nil {
		return err
	}
	if err := s.yaml("index.md", "---\n", map[string]string{"layout": "home"}, "---\n"); err != nil {
		return err
	}
	return s.yaml("_config.yml", "", map[string]string{"title": settings.Title, "description": settings.Tagline, "author": settings.Author}, jekyllSettings)
}

func (jekyll) page(p page) (name string, front any) {
	return "_posts/" + p.Date.Format(time.DateOnly) + "-" + p.stem + ".md", struct {
		Layout    string        `yaml:"layout"`
		Shared    shared        `yaml:",inline"`
		Permalink string        `yaml:"permalink"`
		Redirects []string      `yaml:"redirect_from,omitempty"`
		Image     string        `yaml:"image,omitempty"`
		Headers   posts.Headers `yaml:",inline"`
	}{"post", p.shared, p.address, p.aliases, p.cover, p.headers}
}

// inert has Liquid print its own delimiters. "{:" would set attributes in kramdown.
func (jekyll) inert(markdown string) (string, bool) {
	return strings.NewReplacer("{{", `{{ "{{" }}`, "{%", `{{ "{%" }}`).Replace(markdown), !strings.Contains(markdown, "{:")
}
