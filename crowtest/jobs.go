package crowtest

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// RunJobs runs each background job once, but for those ever given to [Crow.StartJob].
func (c *Crow) RunJobs() {
	c.t.Helper()
	for _, job := range c.app.Jobs() {
		c.world.mu.Lock()
		started := c.world.started[job.Name]
		c.world.mu.Unlock()
		if !started {
			c.must(job.Run(c.t.Context()))
		}
	}
}

// StartJob keeps the job of that name running in the background, with hardly a
// pause, until ctx or the test ends or stop is called, which waits for it. It is
// for a job that stays, such as one that listens. An error fails the test.
func (c *Crow) StartJob(ctx context.Context, name string) (stop func()) {
	c.t.Helper()
	jobs := c.app.Jobs()
	i := slices.IndexFunc(jobs, func(job crow.Job) bool { return strings.HasSuffix(job.Name, "."+name) })
	if i < 0 {
		c.t.Fatalf("no server has the job %q", name)
	}
	c.world.mu.Lock()
	c.world.started[jobs[i].Name] = true
	c.world.mu.Unlock()

	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if err := jobs[i].Run(ctx); err != nil && ctx.Err() == nil {
				c.t.Errorf("job %s: %v", name, err)
				return
			}
		}
	}()
	stop = func() { cancel(); <-done }
	c.t.Cleanup(stop)
	return stop
}
