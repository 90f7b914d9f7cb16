package auth

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
)

// Limits narrow what a token may do, as the same fields of [crow.Caller] say.
// The zero value is full access.
type Limits struct {
	ReadOnly bool      `json:"read_only"`
	Only     []string  `json:"only"`
	Projects []crow.ID `json:"projects"`
}

// ReadLimits makes limits of what a person typed or ticked: servers and actions
// in only, and names or ids in projects. An empty list sets no limit. An entry
// that names nothing is a [crow.Invalid] or [crow.NotFound] error.
func ReadLimits(ctx context.Context, c *catalog.Catalog, readOnly bool, only, projects []string) (limits Limits, err error) {
	limits.ReadOnly = readOnly
	if limits.Only, err = c.CheckLimits(only); err != nil {
		return Limits{}, err
	}
	for _, name := range projects {
		id, err := c.ResolveID(ctx, "project_id", name)
		if err != nil {
			return Limits{}, err
		}
		found, err := showProjects(ctx, c, []crow.ID{id})
		if err != nil {
			return Limits{}, err
		}
		if len(found) == 0 {
			return Limits{}, crow.Errorf(crow.NotFound, "there is no project %.60q", name)
		}
		limits.Projects = append(limits.Projects, id)
	}
	slices.Sort(limits.Projects)
	limits.Projects = slices.Compact(limits.Projects)
	return limits, nil
}

// Describe words the limits: "full access", or "read-only; only memory; project #3".
func (l Limits) Describe() string {
	var parts []string
	if l.ReadOnly {
		parts = append(parts, "read-only")
	}
	if l.Only != nil {
		parts = append(parts, "only "+strings.Join(l.Only, ", "))
	}
	if l.Projects != nil && len(l.Projects) == 0 {
		parts = append(parts, "no project")
	} else if l.Projects != nil {
		parts = append(parts, strings.Join(crow.Map(l.Projects, func(id crow.ID) string { return fmt.Sprintf("project #%d", id) }), ", "))
	}
	if parts == nil {
		return "full access"
	}
	return strings.Join(parts, "; ")
}

// or returns l, with old's limit wherever l sets none.
func (l Limits) or(old Limits) Limits {
	l.ReadOnly = l.ReadOnly || old.ReadOnly
	if l.Only == nil {
		l.Only = old.Only
	}
	if l.Projects == nil {
		l.Projects = old.Projects
	}
	return l
}

// encode keeps an empty list, which allows nothing, apart from a nil one.
func (l Limits) encode() string {
	text, _ := json.Marshal(l) // strings and numbers always encode
	return string(text)
}

func decodeLimits(text string) (l Limits, err error) {
	if err := json.Unmarshal([]byte(text), &l); err != nil {
		return Limits{}, fmt.Errorf("read a token's limits: %w", err)
	}
	return l, nil
}
