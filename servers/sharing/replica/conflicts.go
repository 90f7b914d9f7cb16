package replica

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// A Conflict is an item that two machines changed apart. Every machine shows
// the same one of the two, and lists the conflict until one of them resolves it.
type Conflict struct {
	ID crow.ID `json:"id"`
	// Table is "memories" or "context_sections".
	Table string `json:"table_name"`
	// Title names the item, such as "memory #7".
	Title string `json:"title"`
	// Kept is the item as it is now, and Other the version that competes with it.
	Kept       Side      `json:"kept"`
	Other      Side      `json:"other"`
	FoundAt    crow.Time `json:"found_at"`
	ResolvedAt crow.Time `json:"resolved_at"`
}

// A Side is one version in a [Conflict].
type Side struct {
	Deleted bool   `json:"deleted,omitempty"`
	Text    string `json:"text,omitempty"`
	// Details are the other fields in which the sides differ, such as "importance: 7".
	Details []string `json:"details,omitempty"`
}

// A Query picks out conflicts. The zero Query is the first page of the unresolved ones.
type Query struct {
	// Table is "memories", "context_sections", or "" for both.
	Table string
	// Resolved adds those that were resolved in the last 30 days.
	Resolved      bool
	Limit, Offset int
}

const conflictColumns = "id, kind, key, sum, value, found_at, resolved_at"

type conflictRow struct {
	ID crow.ID `json:"id"`
	name
	Sum        string    `json:"sum"`
	Value      string    `json:"value"`
	FoundAt    crow.Time `json:"found_at"`
	ResolvedAt crow.Time `json:"resolved_at"`
}

// Conflicts lists conflicts, newest first. It does not ask who the caller is.
func Conflicts(ctx context.Context, env *crow.Env, query Query) (conflicts []Conflict, total int, err error) {
	filter := crow.Filter{}.AndIf("kind = ?", query.Table)
	if !query.Resolved {
		filter = filter.And("resolved_at IS NULL")
	}
	if query.Limit == 0 {
		query.Limit = crow.PageSize
	}
	err = env.DB.Read(ctx, func(q crow.Querier) error {
		if total, err = crow.One[int](ctx, q, "SELECT count(*) FROM replica_conflicts WHERE "+filter.SQL(), filter.Args()...); err != nil {
			return err
		}
		rows, err := crow.All[conflictRow](ctx, q, "SELECT "+conflictColumns+" FROM replica_conflicts WHERE "+filter.SQL()+
			" ORDER BY id DESC LIMIT ? OFFSET ?", slices.Concat(filter.Args(), []any{query.Limit, query.Offset})...)
		conflicts = make([]Conflict, len(rows))
		for i, row := range rows {
			if err == nil {
				conflicts[i], err = row.describe(ctx, env, q)
			}
		}
		return err
	})
	return conflicts, total, err
}

func (c conflictRow) describe(ctx context.Context, env *crow.Env, q crow.Querier) (Conflict, error) {
	e, err := load(ctx, env, q, c.name)
	if err != nil {
		return Conflict{}, err
	}
	var other crow.Record
	err = json.Unmarshal([]byte(c.Value), &other)
	kept := e.table.value(e.row)
	return Conflict{
		ID: c.ID, Table: c.Kind, Title: e.title(), Kept: e.table.side(kept, other), Other: e.table.side(other, kept),
		FoundAt: c.FoundAt, ResolvedAt: c.ResolvedAt,
	}, err
}

func (e *entry) title() string {
	if e.Kind == sections {
		_, key, _ := strings.Cut(e.Key, ":")
		device := e.row.Text("device_id")
		return fmt.Sprintf("crow.md section %.60q", key) + crow.FactIf(device != "", fmt.Sprintf(" of device %.60q", device))
	}
	if e.row == nil {
		return "a deleted memory"
	}
	return fmt.Sprintf("memory #%d", e.row.Int("id"))
}

func (t *table) side(value, other crow.Record) Side {
	side := Side{Deleted: value == nil, Text: value.Text("content")}
	for _, field := range t.fields {
		if value == nil || other == nil || field == "content" || value[field] == other[field] {
			continue
		}
		shown := value[field]
		if shown == nil {
			shown = "(none)"
		}
		side.Details = append(side.Details, fmt.Sprintf("%s: %v", field, shown))
	}
	return side
}
