package projects

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

const (
	projectKind   = "project"
	projectsTable = "projects"
	archived      = "archived"
	// dataConnector is the type of project that is made for a backend.
	dataConnector = "data_connector"
	// learnerProfile is the type of project that lists leave out unless asked.
	learnerProfile = "learner_profile"

	projectColumns = "id, uuid, name, slug, type, status, tags, description, created_at, updated_at"
	projectOrder   = "updated_at DESC, id DESC"
)

// A project gathers sources, notes and files, and has members.
type project struct {
	ID          crow.ID   `json:"id"`
	UUID        string    `json:"uuid"`
	Name        string    `json:"name"`
	Slug        string    `json:"slug"`
	Type        string    `json:"type"`
	Status      string    `json:"status"`
	Tags        crow.Tags `json:"tags,omitempty"`
	Description string    `json:"description,omitempty"`
	CreatedAt   crow.Time `json:"created_at"`
	UpdatedAt   crow.Time `json:"updated_at"`
	// Sources and Notes count what the caller may read, once [withCounts] has set them.
	Sources int `json:"sources"`
	Notes   int `json:"notes"`
}

// inProject is the parameter of a tool that needs a project.
type inProject struct {
	ProjectID crow.ID `json:"project_id"`
}

func (p project) item() crow.Item {
	return crow.Item{
		ID: p.ID, Time: p.UpdatedAt, Body: p.Name, Notes: []string{p.Description},
		Facts: []string{p.Type, p.Status, crow.Count(p.Sources, "source", "sources"), crow.Count(p.Notes, "note", "notes"), crow.Fact("tags", p.Tags)},
	}
}

// inOrder follows a table's name, to pick the rows of a JSON list of ids in its order.
const inOrder = " JOIN (SELECT key AS place, value AS wanted FROM json_each(?)) ON id = wanted ORDER BY place"

func projectsByID(ctx context.Context, q crow.Querier, ids ...crow.ID) ([]project, error) {
	return crow.All[project](ctx, q, "SELECT "+projectColumns+" FROM projects"+inOrder, crow.JSONList(ids))
}

// withCounts sets the counts of projects.
func withCounts(ctx context.Context, q crow.Querier, projects []project) error {
	ids := crow.JSONList(crow.Map(projects, func(p project) crow.ID { return p.ID }))
	sources, notes := permitted(ctx, "value", readSources), permitted(ctx, "value", readNotes)
	counts, err := crow.All[project](ctx, q, `SELECT
		iif(`+sources.SQL()+`, (SELECT sum(n) FROM source_counts WHERE project_id = value), 0) AS sources,
		iif(`+notes.SQL()+`, (SELECT sum(n) FROM note_counts WHERE project_id = value), 0) AS notes
		FROM json_each(?) ORDER BY key`, sources.With(notes).Args(ids)...)
	for i, count := range counts {
		projects[i].Sources, projects[i].Notes = count.Sources, count.Notes
	}
	return err
}

// showProjects is the collection's [crow.Collection.Show].
func (s server) showProjects(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := projectsByID(ctx, s.DB, ids...)
	if err == nil {
		err = withCounts(ctx, s.DB, found)
	}
	return crow.Map(found, project.item), err
}

// missing returns the error for an item that is not in its table.
func (s server) missing(ctx context.Context, kind string, id crow.ID) error {
	name := fmt.Sprintf("%s #%d", kind, id)
	if last, _ := s.Journal.Removed(ctx, crow.Ref{Kind: kind, ID: id}); last.Fate == crow.Trashed { // without it, the message is only plainer
		return crow.Errorf(crow.NotFound, "%s_id: %s is in the trash; undo with kind=%s and its id restores it", kind, name, kind)
	}
	return crow.Errorf(crow.NotFound, "%s_id: there is no %s", kind, name)
}
