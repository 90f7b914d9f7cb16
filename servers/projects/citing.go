package projects

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/cite"
)

// Citing lets another server cite sources in a text that it publishes. The
// projects server must be running too.
type Citing struct{ s server }

// CitingOf returns the citable sources of a Crow. It does no I/O.
func CitingOf(env *crow.Env) Citing { return Citing{server{Env: env}} }

// A Reference is a source in APA style, made from its bibliographic fields alone.
type Reference struct {
	cite.Reference
	Source crow.ID
}

// References returns the reference list for some sources, without the ids that
// name none. It checks no permission, since it serves readers who have none:
// call [Citing.Allow] for whoever writes or publishes the text.
func (c Citing) References(ctx context.Context, ids []crow.ID) ([]Reference, error) {
	sources, err := c.sources(ctx, ids)
	if err != nil {
		return nil, err
	}
	entries := crow.Map(sources, func(src source) cite.Entry { return cite.Entry{Work: src.cited(), Hand: src.Hand} })
	return crow.Map(cite.Bibliography(cite.APA, entries), func(r cite.Reference) Reference {
		return Reference{r, sources[r.Index].ID}
	}), nil
}

// Allow returns a [crow.Denied] error unless the caller may read every source.
// An id that names none passes only for a caller who may read any source, since
// a source may come to have that id.
func (c Citing) Allow(ctx context.Context, ids []crow.ID) error {
	sources, err := c.sources(ctx, ids)
	if err != nil {
		return err
	}
	projectOf := map[crow.ID]crow.ID{}
	for _, src := range sources {
		projectOf[src.ID] = src.ProjectID
	}
	caller := crow.CallerOf(ctx)
	granted := slices.ContainsFunc([]string{"projects/get_source", "projects/generate_bibliography"}, caller.Granted)
	for _, id := range ids {
		err := mayRead(ctx, c.s.DB, projectOf[id], readSources)
		if !granted || crow.KindOf(err) == crow.Denied {
			return crow.Errorf(crow.Denied, "[@%d] cites a source that you may not read; remove the citation", id)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c Citing) sources(ctx context.Context, ids []crow.ID) ([]source, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return selectSources(ctx, c.s.DB, citedColumns, "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id", crow.JSONList(ids))
}
