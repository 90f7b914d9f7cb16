package courier

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
)

// An outgoing is a row of the outbox.
type outgoing struct {
	ID       string    `json:"id"`
	Self     Self      `json:"self"`
	Peer     string    `json:"peer"`
	Kind     string    `json:"kind"`
	Form     form      `json:"form"`
	Pieces   int       `json:"pieces"`
	Awaited  bool      `json:"awaited"`
	State    State     `json:"state"`
	Reason   string    `json:"reason"`
	Attempts int       `json:"attempts"`
	Wanted   string    `json:"wanted"`
	Sent     crow.Time `json:"sent_at"`
	Tried    crow.Time `json:"tried_at"`
	Due      crow.Time `json:"due_at"`
	Expires  crow.Time `json:"expires_at"`
}

func readOutgoing(ctx context.Context, q crow.Querier, id string) (outgoing, error) {
	return crow.OneOr[outgoing](ctx, q, crow.Errorf(crow.NotFound, "that letter is not in the outbox"), `SELECT * FROM courier_outbox WHERE id = ?`, id)
}

func (o outgoing) status() Status { return Status{o.State, o.Reason} }

func (o outgoing) wanted() (numbers []int) {
	_ = json.Unmarshal([]byte(o.Wanted), &numbers) // listOf wrote it
	return numbers
}

// finish ends the sending of a letter.
func (o *outgoing) finish(state State, reason string) { o.State, o.Reason, o.Due = state, reason, 0 }

// update lets change edit a letter's row, saves it, and tells the handler of a new status.
func (c *Courier) update(ctx context.Context, tx crow.Tx, id string, change func(o *outgoing)) (outgoing, error) {
	was, err := readOutgoing(ctx, tx, id)
	if err != nil {
		return was, err
	}
	o := was
	if change(&o); o == was {
		return o, nil
	}
	_, err = tx.Exec(ctx, `UPDATE courier_outbox SET state = ?, reason = ?, attempts = ?, wanted = ?, tried_at = ?, due_at = ? WHERE id = ?`,
		o.State, o.Reason, o.Attempts, o.Wanted, o.Tried, o.Due, id)
	if err == nil && o.Due == 0 {
		_, err = tx.Exec(ctx, `DELETE FROM courier_contents WHERE letter = ?`, id)
	}
	if changed := c.handlers[address{o.Self, o.Kind}].Changed; err == nil && changed != nil && o.status() != was.status() {
		err = changed(ctx, tx, id, o.status())
	}
	return o, err
}

// Status says how a letter stands. Some weeks after its time has run out, it is
// [crow.NotFound]: to keep its status, use [Handler.Changed].
func (c *Courier) Status(ctx context.Context, q crow.Querier, id string) (Status, error) {
	o, err := readOutgoing(ctx, q, id)
	return o.status(), err
}

// Cancel stops the repeating of a letter, and forgets it.
func (c *Courier) Cancel(ctx context.Context, tx crow.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM courier_outbox WHERE id = ?`, id)
	return err
}

// Forget abandons the letters that wait for a peer, and drops its pieces and relays.
func (c *Courier) Forget(ctx context.Context, tx crow.Tx, self Self, peer string) error {
	waiting, err := crow.All[string](ctx, tx, `SELECT id FROM courier_outbox WHERE self = ? AND peer = ? AND due_at > 0`, self, peer)
	if err != nil {
		return err
	}
	for _, id := range waiting {
		if _, err := c.update(ctx, tx, id, func(o *outgoing) { o.finish(Abandoned, "the recipient was removed or blocked") }); err != nil {
			return err
		}
	}
	for _, table := range []string{"courier_pieces", "courier_routes"} {
		if _, err := tx.Exec(ctx, `DELETE FROM `+table+` WHERE self = ? AND peer = ?`, self, peer); err != nil {
			return err
		}
	}
	return nil
}
