package search

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/embed"
)

// maxEarly is the most passages that a search embeds itself, so that what was
// just stored is found by meaning too. A longer queue is left to the embedder.
const maxEarly = 24

// models is the engine's way to the embedding model.
type models struct {
	source *embed.Source
	// used is set once a search has needed the model.
	used atomic.Bool
	// asked is the last question, which is often put to one collection after another.
	asked atomic.Pointer[asked]

	mu sync.Mutex
	// recent holds the vectors that searches made, until they are stored.
	recent map[recentKey][][]float32
}

type asked struct {
	model, text string
	vector      []float32
}

// question returns the vector of a question. Callers must not change it.
func (m *models) question(ctx context.Context, model embed.Model, text string) ([]float32, error) {
	if last := m.asked.Load(); last != nil && last.model == model.ID() && last.text == text {
		return last.vector, nil
	}
	vectors, err := model.Embed(ctx, passagesOf(text), embed.Question)
	if err != nil {
		return nil, err
	}
	vector := mean(vectors)
	m.asked.Store(&asked{model.ID(), text, vector})
	return vector, nil
}

type recentKey struct {
	model  string
	digest int64
}

// understand gives the question its vector. Without a model, or if the model
// fails or cannot read the question, the search is by keywords.
func (e *Engine) understand(ctx context.Context, table, text string, q *question) {
	model, err := e.models.source.Model()
	if err != nil || !model.Reads(text) {
		return
	}
	e.models.used.Store(true)
	text, err = e.withoutCommonNames(ctx, table, text, q)
	var vector []float32
	if err == nil {
		vector, err = e.models.question(ctx, model, text)
	}
	if err == nil {
		q.scale.unrelated, q.scale.related, err = model.Scale(ctx)
	}
	if err == nil {
		q.model, q.vector = model.ID(), vector
		err = e.early(ctx, table, model, q)
	}
	if err != nil && ctx.Err() == nil {
		e.env.Log.Warn("search by meaning failed; keywords still work", "error", err)
	}
}

// commonShare of the items have a name that is common, and commonCount at least.
const (
	commonShare = 0.1
	commonCount = 10
)

// withoutCommonNames takes out of the question the names that are all over the
// collection. The model would find every greeting to that person close. The
// platform's own collections have no people in them.
func (e *Engine) withoutCommonNames(ctx context.Context, table, text string, q *question) (string, error) {
	if x, err := e.index(table); err != nil || x.private || len(q.names) == 0 || q.words() < 2 {
		return text, err
	}
	err := e.withSession(ctx, table, func(s *session) error {
		end := len(text)
		for _, t := range slices.Backward(q.terms) {
			if t.Extra || t.dated || t.End > end || !slices.Contains(q.names, uint16(hash(t.Term))) {
				continue
			}
			p, err := s.postings(t.Term)
			if err != nil {
				return err
			}
			if float64(p.size()) > max(commonShare*float64(s.view.items), commonCount) {
				text, end = text[:t.Start]+"they"+text[t.End:], t.Start
			}
		}
		return nil
	})
	return text, err
}

// early embeds the items that have no vector yet, if they are few. Of a longer
// queue, a process's first search takes the newest few: on the command line,
// where no job runs, nothing else would ever shorten it.
func (e *Engine) early(ctx context.Context, table string, model embed.Model, q *question) error {
	x, err := e.index(table)
	if err != nil {
		return err
	}
	ids, err := crow.All[crow.ID](ctx, e.db, x.sql(`
		SELECT * FROM (SELECT item FROM crow_search_waiting WHERE name = '{table}' ORDER BY item DESC LIMIT ?1) UNION ALL
		SELECT * FROM (SELECT item FROM {table}_changes
			WHERE seq > (SELECT indexed FROM crow_search_state WHERE name = '{table}') ORDER BY seq DESC LIMIT ?1)
		ORDER BY item DESC`), maxEarly+1)
	first := !x.searched.Swap(true) && !x.private
	if q.partly = len(ids) > maxEarly; err != nil || len(ids) == 0 || q.partly && !first {
		return err
	}
	items, partly, err := x.loadShort(ctx, e.db, slices.Compact(ids))
	if err != nil {
		return err
	}
	var few []item
	room := maxEarly
	for _, it := range items {
		if it.passages() <= room {
			few, room = append(few, it), room-it.passages()
		}
	}
	q.partly = q.partly || partly || len(few) < len(items)
	if q.early, err = e.models.embed(ctx, model, few); err == nil {
		e.models.remember(model, few, q.early)
	}
	return err
}

// embed returns the vectors of each item's passages.
func (m *models) embed(ctx context.Context, model embed.Model, items []item) (map[crow.ID][][]float32, error) {
	vectors := map[crow.ID][][]float32{}
	var texts []string
	var owners, named []crow.ID
	m.mu.Lock()
	for _, it := range items {
		if _, repeated := vectors[it.ID]; repeated {
			continue
		}
		if vectors[it.ID] = m.recent[recentKey{model.ID(), it.digest()}]; vectors[it.ID] == nil && it.Gist > 0 {
			for _, passage := range passagesOf(it.gist()) {
				texts, owners = append(texts, passage), append(owners, it.ID)
			}
			if name, _, _ := strings.Cut(it.gist(), "\n"); it.named {
				texts, owners, named = append(texts, name), append(owners, it.ID), append(named, it.ID)
			}
		}
	}
	m.mu.Unlock()
	if texts == nil {
		return vectors, nil
	}
	made, err := model.Embed(ctx, texts, embed.Passage)
	if errors.Is(err, embed.ErrRefused) {
		made, err = nil, embedEach(ctx, model, texts, func(i int, vector []float32) {
			vectors[owners[i]] = append(vectors[owners[i]], vector)
		})
	}
	for i, vector := range made {
		vectors[owners[i]] = append(vectors[owners[i]], vector)
	}
	for _, id := range named {
		vectors[id] = withName(vectors[id])
	}
	return vectors, err
}

// withName takes the vector of an item's name, which is the last, as a third of each other one.
func withName(vectors [][]float32) [][]float32 {
	last := len(vectors) - 1
	if last < 1 {
		return vectors
	}
	return crow.Map(vectors[:last], func(v []float32) []float32 { return mean([][]float32{v, v, vectors[last]}) })
}

// embedEach passes over the texts that a service refuses, so that they do not
// hold up the queue. Keywords still find them.
func embedEach(ctx context.Context, model embed.Model, texts []string, keep func(int, []float32)) error {
	for i := range texts {
		if made, err := model.Embed(ctx, texts[i:i+1], embed.Passage); err == nil {
			keep(i, made[0])
		} else if !errors.Is(err, embed.ErrRefused) {
			return err
		}
	}
	return nil
}

func (m *models) remember(model embed.Model, items []item, vectors map[crow.ID][][]float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.recent == nil || len(m.recent) > 8*maxEarly {
		m.recent = map[recentKey][][]float32{}
	}
	for _, it := range items {
		m.recent[recentKey{model.ID(), it.digest()}] = vectors[it.ID]
	}
}

// has reports whether a search has made the item's vectors.
func (m *models) has(model embed.Model, it item) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.recent[recentKey{model.ID(), it.digest()}] != nil
}

func (m *models) hasRecent() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.recent) > 0
}
