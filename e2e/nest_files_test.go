package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// dropFiles drops a picture, a scripted SVG and a file over the limit
// on the page, and returns what the page says once no progress bar is left.
const dropFiles = `(async () => {
	const canvas = new OffscreenCanvas(900, 500), pen = canvas.getContext("2d"), sky = pen.createLinearGradient(0, 0, 0, 500);
	sky.addColorStop(0, "navy");
	sky.addColorStop(1, "orange");
	pen.fillStyle = sky;
	pen.fillRect(0, 0, 900, 500);
	const dataTransfer = new DataTransfer();
	for (const [name, content] of Object.entries({
		"dusk.png": await canvas.convertToBlob(),
		"egg.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><circle cx="45" cy="45" r="40" fill="teal"/><script>localStorage.ran = 1</script></svg>',
		"film.bin": new Uint8Array(7 << 20),
	})) dataTransfer.items.add(new File([content], name));
	document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	const bars = document.querySelectorAll("progress").length;
	while (document.querySelector(".uploads progress")) await new Promise(done => setTimeout(done, 20));
	return bars + " bars: " + document.querySelector(".uploads").innerText;
})()`

func TestNestFiles(t *testing.T) {
	t.Parallel()
	b := browser.Open(t, harness.NewHome(t, "MAX_UPLOAD_SIZE=6291456"))
	b.Press("Files")
	b.Expect("No files yet")
	harness.Contains(t, browser.Eval[string](b, dropFiles), "3 bars", "Uploaded", "the limit is 6 MB")
	b.Expect("2 files")
	b.Screenshot("files")

	for _, name := range []string{"dusk.png", "egg.svg"} {
		b.Go("/dashboard/files")
		b.Press(name)
		if browser.Eval[int](b, `(img => img.decode().then(() => img.naturalWidth))(document.querySelector("img.preview"))`) == 0 {
			t.Errorf("%s has no preview", name)
		}
		b.Screenshot("files-" + name)
	}
	harness.Contains(t, b.Fetch(b.Path()+"/content").Header.Get("Content-Security-Policy"), "sandbox;")
	if browser.Eval[bool](b, `"ran" in localStorage`) {
		t.Error("an uploaded SVG ran in the Nest's origin")
	}
	b.Press("Delete")
	b.Press("Confirm")
	b.Expect("Deleted egg.svg.", "1 file")

	b.WithoutJavaScript()
	file := filepath.Join(t.TempDir(), "tide tables.txt")
	for size, want := range map[int]string{5 << 20: "Uploaded 1 file.", 20 << 20: "the limit is 6 MB"} {
		harness.Must(t, os.WriteFile(file, []byte(strings.Repeat("ebb\n", size/4)), 0o600))
		b.Go("/dashboard/files")
		b.Upload("Choose files", file)
		b.Press("Upload")
		b.Expect(want)
	}
	b.Fill("Search files", "tide")
	b.Press("Search")
	b.Expect("tide tables.txt", "5 MB")
	b.Absent("dusk.png")
}
