package storage

import (
	"cmp"
	"context"
	"io"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/backgrounds"
)

// backgroundTools refuse a caller who is kept to some projects, since backgrounds
// are in none. So the whole server keeps to projects, and that caller can search files.
func (s server) backgroundTools() []crow.Tool {
	return crow.Map(backgrounds.Tools(s.Env, backgrounds.Files{Save: s.savePicture, Link: s.whereToSee}), func(t crow.Tool) crow.Tool {
		run := t.Run
		t.Run = func(ctx context.Context, in any) (crow.Result, error) {
			if s.projects.MayRead(ctx, 0) != nil {
				return crow.Result{}, crow.Errorf(crow.Denied, "backgrounds belong to no project, and you have access only to your projects")
			}
			return run(ctx, in)
		}
		return t
	})
}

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
