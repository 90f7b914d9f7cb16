package media

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

const (
	// perHost is how many feeds one host is asked for at a time.
	perHost = 4
	// A fetch that takes longer than patience goes on, but gives up its place to the next.
	patience = 2 * time.Second
	// One transaction stores the fetches that are ready, until they have batchEntries entries.
	batchEntries = 250
)

// A round is the outcome of fetching some sources.
type round struct {
	Sources  int       `json:"sources"`
	Added    int       `json:"added"`
	Failures []failure `json:"failures"`
}

type failure struct {
	ID    crow.ID `json:"id"`
	Name  string  `json:"name"`
	Error string  `json:"error"`
}

// fetchAll fetches sources side by side, and stores each as it arrives. A feed
// that fails is one of the round's Failures, never its error.
func (s server) fetchAll(ctx context.Context, targets []library.Target) (round, error) {
	places, err := maxFetches.Read(s.Env)
	if err != nil {
		return round{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, names, byHost := round{Sources: len(targets), Failures: []failure{}}, map[crow.ID]string{}, map[string][]library.Target{}
	for _, t := range targets {
		if names[t.ID] = t.Name; t.RetryAt > s.Stamp() {
			r.Failures = append(r.Failures, failure{t.ID, t.Name, "the site asked Crow to wait until " + s.Clock(t.RetryAt)})
		} else {
			byHost[hostOf(t.URL)] = append(byHost[hostOf(t.URL)], t)
		}
	}
	arrivals := s.start(ctx, byHost, int(places))
	for first := range arrivals {
		batch := ready(first, arrivals)
		if ctx.Err() != nil { // The feeds are not at fault.
			break
		}
		added, err := s.library.Record(ctx, batch)
		if err != nil {
			return r, err
		}
		r.Added += added
		for _, f := range batch {
			if f.Failure != "" {
				r.Failures = append(r.Failures, failure{f.SourceID, names[f.SourceID], f.Failure})
			}
		}
	}
	return r, ctx.Err()
}

// start fetches the targets, some places at a time, and closes the channel
// after the last. A fetch keeps its place until there is room for its result,
// so a slow disk does not let feeds pile up in memory.
func (s server) start(ctx context.Context, byHost map[string][]library.Target, places int) <-chan library.Fetch {
	arrivals, anywhere := make(chan library.Fetch, places), make(chan struct{}, places)
	var group sync.WaitGroup
	for _, targets := range byHost {
		group.Go(func() {
			here := make(chan struct{}, perHost)
			for _, target := range targets {
				here <- struct{}{}
				anywhere <- struct{}{}
				leave := sync.OnceFunc(func() { <-anywhere; <-here })
				group.Go(func() {
					defer leave()
					slow := time.AfterFunc(patience, leave)
					fetched := s.fetch(ctx, target)
					slow.Stop()
					select {
					case arrivals <- fetched:
					case <-ctx.Done():
					}
				})
			}
		})
	}
	go func() {
		group.Wait()
		close(arrivals)
	}()
	return arrivals
}

// ready returns first and those behind it that need no waiting for.
func ready(first library.Fetch, arrivals <-chan library.Fetch) []library.Fetch {
	batch := []library.Fetch{first}
	for entries := len(first.Entries); entries < batchEntries && len(arrivals) > 0; {
		next := <-arrivals
		batch, entries = append(batch, next), entries+1+len(next.Entries)
	}
	return batch
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

type refreshInput struct {
	SourceID crow.ID `json:"source_id,omitempty"`
}

func (s server) refresh(ctx context.Context, in refreshInput) (crow.Result, error) {
	targets, err := s.library.Targets(ctx, in.SourceID)
	if err != nil {
		return crow.Result{}, err
	}
	r, err := s.fetchAll(ctx, targets)
	result := crow.Textf("Checked %s: %s.%s", crow.Count(r.Sources, "source", "sources"), crow.Count(r.Added, "new article", "new articles"),
		crow.FactIf(len(r.Failures) > 0, " "+crow.Count(len(r.Failures), "source", "sources")+" failed."))
	for _, f := range r.Failures {
		result.Items = append(result.Items, crow.Item{ID: f.ID, Facts: []string{f.Name}, Body: f.Error})
	}
	return result.WithData(r), err
}
