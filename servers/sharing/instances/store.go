package instances

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A roll is every instance, this one first. There are few, so all are read at once.
type roll []Instance

func readRoll(ctx context.Context, q crow.Querier) (roll, error) {
	return crow.All[Instance](ctx, q, "SELECT * FROM instances ORDER BY state != 'own', state = 'revoked', id")
}

// List returns this instance, once it has been registered or paired, and then the others.
func (f *Fleet) List(ctx context.Context) ([]Instance, error) { return f.roll(ctx) }

// roll is [readRoll] for whoever may be the first to look.
func (f *Fleet) roll(ctx context.Context) (roll, error) {
	if err := f.checkKey(ctx); err != nil {
		return nil, err
	}
	return readRoll(ctx, f.env.DB)
}

// where returns the first instance that fits, or the zero one.
func (r roll) where(fits func(Instance) bool) Instance {
	if i := slices.IndexFunc(r, fits); i >= 0 {
		return r[i]
	}
	return Instance{}
}

func (r roll) self() Instance { return r.where(func(in Instance) bool { return in.State == own }) }

func (r roll) byKey(key string) Instance {
	return r.where(func(in Instance) bool { return in.Key == key })
}

// find returns the instance with that id or else name, in any letter case.
func (r roll) find(ref string) (Instance, error) {
	ref = strings.TrimSpace(ref)
	for _, field := range []func(Instance) string{func(in Instance) string { return in.ID }, func(in Instance) string { return in.Name }} {
		if found := r.where(func(in Instance) bool { return strings.EqualFold(field(in), ref) }); found.Row != 0 {
			return found, nil
		}
	}
	var names []string
	for _, in := range r {
		if in.State == paired {
			names = append(names, fmt.Sprintf("%q", in.Name))
		}
	}
	if names == nil {
		return Instance{}, crow.Errorf(crow.NotFound, "There is no instance %.60q. None is paired: the owner does that with crow instance pair.", ref)
	}
	return Instance{}, crow.Errorf(crow.NotFound, "There is no instance %.60q. The paired ones are %s.", ref, strings.Join(names, ", "))
}

// taken reports whether a name would be mistaken for that of another instance than key's.
func (r roll) taken(name, key string) bool {
	return slices.ContainsFunc(r, func(in Instance) bool {
		return in.Key != key && (strings.EqualFold(in.ID, name) || in.State != revoked && strings.EqualFold(in.Name, name))
	})
}

// newcomer returns a row for a machine, with nothing allowed and a name of its own.
func (r roll) newcomer(key, name, hostname string, s state) Instance {
	in := Instance{Key: key, ID: key[:idLength], State: s, Name: wire.CleanName(name), Hostname: wire.CleanName(hostname), Profile: "full"}
	if in.Name == "" {
		in.Name = "crow"
	}
	for base, n := in.Name, 2; r.taken(in.Name, key); n++ {
		in.Name = fmt.Sprint(base, "-", n)
	}
	return in
}

// rename gives an instance a name that a person chose. "" keeps the one it has.
func (r roll) rename(in *Instance, name string) error {
	switch clean := wire.CleanName(name); {
	case name == "":
	case clean == "":
		return crow.Errorf(crow.Invalid, "name %.60q cannot be used: give a word such as laptop", name)
	case r.taken(clean, in.Key):
		return crow.Errorf(crow.Conflict, "name %q belongs to another instance", clean)
	default:
		in.Name = clean
	}
	return nil
}

func save(ctx context.Context, tx crow.Tx, in Instance) error {
	if in.Home {
		if _, err := tx.Exec(ctx, "UPDATE instances SET is_home = 0"); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `REPLACE INTO instances VALUES ((SELECT id FROM instances WHERE key = ?1), ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		in.Key, in.ID, string(in.State), in.Name, in.Hostname, in.Directory, in.TailscaleIP, in.GatewayURL, in.Topics, in.Profile, in.Home,
		in.PausedBy, in.NarrowedBy, in.Offline, in.LastError, in.SeenAt, in.Pairing, string(in.Allowed), string(in.Told), in.ToldIn, string(in.Heard))
	return err
}

// An edit alters one instance, within the transaction that saves it.
type edit func(tx crow.Tx, r roll, in *Instance) error

// change edits the instance that pick returns, tells the peers of whatever that
// means for them, and returns the instance as it then is.
func (f *Fleet) change(ctx context.Context, pick func(roll) (Instance, error), alter edit) (in Instance, err error) {
	if err := f.checkKey(ctx); err != nil {
		return in, err
	}
	var letters []string
	err = f.env.DB.Write(ctx, func(tx crow.Tx) error {
		r, err := readRoll(ctx, tx)
		if err != nil {
			return err
		}
		if in, err = pick(r); err != nil {
			return err
		}
		if err := alter(tx, r, &in); err != nil {
			return err
		}
		if letters, err = f.settle(ctx, tx, in); err != nil {
			return err
		}
		in, err = crow.One[Instance](ctx, tx, "SELECT * FROM instances WHERE key = ?", in.Key)
		return err
	})
	if err == nil {
		f.hasten(ctx, letters...)
	}
	return in, err
}

// hasten tries letters now, since a command has no job that would. Any job repeats them.
func (f *Fleet) hasten(ctx context.Context, letters ...string) {
	for _, id := range letters {
		if _, err := f.post.Send(ctx, id); err != nil {
			f.env.Log.Debug("a letter to an instance waits", "error", err)
		}
	}
}

// changeSelf is [Fleet.change] for this instance, which it registers if need be.
func (f *Fleet) changeSelf(ctx context.Context, alter edit) (Instance, error) {
	key, err := f.post.Key(courier.Machine)
	if err != nil {
		return Instance{}, err
	}
	return f.change(ctx, func(r roll) (Instance, error) {
		if self := r.self(); self.Key == key {
			return self, nil
		}
		hostname, _ := os.Hostname() // without one, the name is "crow"
		return r.newcomer(key, hostname, hostname, own), nil
	}, alter)
}

// named picks any instance that is not revoked.
func named(ref string) func(roll) (Instance, error) {
	return func(r roll) (Instance, error) {
		in, err := r.find(ref)
		if in.State == revoked {
			err = crow.Errorf(crow.Conflict, "The pairing with %q has ended. The owner can pair them again, with crow instance pair.", in.Name)
		}
		return in, err
	}
}

// peer picks a paired instance.
func peer(ref string) func(roll) (Instance, error) {
	return func(r roll) (Instance, error) {
		in, err := named(ref)(r)
		switch in.State {
		case own:
			err = crow.Errorf(crow.Invalid, "%q is this instance, and not a paired one.", in.Name)
		case joining:
			err = crow.Errorf(crow.Unavailable, "%q has not answered the pairing code yet. Is Crow running there?", in.Name)
		}
		return in, err
	}
}
