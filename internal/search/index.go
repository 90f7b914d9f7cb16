package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crow-mcp/crow"
)

// format names the way in which items become terms and facts. Raise it when
// that changes, and every index is made anew.
const format = 1

// An index is one collection, with this process's view of it.
type index struct {
	crow.Collection
	// private marks a collection of the platform's own, which is not listed,
	// and for which alone no model is loaded.
	private bool
	// searched is set once this process has searched it by meaning.
	searched atomic.Bool

	names *strings.Replacer
	texts sync.Map // SQL templates, filled in

	// indexing is held for a batch, so that no two goroutines analyse the same one.
	indexing sync.Mutex

	mu   sync.Mutex
	view *view

	sketchbook sketchbook
}

func newIndex(c crow.Collection) (*index, error) {
	c.Name = cmp.Or(c.Name, c.Table)
	c.Kind = cmp.Or(c.Kind, c.Name)
	if c.Table == "" || len(c.Text) == 0 {
		return nil, errors.New("it needs a table and a text column")
	}
	watched := slices.DeleteFunc(slices.Concat(c.Text, c.Labels, []string{c.Time, c.Importance, c.Sitting}),
		func(column string) bool { return column == "" })
	for _, name := range append([]string{c.Table, cmp.Or(c.Project, "id")}, watched...) {
		if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return nil, fmt.Errorf("%q must consist of lower-case letters, digits and underscores", name)
		}
	}
	text, gist := c.Text, c.Text
	if at := slices.Index(c.Text, c.Sitting); at > 0 {
		gist = slices.Concat(c.Text[:at], c.Text[at+1:])
		text = slices.Concat(gist, []string{c.Sitting})
	}
	return &index{Collection: c, names: strings.NewReplacer(
		"{table}", c.Table,
		"{live}", "("+cmp.Or(c.Live, "true")+")",
		"{text}", joined(text),
		"{gist}", joined(gist),
		"{first}", c.Text[0],
		"{bytes}", "coalesce(octet_length("+strings.Join(c.Text, "), 0) + coalesce(octet_length(")+"), 0)",
		"{labels}", joined(c.Labels),
		"{time}", cmp.Or(c.Time, "NULL"),
		"{importance}", cmp.Or(c.Importance, "NULL"),
		"{sitting}", "iif("+fmt.Sprint(c.Sitting != "")+", coalesce("+cmp.Or(c.Sitting, "NULL")+", ''), NULL)",
		"{watched}", strings.Join(append(watched, identifiers(c.Live)...), ", "),
		"{format}", fmt.Sprint(format),
	)}, nil
}

// joined returns SQL for the columns as one text, a line apart.
func joined(columns []string) string {
	if len(columns) == 0 {
		return "''"
	}
	return "concat_ws(char(10), nullif(" + strings.Join(columns, ", ''), nullif(") + ", ''))"
}

// identifiers returns the words of an SQL condition, quoted. Its columns are
// among them, and a trigger ignores the rest.
func identifiers(condition string) []string {
	words := strings.FieldsFunc(strings.ToLower(condition), func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	for i, word := range words {
		words[i] = `"` + word + `"`
	}
	return words
}

// sql fills in the names that a template has in braces.
func (x *index) sql(template string) string {
	text, ok := x.texts.Load(template)
	if !ok {
		text = x.names.Replace(template)
		x.texts.Store(template, text)
	}
	return text.(string)
}

// updateTrigger spells out the whole declaration, so its text in the schema
// tells whether the index is the one declared.
const updateTrigger = `CREATE TRIGGER {table}_search_update AFTER UPDATE OF {watched} ON {table} BEGIN
	/* format {format}: {text} | {labels} | {sitting} | {live} */
	INSERT INTO {table}_changes (item) VALUES (new.id);
END`

const createIndex = `
DROP TRIGGER IF EXISTS {table}_search_insert;
DROP TRIGGER IF EXISTS {table}_search_update;
DROP TRIGGER IF EXISTS {table}_search_delete;
DROP TABLE IF EXISTS {table}_terms;
DROP TABLE IF EXISTS {table}_postings;
DROP TABLE IF EXISTS {table}_fts;
DROP TABLE IF EXISTS {table}_changes;
CREATE TABLE {table}_changes (seq INTEGER PRIMARY KEY, item INTEGER NOT NULL) STRICT;
CREATE VIRTUAL TABLE {table}_fts USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'ascii');
CREATE VIRTUAL TABLE {table}_terms USING fts5vocab ({table}_fts, row);
CREATE VIRTUAL TABLE {table}_postings USING fts5vocab ({table}_fts, instance);
CREATE TRIGGER {table}_search_insert AFTER INSERT ON {table} BEGIN INSERT INTO {table}_changes (item) VALUES (new.id); END;
CREATE TRIGGER {table}_search_delete AFTER DELETE ON {table} BEGIN INSERT INTO {table}_changes (item) VALUES (old.id); END;
` + updateTrigger + `;
INSERT INTO {table}_changes (item) SELECT id FROM {table} WHERE {live} ORDER BY id;
DELETE FROM crow_search_facts WHERE name = '{table}';
DELETE FROM crow_search_waiting WHERE name = '{table}';
DELETE FROM crow_search_vectors WHERE name = '{table}' AND item NOT IN (SELECT item FROM {table}_changes);
INSERT OR REPLACE INTO crow_search_state VALUES ('{table}', random(), 0, 0)`

// Open makes each index that is missing, or whose declaration has changed. If
// all are in place, it only reads.
func (e *Engine) Open(ctx context.Context) error {
	stale, err := e.stale(ctx, e.db)
	if err != nil || stale == nil {
		return err
	}
	return e.db.Write(ctx, func(tx crow.Tx) error {
		stale, err := e.stale(ctx, tx) // another process may have been quicker
		if err != nil {
			return err
		}
		return create(ctx, tx, stale)
	})
}

// Rebuild makes every keyword index anew, and returns when they are complete
// and nothing of the old ones is left in the files.
func (e *Engine) Rebuild(ctx context.Context) error {
	if err := e.db.Write(ctx, func(tx crow.Tx) error { return create(ctx, tx, e.indexes) }); err != nil {
		return err
	}
	if err := e.Settle(ctx); err != nil {
		return err
	}
	return e.db.Scrub(ctx)
}

func (e *Engine) stale(ctx context.Context, db crow.Querier) (stale []*index, err error) {
	triggers, err := crow.All[string](ctx, db, "SELECT sql FROM sqlite_schema WHERE type = 'trigger'")
	for _, x := range e.indexes {
		if !slices.Contains(triggers, x.sql(updateTrigger)) {
			stale = append(stale, x)
		}
	}
	return stale, err
}

func create(ctx context.Context, tx crow.Tx, indexes []*index) error {
	for _, x := range indexes {
		_, err := x.load(ctx, tx, nil) // names a column that does not exist
		if err == nil {
			_, err = tx.Exec(ctx, x.sql(createIndex))
		}
		if err != nil {
			return fmt.Errorf("index the table %s: %w", x.Table, err)
		}
	}
	return nil
}
