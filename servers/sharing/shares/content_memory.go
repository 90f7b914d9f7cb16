package shares

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/memory"
)

// A received memory has one category and importance, whatever the sender's
// were, so that crow.md never takes it for something the owner holds dear.
const (
	receivedCategory   = "shared"
	receivedImportance = 5
)

type memoryContent struct {
	Content string    `json:"content"`
	Tags    crow.Tags `json:"tags,omitempty"`
}

func (m *memoryContent) load(ctx context.Context, env *crow.Env, id crow.ID) (err error) {
	if err := mayUse(ctx, "memory/get_memory"); err != nil {
		return err
	}
	filter := crow.CallerOf(ctx).Within("project_id").And("id = ?", id)
	*m, err = crow.OneOr[memoryContent](ctx, env.DB, crow.Errorf(crow.NotFound, "item_id: there is no memory #%d", id),
		"SELECT content, tags FROM memories WHERE "+filter.SQL(), filter.Args()...)
	return err
}

func (m *memoryContent) record(sender string) crow.Record {
	return crow.Record{
		"content": m.Content, "category": receivedCategory, "importance": int64(receivedImportance),
		"tags": string(arrival.Marked(sender, m.Tags)), "source": arrival.Mark(sender),
	}
}

func (m *memoryContent) check(_ context.Context, env *crow.Env) error {
	return memory.Memories(env).Arrive(m.record(""))
}
func (*memoryContent) extent() string { return "" }

func (m *memoryContent) parts() []crow.Item {
	return []crow.Item{{Kind: memoryType, ID: 1, Facts: []string{crow.Fact("tags", m.Tags)}, Body: m.Content}}
}

func (m *memoryContent) adopt(ctx context.Context, env *crow.Env, tx crow.Tx, _ crow.ID, sender string) (crow.ID, error) {
	if err := mayUse(ctx, "memory/store_memory"); err != nil {
		return 0, err
	}
	return memory.Memories(env).Insert(ctx, tx, m.record(sender))
}
