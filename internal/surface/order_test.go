package surface_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/crow-mcp/crow"
)

// A slowInstance answers once it is released.
type slowInstance struct {
	crow.Instances
	wait func(context.Context) error
}

func (i slowInstance) Call(ctx context.Context, name string, _ json.RawMessage) (string, crow.Answer, error) {
	return name, crow.Answer{Text: "far has answered"}, i.wait(ctx)
}

// The slow calls here end only when a write that was sent after them has run.
func TestWaitingForTheOutsideHoldsUpNoOtherServer(t *testing.T) {
	for name, slow := range map[string]string{
		"a fetch":           `{"action":"fetch"}`,
		"a paired instance": `{"action":"anything","instance_id":"attic"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			released := make(chan struct{})
			wait := func(ctx context.Context) error {
				select {
				case <-released:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			far := crow.Server{Name: "far", Summary: "Go far.", Instances: slowInstance{wait: wait}, Tools: []crow.Tool{
				crow.NewTool("crow_fetch", "Fetch.", crow.Adds|crow.Reaches, func(ctx context.Context, _ struct{}) (crow.Result, error) {
					return crow.Textf("far has answered"), wait(ctx)
				})}}
			near := crow.Server{Name: "near", Summary: "Stay near.", Tools: []crow.Tool{
				crow.NewTool("crow_release", "Release.", crow.Adds, func(context.Context, struct{}) (crow.Result, error) {
					close(released)
					return crow.Result{}, nil
				})}}
			c, set := newSet(t, func(*crow.Env) crow.Server { return far }, func(*crow.Env) crow.Server { return near })
			c.Want(exchange(t, set, "router", request(1, "crow_tools", slow), request(2, "crow_tools", `{"action":"release"}`)), "far has answered")
		})
	}
}
