package storage

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

// The stores that can hold a file's bytes.
const (
	Disk = "disk"
	S3   = "s3"
)

func (s server) disk() *blob.Folder { return blob.Disk(filepath.Join(s.DataDir, "files")) }

func (s server) store(name string) (blob.Store, error) {
	if name == Disk {
		return s.disk(), nil
	}
	store, err := s.bucket()
	if errors.Is(err, blob.ErrUnconfigured) {
		return nil, crow.Errorf(crow.Unavailable, "this needs the S3 store, and none is configured: set S3_ENDPOINT, S3_ACCESS_KEY and S3_SECRET_KEY")
	}
	return store, err
}

// defaultStore names the store for new files. Settings for S3 that are wrong never mean the disk.
func (s server) defaultStore() string {
	if _, err := s.bucket(); errors.Is(err, blob.ErrUnconfigured) {
		return Disk
	}
	return S3
}

func (s server) write(ctx context.Context, p place, content io.Reader) error {
	store, err := s.store(p.Store)
	if err == nil {
		_, err = store.Put(ctx, p.Object, content)
	}
	return err
}

func (s server) openAt(ctx context.Context, p place) (blob.Object, error) {
	store, err := s.store(p.Store)
	if err != nil {
		return nil, err
	}
	object, err := store.Open(ctx, p.Object)
	if crow.KindOf(err) == crow.NotFound {
		return nil, crow.Errorf(crow.Unavailable, "the file's bytes are missing from %s: were they removed, or the store's settings changed?", store)
	}
	return object, err
}
