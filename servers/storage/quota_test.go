package storage_test

import (
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestTheQuotaHoldsAcrossProcesses(t *testing.T) {
	s := newShelf(t, "STORAGE_QUOTA_MB", "1")
	processes := []storage.Files{s.files, storage.FilesOf(s.Another().Env)}
	content := strings.Repeat("\x00", 300_000)
	var stored atomic.Int32
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() {
			size := int64(len(content) * (i / 2 % 2)) // half of them do not say
			if _, err := processes[i%2].Put(t.Context(), storage.Upload{Name: "a", Size: size}, unsized(content)); err == nil {
				stored.Add(1)
			} else if !strings.Contains(err.Error(), "STORAGE_QUOTA_MB") {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if stored.Load() != 3 {
		t.Errorf("%d were stored, and 3 fit", stored.Load())
	}
	s.wantFiles(3)
	s.upload("rest", strings.Repeat("\x00", megabyte-900_000))
	s.Want(s.Fail(crow.Unavailable, "upload_file", uploading("more", "x")), "0 bytes of 1 MB are free")
}

// zeros never ends.
type zeros struct{ given int }

func (z *zeros) Read(p []byte) (int, error) {
	clear(p)
	z.given += len(p)
	return len(p), nil
}

func TestAnEndlessUploadIsStopped(t *testing.T) {
	for setting, value := range map[string]string{"STORAGE_QUOTA_MB": "1", "MAX_UPLOAD_SIZE": "10000"} {
		t.Run(setting, func(t *testing.T) {
			s, source := newShelf(t, setting, value), &zeros{}
			_, err := s.files.Put(t.Context(), storage.Upload{Name: "a"}, source)
			if err == nil || !strings.Contains(err.Error(), setting) || source.given > 20*megabyte {
				t.Errorf("after %d bytes: %v", source.given, err)
			}
			s.wantFiles(0)
		})
	}
}

func TestABrokenUploadLeavesNothing(t *testing.T) {
	s := newShelf(t)
	for _, c := range []struct {
		size    int64
		content io.Reader
	}{
		{0, iotest.ErrReader(errors.New("unplugged"))},
		{0, io.MultiReader(io.LimitReader(&zeros{}, 100_000), iotest.ErrReader(io.ErrUnexpectedEOF))},
		{9000, io.LimitReader(&zeros{}, 8999)},
		{9000, io.LimitReader(&zeros{}, 9001)},
	} {
		if _, err := s.files.Put(t.Context(), storage.Upload{Name: "a", Size: c.size}, c.content); crow.KindOf(err) != crow.Invalid {
			t.Errorf("got %v", err)
		}
	}
	s.wantFiles(0)
}

func TestAnUploadHoldsItsQuotaUntilItIsTakenForDead(t *testing.T) {
	s := newShelf(t, "STORAGE_QUOTA_MB", "1")
	r, w := io.Pipe()
	ended := make(chan error)
	go func() {
		_, err := s.files.Put(t.Context(), storage.Upload{Name: "slow", Size: megabyte}, r)
		ended <- err
	}()
	_, err := w.Write(make([]byte, megabyte/2))
	s.must(err)
	s.RunJobs()
	s.Want(s.Fail(crow.Unavailable, "upload_file", uploading("a", "x")), "quota")

	s.Advance(3 * time.Minute)
	s.RunJobs()
	s.Confirm("delete_file", args{"s3_key": s.upload("a", "x").Key})
	_, _ = w.Write(make([]byte, megabyte/2)) // it may have failed already
	s.must(w.Close())
	if err := <-ended; crow.KindOf(err) != crow.Unavailable {
		t.Errorf("an upload that was swept ended with %v", err)
	}
	s.wantFiles(0)
}

func TestTheBytesOfAKilledUploadAreSwept(t *testing.T) {
	s := newShelf(t)
	kept := s.upload("kept", "kept")
	s.upload("lost", "lost")
	s.must(s.Env.DB.Write(t.Context(), func(tx crow.Tx) error { // as it stands just before the file is recorded
		_, err := tx.Exec(t.Context(), "INSERT INTO storage_claims SELECT object, store, 4, ? FROM storage_files WHERE id = 2", s.Env.Stamp())
		_, err2 := tx.Exec(t.Context(), "DELETE FROM storage_files WHERE id = 2")
		return errors.Join(err, err2)
	}))
	s.Advance(time.Second)
	s.RunJobs()
	s.wantFiles(1)
	s.Want(s.content(kept.Key), "kept")
}

func TestWrongSettingsAreNamed(t *testing.T) {
	s := newShelf(t, "S3_ENDPOINT", "127.0.0.1", "S3_SECRET_KEY", "")
	s.Want(s.Fail(crow.Unavailable, "upload_file", uploading("a", "x")), "S3_SECRET_KEY")
	s.Want(s.Call("storage_stats", nil), "New files cannot be stored", "S3_SECRET_KEY")
	if s.claims() != 0 {
		t.Error("a claim is left on a store that was never written to")
	}
	s.Setenv("MAX_UPLOAD_SIZE", "100MB")
	s.Want(s.Fail(crow.Unavailable, "upload_file", uploading("a", "x")), "MAX_UPLOAD_SIZE", "bytes")
}
