package catalog

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/panics"
	"github.com/crow-mcp/crow/internal/params"
)

// A Reply is the outcome of a call.
type Reply struct {
	// Text is the answer for a model, or the message of Err.
	Text string
	// Data is the answer for a program.
	Data any
	// Act is what would undo the call, if anything.
	Act crow.Act
	// Passed is the whole answer of an outside tool, if it gave one. Text is then its text.
	Passed *crow.OutsideResult
	// Err is nil, or a [crow.Error] that is fit to show.
	Err error

	asks bool // for confirmation
}

// Failure returns the Reply for an error that is fit to show.
func Failure(err error) Reply { return Reply{Text: err.Error(), Err: err} }

// Call runs an action on arguments that are a JSON object.
func (c *Catalog) Call(ctx context.Context, a *Action, arguments []byte) Reply {
	args, err := params.Parse(arguments, "the input")
	if err != nil {
		return Failure(err)
	}
	return c.CallWith(ctx, a, args)
}

// Dispatch runs the action that a router call names. Its parameters may be
// under "params", as an object or as a string, or beside "action".
func (c *Catalog) Dispatch(ctx context.Context, category string, envelope []byte) Reply {
	a, args, err := c.For(crow.CallerOf(ctx)).Open(ctx, category, envelope)
	if err != nil {
		return Failure(err)
	}
	return c.CallWith(ctx, a, args)
}

// Open returns the action and arguments that [Catalog.Dispatch] would call.
func (c *Catalog) Open(ctx context.Context, category string, envelope []byte) (*Action, params.Args, error) {
	name, args, err := Unwrap(envelope)
	if err != nil {
		return nil, nil, err
	}
	a, err := c.Find(ctx, category, name)
	return a, args, err
}

// Unwrap splits a router call into the name of its action and the arguments.
func Unwrap(envelope []byte) (name string, args params.Args, err error) {
	beside, err := params.Parse(envelope, "the input")
	if err != nil {
		return "", nil, err
	}
	if name, err = beside.TakeText("action"); err != nil {
		return "", nil, err
	} else if name == "" {
		return "", nil, crow.Errorf(crow.Invalid, `action is required, as in {"action": "NAME", "params": {...}}; crow_discover lists the actions`)
	}
	under, err := params.Parse(beside.Take("params"), "params")
	return name, append(under, beside...), err
}

// CallWith is [Catalog.Call] for arguments that are already split.
func (c *Catalog) CallWith(ctx context.Context, a *Action, args params.Args) Reply {
	if a.Foreign != nil {
		return c.watch(ctx, a, func(ctx context.Context) (Reply, error) { return c.forward(ctx, a, args) })
	}
	return c.run(ctx, a, func(ctx context.Context) (result crow.Result, question *Question, err error) {
		if args, err = c.withIDs(ctx, a, args); err != nil {
			return result, nil, err
		}
		in, token, err := a.decode(args)
		if err == nil {
			question, err = c.confirm(ctx, a, in, token)
		}
		if err == nil && question == nil {
			result, err = a.Run(ctx, in)
		}
		return result, question, err
	})
}

// run is watch for a declared action, whose result it fits to the budget.
func (c *Catalog) run(ctx context.Context, a *Action, work func(context.Context) (crow.Result, *Question, error)) Reply {
	return c.watch(ctx, a, func(ctx context.Context) (Reply, error) {
		result, question, err := work(ctx)
		if question != nil {
			reply := question.reply()
			reply.asks = true
			return reply, err
		} else if err != nil {
			return Reply{}, err
		}
		reply := Reply{Data: dataOf(result), Act: result.Act}
		if result.Origin != nil && result.Items == nil && size(result.Text) > crow.Budget {
			reply.Text = c.keep(ctx, *result.Origin, result.Text, crow.Budget-keptReserve)
		} else {
			reply.Text = fit(result, a.Params != nil && a.Params.Has("offset"), c.env.Now().Location())
		}
		return reply, nil
	})
}

// watch checks the caller, and guards and records an action's work.
func (c *Catalog) watch(ctx context.Context, a *Action, work func(context.Context) (Reply, error)) (reply Reply) {
	began, outcome := time.Now(), outcomeOK
	if err := c.Guard(ctx, a.Name, func() (err error) {
		if err = cmp.Or(a.Permit(crow.CallerOf(ctx)), a.Server.heldBack()); err == nil {
			reply, err = work(c.enter(ctx, a.Server))
		}
		return err
	}); err != nil {
		reply = Failure(err)
	}
	if reply.Err != nil {
		outcome = string(crow.KindOf(reply.Err))
	} else if reply.asks {
		outcome = outcomeAsked
	}
	c.record(ctx, a, outcome, reply.Act, time.Since(began))
	return reply
}

func (a *Action) decode(args params.Args) (in any, token string, err error) {
	if a.Preview != nil {
		token, err = args.TakeText(confirmName)
	}
	if err == nil {
		in, err = a.input.Decode(args)
	}
	if err != nil {
		return nil, "", crow.Errorf(crow.Invalid, "%w\nUsage: %s", err, a.Signature())
	}
	return in, token, nil
}

// Guard runs a server's code, and returns an error that is fit to show. A
// panic, or an error that is not a [crow.Error], is logged under name and
// comes back as an internal error.
func (c *Catalog) Guard(ctx context.Context, name string, f func() error) error {
	err := panics.Catch(f)
	switch {
	case crow.KindOf(err) != crow.Internal:
		return err
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return crow.Errorf(crow.Unavailable, "%s was cancelled", name)
	}
	c.env.Log.Error("internal error", "in", name, "error", err)
	return crow.Errorf(crow.Internal, "Internal error in %s. Crow's log has the details.", name)
}
