package export

import (
	"embed"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

// hugoTheme is small, and lets the export build as it is.
//
//go:embed hugo
var hugoTheme embed.FS

// hugoSettings make Hugo read Markdown as the blog does.
const hugoSettings = `baseURL: /
theme: crow
buildFuture: true
markup:
  goldmark:
    renderer: {hardWraps: true, unsafe: true}
    parser: {attribute: {title: false}}
    extensions: {definitionList: false, typographer: {disable: true}}
`

type hugo struct{}

func (hugo) command() string { return "hugo server" }
func (hugo) static() string  { return "static" }

func (hugo) scaffold(s site, settings posts.Settings) error {
	config := map[string]any{"title": settings.Title, "params": map[string]string{"description": settings.Tagline, "author": settings.Author}}
	return errors.Join(
		s.yaml("hugo.yaml", "", config, hugoSettings),
		s.file("themes/crow/static/prose.css", strings.NewReader(prose.Stylesheet)),
		fs.WalkDir(hugoTheme, "hugo", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := hugoTheme.Open(name)
			if err != nil {
				return err
			}
			return errors.Join(s.file("themes/crow"+strings.TrimPrefix(name, "hugo"), content), content.Close())
		}))
}

func (hugo) page(p page) (name string, front any) {
	if p.Slug == "index" { // Hugo would link to the folder above
		p.address, p.aliases = strings.TrimSuffix(p.address, "index/")+p.stem+"/", append(p.aliases, p.address)
	}
	return "content/posts/" + p.stem + ".md", struct {
		Shared  shared        `yaml:",inline"`
		Draft   bool          `yaml:"draft"`
		URL     string        `yaml:"url"`
		Aliases []string      `yaml:"aliases,omitempty"`
		Images  []string      `yaml:"images,omitempty"`
		Params  posts.Headers `yaml:"params,omitempty"`
	}{p.shared, false, p.address, p.aliases, strings.Fields(p.cover), p.headers}
}

var shortcode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{(<)([^{}*]*)(>)\}\}|\{\{(%)([^{}*]*)(%)\}\}`)
})

// inert turns each shortcode into the comment that Hugo shows as the shortcode.
// Hugo has no escape for one that is not whole.
func (hugo) inert(markdown string) (string, bool) {
	rest := shortcode().ReplaceAllString(markdown, " ")
	for _, active := range []string{"{{<", "{{%", "{{__hugo"} {
		if strings.Contains(rest, active) {
			return "", false
		}
	}
	return shortcode().ReplaceAllString(markdown, "{{$1$4/*$2$5*/$3$6}}"), true
}
