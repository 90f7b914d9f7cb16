package storage_test

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestMovingBetweenStores(t *testing.T) {
	s := newShelf(t)
	large := strings.Repeat("\x00tide", 200_000)
	a, b, c := s.upload("a", large), s.upload("b.txt", "second"), s.upload("c.txt", "third")
	move := func(ctx context.Context, to string, progress func()) (storage.Moved, error) {
		return storage.FilesOf(s.Another().Env).Move(ctx, to, func(storage.Moved) { progress() })
	}
	if !s.onS3 {
		if moved, err := move(t.Context(), storage.S3, nil); crow.KindOf(err) != crow.Unavailable || !strings.Contains(err.Error(), "S3_ENDPOINT") {
			t.Errorf("with no S3 store: %v, %v", moved, err)
		}
		s.wantFiles(3)
		return
	}
	wantHeld := func(disk, bucket int) {
		t.Helper()
		if d, b := s.held(); d != disk || b != bucket {
			t.Errorf("%d objects on disk and %d in the bucket, want %d and %d", d, b, disk, bucket)
		}
	}

	// It is stopped after one file, which someone is reading.
	_, reader, err := s.files.Open(t.Context(), a.Key)
	s.must(err)
	defer reader.Close()
	_, err = reader.Seek(5, io.SeekStart)
	s.must(err)
	ctx, stop := context.WithCancel(t.Context())
	if moved, err := move(ctx, storage.Disk, stop); err == nil || moved.Files != 1 {
		t.Errorf("a stopped move: %v, %v", moved, err)
	}
	if rest, err := io.ReadAll(reader); err != nil || string(rest) != large[5:] {
		t.Errorf("the reader got %d bytes and %v", len(rest), err)
	}
	wantHeld(1, 2)
	s.Want(s.Call("storage_stats", nil), "holds 1 file", "crow storage move s3")
	moved, err := move(t.Context(), storage.Disk, func() {})
	s.must(err)
	s.Want(moved.String(), "Moved 2 files", "still go to S3")
	wantHeld(3, 0)

	// A damaged file stays, and the others go.
	s.must(os.WriteFile(s.lineAfter(s.Call("get_file_url", args{"s3_key": b.Key}), "Local path"), []byte("sec0nd"), 0o600))
	if moved, err = move(t.Context(), storage.S3, func() {}); moved.Files != 2 || err == nil || !strings.Contains(err.Error(), b.Key) {
		t.Errorf("with a damaged file: %v, %v", moved, err)
	}
	wantHeld(1, 2)
	s.wantFiles(3)
	if s.content(a.Key) != large || s.content(c.Key) != "third" {
		t.Error("a file changed on its way")
	}
}
