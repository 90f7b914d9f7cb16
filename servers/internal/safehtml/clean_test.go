package safehtml_test

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

func local() safehtml.Policy {
	return safehtml.Policy{Resolve: func(u *url.URL) (string, bool) { return u.String(), safehtml.Local(u) }}
}

func TestClean(t *testing.T) {
	for source, want := range map[string]string{
		`<p class=a id=b style="color:red" onclick="x()">Hi`:  `<p>Hi</p>`,
		`a<script>x("<b>")</script>b<style>p{}</STYLE>c`:      `abc`,
		`an open <script> takes <b>nothing</b>`:               `an open  takes <b>nothing</b>`,
		`<a href=" java&#9;script:x()">a</a><a href=/b>b</a>`: `<a>a</a><a href="/b">b</a>`,
		`<a href="/100%">a</a>`:                               `<a href="/100%25">a</a>`,
		`<img src="/a.png" alt='"<'>`:                         `<img src="/a.png" alt="&#34;&lt;" loading="lazy">`,
		`<img src="https://example.org/a.png" alt=Cat>`:       `<a href="https://example.org/a.png">Cat</a>`,
		`<a href=/b><img src="//example.org/a" alt=Cat></a>`:  `<a href="/b">Cat</a>`,
		`<audio><source src="//example.org/a"></audio>`:       `<audio controls=""></audio><a href="//example.org/a">//example.org/a</a>`,
		`<iframe src="//example.org/v" title=Film></iframe>`:  `<a href="//example.org/v">Film</a>`,
		`<form><input name=pw><input type=checkbox></form>`:   `<input type="checkbox" disabled="">`,
		`</div></main><td>a<ul><li><div>b<li>c</div></ul>`:    `a<ul><li><div>b</div></li><li>c</li></ul>`,
		`<table><tr><td>a<td>b<tr><td>c`:                      `<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>`,
		`<details open><summary>a</summary>b<!-- c -->`:       `<details open=""><summary>a</summary>b</details>`,
		strings.Repeat("<b>", 5000) + "x":                     strings.Repeat("<b>", 100) + "x" + strings.Repeat("</b>", 100),
	} {
		if got := local().Clean(source); got != want {
			t.Errorf("%.80s\n got %.200s\nwant %.200s", source, got, want)
		}
	}
}

// TestNothingActiveSurvives reads the result as a browser does.
func TestNothingActiveSurvives(t *testing.T) {
	pieces := strings.Fields(`<script> </script> <style> </style> <svg> </svg> <math> <mtext> <table> </table> <td> <div> </div> <li> <p> </p>
		<noscript> </noscript> <textarea> <!-- --> <![CDATA[ <img/src= <a/href= <video/poster= <b/onclick=x <b/title= " ' > < / // \ &#9; &#47;
		javascript: https: example.org x`)
	rapid.Check(t, func(t *rapid.T) {
		p := local()
		p.ShowUnknown = rapid.Bool().Draw(t, "show")
		clean := p.Clean(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 40).Draw(t, "pieces"), ""))
		page, err := html.Parse(strings.NewReader(clean))
		if err != nil {
			t.Fatal(err)
		}
		for node := range page.Descendants() {
			if node.Type == html.ElementNode && strings.Contains(" script style svg noscript textarea ", " "+node.Data+" ") {
				t.Fatalf("%s in %s", node.Data, clean)
			}
			for _, a := range node.Attr {
				address := strings.NewReplacer(`\`, "/", "\t", "").Replace(a.Val)
				away := strings.HasPrefix(address, "//") || strings.HasPrefix(address, "https:")
				if a.Key == "onclick" || a.Key == "href" && strings.HasPrefix(address, "javascript:") || away && (a.Key == "src" || a.Key == "poster") {
					t.Fatalf("%v in %s", a, clean)
				}
			}
		}
	})
}
