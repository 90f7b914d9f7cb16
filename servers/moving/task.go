package moving

import (
	"context"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
)

// A task is one import that the Nest runs in the background, or its dry run.
type task struct {
	crow.ImportRequest
	// Key tells it from the task that another tab has started since.
	Key   string
	stop  context.CancelFunc
	ended chan struct{}

	mu    sync.Mutex
	state taskState
}

// A taskState is how far a task has come.
type taskState struct {
	Running  bool
	Progress crow.Progress
	Result   crow.Result
	Failure  string
}

// startTask begins an import, which outlives the request that ctx is of.
func startTask(ctx context.Context, env *crow.Env, req crow.ImportRequest) *task {
	t := &task{ImportRequest: req, Key: crow.NewUUID(), ended: make(chan struct{}), state: taskState{Running: true}}
	ctx, t.stop = context.WithCancel(context.WithoutCancel(ctx))
	ctx = crow.WithProgress(ctx, func(p crow.Progress) { t.set(taskState{Running: true, Progress: p}) })
	go func() {
		defer close(t.ended)
		defer t.stop()
		switch result, err := env.Mover.Import(ctx, req); {
		case err == nil:
			t.set(taskState{Result: result})
		case ctx.Err() != nil:
			t.set(taskState{Failure: "It was stopped."})
		default:
			t.set(taskState{Failure: err.Error()})
		}
	}()
	return t
}

func (t *task) set(state taskState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.state = state
}

// State returns how far the task has come.
func (t *task) State() taskState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

// linger waits a moment for the task to end, so that a small one shows its account at once.
func (t *task) linger() {
	select {
	case <-t.ended:
	case <-time.After(2 * time.Second):
	}
}

// Account returns the result as an account, or nil if its importer gives only text.
func (s taskState) Account() *crow.Account {
	if account, ok := s.Result.Data.(crow.Account); ok {
		return &account
	}
	return nil
}

// Percent returns the progress from 0 to 100.
func (s taskState) Percent() int { return int(100 * s.Progress.Progress / max(s.Progress.Total, 1)) }
