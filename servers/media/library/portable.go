package library

import (
	"encoding/json"

	"github.com/crow-mcp/crow"
)

// SourcesTable holds the subscriptions.
const SourcesTable = "media_sources"

// Portable lets sources, articles and signals travel, each after what it links
// to. How fetching went stays behind, so a source that arrives is due at once.
func Portable() []crow.Portable {
	return []crow.Portable{
		{
			Table: SourcesTable, Key: []string{"first_url"}, Arrive: sourceArrives, Leave: DropLogins,
			Omit: []string{"fetched_at", "due_at", "retry_at", "failures", "error", "etag", "last_modified", "digest"},
		},
		{
			Table: Table, Links: map[string]string{"source_id": SourcesTable}, Arrive: articleArrives, Leave: DropLogins,
			Omit: []string{"page_at", "category_key", "topic_keys", "lead"},
		},
		{
			Table: "media_signals", Links: map[string]string{"article_id": Table, "source_id": SourcesTable},
			Arrive: func(r crow.Record) error {
				return r.Within(map[string]int{"kind": 10, "category": longest, "topics": longest})
			},
		},
	}
}

// longest is the most characters in a name, title or summary that arrives.
const longest = 10_000

func sourceArrives(r crow.Record) error {
	r.Default(crow.Record{"first_url": r["url"]})
	return r.Within(map[string]int{"type": 20, "name": longest, "category": longest})
}

func articleArrives(r crow.Record) error {
	if r.Default(crow.Record{"keys": "[]"}); json.Unmarshal([]byte(r.Text("keys")), new([]int64)) != nil {
		return crow.Errorf(crow.Invalid, "keys must be a JSON list of whole numbers")
	}
	r["category_key"], r["topic_keys"] = Fold(r.Text("category")), crow.JSONList(crow.Tags(r.Text("topics")).Keys())
	return r.Within(map[string]int{"title": longest, "author": longest, "summary": longest, "topics": longest, "category": longest, "source_name": longest})
}
