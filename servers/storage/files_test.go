package storage_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestAFileIsStoredListedAndDeleted(t *testing.T) {
	s := newShelf(t)
	s.Want(s.Call("upload_file", uploading("Tide table.txt", "High water at six.")), "(id: 1)", "\nKey: 1804680000000-Tide_table.txt\n")
	twin := s.upload("Tide table.txt", "Low water at noon.")
	s.upload("gull.png", pngStart, args{"reference_type": "sighting", "reference_id": 4, "bucket": "birds"})
	if twin.Key != "1804680000001-Tide_table.txt" || s.content(twin.Key) != "Low water at noon." {
		t.Errorf("the second of one name in one millisecond is %+v", twin)
	}
	s.Want(s.Call("list_files", nil), "3 files", "[#3] 2027-03-10 | gull.png | 16 bytes | image/png | sighting #4", "Key: "+twin.Key)
	for _, filter := range []args{{"mime_type": "Image/"}, {"mime_type": "image/*"}, {"bucket": "birds"}, {"name": "GULL"}, {"reference_type": "sighting", "reference_id": 4}} {
		s.Want(s.Call("list_files", filter), "1 file.", "gull.png")
	}
	s.Want(s.Call("list_files", args{"name": "%"}), "0 files")
	s.Want(s.Call("storage_stats", nil), "3 files: 52 bytes of the 5 GB quota (0.0%)", "100 MB")

	s.Confirm("delete_file", args{"s3_key": twin.Key})
	for _, tool := range []string{"delete_file", "get_file_url", "read_file"} {
		s.Fail(crow.NotFound, tool, args{"s3_key": twin.Key})
	}
	s.wantFiles(2)
}

func TestPlainTextAndNames(t *testing.T) {
	s := newShelf(t)
	project := s.Create("create_project", args{"name": "Tides"})
	s.Call("upload_file", args{"file_name": "Café notes.md", "content": "# Ebb\nAt six."})
	s.Want(s.Call("read_file", args{"file_name": "café notes.md"}), "At six.")
	s.Want(s.Call("read_file", args{"s3_key": "Café notes.md"}), "At six.")
	s.Call("get_file_url", args{"s3_key": "Café notes.md"})
	s.Fail(crow.Invalid, "read_file", nil)

	member := s.As(crow.Caller{Projects: []crow.ID{project}})
	member.Fail(crow.NotFound, "read_file", args{"file_name": "Café notes.md"})
	twin := s.upload("Café notes.md", "At noon.", args{"project_id": project})
	s.Want(member.Call("read_file", args{"file_name": "Café notes.md"}), "At noon.")
	s.Want(s.Fail(crow.Invalid, "delete_file", args{"s3_key": "Café notes.md"}), "several", twin.Key)
	s.Want(member.Confirm("delete_file", args{"s3_key": "Café notes.md"}), twin.Key)
	s.wantFiles(1)
}

func TestEveryPageOfANameHasTheTotal(t *testing.T) {
	s := newShelf(t)
	for _, name := range []string{"tide1", "wind", "tide2", "tide3"} {
		s.upload(name, "x")
	}
	for offset, want := range []int{2, 2, 1, 0, 0} {
		page, err := s.files.List(t.Context(), storage.Query{Name: "tide", Limit: 2, Offset: offset})
		if err != nil || page.Total != 3 || len(page.Items) != want {
			t.Errorf("offset %d gives %+v, %v", offset, page, err)
		}
	}
}

// busySearch cannot scrub the database.
type busySearch struct{ crow.Searcher }

func (busySearch) Forget(context.Context, ...string) error {
	return crow.Errorf(crow.Unavailable, "the database is in use")
}

func TestADeletionThatCannotScrubSaysThatTheFileIsGone(t *testing.T) {
	s := newShelf(t)
	key := s.upload("a.txt", "barnacles").Key
	s.Env.Search = busySearch{s.Env.Search}
	s.Want(s.Confirm("delete_file", args{"s3_key": key}), "Deleted "+key, "traces", "in use")
	s.wantFiles(0)
}

func TestWithoutAGateway(t *testing.T) {
	s := newShelf(t)
	answer := s.Call("get_file_url", args{"s3_key": s.upload("page.html", "<html><p>Ebb</p></html>").Key})
	if s.onS3 {
		got := s.send(200, "GET", s.lineAfter(answer, "Download URL"), nil)
		s.Want(got.body+got.header.Get("Content-Disposition"), "Ebb", "attachment; filename=page.html")
	} else {
		data, err := os.ReadFile(s.lineAfter(answer, "Local path"))
		s.must(err)
		s.Want(string(data), "Ebb")
	}
	s.Want(s.Fail(crow.Unavailable, "upload_file", args{"file_name": "big.mp4"}), "data_base64", "crow storage add", "crow serve")
}

func TestTheContentDecidesTheType(t *testing.T) {
	s := newShelf(t)
	for _, c := range []struct{ name, label, content, want string }{
		{"a.txt", "text/plain", pngStart, "image/png"},
		{"a.png", "image/png", "<!DOCTYPE html><script>go()</script>", "text/html"},
		{"a.png", "", `<svg xmlns="http://www.w3.org/2000/svg"/>`, "image/svg+xml"},
		{"A.MD", "application/octet-stream", "<p>Intro</p>\n# Title", "text/markdown"},
		{"a", "Text/Plain; charset=utf-8", "words", "text/plain"},
		{"codes", "text/csv", "MZ,Mozambique\nNA,Namibia\n", "text/csv"},
		{"a", "", "%PDF-1.7\n", "application/pdf"},
		{"a", "application/x-tide", "\x00\x07\x09\xfe", "application/x-tide"},
		{"a", "application/epub+zip", "PK\x03\x04\x00\x00", "application/epub+zip"},
	} {
		if got := s.upload(c.name, c.content, args{"mime_type": c.label}).MIME; got != c.want {
			t.Errorf("%q labelled %q is %s, want %s", c.content, c.label, got, c.want)
		}
	}
}

func TestBadUploadsAreRefusedAndLeaveNothing(t *testing.T) {
	s := newShelf(t)
	for _, c := range []struct {
		want string
		args args
	}{
		{"not allowed", uploading("a", "x", args{"mime_type": "Application/X-SH; charset=utf-8"})},
		{"ending .exe", uploading("setup.EXE.", "x")},
		{"its content", uploading("cat.png", "\x7fELF\x02\x01\x01"+strings.Repeat("\x00", 60), args{"mime_type": "image/png"})},
		{"its content", uploading("cat.png", "MZ\x90\x00\x03\x00")},
		{"its content", uploading("notes.txt", "#!/bin/bash\necho hello\n")},
		{"mime_type", uploading("a", "x", args{"mime_type": "picture"})},
		{"file_name", uploading("photos/..", "x")},
		{"reference_type", uploading("a", "x", args{"reference_id": 3})},
		{"not base64", args{"file_name": "a", "data_base64": "these are only words"}},
		{"not both", uploading("a", "x", args{"content": "x"})},
		{"up to 1 MB", args{"file_name": "a", "content": strings.Repeat("é", megabyte/2+1)}},
		{"up to 1 MB", uploading("a", strings.Repeat("x", megabyte+1))},
	} {
		s.Want(s.Fail(crow.Invalid, "upload_file", c.args), c.want)
	}
	s.wantFiles(0)
}

func TestBase64AsToolsWriteIt(t *testing.T) {
	s := newShelf(t)
	for _, data := range []string{"Pz8+Pj8/Pg==", "Pz8-Pj8_Pg", "Pz8+\r\nPj8/\r\nPg==\r\n", "data:text/plain;base64,Pz8+Pj8/Pg=="} {
		if got := s.content(s.upload("a.txt", "", args{"data_base64": data}).Key); got != "??>>??>" {
			t.Errorf("%q gave %q", data, got)
		}
	}
}

func TestAnyNameAndBytesComeBack(t *testing.T) {
	s := newShelf(t)
	safe := regexp.MustCompile(`^\d+-[A-Za-z0-9._-]{1,200}$`)
	names, contents := rapid.StringN(0, 300, -1), rapid.SliceOfN(rapid.Byte(), 0, 5000)
	for seed := range 25 {
		name, content := names.Example(seed)+"é", string(contents.Example(seed))
		file, err := s.files.Put(t.Context(), storage.Upload{Name: name}, unsized(content))
		s.must(err)
		if !safe.MatchString(file.Key) || file.Size != int64(len(content)) || s.content(file.Key) != content {
			t.Errorf("%q with %d bytes became %+v", name, len(content), file)
		}
	}
}
