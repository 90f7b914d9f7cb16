// Package intaketest runs imports in a test.
package intaketest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/moving"
	"github.com/crow-mcp/crow/servers/projects"
)

// A Crow is an instance in Berlin's time zone, with a folder for sources.
type Crow struct {
	*crowtest.Crow
	Dir string
	t   testing.TB
}

// New starts an empty one.
func New(t testing.TB) Crow {
	return Crow{crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "Europe/Berlin"}, memory.New, projects.New, moving.New), t.TempDir(), t}
}

// Save writes a source, and returns its path.
func (c Crow) Save(name, content string) string {
	c.t.Helper()
	path := filepath.Join(c.Dir, name)
	c.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	c.Check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Check ends the test if there is an error.
func (c Crow) Check(err error) {
	if c.t.Helper(); err != nil {
		c.t.Fatal(err)
	}
}

// Import imports a path, which must succeed, and returns the account.
func (c Crow) Import(path string) string {
	c.t.Helper()
	result, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: path})
	c.Check(err)
	return result.Text
}

// Outcome returns an import's account, or else "error: " and its message.
func (c Crow) Outcome(req crow.ImportRequest) string {
	result, err := c.Env.Mover.Import(c.Context(), req)
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Text
}

// Memories returns a line for each memory: content|context|category|tags|importance|time in UTC.
func (c Crow) Memories() string {
	c.t.Helper()
	all, err := crow.One[string](c.Context(), c.Env.DB, `SELECT group_concat(printf('%s|%s|%s|%s|%d|%s', content, context, category,
		tags, importance, datetime(created_at / 1000, 'unixepoch')), char(10)) FROM memories`)
	c.Check(err)
	return all
}
