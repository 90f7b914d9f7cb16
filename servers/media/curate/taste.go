package curate

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

const (
	// remembered is the number of latest signals that count.
	remembered = 1000
	// dailyFade is what is left of a signal after a day.
	dailyFade = 0.95
	// freshFor is the age at which freshness reaches zero.
	freshFor = 48 * time.Hour
)

// A taste holds, for each source, category and topic, the faded sum of the owner's signals.
type taste struct {
	now                crow.Time
	sources            map[crow.ID]float64
	categories, topics map[string]float64
}

// A candidate is what a score depends on.
type candidate struct {
	ID          crow.ID   `json:"id"`
	SourceID    crow.ID   `json:"source_id"`
	Category    string    `json:"category_key"`
	Topics      crow.Tags `json:"topics"`
	PublishedAt crow.Time `json:"published_at"`
	Read        bool      `json:"read"`
	Vote        int       `json:"vote"`
}

const candidateColumns = "id, source_id, category_key, topics, published_at, read, vote"

func (c curator) taste(ctx context.Context, now crow.Time) (taste, error) {
	t := taste{now, map[crow.ID]float64{}, map[string]float64{}, map[string]float64{}}
	weights := map[string]float64{
		library.SignalRead: 0.05, library.SignalStar: 0.10, library.SignalSave: 0.10, library.SignalUp: 0.15, library.SignalDown: -0.20,
	}
	signals, err := c.library.Signals(ctx, remembered)
	for _, s := range signals {
		weight := weights[s.Kind] * math.Pow(dailyFade, t.age(s.At).Hours()/24)
		t.sources[s.SourceID] += weight
		t.categories[library.Fold(s.Category)] += weight
		for _, topic := range s.Topics.Keys() {
			t.topics[topic] += weight
		}
	}
	delete(t.sources, 0)
	delete(t.categories, "")
	return t, err
}

func (t taste) age(at crow.Time) time.Duration {
	return time.Duration(max(0, t.now-at)) * time.Millisecond
}

// favourites returns up to n of the sources that the owner likes, best first.
func (t taste) favourites(n int) []crow.ID {
	liked := slices.DeleteFunc(slices.Collect(maps.Keys(t.sources)), func(id crow.ID) bool { return t.sources[id] <= 0 })
	slices.SortFunc(liked, func(a, b crow.ID) int { return cmp.Or(cmp.Compare(t.sources[b], t.sources[a]), cmp.Compare(a, b)) })
	return liked[:min(n, len(liked))]
}

// score is from 0 to 1: 70% interest and 30% freshness, less for what is read or voted down.
func (t taste) score(a candidate) float64 {
	var topics float64
	for _, topic := range a.Topics.Keys() {
		topics += t.topics[topic]
	}
	// Each leaning levels off by itself, so that much reading in one category cannot drown out a vote on a source.
	lean := func(sum float64) float64 { return math.Tanh(3 * sum) }
	interest := 0.5 + (0.45*lean(t.sources[a.SourceID])+0.20*lean(t.categories[a.Category])+0.35*lean(topics))/2
	score := 0.7*interest + 0.3*max(0, 1-float64(t.age(a.PublishedAt))/float64(freshFor))
	switch {
	case a.Vote < 0:
		return score / 4
	case a.Read:
		return score / 2
	}
	return score
}
