package memory

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

const (
	memoryKind = "memory"
	// makerLab is the source of memories that recall leaves out unless asked.
	makerLab = "maker-lab"

	memoriesTable = "memories"
	memoryColumns = `id, content, category, importance, tags, source, context, instance_id, project_id,
		created_at, updated_at, accessed_at, access_count`
)

// A memory is one stored fact.
type memory struct {
	ID          crow.ID   `json:"id"`
	Content     string    `json:"content"`
	Category    string    `json:"category"`
	Importance  int       `json:"importance"`
	Tags        crow.Tags `json:"tags,omitempty"`
	Source      string    `json:"source,omitempty"`
	Context     string    `json:"context,omitempty"`
	InstanceID  string    `json:"instance_id,omitempty"`
	ProjectID   crow.ID   `json:"project_id,omitempty"`
	CreatedAt   crow.Time `json:"created_at"`
	UpdatedAt   crow.Time `json:"updated_at"`
	AccessedAt  crow.Time `json:"accessed_at"`
	AccessCount int       `json:"access_count"`
}

func (m memory) item() crow.Item {
	return crow.Item{
		ID:   m.ID,
		Time: m.CreatedAt,
		Facts: []string{
			m.Category, crow.Fact("importance", m.Importance), crow.Fact("tags", m.Tags),
			crow.Fact("source", m.Source), crow.Fact("project", m.ProjectID),
		},
		Body:  m.Content,
		Notes: []string{crow.Fact("context", m.Context)},
	}
}

// glimpse is the item for an overview, with no more than length characters of content.
func (m memory) glimpse(length int) crow.Item {
	item := m.item()
	item.Body, item.Notes = crow.Clip(m.Content, length), nil
	return item
}

// An origin is where a memory belongs. It is set by a store and filters reads.
type origin struct {
	InstanceID string  `json:"instance_id,omitempty" max:"100"`
	ProjectID  crow.ID `json:"project_id,omitempty"`
}

func (o origin) filter() crow.Filter {
	return crow.Filter{}.AndIf("instance_id = ?", o.InstanceID).AndIf("project_id = ?", o.ProjectID)
}

// A selection holds the filters that searches and lists share.
type selection struct {
	Category      string `json:"category,omitempty" max:"500"`
	MinImportance int    `json:"min_importance,omitempty" min:"1" max:"10"`
	origin
}

func (s selection) filter() crow.Filter {
	return s.origin.filter().AndIf("category = ?", s.Category).AndIf("importance >= ?", s.MinImportance)
}

// selectMemories returns the memories that the rest of a query, after its
// FROM memories, picks out.
func selectMemories(ctx context.Context, q crow.Querier, rest string, args ...any) ([]memory, error) {
	return crow.All[memory](ctx, q, "SELECT "+memoryColumns+" FROM memories "+rest, args...)
}

// memoriesByID returns those of the memories that exist for the caller, in the order of ids.
func memoriesByID(ctx context.Context, q crow.Querier, ids ...crow.ID) ([]memory, error) {
	// A CROSS JOIN takes its left side in order, so nothing has to be sorted.
	found, err := crow.All[memory](ctx, q,
		"SELECT "+memoryColumns+" FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN memories ON id = wanted", crow.JSONList(ids))
	caller := crow.CallerOf(ctx)
	return slices.DeleteFunc(found, func(m memory) bool { return !caller.Reaches(m.ProjectID) }), err
}

func ref(id crow.ID) crow.Ref { return crow.Ref{Kind: memoryKind, ID: id} }

// memoryByID returns a live memory, or a [crow.NotFound] error that names the
// parameter and says where the memory went.
func (s server) memoryByID(ctx context.Context, q crow.Querier, parameter string, id crow.ID) (memory, error) {
	filter := within(ctx).And("id = ?", id)
	m, err := crow.OneOr[memory](ctx, q, nil, "SELECT "+memoryColumns+" FROM memories WHERE "+filter.SQL(), filter.Args()...)
	if err != nil || m.ID != 0 {
		return m, err
	}
	switch last, _ := s.Journal.Removed(ctx, ref(id)); last.Fate { // without it, the message is only plainer
	case crow.Superseded:
		return m, crow.Errorf(crow.NotFound, "%s: memory #%d was superseded by #%d", parameter, id, last.By)
	case crow.Trashed:
		return m, crow.Errorf(crow.NotFound, "%s: memory #%d is in the trash; undo with its id restores it", parameter, id)
	}
	return m, crow.Errorf(crow.NotFound, "%s: there is no memory #%d", parameter, id)
}
