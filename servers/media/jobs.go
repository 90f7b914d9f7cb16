package media

import (
	"context"
	"errors"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
)

// pagesAtOnce is how many articles' pages one run of the job fetches.
const pagesAtOnce = 5

func (s server) jobs() []crow.Job {
	return []crow.Job{
		{Name: "media-refresh", Every: 15 * time.Second, Run: s.refreshDue},
		{Name: "media-pages", Every: 15 * time.Minute, Run: s.fetchPages},
		{Name: "media-clean", Every: time.Hour, Run: s.clean},
	}
}

// switched has the jobs do nothing if the owner has turned them off.
func (s server) switched(jobs []crow.Job) []crow.Job {
	return crow.Map(jobs, func(job crow.Job) crow.Job {
		run := job.Run
		job.Run = func(ctx context.Context) error {
			if on, err := tasks.Read(s.Env); err != nil || on == 0 {
				return err
			}
			return run(ctx)
		}
		return job
	})
}

func (s server) refreshDue(ctx context.Context) error {
	due, err := s.library.Due(ctx)
	if err == nil && len(due) > 0 {
		_, err = s.fetchAll(ctx, due)
	}
	return err
}

func (s server) fetchPages(ctx context.Context) error {
	if on, err := lite.Read(s.Env); err != nil || on == 1 {
		return err
	}
	ids, err := s.library.WantingPages(ctx, pagesAtOnce)
	for _, id := range ids {
		_, failure := s.whole(ctx, id)
		err = errors.Join(err, failure)
	}
	return err
}

func (s server) clean(ctx context.Context) error {
	days, err := keepDays.Read(s.Env)
	if err != nil || days == 0 {
		return err
	}
	return s.library.Clean(ctx, s.Stamp().Add(-time.Duration(days)*24*time.Hour), s.held())
}

// held is the condition for the articles that a playlist needs.
func (s server) held() string { return curate.Held(library.Kind, s.Stamp()) }
