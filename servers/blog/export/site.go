package export

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/storage"
)

// A generator is a program that builds a site.
type generator interface {
	// command shows the site.
	command() string
	// static is the folder whose files are served as they are.
	static() string
	// scaffold writes all that is not a post or a stored file.
	scaffold(s site, settings posts.Settings) error
	// page returns the file and the front matter of a post.
	page(p page) (name string, front any)
	// inert keeps Markdown from running as a template, or reports that it cannot.
	inert(markdown string) (string, bool)
}

// A site is an export under way.
type site struct {
	*crow.Env
	generator
	root   *os.Root
	report *report
}

func (s site) write(ctx context.Context, list []posts.Post) error {
	settings, err := posts.PublicOf(s.Env).Settings(ctx)
	if err != nil {
		return err
	}
	keys := map[string]bool{}
	for _, p := range list {
		if err := s.post(ctx, p, settings); err != nil {
			return err
		}
		for _, key := range p.FileKeys() {
			keys[key] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if err := s.media(ctx, key); err != nil {
			return err
		}
	}
	return s.scaffold(s, settings)
}

func (s site) media(ctx context.Context, key string) error {
	_, err := posts.ShownFile(ctx, s.Env, key)
	if crow.KindOf(err) == crow.NotFound {
		s.report.Missing = append(s.report.Missing, key)
		return nil
	} else if err != nil {
		return err
	}
	_, content, err := storage.FilesOf(s.Env).Open(crow.AsOwner(ctx), key)
	if err != nil {
		return err
	}
	s.report.Files++
	return errors.Join(s.file(path.Join(s.static(), prose.MediaPath(key)), content), content.Close())
}

// file writes a file that must be new.
func (s site) file(name string, content io.Reader) error {
	if err := s.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// yaml writes a file with a value between two texts.
func (s site) yaml(name, before string, value any, after string) error {
	encoded, err := yaml.Marshal(value)
	if err != nil {
		return err
	}
	return s.file(name, strings.NewReader(before+string(encoded)+after))
}
