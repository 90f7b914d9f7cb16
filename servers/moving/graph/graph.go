// Package graph imports the knowledge graph of the reference MCP memory server.
// Each observation and each relation becomes a memory that names its entity.
package graph

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// Importer reads memory.jsonl, which older releases call memory.json.
func Importer(env *crow.Env) crow.Importer {
	return crow.Importer{
		Name: "the reference memory server's memory.jsonl", As: "graph", Accepts: accepts,
		Import: func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
			run := intake.Start(env, req)
			memories, err := run.Into(ctx, intake.Memories(env))
			if err != nil {
				return crow.Result{}, err
			}
			return run.Finish(ctx, intake.Lines(run, req.File, func(where string, l line) error {
				records, fault := l.memories()
				if fault != "" {
					run.Skip(where, fault)
				}
				for _, r := range records {
					if err := memories.Put(ctx, intake.Entry{Where: where, Key: "graph/" + r.Text("content"), Record: r}); err != nil {
						return err
					}
				}
				return nil
			}))
		},
	}
}

func accepts(name string, head []byte) bool {
	head = intake.Head(head)
	isJSON := bytes.HasPrefix(head, []byte("{")) || strings.HasSuffix(name, ".jsonl")
	return isJSON && (bytes.Contains(head, []byte(`"relationType"`)) ||
		bytes.Contains(head, []byte(`"entityType"`)) && bytes.Contains(head, []byte(`"observations"`)))
}

// A line is an entity or a relation.
type line struct {
	Name         string   `json:"name"`
	EntityType   string   `json:"entityType"`
	Observations []string `json:"observations"`

	From         string `json:"from"`
	To           string `json:"to"`
	RelationType string `json:"relationType"`
}

func (l line) memories() (records []crow.Record, fault string) {
	if l.From != "" && l.To != "" && l.RelationType != "" {
		content := l.From + " " + strings.ReplaceAll(l.RelationType, "_", " ") + " " + l.To
		return []crow.Record{memory(content, "relation", l.From, l.To)}, ""
	} else if strings.TrimSpace(l.Name) == "" {
		return nil, "it is neither an entity with a name, nor a relation with from, to and relationType"
	}
	category := cmp.Or(strings.ToLower(strings.TrimSpace(l.EntityType)), "general")
	for _, observation := range l.Observations {
		if observation = strings.TrimSpace(observation); observation != "" {
			records = append(records, memory(l.Name+": "+observation, category, l.Name))
		}
	}
	if records == nil {
		records = append(records, memory(l.Name+": "+cmp.Or(l.EntityType, "entity"), category, l.Name))
	}
	return records, ""
}

func memory(content, category string, entities ...string) crow.Record {
	tags := crow.JoinTags(crow.Map(entities, func(name string) string { return strings.ReplaceAll(name, ",", "") })...)
	return crow.Record{"content": content, "category": category, "tags": string(tags), "source": "memory.jsonl"}
}
