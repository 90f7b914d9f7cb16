package instances

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/replica"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// maxExposed is the most servers and actions in one machine's terms.
const maxExposed = 1000

// A notice is the body of a letter of terms.
type notice struct {
	// Pairing keeps the letters of an earlier pairing from counting in this one.
	Pairing  string `json:"pairing"`
	Hostname string `json:"hostname,omitempty"`
	Terms    Terms  `json:"terms"`
	// Ended, if set, says why there is no such pairing.
	Ended ending `json:"ended,omitempty"`
}

type ending string

const (
	endRevoked ending = "revoked"
	endUsed    ending = "used"
	endExpired ending = "expired"
)

func (e ending) String() string {
	switch e {
	case endUsed:
		return "The code has been used already. Make a new one with crow instance pair."
	case endExpired:
		return "The code has expired. Make a new one with crow instance pair."
	}
	return "The pairing was revoked on the other machine."
}

// settle saves an instance. Then it posts their terms to the peers whose terms
// have changed, and has sync run with exactly those for which both sides allow it.
func (f *Fleet) settle(ctx context.Context, tx crow.Tx, changed Instance) (letters []string, err error) {
	if err := save(ctx, tx, changed); err != nil {
		return nil, err
	}
	r, err := readRoll(ctx, tx)
	if err != nil {
		return nil, err
	}
	self := r.self()
	for _, in := range r {
		now := termsFor(self, in)
		follow := replica.Stop
		if now.Sync && in.Heard.Terms().Sync {
			follow = replica.Start
		}
		if in.State == paired && now.stored() != in.Told {
			if err := f.tellTerms(ctx, tx, self, &in, nil); err != nil {
				return nil, err
			}
			letters = append(letters, in.ToldIn)
		}
		if err := follow(ctx, tx, in.Key); err != nil {
			return nil, err
		}
	}
	return letters, nil
}

// tellTerms posts a peer its terms as they now are, and saves it. relays, if any, are where it listens.
func (f *Fleet) tellTerms(ctx context.Context, tx crow.Tx, self Instance, in *Instance, relays []string) (err error) {
	t := termsFor(self, *in)
	t.Version++
	in.Told = t.stored()
	letter := courier.Letter{Peer: in.Key, Kind: kindTerms, Relays: relays}
	if in.ToldIn, err = f.queue(ctx, tx, letter, notice{Pairing: in.Pairing, Hostname: self.Hostname, Terms: t}); err != nil {
		return err
	}
	return save(ctx, tx, *in)
}

// termsFor returns what the owner allows a peer, less what pauses and profiles hold back.
func termsFor(self, in Instance) Terms {
	t := in.Allowed.Terms()
	t.Paused, t.Version = self.PausedBy != "" || in.PausedBy != "", in.Told.Terms().Version
	t.Sync = t.Sync && in.State == paired && !t.Paused && self.wantsMemory() && in.wantsMemory()
	return t
}

func (f *Fleet) receiveTerms(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	n, err := decode[notice](l)
	if err != nil {
		return err
	}
	r, err := readRoll(ctx, tx)
	in := r.byKey(l.Peer)
	switch {
	case err != nil || in.State == revoked || in.Pairing != n.Pairing:
		return err
	case n.Ended != "":
		if err := f.end(ctx, tx, &in); err != nil {
			return err
		}
		in.LastError = n.Ended.String()
	case n.Terms.Version > in.Heard.Terms().Version:
		only := n.Terms.Only[:min(len(n.Terms.Only), maxExposed)]
		n.Terms.Only = slices.DeleteFunc(crow.Map(only, wire.CleanName), func(name string) bool { return name == "" })
		in.State, in.Hostname, in.Heard = paired, wire.CleanName(n.Hostname), n.Terms.stored()
		in.Offline, in.LastError, in.SeenAt = false, "", f.env.Stamp()
	}
	_, err = f.settle(ctx, tx, in)
	return err
}

// end takes from an instance all that it was allowed, and drops the letters that wait for it.
func (f *Fleet) end(ctx context.Context, tx crow.Tx, in *Instance) error {
	in.State, in.Home, in.LastError, in.Allowed, in.Told, in.Heard = revoked, false, "", "", "", ""
	return f.post.Forget(ctx, tx, courier.Machine, in.Key)
}
