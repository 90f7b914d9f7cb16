package lookup_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/lookup"
)

func FuzzPage(f *testing.F) {
	f.Add(`<title>Eels | Site</title><meta name="citation_author" content="Ng, A."><meta name="citation_date" content="2020/03">` +
		`<script type="application/ld+json">{"@graph":[{"@type":"Article","author":[{"name":"B"}]}]}</script><article><p>They swim far.</p></article>`)
	f.Fuzz(func(t *testing.T, page string) {
		if _, err := lookup.Read("eels.html", "text/html", []byte(page)); err != nil && crow.KindOf(err) != crow.Invalid {
			t.Error(err)
		}
	})
}
