package prose_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
)

// start has source 1 in project 1, and source 2 in project 2.
func start(t testing.TB) (c *crowtest.Crow, env *crow.Env) {
	c = crowtest.New(t, memory.New, func(e *crow.Env) crow.Server {
		env = e
		return projects.New(e)
	})
	for _, author := range []string{"Marsh, Ada", "Reed, Tom"} {
		c.Create("add_source", crow.Args{
			"project_id": c.Create("create_project", crow.Args{"name": author}), "source_type": "book", "title": "Tides <b> of " + author,
			"authors": author, "publication_date": "2019", "content_summary": "SECRET", "full_text": "SECRET", "abstract": "SECRET", "tags": "SECRET",
		})
	}
	return c, env
}

func TestRender(t *testing.T) {
	c, env := start(t)
	for md, want := range map[string]string{
		"a\r\nb":                                      "a<br>\nb",
		"\ufeff# Café & tea\n# Café & tea":            `<h1 id="café--tea-1">`,
		"|a|\n|-:|\n|b|":                              `<td align="right">b</td>`,
		"    code":                                    `<pre tabindex="0" class="highlight"><code>code`,
		"- [x] done":                                  `<input aria-label="Done" checked="" disabled="" type="checkbox">`,
		"a[^n]\n\n[^n]: note":                         `<li id="fn:1">`,
		"a List<String> and a <script> too":           "a List&lt;String&gt; and a &lt;script&gt; too",
		`<p class="blog-header">a</p>`:                "<p>a</p>",
		"![a](storage:x/a.png)":                       `<img src="https://blog.example/x/a.png" alt="a"`,
		"[a](/blog/media/a.pdf#page=2)":               `href="https://blog.example/a.pdf#page=2"`,
		"![Cat](https://example.org/c.png)":           `<p><a href="https://example.org/c.png">Cat</a></p>`,
		"https://a.example/b[@1]":                     `>https://a.example/b</a>(<a class="citation"`,
		"(www.a.example/b_(c)).":                      `(<a href="http://www.a.example/b_(c)">www.a.example/b_(c)</a>).`,
		"See https://a.example/Käse, or a@b.example.": `/Käse</a>, or <a href="mailto:a@b.example">a@b.example</a>.`,
		"[a](javascript:x())":                         "<a>a</a>",
		"```go\nif \"<\" // no\n```":                  `<span class="hl-keyword">if</span> <span class="hl-string">"&lt;"</span> <span class="hl-comment">// no</span>`,
		"```yaml\na-b: it's 2\n```":                   `<span class="hl-name">a-b</span>: it's <span class="hl-number">2</span>`,
		"```html\n<a b=\"c\">\n```":                   `&lt;<span class="hl-keyword">a</span> <span class="hl-name">b</span>=`,
		"```diff\n-a\n```":                            `<span class="hl-removed">-a`,
		"$5 and $10, $5-$9, US$3 or $ 4$":             "<p>$5 and $10, $5-$9, US$3 or $ 4$</p>",
		"$HOME/$USER\n\\$a$ and `$b$`":                "$HOME/$USER<br>\n$a$ and <code>$b$</code>",
		"$$ is cheap\n\n$$":                           "<p>$$ is cheap</p>",
		"$a_1 * b_2$":                                 "<msub><mi>a</mi><mn>1</mn></msub><mo>∗</mo>",
		"$x^23.5$":                                    "<msup><mi>x</mi><mn>2</mn></msup><mn>3.5</mn>",
		`$\sqrt[3]{\frac12}$`:                         "<mroot><mrow><mfrac><mn>1</mn><mn>2</mn></mfrac></mrow><mrow><mn>3</mn></mrow></mroot>",
		`$\mathbb{RA}\text{<b> }$`:                    "<mi>ℝ</mi><mi>𝔸</mi></mrow><mtext>&lt;b&gt;\u00a0</mtext>",
		`$$\sum_i^n$$`:                                "<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover>",
		"> $$\n> a\n> + b\n> $$\n> c":                 "<mi>a</mi><mo>+</mo><mi>b</mi>",
		`$\begin{cases}a&b\\c&d\end{cases}$`:          "<mi>b</mi></mrow></mtd></mtr><mtr>",
		`$\nosuch x$`:                                 `<code title="unknown command \nosuch">$\nosuch x$</code>`,
		"$" + strings.Repeat("{", 9000) + "$":         `title="nested more than 30 deep"`,
		"[@1, p. 4; @9]":                              `(<a class="citation" href="#ref:1" role="doc-biblioref">Marsh, 2019, p. 4</a>; [@9])`,
		"[@2]":                                        `<p id="ref:2">Reed, T. (2019). <em>Tides &lt;b&gt; of`,
		"[@9] `[@1]` [@1](/a)":                        `<p>[@9] <code>[@1]</code> <a href="/a">@1</a></p>`,
	} {
		got, err := prose.Render(t.Context(), env, md, func(key string) string { return "https://blog.example/" + key })
		if err != nil {
			t.Fatal(err)
		}
		c.Want(string(got), want)
		c.WantNo(string(got), "SECRET")
	}
}

func TestWhatAPostNames(t *testing.T) {
	const md = "![](storage:a) [x](/blog/media/b/c) <audio src=storage:d></audio> ![](storage:a) [@7] [@3; @7]\n" +
		"storage:no `![](storage:no) [@4]` <!-- ![](storage:no) [@5] --> [x](//example.org/blog/media/no)\n\n[unused]: storage:no\n\n[^unused]: [@6]"
	if got := fmt.Sprint(prose.Keys(md), prose.Cited(md)); got != "[a b/c d] [3 7]" {
		t.Error(got)
	}
}

func TestExcerpt(t *testing.T) {
	for md, want := range map[string]string{
		"# A\n![x](//example.org/a)\n**b**c &amp; [d](e) $x^2$ [@1].[^1]\n```\nf\n```\n<p>g<script>h</script></p>\n\n[^1]: i": "A bc & d x^2. g",
		strings.Repeat("seaweed ", 40): strings.Repeat("seaweed ", 24) + "seaweed…",
		strings.Repeat("潮", 300):       strings.Repeat("潮", 200) + "…",
	} {
		if got := prose.Excerpt(md); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMayCite(t *testing.T) {
	_, env := start(t)
	member := crow.Caller{Projects: []crow.ID{1}}
	for _, row := range []struct {
		caller crow.Caller
		md     string
		want   crow.Kind
	}{
		{crow.Caller{}, "[@1] [@2] [@9]", ""},
		{member, "[@1]", ""},
		{member, "[@1; @2]", crow.Denied},
		{member, "[@9]", crow.Denied},
		{member, "**Key:** `\n[@2]`", crow.Denied},
		{crow.Caller{Contact: 4}, "[@1]", crow.Denied},
		{crow.Caller{Only: []string{"blog"}}, "[@1]", crow.Denied},
		{crow.Caller{Only: []string{"blog"}}, "no citation", ""},
		{crow.Caller{}, strings.Repeat("- [a](b) *c*\n", 3000), ""},
		{crow.Caller{}, strings.Repeat("[a](", 9000), crow.Invalid},
		{crow.Caller{}, strings.Repeat("> - ", 9000), crow.Invalid},
		{crow.Caller{}, strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\nx", 2000), crow.Invalid},
		{crow.Caller{}, "[a]: " + strings.Repeat("x", 9000) + strings.Repeat("\n\n[a]", 2000), crow.Invalid},
	} {
		if err := prose.MayCite(crow.WithCaller(t.Context(), row.caller), env, row.md); crow.KindOf(err) != row.want {
			t.Errorf("%+v, %.30q: got %v, want %q", row.caller, row.md, err, row.want)
		}
	}
}

func TestAnyTextRendersInert(t *testing.T) {
	_, env := start(t)
	pieces := append(strings.Fields("$ $$ \\ { } ^ _ & \\left( \\right \\text \\begin{cases} \\sqrt[ [@1] [ ]( ) ![ storage:a <script> <b \" ' > - # | [^a] [^a]: ` ``` ```go /* é"),
		"\n", "\n\n", " ", "\t")
	property.Check(t, func(t *rapid.T) {
		md := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 40).Draw(t, "pieces"), "")
		body, err := prose.Render(context.Background(), env, md, nil)
		if err != nil || strings.Contains(string(body), "<script") {
			t.Fatal(body, err)
		}
		if _, _, err := prose.Portable(context.Background(), env, md); err != nil || strings.Contains(prose.Excerpt(md), "\n") {
			t.Fatal(prose.Excerpt(md), err)
		}
	})
}

func BenchmarkRender(b *testing.B) {
	_, env := start(b)
	part := "## Tides\n\n" + strings.Repeat("The *sea* rises and [falls](/a) twice in a day, or nearly so. ", 6) +
		"$h = a \\cos \\omega t$ [@1]\n\n```go\nfunc height(t float64) float64 { return 2 * math.Cos(t) }\n```\n\n"
	for _, parts := range []int{10, 100, 1000} {
		md := strings.Repeat(part, parts)
		b.Run(fmt.Sprint(len(md), "B"), func(b *testing.B) {
			for b.Loop() {
				if _, err := prose.Render(b.Context(), env, md, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
