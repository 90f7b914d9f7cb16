package replica

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
)

// The kinds of item, which are the names of their tables.
const (
	memories = "memories"
	sections = "context_sections"
)

// A table says how the rows of one kind are kept in step. In its SQL, @ stands for a row.
type table struct {
	// kind is the table's name, and noun its kind in the journal.
	kind, noun string
	portable   func(*crow.Env) crow.Portable
	// key is SQL for what names an item on every machine, and scope for whether a row is kept in step.
	key, scope string
	// fields are the columns whose change is an edit. A project is none of
	// them: its number means another project, or nothing, on another machine.
	fields []string
	// times travel with the fields. A row that exists keeps its own.
	times []string
	// keyOf is key, for a record.
	keyOf func(crow.Record) string
}

var tables = [...]table{{
	kind: memories, noun: "memory", portable: memory.Memories, key: "@uuid", scope: "true",
	fields: []string{"uuid", "content", "category", "context", "tags", "source", "importance", "instance_id"},
	times:  []string{"created_at", "updated_at", "accessed_at"},
	keyOf:  func(r crow.Record) string { return r.Text("uuid") },
}, {
	kind: sections, noun: "section", portable: memory.Sections, key: "hex(@device_id) || ':' || @section_key", scope: "@project_id IS NULL",
	fields: []string{"section_key", "device_id", "section_title", "content", "sort_order", "enabled"},
	times:  []string{"updated_at"},
	keyOf:  func(r crow.Record) string { return fmt.Sprintf("%X:%s", r.Text("device_id"), r.Text("section_key")) },
}}

// tableNamed returns the table of a kind, or nil.
func tableNamed(kind string) *table {
	for i := range tables {
		if tables[i].kind == kind {
			return &tables[i]
		}
	}
	return nil
}

// tableOf is [tableNamed] with a [crow.Invalid] error.
func tableOf(kind string) (*table, error) {
	if t := tableNamed(kind); t != nil {
		return t, nil
	}
	return nil, crow.Errorf(crow.Invalid, "%.60q is not kept in step; %s and %s are", kind, memories, sections)
}

func of(row, sql string) string { return strings.ReplaceAll(sql, "@", row) }

// row returns an item's row, or nil.
func (t *table) row(ctx context.Context, env *crow.Env, q crow.Querier, key string) (row crow.Record, err error) {
	err = t.portable(env).Read(ctx, q, crow.Filter{}.And(of("", t.key+" = ? AND "+t.scope), key), func(r crow.Record) error {
		if row == nil {
			row = r
		}
		return nil
	})
	return row, err
}

// value returns the part of a row that travels. It is nil for no row, and for
// a section that is still as Crow ships it.
func (t *table) value(row crow.Record) crow.Record {
	if row["updated_at"] == nil {
		return nil
	}
	value := crow.Record{}
	for _, column := range slices.Concat(t.fields, t.times) {
		value[column] = row[column]
	}
	if t.kind == memories && (row["project_id"] != nil || row[projectElsewhere] != nil) {
		value[projectElsewhere] = int64(1)
	}
	return value
}

// sum names a value by its fields.
func (t *table) sum(value crow.Record) string {
	text, _ := json.Marshal(crow.Map(t.fields, func(column string) any { return value[column] })) // a record always encodes
	sum := sha256.Sum256(text)
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}
