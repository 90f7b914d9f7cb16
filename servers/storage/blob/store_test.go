package blob_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/storage/blob"
	"github.com/crow-mcp/crow/servers/storage/blob/blobtest"
	"pgregory.net/rapid"
)

const part = 8 << 20

// onEachStore runs a test on an empty folder and, if a server is named, on a bucket that does not exist yet.
func onEachStore(t *testing.T, test func(*testing.T, blob.Store)) {
	t.Run("disk", func(t *testing.T) { test(t, blob.Disk(filepath.Join(t.TempDir(), "files"))) })
	if settings := blobtest.S3Settings(); settings != nil {
		t.Run("s3", func(t *testing.T) { test(t, s3(t, settings)) })
	}
}

func s3(t *testing.T, settings map[string]string) blob.Store {
	t.Helper()
	store, err := blob.S3(func(name string) string { return settings[name] })
	must(t, err)
	return store
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, kind crow.Kind, part string) {
	t.Helper()
	if crow.KindOf(err) != kind || !strings.Contains(err.Error(), part) {
		t.Errorf("got %q error %v, want %s with %q", crow.KindOf(err), err, kind, part)
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func put(t *testing.T, store blob.Store, key string, data []byte) {
	t.Helper()
	if n, err := store.Put(t.Context(), key, iotest.DataErrReader(bytes.NewReader(data))); err != nil || n != int64(len(data)) {
		t.Fatalf("stored %d of %d bytes as %q: %v", n, len(data), key, err)
	}
}

func open(t *testing.T, store blob.Store, key string) blob.Object {
	t.Helper()
	object, err := store.Open(t.Context(), key)
	must(t, err)
	t.Cleanup(func() { object.Close() })
	return object
}

func wantContent(t *testing.T, store blob.Store, key string, want []byte) {
	t.Helper()
	object := open(t, store, key)
	defer object.Close()
	if got, err := io.ReadAll(object); err != nil || !bytes.Equal(got, want) || object.Size() != int64(len(want)) {
		t.Errorf("%q holds %d bytes (size %d) that differ from the %d stored: %v", key, len(got), object.Size(), len(want), err)
	}
}

func wantKeys(t *testing.T, store blob.Store, prefix string, want ...string) {
	t.Helper()
	var got []string
	for info, err := range store.List(t.Context(), prefix) {
		must(t, err)
		got = append(got, info.Key)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the keys under %q are %q, want %q", prefix, got, want)
	}
}

func TestSizes(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		for _, size := range []int{part, 0, 1, 2*part + 1} {
			put(t, store, "file", noise(size))
			wantContent(t, store, "file", noise(size))
			if last := make([]byte, 1); size > 0 {
				if _, err := open(t, store, "file").ReadAt(last, int64(size-1)); err != nil || last[0] != noise(size)[size-1] {
					t.Errorf("the last of %d bytes is %v: %v", size, last, err)
				}
			}
		}
	})
}

func TestKeys(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		wantKeys(t, store, "")
		must(t, store.Delete(t.Context(), "never"))
		must(t, store.Sweep(t.Context(), time.Now(), "absent"))
		keys := []string{"a b+c%20&d=#~(1).txt", "projects/грачи/1-a.pdf", "projects/x"}
		var all sync.WaitGroup // each finds the store missing
		for _, key := range keys {
			all.Go(func() { put(t, store, key, []byte(key)) })
		}
		all.Wait()
		wantKeys(t, store, "", keys...)
		wantKeys(t, store, "pro", keys[1:]...)
		for _, key := range keys {
			wantContent(t, store, key, []byte(key))
			must(t, store.Delete(t.Context(), key))
			must(t, store.Delete(t.Context(), key))
			_, err := store.Open(t.Context(), key)
			wantError(t, err, crow.NotFound, "is not in")
		}
		for _, key := range []string{"", ".", "../x", "/x", "a//b", "a/", `..\x`, "a/../../x", ".unfinished/x", "a\x00", "\xff", strings.Repeat("x", 256)} {
			_, putErr := store.Put(t.Context(), key, strings.NewReader("x"))
			_, openErr := store.Open(t.Context(), key)
			_, linkErr := store.Link(t.Context(), key, blob.Download{Expiry: time.Hour})
			for _, err := range []error{putErr, openErr, linkErr, store.Delete(t.Context(), key)} {
				wantError(t, err, crow.Invalid, "cannot be the key")
			}
		}
		wantKeys(t, store, "")
	})
}

func TestAnObjectReadsLikeItsBytes(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		data := noise(5000)
		put(t, store, "file", data)
		object, model := open(t, store, "file"), bytes.NewReader(data)
		property.Check(t, func(t *rapid.T) {
			offset, whence := rapid.Int64Range(-6000, 6000).Draw(t, "offset"), rapid.IntRange(0, 2).Draw(t, "whence")
			size := rapid.IntRange(1, 6000).Draw(t, "size")
			try := func(r interface {
				io.ReadSeeker
				io.ReaderAt
			}) ([]byte, [5]any) {
				got := make([]byte, 2*size)
				at, seekErr := r.Seek(offset, whence)
				_, readErr := io.ReadFull(r, got[:size])
				n, atErr := r.ReadAt(got[size:], offset)
				return got, [5]any{at, seekErr == nil, readErr, n, atErr == nil}
			}
			got, outcome := try(object)
			if want, wanted := try(model); !bytes.Equal(got, want) || outcome != wanted {
				t.Fatalf("got %v, want %v, or the bytes differ", outcome, wanted)
			}
		})
	})
}

func TestAnOpenObjectNeverMixesVersions(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		put(t, store, "file", []byte("old old"))
		object := open(t, store, "file")
		put(t, store, "file", []byte("new new"))
		got := make([]byte, 3)
		if _, err := object.ReadAt(got, 4); err == nil && string(got) != "old" {
			t.Errorf("read %q", got)
		}
	})
}

// A pause is a reader that calls a function and has nothing to read.
type pause func()

func (p pause) Read([]byte) (int, error) { p(); return 0, io.EOF }

func TestABrokenUploadChangesNothing(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		put(t, store, "file", []byte("before"))
		for _, size := range []int{10, part, part + 10} {
			cut := io.MultiReader(bytes.NewReader(noise(size)), iotest.ErrReader(io.ErrUnexpectedEOF))
			if _, err := store.Put(t.Context(), "file", iotest.DataErrReader(cut)); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("an upload cut after %d bytes gave %v", size, err)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		cancelled := io.MultiReader(bytes.NewReader(noise(part+10)), pause(cancel), strings.NewReader("more"))
		if _, err := store.Put(ctx, "other", cancelled); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled upload gave %v", err)
		}
		wantContent(t, store, "file", []byte("before"))
		wantKeys(t, store, "", "file")
		if n, err := blob.Unfinished(t.Context(), store); n != 0 || err != nil {
			t.Errorf("%d uploads are left unfinished: %v", n, err)
		}
	})
}

func TestSweepRemovesOnlyStaleUploads(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		put(t, store, "whole", []byte("whole"))
		sweep := func(before time.Duration, key string, want int) {
			must(t, store.Sweep(t.Context(), time.Now().Add(before), key))
			if n, err := blob.Unfinished(t.Context(), store); n != want || err != nil {
				t.Errorf("a sweep up to %s from now left %d uploads, want %d: %v", before, n, want, err)
			}
		}
		_, err := store.Put(t.Context(), "stalled", io.MultiReader(bytes.NewReader(noise(part+1)), pause(func() {
			wantKeys(t, store, "", "whole")
			sweep(-time.Hour, "stalled", 1)
			if _, onDisk := store.(*blob.Folder); !onDisk {
				sweep(time.Hour, "stall", 1) // a bucket may be shared
			}
			sweep(time.Hour, "stalled", 0)
		})))
		wantError(t, err, crow.Unavailable, "")
		wantKeys(t, store, "", "whole")
	})
}

func TestLink(t *testing.T) {
	onEachStore(t, func(t *testing.T, store blob.Store) {
		const key = "projects/a b+é/1.txt"
		put(t, store, key, []byte("linked"))
		how := blob.Download{Expiry: time.Minute, Type: "text/plain; charset=utf-8", Disposition: `attachment; filename="a b.txt"`}
		link, err := store.Link(t.Context(), key, how)
		must(t, err)
		if _, onDisk := store.(*blob.Folder); onDisk != (link == "") {
			t.Fatalf("%s gave the link %q", store, link)
		} else if onDisk {
			return
		}
		get := func(link string) [4]string {
			res, err := http.Get(link)
			must(t, err)
			defer res.Body.Close()
			body, _ := io.ReadAll(res.Body)
			return [4]string{res.Status, res.Header.Get("Content-Type"), res.Header.Get("Content-Disposition"), string(body)}
		}
		if got := get(link); got != [4]string{"200 OK", how.Type, how.Disposition, "linked"} {
			t.Errorf("the link gave %q", got)
		}
		if got := get(strings.Replace(link, "Expires=60", "Expires=600", 1)); got[0] != "403 Forbidden" {
			t.Errorf("a lengthened link gave %q", got)
		}
	})
}
