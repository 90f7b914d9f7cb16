package extract_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/servers/storage/extract"
)

func sample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The samples are one page, printed by pdfTeX, LibreOffice and Chromium. Two copies are encrypted with qpdf.
func TestPDFsOfRealPrograms(t *testing.T) {
	const page = "Winter roosts of the rook Rooks gather in large flocks at dusk, and the official figures for 2026 differ from field to field. " +
		"A café in Zürich keeps a “naïve” tally — efficient, if baffling. Internationalization notwithstanding, uncharacteristically " +
		"straightforward counterrevolutionaries misunderstood telecommunications responsibilities wholeheartedly. " +
		"Site Birds Elm Farm 1,200 Mill Wood 340 First AVATAR Wave Second code_word "
	const scripts = "Грачи прилетели. Κοράκια."
	for name, end := range map[string]string{"latex.pdf": "1", "libreoffice.pdf": scripts, "chromium.pdf": scripts, "read-only.pdf": scripts} {
		got, err := text(t, name, "", sample(t, name))
		words := strings.Fields(strings.NewReplacer("•", "", "\uf0b7", "").Replace(got))
		if got := strings.Join(words, " "); got != page+end || err != nil {
			t.Errorf("%s gave %q and %v", name, got, err)
		}
	}
}

// pdf returns a document whose pages all draw content, repeated. It has no
// table of objects, which a reader must then rebuild.
func pdf(pages int, content string, repeats int) string {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	for range repeats {
		fmt.Fprint(w, content)
	}
	w.Close()
	return fmt.Sprintf(`%%PDF-2.0
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Filter/FlateDecode/Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
%%%%EOF`, pages, strings.Repeat("3 0 R ", pages), packed.Len(), &packed)
}

const hello = "BT /F 12 Tf 50 700 Td (Hello rook) Tj ET "

func TestPDFPages(t *testing.T) {
	if got, err := text(t, "a.pdf", "", pdf(2, hello, 1)); got != "Hello rook\n\nHello rook" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestWithLittleMemoryAPDFIsReadWithoutCompiling(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400 << 20))
	if got, err := text(t, "a.pdf", "", pdf(1, hello, 1)); got != "Hello rook" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
	_ = filepath.WalkDir(home, func(name string, entry os.DirEntry, _ error) error {
		if !entry.IsDir() {
			t.Errorf("compiled code is in %s", name)
		}
		return nil
	})
}

func TestPDFWithMathematicalLetters(t *testing.T) {
	mapped := strings.Replace(pdf(1, hello, 1), "/Helvetica", "/Helvetica/ToUnicode 5 0 R", 1)
	mapped = strings.Replace(mapped, "trailer", "5 0 obj <<>> stream\n1 beginbfchar <6B> <D835DC58> endbfchar\nendstream endobj\ntrailer", 1)
	if got, err := text(t, "a.pdf", "", mapped); got != "Hello roo𝑘" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestPDFWithMorePicturesThanFitInMemory(t *testing.T) {
	const pages, size = 25, 8 << 20
	var file bytes.Buffer
	var offsets []int
	file.Grow((pages + 1) * size)
	file.WriteString("%PDF-1.7\n")
	add := func(format string, args ...any) {
		offsets = append(offsets, file.Len())
		fmt.Fprintf(&file, "%d 0 obj "+format+" endobj\n", append([]any{len(offsets)}, args...)...)
	}
	add("<</Length %d>> stream\n%s/I Do\nendstream", len(hello)+5, hello)
	picture, kids := make([]byte, size), ""
	for range pages {
		add("<</Subtype/Image/Width 2048/Height 4096/BitsPerComponent 8/ColorSpace/DeviceGray/Length %d>> stream\n%s\nendstream", size, picture)
		add("<</Type/Page/Contents 1 0 R/Resources<</XObject<</I %d 0 R>>>>>>", len(offsets))
		kids += fmt.Sprintf("%d 0 R ", len(offsets))
	}
	add("<</Type/Pages/Count %d/Kids[%s]>>", pages, kids)
	add("<</Type/Catalog/Pages %d 0 R>>", len(offsets))
	table := file.Len()
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n", len(offsets)+1)
	for _, offset := range offsets {
		fmt.Fprintf(&file, "%010d 00000 n \n", offset)
	}
	fmt.Fprintf(&file, "trailer <</Root %d 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF", len(offsets), len(offsets)+1, table)
	got, err := extract.Text(t.Context(), "a.pdf", "", bytes.NewReader(file.Bytes()), int64(file.Len()))
	if strings.Count(got, "Hello rook") != pages || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestPDFRefusals(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"empty", "", "not a PDF"},
		{"cut short", sample(t, "latex.pdf")[:20_000], "cut short"},
		{"password", sample(t, "password.pdf"), "encrypted"},
		{"scan", pdf(1, "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q", 1), "OCR"},
		{"a page that is its own parent", strings.Replace(pdf(1, hello, 1), "Kids[3", "Kids[2", 1), "damaged"},
		{"unpacks to too much", pdf(1, hello+strings.Repeat(" ", 1<<20), 200), "192 MiB of memory"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := text(t, "a.pdf", "", c.content)
			wantInvalid(t, err, c.want)
		})
	}
}

func TestASlowPDFIsStopped(t *testing.T) {
	slow := pdf(10_000, strings.Repeat("q Q ", 1<<18), 8)
	_, err := extract.ReadPDFWithin(t.Context(), section(slow), 20*time.Millisecond)
	wantInvalid(t, err, "seconds to read")

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := extract.ReadPDFWithin(ctx, section(slow), time.Hour); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a read past its caller's deadline gave %v", err)
	}
}

func BenchmarkPDF(b *testing.B) {
	for _, pages := range []int{1, 100, 1000} {
		file := section(pdf(pages, "BT /F 9 Tf 50 780 Td 12 TL "+strings.Repeat("(Rooks gather in large flocks at dusk, and leave at dawn.) ' ", 50)+"ET", 1))
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			for b.Loop() {
				if _, err := extract.Text(b.Context(), "a.pdf", "", file, file.Size()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
