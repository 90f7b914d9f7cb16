package shares

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// What one contact can make this Crow keep.
const (
	maxWaiting      = 100
	maxWaitingBytes = 2 * maxContent
	// maxPast is the most shares that are remembered without waiting or having been accepted.
	maxPast = 1000
)

// Handlers returns the courier's handlers for shares.
func Handlers(env *crow.Env) []courier.Handler {
	s := server{Env: env}
	return []courier.Handler{{Self: courier.Person, Kind: letterKind, Admit: contacts.Admit, Receive: s.receive, After: s.announce, Changed: s.changed}}
}

// receive takes a letter, unless a later one of its thread came first.
func (s server) receive(ctx context.Context, tx crow.Tx, arrived courier.Letter) error {
	var l letter
	if json.Unmarshal(arrived.Body, &l) != nil || l.Thread == "" || len(l.Thread) > maxThread || l.Turn < 1 {
		return crow.Errorf(crow.Invalid, "the share cannot be read")
	} else if len(l.Content) > maxContent {
		return crow.Errorf(crow.Invalid, "the share is over %d MiB", maxContent>>20)
	}
	from, err := contacts.ByKey(ctx, tx, arrived.Peer)
	if err != nil {
		return err
	}
	last, err := crow.OneOr[row](ctx, tx, nil, selectRows+"direction = 'received' AND contact_id = ? AND thread = ? ORDER BY turn DESC LIMIT 1", from.ID, l.Thread)
	if err != nil || last.Turn >= l.Turn {
		return err
	}
	if l.Type == "" {
		err = s.withdraw(ctx, tx, from.ID, l, last)
	} else {
		err = s.admit(ctx, tx, from.ID, l, arrived.ID)
	}
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM shares WHERE id IN (SELECT id FROM shares
		WHERE direction = 'received' AND contact_id = ? AND state NOT IN ('waiting', 'accepted') ORDER BY id DESC LIMIT -1 OFFSET ?)`, from.ID, maxPast)
	if err != nil {
		return err
	}
	return contacts.Seen(ctx, tx, from.ID, s.Stamp())
}

// withdraw takes a thread's share out of the inbox, and keeps its earlier letters from putting it back.
func (s server) withdraw(ctx context.Context, tx crow.Tx, from crow.ID, l letter, last row) (err error) {
	if last.ID == 0 {
		_, err = s.record(ctx, tx, from, l, "", Withdrawn)
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE shares SET "+emptied+", turn = ?, state = iif(state = ?, ?, state), updated_at = ? WHERE id = ?",
		l.Turn, Waiting, Withdrawn, s.Stamp(), last.ID)
	return err
}

// admit puts a share in the inbox, in place of an earlier version that waits
// there. If the very same waits, or its accepted copy is still here, it adds nothing.
func (s server) admit(ctx context.Context, tx crow.Tx, from crow.ID, l letter, letterID string) error {
	c, err := decode(l.Type, l.Content)
	if err != nil {
		return err
	} else if err := c.check(ctx, s.Env); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE shares SET "+emptied+", state = ?, updated_at = ? WHERE contact_id = ? AND thread = ? AND state = ? AND digest != ?",
		Replaced, s.Stamp(), from, l.Thread, Waiting, l.digest())
	if err != nil {
		return err
	}
	_, table, _ := blank(l.Type) // which decode has checked
	known, err := tx.Exec(ctx, `UPDATE shares SET turn = ? WHERE direction = 'received' AND contact_id = ? AND thread = ? AND share_type = ? AND digest = ?
		AND (state = 'waiting' OR state = 'accepted' AND item_id IN (SELECT id FROM `+table+"))", l.Turn, from, l.Thread, l.Type, l.digest())
	if err != nil || known > 0 {
		return err
	}
	full, err := crow.One[bool](ctx, tx, "SELECT count(*) >= ? OR total(octet_length(content)) + ? > ? FROM shares WHERE contact_id = ? AND state = 'waiting'",
		maxWaiting, len(l.Content), maxWaitingBytes, from)
	if err != nil {
		return err
	} else if full {
		return crow.Errorf(crow.Denied, "their inbox holds up to %d of your shares, and %d MiB; share it again once they have made room", maxWaiting, maxWaitingBytes>>20)
	}
	id, err := s.record(ctx, tx, from, l, letterID, Waiting)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE shares SET title = ?, extent = ?, content = ? WHERE id = ?", titleOf(c), c.extent(), string(l.Content), id)
	return err
}

func (s server) record(ctx context.Context, tx crow.Tx, from crow.ID, l letter, letterID, state string) (crow.ID, error) {
	return tx.Insert(ctx, `INSERT INTO shares (contact_id, direction, thread, turn, letter, share_type, digest, state, created_at, updated_at, uuid)
		VALUES (?, 'received', ?, ?, ?, ?, ?, ?, ?8, ?8, ?)`, from, l.Thread, l.Turn, letterID, l.Type, l.digest(), state, s.Stamp(), crow.NewUUID())
}

// announce tells the owner of a new share. The notice holds none of the sender's text.
func (s server) announce(ctx context.Context, l courier.Letter) {
	found, err := s.page(ctx, crow.Filter{}.And("letter = ? AND s.state = ?", l.ID, Waiting), 1, 0)
	for _, sh := range found.Items {
		err = memory.Notify(ctx, s.Env, memory.Notice{Type: "peer", Source: "sharing", Title: sh.Contact + " shared a " + sh.Type, URL: "/dashboard/messages/shares"})
	}
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "could not announce a share", "error", err)
	}
}
