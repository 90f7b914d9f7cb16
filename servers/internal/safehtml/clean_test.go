package safehtml_test

import (
	"net/url"
	"strings"
	"testing"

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
		`<ruby>a<rp>(<rt>b</ruby>`:                            `<ruby>a<rp>(</rp><rt>b</rt></ruby>`,
		`<details open><summary>a</summary>b<!-- c -->`:       `<details open=""><summary>a</summary>b</details>`,
		strings.Repeat("<b>", 5000) + "x":                     strings.Repeat("<b>", 100) + "x" + strings.Repeat("</b>", 100),
	} {
		if got := local().Clean(source); got != want {
			t.Errorf("%.80s\n got %.200s\nwant %.200s", source, got, want)
		}
	}
}
