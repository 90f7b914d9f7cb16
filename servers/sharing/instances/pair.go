package instances

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/replica"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	// spentCodeLife is how long a code is remembered after it has expired.
	spentCodeLife = 24 * time.Hour
	pairingPace   = 50 * time.Millisecond
)

// An Offer is a pairing code that this machine made.
type Offer struct {
	Code    string    `json:"code"`
	Expires crow.Time `json:"expires_at"`

	pairing string
}

// An entry is the body of the letter that proves a code.
type entry struct {
	Secret   string   `json:"secret"`
	Name     string   `json:"name"`
	Hostname string   `json:"hostname"`
	Relays   []string `json:"relays"`
}

// prepare registers this instance, under name if that is given, and starts the courier.
func (f *Fleet) prepare(ctx context.Context, name string) (self Instance, relays []string, err error) {
	if self, err = f.changeSelf(ctx, func(_ crow.Tx, r roll, in *Instance) error { return r.rename(in, name) }); err != nil {
		return self, nil, err
	}
	all, err := f.post.Relays(ctx)
	if err != nil {
		return self, nil, err
	}
	return self, wire.CleanRelays(crow.Map(all, func(r courier.Relay) string { return r.URL })), f.post.Start(ctx)
}

// Pair makes a code that works once, for [CodeLife]. Only its hash is kept. If
// name is given, this machine takes it.
func (f *Fleet) Pair(ctx context.Context, name string) (Offer, error) {
	self, relays, err := f.prepare(ctx, name)
	if err != nil {
		return Offer{}, err
	} else if len(relays) == 0 {
		return Offer{}, crow.Errorf(crow.Unavailable, "Pairing needs a Nostr relay, and this Crow has none. Add one with crow call add_relay, or set CROW_NOSTR_RELAYS.")
	}
	expires := f.env.Now().Add(CodeLife)
	t := ticket{Key: self.Key, Secret: rand.Text(), Name: self.Name, Expires: expires.Unix(), Relays: relays}
	offer := Offer{Code: t.code(), Expires: crow.TimeOf(expires), pairing: pairingOf(t.Secret)}
	return offer, f.env.DB.Write(ctx, func(tx crow.Tx) error {
		if _, err := tx.Exec(ctx, "DELETE FROM instance_codes WHERE expires_at < ?", f.env.Stamp().Add(-spentCodeLife)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "INSERT INTO instance_codes VALUES (?, ?, NULL)", offer.pairing, offer.Expires)
		return err
	})
}

// Await returns the instance that took an offer, once it has been answered. It
// fails if the code expires or ctx ends first. Some process must be listening.
func (f *Fleet) Await(ctx context.Context, offer Offer) (in Instance, err error) {
	err = poll(ctx, pairingPace, func() (bool, error) {
		r, err := readRoll(ctx, f.env.DB)
		in = r.where(func(in Instance) bool { return in.Pairing == offer.pairing })
		if err == nil && in.Row == 0 && f.env.Stamp() > offer.Expires {
			err = crow.Errorf(crow.Unavailable, "%s", endExpired)
		}
		return in.Row != 0, err
	})
	if err == nil {
		f.hasten(ctx, in.ToldIn)
	}
	return in, err
}

// Join enters another machine's code, and waits that long for its answer, for
// which some process must be listening. If none comes, the error is
// [crow.Unavailable] and the pairing may still complete. name is as in [Fleet.Pair].
func (f *Fleet) Join(ctx context.Context, code, name string, wait time.Duration) (Instance, error) {
	t, err := parseCode(code, f.env.Now())
	if err != nil {
		return Instance{}, err
	}
	self, relays, err := f.prepare(ctx, name)
	if err != nil {
		return Instance{}, err
	}
	var letter string
	in, err := f.change(ctx, func(r roll) (Instance, error) {
		if known := r.byKey(t.Key); known.State == own {
			return known, crow.Errorf(crow.Invalid, "This code was made here. Enter it on the other machine.")
		} else if known.State == paired {
			return known, crow.Errorf(crow.Conflict, "%q is paired already. To start afresh, revoke it first.", known.Name)
		}
		return r.newcomer(t.Key, t.Name, "", joining), nil
	}, func(tx crow.Tx, _ roll, in *Instance) (err error) {
		in.Pairing = pairingOf(t.Secret)
		letter, err = f.queue(ctx, tx, courier.Letter{Peer: t.Key, Kind: kindJoin, Relays: t.Relays}, entry{t.Secret, self.Name, self.Hostname, relays})
		return err
	})
	if err != nil {
		return in, err
	}
	if status, err := f.post.Send(ctx, letter); err != nil {
		return in, err
	} else if status.State == courier.Failed {
		return in, crow.Errorf(crow.Unavailable, "No relay could be reached (%.200s). A running Crow keeps trying while the code lasts.", status.Reason)
	}
	return f.awaitAnswer(ctx, in, wait)
}

func (f *Fleet) awaitAnswer(ctx context.Context, in Instance, wait time.Duration) (Instance, error) {
	limited, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err := poll(limited, pairingPace, func() (bool, error) {
		r, err := readRoll(ctx, f.env.DB)
		if err == nil {
			in = r.byKey(in.Key)
		}
		return in.State != joining, err
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return in, crow.Errorf(crow.Unavailable, "%q has not answered. The pairing completes if Crow runs there before the code expires, and then here.", in.Name)
	case err == nil && in.State != paired:
		return in, crow.Errorf(crow.Invalid, "The two are not paired. %s", in.LastError)
	case err == nil:
		f.hasten(ctx, in.ToldIn)
	}
	return in, err
}

// receiveJoin pairs with whoever proves a live code first. One who proves a
// spent code is told so, and anyone else gets no answer.
func (f *Fleet) receiveJoin(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	e, err := decode[entry](l)
	if err != nil {
		return err
	}
	pairing := pairingOf(e.Secret)
	code, err := crow.OneOr[struct {
		Expires crow.Time `json:"expires_at"`
		UsedBy  string    `json:"used_by"`
	}](ctx, tx, crow.Errorf(crow.Denied, "no such code"), "SELECT expires_at, used_by FROM instance_codes WHERE pairing = ?", pairing)
	if err != nil {
		return err
	}
	r, err := readRoll(ctx, tx)
	known, refusal := r.byKey(l.Peer), endExpired
	switch {
	case err != nil || known.State == own || known.State == paired && known.Pairing == pairing:
		return err
	case code.UsedBy != "":
		refusal = endUsed
	case f.env.Stamp() <= code.Expires:
		return f.admit(ctx, tx, r.newcomer(l.Peer, e.Name, e.Hostname, paired), r.self(), e)
	}
	_, err = f.queue(ctx, tx, courier.Letter{Peer: l.Peer, Kind: kindTerms, Life: spentCodeLife}, notice{Pairing: pairing, Ended: refusal})
	return err
}

// admit spends a code on a newcomer, and sends it its first terms: nothing.
func (f *Fleet) admit(ctx context.Context, tx crow.Tx, in, self Instance, e entry) error {
	in.Pairing, in.SeenAt = pairingOf(e.Secret), f.env.Stamp()
	if _, err := tx.Exec(ctx, "UPDATE instance_codes SET used_by = ? WHERE pairing = ?", in.Key, in.Pairing); err != nil {
		return err
	}
	if err := f.tellTerms(ctx, tx, self, &in, wire.CleanRelays(e.Relays)); err != nil {
		return err
	}
	return replica.Stop(ctx, tx, in.Key) // of an earlier pairing
}
