package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/crow-mcp/crow"
)

// Instances returns the way to the paired instances, or nil if no server has one.
func (c *Catalog) Instances() crow.Instances {
	if i := slices.IndexFunc(c.declared, func(s *Server) bool { return s.Instances != nil }); i >= 0 {
		return c.declared[i].Instances
	}
	return nil
}

// Paired returns a line for each instance that ctx's caller may call.
func (c *Catalog) Paired(ctx context.Context) ([]string, error) {
	if c.Instances() == nil || permitInstances(crow.CallerOf(ctx)) != nil {
		return nil, nil
	}
	return c.Instances().Describe(ctx)
}

// CallInstance has a paired instance answer a router call, and says in the
// reply whose answer it is.
func (c *Catalog) CallInstance(ctx context.Context, instance string, envelope []byte) Reply {
	logged := &Action{Tool: crow.Tool{Name: "crow_tools", Effect: crow.Changes | crow.Reaches}, Short: "paired_instance"}
	return c.watch(ctx, logged, func(ctx context.Context) (Reply, error) {
		if err := permitInstances(crow.CallerOf(ctx)); err != nil {
			return Reply{}, err
		}
		if c.Instances() == nil {
			return Reply{}, crow.Errorf(crow.NotFound, "instance_id %.60q is not a paired instance. Leave it out to run the action here.", instance)
		}
		name, answer, err := c.Instances().Call(ctx, instance, envelope)
		if err != nil {
			return Reply{}, err
		}
		return replyFrom(name, answer), nil
	})
}

func replyFrom(instance string, answer crow.Answer) Reply {
	mark := fmt.Sprintf("[From the instance %q. Its ids and tokens work only with this instance_id.]", instance)
	reply := Reply{Text: joinLines(mark, answer.Text), Data: answer}
	if answer.Passed != nil {
		passed := *answer.Passed
		passed.Content = slices.Concat([]json.RawMessage{textContent(mark)}, passed.Content)
		reply.Passed = &passed
	}
	if answer.Failure != "" {
		reply.Err = &crow.Error{Kind: crow.Unavailable, Err: errors.New(reply.Text)}
		if slices.Contains([]crow.Kind{crow.Invalid, crow.NotFound, crow.Conflict, crow.Denied}, answer.Failure) {
			reply.Err = &crow.Error{Kind: answer.Failure, Err: errors.New(reply.Text)}
		}
	}
	return reply
}
