package site

import (
	"embed"
	"io/fs"
	"net/http"
	"sync"

	"github.com/crow-mcp/crow/servers/blog/prose"
)

//go:embed assets templates
var files embed.FS

const (
	css = "text/css; charset=utf-8"
	// forever is the Cache-Control of an asset whose address names its content.
	forever = "public, max-age=31536000, immutable"
)

// builtInSheet joins the style sheets in the order of their names.
var builtInSheet = sync.OnceValue(func() *document {
	var sheet []byte
	names, _ := fs.Glob(files, "assets/*.css") // embedded files are always there
	for _, name := range names {
		part, _ := files.ReadFile(name)
		sheet = append(sheet, part...)
	}
	return newDocument(css, append(sheet, prose.Stylesheet...))
})

var icon = sync.OnceValue(func() *document {
	svg, _ := files.ReadFile("assets/icon.svg")
	return newDocument("image/svg+xml", svg)
})

func (s *site) asset(load func() *document) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		doc, err := s.cache.get(r.Pattern, acceptsGzip(r), edition{}, func() (*document, error) { return load(), nil })
		if err != nil {
			return err
		}
		if r.URL.Query().Get("v") == load().digest {
			w.Header().Set("Cache-Control", forever)
		}
		doc.send(w, r)
		return nil
	}
}

// customSheet is the owner's CSS. As a sheet of its own, it has no page to break out into.
func (v visit) customSheet() (*document, error) {
	return newDocument(css, []byte(v.settings.CustomCSS)), nil
}
