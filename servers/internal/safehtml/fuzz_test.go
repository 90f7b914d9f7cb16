package safehtml

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func FuzzClean(f *testing.F) {
	for _, seed := range []string{
		`<p id=a onclick="x()">a<a href=" java&#9;script:x()">b</a><img src="/\example.org/a" alt='"<'><script>c</script>`,
		`<math><mtext><table><mglyph><style><img src=x onerror=x()></style></table></mtext><annotation encoding="text/html"><div>`,
		`<table><caption><td><li><div></table></section></div><dl><dd><h1><h2></h1><svg><p></svg><noscript><p title="</noscript>">`,
		`<video poster=//example.org/a src=/b><source src="https:c"></video><iframe src=data:d></iframe><input type=checkbox><![CDATA[`,
		`<div><ruby><rt><rp></ruby><ul><li><section><li></section></ul><b><p></b></div><math/><mi><a href="#e">`,
		`<math><section><img src=a>b`, `<h1><div><h2><h3></h3></h2>a</div>b`, `<li><div><ruby><dd><rt></dd>a</div>b`,
	} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, source string, showUnknown bool) { checkInPage(t, source, showUnknown) })
}

func TestNothingActiveSurvives(t *testing.T) {
	pieces := strings.Fields(`<!-- --> <![CDATA[ <img/src= <a/href= <video/poster= <b/onclick=x <b/title= " ' > < / // \ &#9; &#47; javascript: https: example.org x`)
	for name := range strings.FieldsSeq("script style svg noscript textarea math mtext mrow table caption tr td div section ul li dd p h1 h2 a b ruby rt hr") {
		pieces = append(pieces, "<"+name+">", "<"+name+">", "</"+name+">")
	}
	property.Check(t, func(t *rapid.T) {
		checkInPage(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 40).Draw(t, "pieces"), ""), rapid.Bool().Draw(t, "show"))
	})
}

// checkInPage cleans source, and reads the result as a browser does, within a page.
func checkInPage(t rapid.TB, source string, showUnknown bool) {
	clean := Policy{
		IDs: true, IDPrefix: "own:", ShowUnknown: showUnknown,
		Resolve: func(u *url.URL) (string, bool) { return u.String(), Local(u) },
	}.Clean(source)
	page, err := html.Parse(strings.NewReader("<main><section><div>" + clean + "</div></section></main><footer></footer>"))
	if err != nil {
		t.Fatal(err)
	}
	body := page.FirstChild.LastChild
	if body.LastChild.Data != "footer" || body.FirstChild.NextSibling != body.LastChild {
		t.Fatalf("the page around is broken by %q", clean)
	}
	section := body.FirstChild.FirstChild
	if section.NextSibling != nil || section.FirstChild.NextSibling != nil {
		t.Fatalf("something has left its box in %q", clean)
	}
	for node := range section.Descendants() {
		if node.Type == html.TextNode {
			continue
		}
		if node.Type != html.ElementNode || !slices.Contains([]role{inline, formula, block, void}, roles()[node.Data]) {
			t.Fatalf("%q in %q", node.Data, clean)
		}
		for _, a := range node.Attr {
			if !harmless(node.Data, a) {
				t.Fatalf("%q in %q", a, clean)
			}
		}
	}
}

func harmless(element string, a html.Attribute) bool {
	// Browsers read an address thus: https://url.spec.whatwg.org/#concept-basic-url-parser
	address := strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "").Replace(strings.TrimFunc(a.Val, func(r rune) bool { return r <= ' ' }))
	scheme, _, found := strings.Cut(strings.ToLower(address), ":")
	if !found || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" || scheme < "a" {
		scheme = ""
	}
	switch a.Key {
	case "id":
		return strings.HasPrefix(a.Val, "own:")
	case "href":
		return element == "a" && slices.Contains([]string{"", "http", "https", "mailto", "tel"}, scheme)
	case "src", "poster":
		return scheme == "" && !strings.HasPrefix(address, "//") || element == "img" && strings.HasPrefix(address, "data:image/")
	}
	return slices.Contains(strings.Fields(plainAttributes), a.Key)
}
