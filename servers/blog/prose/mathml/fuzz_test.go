package mathml_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/crow-mcp/crow/servers/blog/prose/mathml"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

// FuzzFromTeX wants one math element, of which the sanitiser refuses nothing.
func FuzzFromTeX(f *testing.F) {
	for _, seed := range []string{
		`\sum_{i=1}^n \frac{x_i'}{\sqrt[3]{2}} \le \left( \binom a b \right]`,
		`\begin{cases} a & \text{<b> "c"} \\ \mathbb{R} & \operatorname{d} \end{cases}`,
		`\hat x \overline{y} \boxed{z} \quad \big| \not= \underbrace{a}_b \begin{pmatrix} 1.5 \end{pmatrix}`,
	} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, tex string, display bool) {
		formula, err := mathml.FromTeX(tex, display)
		if err != nil {
			return
		}
		safehtml.Policy{Refused: func() { t.Fatalf("something is refused in %q", formula) }, Class: func(string) bool { return true }}.Clean(formula)
		page, err := html.Parse(strings.NewReader(formula))
		if err != nil {
			t.Fatal(err)
		}
		body := page.FirstChild.LastChild
		if body.FirstChild != body.LastChild || slices.ContainsFunc(slices.Collect(body.Descendants()), func(n *html.Node) bool {
			return n.Type != html.TextNode && n.Namespace != "math"
		}) {
			t.Fatalf("more than a formula in %q", formula)
		}
	})
}
