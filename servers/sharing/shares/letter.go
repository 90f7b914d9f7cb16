package shares

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

const (
	letterKind = "share"
	maxThread  = 100
)

// A letter is the latest word on one item that is shared with one contact.
type letter struct {
	// Thread is the same in all letters about the item, and Turn counts them.
	Thread string `json:"thread"`
	Turn   int64  `json:"turn"`
	// Type and Content are absent from a withdrawal.
	Type    string          `json:"share_type,omitempty"`
	Content json.RawMessage `json:"content,omitempty"`
}

func (l letter) digest() string { return fmt.Sprintf("%x", sha256.Sum256(l.Content)) }

// A row is what the table says of a share, beyond what a [Share] shows.
type row struct {
	ID      crow.ID `json:"id"`
	Thread  string  `json:"thread"`
	Turn    int64   `json:"turn"`
	Letter  string  `json:"letter"`
	Type    string  `json:"share_type"`
	ItemID  crow.ID `json:"item_id"`
	Revoked bool    `json:"revoked"`
	State   string  `json:"state"`
}

const selectRows = "SELECT id, thread, turn, letter, share_type, item_id, revoked, state FROM shares WHERE "

// sentRow returns the share of an item with a contact, or else the zero row.
func sentRow(ctx context.Context, q crow.Querier, to contacts.Contact, t target) (row, error) {
	return crow.OneOr[row](ctx, q, nil, selectRows+"direction = 'sent' AND contact_id = ? AND share_type = ? AND item_id = ?", to.ID, t.Type, t.ItemID)
}

// queue posts the next letter about an item in place of the last, and returns
// the ids of the share and the letter. Without content it is a withdrawal.
func (s server) queue(ctx context.Context, tx crow.Tx, to contacts.Contact, t target, content []byte) (share crow.ID, letterID string, err error) {
	last, err := sentRow(ctx, tx, to, t)
	if err != nil {
		return 0, "", err
	}
	// The clock keeps turns rising in a home that was restored from a backup.
	l := letter{Thread: last.Thread, Turn: max(last.Turn+1, int64(s.Stamp())), Type: crow.FactIf(content != nil, t.Type), Content: content}
	if last.ID == 0 {
		l.Thread = crow.NewUUID()
	} else if err := s.post.Cancel(ctx, tx, last.Letter); err != nil {
		return 0, "", err
	}
	body, err := json.Marshal(l)
	if err != nil {
		return 0, "", err
	}
	letterID, err = s.post.Post(ctx, tx, to.Letter(letterKind, body))
	if err != nil {
		return 0, "", err
	}
	share, err = crow.One[crow.ID](ctx, tx, `
		INSERT INTO shares (contact_id, direction, share_type, item_id, thread, turn, letter, state, revoked, created_at, updated_at, uuid)
		VALUES (?1, 'sent', ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, ?10)
		ON CONFLICT DO UPDATE SET turn = ?5, letter = ?6, state = ?7, reason = '', revoked = ?8, created_at = iif(?8, created_at, ?9), updated_at = ?9
		RETURNING id`, to.ID, t.Type, t.ItemID, l.Thread, l.Turn, letterID, string(courier.Queued), content == nil, s.Stamp(), crow.NewUUID())
	return share, letterID, err
}

// changed keeps a sent share's state, which outlasts the courier's memory of the letter.
func (s server) changed(ctx context.Context, tx crow.Tx, letterID string, status courier.Status) error {
	_, err := tx.Exec(ctx, "UPDATE shares SET state = ?, reason = ?, updated_at = ? WHERE letter = ? AND direction = 'sent'",
		string(status.State), status.Reason, s.Stamp(), letterID)
	return err
}
