package instances

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// A call takes two round trips, so that it depends on no clock but each side's
// own. The caller sends the request, and the peer a sign of life. Only then does
// the caller send the go-ahead. The peer runs the request if that comes within
// its patience, and gives signs of life until it answers. The caller bears twice
// as long a silence, so nothing starts after the caller has timed out.
const (
	// letterLife keeps stale letters from being opened. It allows for clocks that differ.
	letterLife = 10 * time.Minute
	// maxRun is the longest that a peer lets a call run.
	maxRun   = 10 * time.Minute
	callPace = 5 * time.Millisecond
)

// A reply is the body of a peer's letter about a call. Without an Answer it is a sign of life.
type reply struct {
	Call string `json:"call"`
	// Taker names whoever holds the call. The go-ahead is for the first to give a
	// sign, so the call runs once even if the peer's whole disk was cloned.
	Taker  string       `json:"taker,omitempty"`
	Answer *crow.Answer `json:"answer,omitempty"`
}

// progress is a row of instance_calls.
type progress struct {
	Signs  int    `json:"signs"`
	Taker  string `json:"taker"`
	Answer string `json:"answer"`
}

var errSilent = errors.New("it did not answer. It may be offline, or Crow may not be running there")

// Call implements [crow.Instances].
func (f *Fleet) Call(ctx context.Context, instance string, request json.RawMessage) (name string, answer crow.Answer, err error) {
	r, err := f.roll(ctx)
	if err != nil {
		return "", answer, err
	}
	in, err := peer(instance)(r)
	if err != nil {
		return "", answer, err
	} else if termsFor(r.self(), in).Paused {
		return "", answer, crow.Errorf(crow.Denied, "Calls to %q are paused here.", in.Name)
	}
	var call string
	if err = f.env.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if call, err = f.queue(ctx, tx, fleeting(in.Key, kindCall), request); err == nil {
			_, err = tx.Exec(ctx, "INSERT INTO instance_calls (letter, peer, made_at) VALUES (?, ?, ?)", call, in.Key, f.env.Stamp())
		}
		return err
	}); err != nil {
		return "", answer, err
	}
	released, answer, failure := f.follow(ctx, in.Key, call)
	f.close(context.WithoutCancel(ctx), in.Key, call, failure)
	switch {
	case failure == nil:
		return in.Name, answer, nil
	case released:
		return "", answer, crow.Errorf(crow.Unavailable, "The call to %q broke off: %w. The action may have run: check before you repeat it.", in.Name, failure)
	}
	return "", answer, crow.Errorf(crow.Unavailable, "%q cannot be reached: %w. Nothing was run.", in.Name, failure)
}

// follow sends a call and sees it through. released says whether the go-ahead may have left.
func (f *Fleet) follow(ctx context.Context, key, call string) (released bool, answer crow.Answer, err error) {
	if err := f.sendOnce(ctx, call); err != nil {
		return false, answer, err
	}
	p, err := f.next(ctx, call, 0, f.patience)
	if err == nil && p.Answer == "" {
		released, err = true, f.tell(ctx, key, kindGo, reply{Call: call, Taker: p.Taker})
	}
	for err == nil && p.Answer == "" {
		p, err = f.next(ctx, call, p.Signs, 2*f.patience)
	}
	if err == nil {
		err = json.Unmarshal([]byte(p.Answer), &answer)
	}
	return released, answer, err
}

// next waits for the answer, or for more signs of life than there were.
func (f *Fleet) next(ctx context.Context, call string, signs int, patience time.Duration) (p progress, err error) {
	began := time.Now()
	err = poll(ctx, callPace, func() (_ bool, err error) {
		p, err = crow.One[progress](ctx, f.env.DB, "SELECT signs, taker, answer FROM instance_calls WHERE letter = ?", call)
		heard := p.Signs > signs || p.Answer != ""
		if err == nil && !heard && time.Since(began) > patience {
			err = errSilent
		}
		return heard, err
	})
	return p, err
}

// close forgets a call, and any that a killed process left. It notes a peer that was silent.
func (f *Fleet) close(ctx context.Context, key, call string, failure error) {
	if err := f.env.DB.Write(ctx, func(tx crow.Tx) error {
		if errors.Is(failure, errSilent) {
			if _, err := tx.Exec(ctx, "UPDATE instances SET offline = 1, last_error = ? WHERE key = ? AND state = 'paired'", "It did not answer a call.", key); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(ctx, "DELETE FROM instance_calls WHERE letter = ? OR made_at < ?", call, f.env.Stamp().Add(-2*maxRun)); err != nil {
			return err
		}
		return f.post.Cancel(ctx, tx, call)
	}); err != nil {
		f.env.Log.Warn("a call to an instance was not cleared away", "error", err)
	}
}

func (f *Fleet) receiveReply(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	r, err := decode[reply](l)
	if err != nil {
		return err
	}
	var answer []byte
	if r.Answer != nil {
		answer, _ = json.Marshal(r.Answer) // it was JSON a moment ago
	}
	if _, err = tx.Exec(ctx, `UPDATE instance_calls SET signs = signs + 1, taker = coalesce(taker, ?), answer = coalesce(answer, nullif(?, ''))
		WHERE letter = ? AND peer = ?`, r.Taker, string(answer), r.Call, l.Peer); err != nil {
		return err
	}
	return f.noteAlive(ctx, tx, l)
}

func (f *Fleet) noteAlive(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	_, err := tx.Exec(ctx, "UPDATE instances SET offline = 0, last_error = '', seen_at = ? WHERE key = ?", f.env.Stamp(), l.Peer)
	return err
}

func fleeting(key, kind string) courier.Letter {
	return courier.Letter{Peer: key, Kind: kind, Life: letterLife}
}

// tell sends a letter of a call now, or never.
func (f *Fleet) tell(ctx context.Context, key, kind string, body any) error {
	var id string
	if err := f.env.DB.Write(ctx, func(tx crow.Tx) (err error) {
		id, err = f.queue(ctx, tx, fleeting(key, kind), body)
		return err
	}); err != nil {
		return err
	}
	err := f.sendOnce(ctx, id)
	if err != nil {
		ctx := context.WithoutCancel(ctx)
		err = errors.Join(err, f.env.DB.Write(ctx, func(tx crow.Tx) error { return f.post.Cancel(ctx, tx, id) }))
	}
	return err
}

func (f *Fleet) sendOnce(ctx context.Context, letter string) error {
	status, err := f.post.Send(ctx, letter)
	if err == nil && (status.State == courier.Failed || status.State == courier.Abandoned) {
		err = fmt.Errorf("no relay took the call (%.200s)", status.Reason)
	}
	return err
}

// Paired implements [crow.Instances].
func (f *Fleet) Paired(ctx context.Context) (map[string]crow.ID, error) {
	r, err := readRoll(ctx, f.env.DB)
	ids := map[string]crow.ID{}
	for _, in := range r {
		if in.State == paired {
			ids[in.Name] = in.Row
		}
	}
	return ids, err
}

// Describe implements [crow.Instances].
func (f *Fleet) Describe(ctx context.Context) (lines []string, err error) {
	r, err := f.roll(ctx)
	for _, in := range r {
		if in.State == paired {
			facts := []string{in.Status(), "id " + in.ID, crow.FactIf(in.Hostname != "", "host "+in.Hostname), crow.FactIf(in.GatewayURL != "", fmt.Sprintf("%q", in.GatewayURL)), in.LastError}
			facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
			lines = append(lines, fmt.Sprintf("- %q (%s) exposes: %s", in.Name, strings.Join(facts, "; "), in.Heard.Terms().Exposes()))
		}
	}
	return lines, err
}
