package courier

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A form is the way that a letter travels.
type form string

const (
	bare    form = "bare"
	wrapped form = "wrapped"
	parcel  form = "parcel"
)

const (
	day         = 24 * time.Hour
	bareLife    = 60 * time.Hour
	wrappedLife = 90 * day
	// maxBareText gives the largest kind 4 event that stays under 64 KiB.
	maxBareText = 40 << 10
	// msTag holds the milliseconds that a rumor's time leaves out.
	msTag = "ms"
)

// packed is a letter that is ready for the outbox.
type packed struct {
	id       string
	form     form
	contents [][]byte
}

// Post queues a letter as part of tx, and returns its ID. It contacts nobody,
// but counts as [Courier.Start]: the job sends the letter soon after the commit.
// It is repeated until it is acknowledged, for 90 days or, if it is not wrapped,
// for 60 hours. One that is too large is [crow.Invalid].
func (c *Courier) Post(ctx context.Context, tx crow.Tx, l Letter) (id string, err error) {
	if l.Peer, err = wire.NostrKey(l.Peer); err != nil {
		return "", err
	}
	l.Sent = c.env.Stamp()
	p, err := c.pack(l)
	if err != nil {
		return "", err
	}
	life := l.Life
	if life == 0 {
		life = wrappedLife
		if !l.Wrapped {
			life = bareLife
		}
	}
	_, err = tx.Exec(ctx, `INSERT INTO courier_outbox (id, self, peer, kind, form, pieces, awaited, state, wanted, sent_at, due_at, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, p.id, l.Self, l.Peer, l.Kind, p.form, len(p.contents), awaited(l), Queued,
		listOf(lacking(nil, len(p.contents))), l.Sent, l.Sent, l.Sent.Add(life))
	if err != nil {
		return "", err
	}
	for n, data := range p.contents {
		if _, err := tx.Exec(ctx, `INSERT INTO courier_contents VALUES (?, ?, ?)`, p.id, n, data); err != nil {
			return "", err
		}
	}
	if err := c.noteRoutes(ctx, tx, l); err != nil {
		return "", err
	}
	return p.id, c.start(ctx, tx)
}

// awaited reports whether a letter gets an acknowledgement.
func awaited(l Letter) bool {
	return l.Life == 0 && (l.Wrapped || l.Kind == "" || l.Kind == wire.InviteAccepted)
}

func (c *Courier) pack(l Letter) (packed, error) {
	secret, err := c.secret(l.Self)
	if err != nil {
		return packed{}, err
	}
	if len(l.Kind) > maxKind {
		return packed{}, fmt.Errorf("courier: the kind %.60q is too long", l.Kind)
	}
	now := l.Sent.In(time.UTC)
	if !l.Wrapped {
		text, err := textOf(l, maxBareText)
		if err != nil {
			return packed{}, err
		}
		event, err := secret.Direct(l.Peer, text, now)
		if err != nil {
			return packed{}, err
		}
		return packEvent(bare, event)
	}
	if l.Life == 0 && knownToNode(l.Kind) {
		text, err := textOf(l, wire.MaxText)
		if quoted, _ := json.Marshal(text); err == nil && len(quoted) <= wire.MaxText {
			return packEvent(wrapped, secret.Rumor(l.Peer, text, now, []string{msTag, strconv.Itoa(int(l.Sent % 1000))}, []string{"salt", rand.Text()}))
		}
	}
	if err := checkSize(l.Body, MaxBody); err != nil {
		return packed{}, err
	}
	id := make([]byte, 32)
	rand.Read(id)
	return packed{hex.EncodeToString(id), parcel, cut(l.Body)}, nil
}

func packEvent(f form, event wire.Event) (packed, error) {
	data, err := json.Marshal(event)
	return packed{event.ID, f, [][]byte{data}}, err
}

func knownToNode(kind string) bool {
	return slices.Contains([]string{
		"", wire.InviteAccepted, wire.HandshakeComplete, wire.GroupMessage, wire.Reaction,
		wire.VoiceMemo, wire.RoomInvite, wire.RoomClosed, wire.BotInviteAccept,
	}, kind)
}

// textOf returns the text that a recipient will read as the same letter.
func textOf(l Letter, most int) (string, error) {
	if len(l.Body) == 0 || !utf8.Valid(l.Body) {
		return "", crow.Errorf(crow.Invalid, "the message is empty, or is not text")
	}
	text, err := wire.Envelope(l.Kind, l.Body)
	if err != nil {
		return "", err
	}
	if len(text) > most {
		return "", crow.Errorf(crow.Invalid, "the message has %d bytes, and this contact can be sent %d at most", len(text), most)
	}
	if kind, _ := wire.ParseEnvelope(text); kind != l.Kind {
		return "", crow.Errorf(crow.Invalid, "the contact's Crow would take this message for a command: start it with a word")
	}
	return text, nil
}

// listOf writes numbers for the column wanted.
func listOf(numbers []int) string {
	return crow.JSONList(crow.Map(numbers, func(n int) int64 { return int64(n) }))
}
