package shares

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/projects"
)

// maxContent is the most bytes in one share, as JSON.
const maxContent = 32 << 20

// The types of share that are named outside their own file.
const (
	memoryType  = "memory"
	postType    = "post"
	projectType = "project"
)

// A content is what one share holds. It is encoded as JSON.
type content interface {
	// load fills it from an item that the caller may share.
	load(ctx context.Context, env *crow.Env, id crow.ID) error
	// check returns a [crow.Invalid] error if it could not be accepted.
	check(ctx context.Context, env *crow.Env) error
	// parts shows it. Once it is checked there is a first part, whose first line is its title.
	parts() []crow.Item
	// extent says how much it holds, if that is more than one item.
	extent() string
	// adopt adds it to a project, or for zero to none, and returns the copy's id.
	adopt(ctx context.Context, env *crow.Env, tx crow.Tx, into crow.ID, sender string) (crow.ID, error)
}

// blank returns an empty content of a type, and the table that holds such items.
func blank(shareType string) (c content, table string, err error) {
	switch shareType {
	case memoryType:
		return &memoryContent{}, "memories", nil
	case postType:
		return &postContent{}, posts.Table, nil
	case projectType:
		return &research{kind: shareType}, "projects", nil
	case "source", "note":
		return &research{kind: shareType}, "research_" + shareType + "s", nil
	case "kb_article":
		return nil, "", crow.Errorf(crow.Invalid, "share_type: this Crow has no knowledge base, so there is no kb_article. Share a note or a post instead.")
	}
	return nil, "", crow.Errorf(crow.Invalid, "this Crow takes no share of the type %.60q", shareType)
}

// decode reads a content that came from a contact. It does not check it.
func decode(shareType string, data []byte) (content, error) {
	c, _, err := blank(shareType)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, c); err != nil {
		return nil, crow.Errorf(crow.Invalid, "the %s cannot be read: %.200s", shareType, err)
	}
	return c, nil
}

// mayUse returns a [crow.Denied] error unless the caller has an action of another server.
func mayUse(ctx context.Context, action string) error {
	if !crow.CallerOf(ctx).Granted(action) {
		return crow.Errorf(crow.Denied, "this takes %s, which this token may not use", action)
	}
	return nil
}

// research is a project, a source or a note.
type research struct {
	kind string
	projects.Bundle
}

func (r *research) load(ctx context.Context, env *crow.Env, id crow.ID) (err error) {
	r.Bundle, err = projects.SharingOf(env).Pack(ctx, r.kind, id, maxContent)
	return err
}

func (r *research) check(_ context.Context, env *crow.Env) error {
	return projects.SharingOf(env).Check(r.kind, r.Bundle)
}
func (r *research) parts() []crow.Item { return r.Parts() }
func (r *research) extent() string     { return r.Extent() }

func (r *research) adopt(ctx context.Context, env *crow.Env, tx crow.Tx, into crow.ID, sender string) (crow.ID, error) {
	return projects.SharingOf(env).Adopt(ctx, tx, r.kind, r.Bundle, into, sender)
}

// titleOf returns a line by which a person knows a checked content.
func titleOf(c content) string {
	line, _, _ := strings.Cut(strings.TrimSpace(c.parts()[0].Body), "\n")
	return crow.Clip(line, 120)
}
