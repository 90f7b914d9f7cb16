package instances

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// Expose sets all that a paired instance may call here: servers and actions as
// a person types them. None means nothing.
func (f *Fleet) Expose(ctx context.Context, instance string, typed []string, readOnly bool) (Instance, error) {
	only, err := f.env.Actions.Only(typed)
	if err != nil {
		return Instance{}, err
	}
	return f.allow(ctx, instance, func(t *Terms) { t.Only, t.ReadOnly = only, readOnly })
}

// SetSync says whether memories and crow.md may be kept in step with a paired
// instance. That begins once its owner has said so too.
func (f *Fleet) SetSync(ctx context.Context, instance string, on bool) (Instance, error) {
	return f.allow(ctx, instance, func(t *Terms) { t.Sync = on })
}

func (f *Fleet) allow(ctx context.Context, instance string, alter func(*Terms)) (Instance, error) {
	return f.change(ctx, peer(instance), func(_ crow.Tx, _ roll, in *Instance) error {
		t := in.Allowed.Terms()
		alter(&t)
		in.Allowed = t.stored()
		return nil
	})
}

// SetPaused stops or resumes calls and sync with an instance or, for this one,
// with all. No tool can lift such a pause.
func (f *Fleet) SetPaused(ctx context.Context, instance string, paused bool) (Instance, error) {
	return f.change(ctx, named(instance), func(_ crow.Tx, _ roll, in *Instance) error {
		in.PausedBy = crow.FactIf(paused, byOwner)
		return nil
	})
}

// Revoke ends a pairing at once, and tells the other machine when it can. What
// was synced stays on both.
func (f *Fleet) Revoke(ctx context.Context, instance string) (Instance, error) {
	var farewell string
	in, err := f.change(ctx, named(instance), func(tx crow.Tx, _ roll, in *Instance) (err error) {
		if in.State == own {
			return errOwnRevoked(*in)
		}
		if err = f.end(ctx, tx, in); err == nil {
			farewell, err = f.queue(ctx, tx, courier.Letter{Peer: in.Key, Kind: kindTerms}, notice{Pairing: in.Pairing, Ended: endRevoked})
		}
		return err
	})
	if err == nil {
		f.hasten(ctx, farewell)
	}
	return in, err
}

func errOwnRevoked(self Instance) error {
	return crow.Errorf(crow.Invalid, "%q is this instance. Revoke the one that it is paired with.", self.Name)
}
