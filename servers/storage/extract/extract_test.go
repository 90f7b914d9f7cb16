package extract_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/storage/extract"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func text(t *testing.T, name, mime, content string) (string, error) {
	return extract.Text(t.Context(), name, mime, strings.NewReader(content), int64(len(content)))
}

func wantInvalid(t *testing.T, err error, part string) {
	t.Helper()
	if crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), part) {
		t.Errorf("got %q error %v, want an invalid one with %q", crow.KindOf(err), err, part)
	}
}

func TestText(t *testing.T) {
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for _, c := range []struct{ name, mime, content, want string }{
		{"a.txt", "text/plain", "", ""},
		{"A.MD", "", "# Rooks\r\n\r\n<b>nest</b>\rearly\n", "# Rooks\n\n<b>nest</b>\nearly\n"},
		{"a.pdf", "Text/CSV; charset=utf-8", "a,b", "a,b"},
		{"a.htm", "application/octet-stream", "<nav>Home</nav><h1>Rooks</h1><script>x()</script><p>nest &amp; caw", "Rooks\n\nnest & caw"},
		{"a", "text/html", padding + "<p>café", "café"},
		{"a", "text/html", "<meta charset=shift_jis><p>\x83\x4a\x83\x89\x83\x58", "カラス"},
		{"a", "text/html", "\xff\xfe<\x00p\x00>\x00\xe9\x00", "é"},
	} {
		if got, err := text(t, c.name, c.mime, c.content); got != c.want || err != nil || !extract.Handles(c.name, c.mime) {
			t.Errorf("%.60q gave %q and %v, want %q", c.content, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, mime, content, want string }{
		{"a.txt", "image/png", "words", "not text, Markdown"},
		{"a.txt", "", "caf\xe9", "save it as UTF-8"},
		{"a.txt", "", "c\x00a\x00", "line 1 has a NUL byte"},
		{"a.txt", "", strings.Repeat("a", extract.MaxSize+1), "up to 16 MiB"},
		{"a.html", "", "<script>draw()</script>", "no text"},
		{"a.html", "", strings.Repeat("<div>", 100_000), "cannot read"},
	} {
		_, err := text(t, c.name, c.mime, c.content)
		wantInvalid(t, err, c.want)
	}
}

func TestTextAsWindowsSavesIt(t *testing.T) {
	property.Check(t, func(r *rapid.T) {
		want := rapid.StringMatching(`[\pL\pS \n]*`).Draw(r, "text")
		encoding := unicode.UTF8BOM
		if rapid.Bool().Draw(r, "wide") {
			encoding = unicode.UTF16(unicode.Endianness(rapid.Bool().Draw(r, "order")), unicode.UseBOM)
		}
		saved, _ := encoding.NewEncoder().String(strings.ReplaceAll(want, "\n", "\r\n"))
		if got, err := text(t, "a.txt", "", saved); got != want || err != nil {
			r.Fatalf("got %q and %v", got, err)
		}
	})
}

type offline struct{}

var errOffline = errors.New("offline")

func (offline) ReadAt([]byte, int64) (int, error) { return 0, errOffline }

func TestAFailedReadIsNotBlamedOnTheFile(t *testing.T) {
	for _, name := range []string{"a.txt", "a.html", "a.pdf"} {
		if _, err := extract.Text(t.Context(), name, "", offline{}, 5000); !errors.Is(err, errOffline) || crow.KindOf(err) == crow.Invalid {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func section(content string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
}

func TestReadingInBlocks(t *testing.T) {
	content := strings.Repeat("thirteen long", 2*extract.BlockSize)
	blocks := extract.InBlocks(section(content))
	property.Check(t, func(t *rapid.T) {
		start := rapid.IntRange(0, len(content)).Draw(t, "start")
		got := make([]byte, rapid.IntRange(0, min(3*extract.BlockSize, len(content)-start)).Draw(t, "length"))
		if n, err := blocks.ReadAt(got, int64(start)); err != nil || n != len(got) || string(got) != content[start:start+n] {
			t.Fatalf("read %d wrong bytes: %v", n, err)
		}
	})
}
