package storage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

func TestTextIsSearchableUntilItsFileIsDeleted(t *testing.T) {
	s := newShelf(t)
	note := s.upload("note.md", "# Moorings\n\nThe quillwort grows by the slipway.")
	s.Want(s.Call("deep_recall", args{"topic": "quillwort"}), "[file #1]", "slipway", "Key: "+note.Key)
	s.upload("page.html", "<html><script>var hidden = 1</script><p>The sandpiper nests in May.</p></html>")
	s.upload("broken.pdf", "%PDF-1.7\nand then nothing")
	s.RunJobs()
	found := s.Call("deep_recall", args{"topic": "sandpiper", "include_sources": []string{"files"}})
	s.Want(found, "nests in May")
	s.WantNo(found, "hidden", "<p>")

	s.Settle()
	s.Confirm("delete_file", args{"s3_key": note.Key})
	s.WantNo(s.Call("deep_recall", args{"topic": "quillwort"}), "slipway")
	parts, err := filepath.Glob(filepath.Join(s.Env.DataDir, "crow.db*"))
	if err != nil || len(parts) == 0 {
		t.Fatalf("no database in %s: %v", s.Env.DataDir, err)
	}
	for _, part := range parts {
		if data, _ := os.ReadFile(part); strings.Contains(string(data), "quillwort") {
			t.Errorf("the text is still in %s", part)
		}
	}
}

func TestPagesMakeUpTheWholeText(t *testing.T) {
	s := newShelf(t)
	text := strings.Repeat("é\n", 7000) + strings.Repeat("潮の満ち引き ", 3000) + "end"
	key := s.upload("long.txt", text).Key
	var got strings.Builder
	for offset := 0; ; {
		var page struct {
			Text string
			Next int `json:"next_offset"`
		}
		s.Data("read_file", args{"s3_key": key, "offset": offset}, &page)
		got.WriteString(page.Text)
		answer := s.Call("read_file", args{"s3_key": key, "offset": offset})
		if n := utf8.RuneCountInString(answer); n > crow.Budget || strings.Contains(answer, "offset=") != (page.Next != 0) {
			t.Errorf("a page of %d characters starts %.80q", n, answer)
		}
		if offset = page.Next; offset == 0 {
			break
		}
	}
	if got.String() != text {
		t.Errorf("the pages have %d bytes, and the text %d", got.Len(), len(text))
	}
	s.Fail(crow.Invalid, "read_file", args{"s3_key": key, "offset": 99999})
}

func TestReadingNeedsNoJobAndSaysWhyItCannot(t *testing.T) {
	s := newShelf(t)
	s.Want(s.Call("read_file", args{"s3_key": s.upload("a.html", "<html><p>Slack water</p></html>").Key}), "--- stored content ---", "Slack water")
	s.Want(s.Fail(crow.Invalid, "read_file", args{"s3_key": s.upload("a.png", pngStart).Key}), "image/png", "get_file_url")
	s.Want(s.Fail(crow.Invalid, "read_file", args{"s3_key": s.upload("a.pdf", "%PDF-1.7\nnothing").Key}), "no text to read", "PDF")
}

func TestATextIsReadPastWhatIsSearched(t *testing.T) {
	s := newShelf(t)
	key := s.upload("log.txt", strings.Repeat(".", 999_996)+"潮汐 tables").Key
	s.Want(s.Call("read_file", args{"s3_key": key, "offset": 999_995}), "of 1000005", "only the first million", ".潮汐 tables")
}

func TestAFileThatKeepsEndingTheProcessIsGivenUp(t *testing.T) {
	s := newShelf(t)
	afterKills := func(kills int) args {
		file := s.upload("a.html", "<html><p>Slack water</p></html>")
		_, err := crow.Exec(t.Context(), s.Env.DB, "UPDATE storage_files SET text_unfinished = ? WHERE id = ?", kills, file.ID)
		s.must(err)
		s.RunJobs()
		return args{"s3_key": file.Key}
	}
	s.Want(s.Call("read_file", afterKills(2)), "Slack water")
	s.Want(s.Fail(crow.Invalid, "read_file", afterKills(3)), "stopped 3 times", "upload it again")
}
