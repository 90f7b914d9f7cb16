package storage

import (
	"cmp"
	"context"
	"io"
)

// savePicture is [backgrounds.Files.Save].
func (s server) savePicture(ctx context.Context, name string, content io.Reader) (key string, err error) {
	file, err := s.files().Put(ctx, Upload{Name: name}, content)
	return file.Key, err
}

// whereToSee is [backgrounds.Files.Link].
func (s server) whereToSee(ctx context.Context, key string) (string, error) {
	r, err := s.readable(ctx, key)
	if err != nil {
		return "", err
	}
	a, err := s.accessTo(ctx, r, linkLife)
	return cmp.Or(a.URL, a.Path), err
}
