package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

func TestHugoBuildsTheExport(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t, "CROW_SKIP_CONFIRM_GATES=1")
	var picture bytes.Buffer
	harness.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	upload := func(name string, content []byte) string {
		reply := home.Run("call", "upload_file", "file_name="+name, "data_base64="+base64.StdEncoding.EncodeToString(content))
		return harness.Match(t, reply, `([\w/-]+[-/]`+name+`)`)
	}
	const recording = "ID3\x03\x00\x00\x00\x00\x00\x00waves"
	photo, sound := upload("pool.png", picture.Bytes()), upload("waves.mp3", []byte(recording))
	home.Run("call", "add_source", "title=Rock pools", "source_type=book", "authors=Marsh, Ada", "publication_date=2019")
	blog := home.Stdio("blog")
	for i, post := range []harness.Args{
		{"title": `"Tides": <b> {{< ref x >}}`, "slug": "old", "tags": "sea, C++, a/b", "cover_image_key": photo, "content": "One\ntwo [@1, p. 3] $a_1*b_2*c$ for $5.[^n]\n\n" +
			"![Pool](storage:" + photo + ")\n\n{{< nosuch >}} `{{% nosuch %}}`\n\n<details><summary>More</summary>Crabs</details>\n\n$$\n\\frac{1}{2}\n$$\n\n[^n]: A note."},
		{"title": "Index", "content": "Half a {{< shortcode, <script>alert(1)</script> [link](javascript:alert(1))\n\n```\na\n\n{{% b\n```"},
		{"title": "潮の音", "tags": "podcast", "content": "**Audio:** storage:" + sound + "\n**Duration:** 1:00\n\nNotes."},
		{"title": "Shanty", "tags": "songbook", "content": "{title: Shanty}\n[Am]Haul *a*[G]way"},
	} {
		post["visibility"] = "public"
		blog.Call("crow_create_post", post)
		blog.Call("crow_publish_post", harness.Args{"id": i + 1, "confirm_token": ""})
	}
	blog.Call("crow_edit_post", harness.Args{"id": 1, "slug": "tides"})
	reply := blog.Call("crow_export_blog", nil)
	harness.Contains(t, reply, "4 public posts and 2 files", `there: ["index"]`)
	folder := harness.Match(t, reply, ` to (.+)`)

	if out, log, err := home.Exec("hugo", "--source", folder, "--panicOnWarning"); err != nil {
		t.Fatalf("hugo: %v\n%s%s", err, out, log)
	}
	built := func(name string) string {
		content, err := os.ReadFile(filepath.Join(folder, "public", name))
		harness.Must(t, err)
		return string(content)
	}
	harness.Contains(t, built("blog/tides/index.html"), "<h1>&#34;Tides&#34;: &lt;b&gt; {{&lt; ref x &gt;}}</h1>", "One<br>", "(Marsh, 2019, p. 3)",
		"<em>Rock pools</em>", "<msub><mi>a</mi><mn>1</mn></msub>", "a_1*b_2*c", "<mfrac>", "for $5.", "A note.", "<summary>More</summary>",
		`<img src="/blog/media/`+photo+`" alt="Pool">`, "{{&lt; nosuch &gt;}}", "<code>{{% nosuch %}}</code>")
	harness.Contains(t, built("blog/old/index.html"), "url=/blog/tides/")
	harness.Contains(t, built("blog/潮の音/index.html"), `<audio controls src="/blog/media/`+sound+`">`, "Notes.")
	harness.Contains(t, built("blog/songbook/shanty/index.html"), "[Am]Haul *a*[G]way")
	harness.Contains(t, built("blog/shanty/index.html"), "url=/blog/songbook/shanty/")
	harness.Contains(t, built("index.html"), `href="/blog/tides/"`, `href="/blog/post_2/"`)
	harness.Contains(t, built("blog/index/index.html"), "url=/blog/post_2/")
	harness.Contains(t, built("blog/media/"+photo), picture.String())
	harness.Contains(t, built("blog/media/"+sound), recording)
	awkward := built("blog/post_2/index.html")
	harness.Contains(t, awkward, "Half a &#123;&#123;&lt; shortcode")
	if strings.Contains(awkward, "alert(1)") {
		t.Errorf("a script is left in %s", awkward)
	}
}
