package replica

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// Mail carries letters, as a [courier.Courier] does.
type Mail interface {
	Post(ctx context.Context, tx crow.Tx, l courier.Letter) (id string, err error)
	Cancel(ctx context.Context, tx crow.Tx, id string) error
}

// The kinds of letter.
const (
	letterKind = "sync"
	readsKind  = "sync_reads"
)

// A message is the body of a letter.
type message struct {
	Changes []change `json:"changes,omitempty"`
	Summary *summary `json:"summary,omitempty"`
}

type replica struct {
	*crow.Env
	mail Mail
}

// Handlers returns the handlers of letters from peers. One of changes is stored as it
// arrives, and merged afterwards, since the journal opens its own transaction.
func Handlers(env *crow.Env, mail Mail) []courier.Handler {
	admit := func(ctx context.Context, q crow.Querier, peer string) (bool, error) {
		return crow.One[bool](ctx, q, "SELECT EXISTS (SELECT 1 FROM replica_peers WHERE peer = ?)", peer)
	}
	changed := func(ctx context.Context, tx crow.Tx, id string, status courier.Status) (err error) {
		if status.State == courier.Delivered || status.State == courier.Abandoned {
			_, err = tx.Exec(ctx, "DELETE FROM replica_letters WHERE id = ?", id)
		}
		return err
	}
	return []courier.Handler{{
		Self: courier.Machine, Kind: letterKind, Admit: admit, Changed: changed,
		Receive: func(ctx context.Context, tx crow.Tx, l courier.Letter) error {
			_, err := tx.Exec(ctx, "INSERT INTO replica_inbox (peer, body) VALUES (?, ifnull(?, x''))", l.Peer, l.Body)
			return err
		},
		After: func(ctx context.Context, _ courier.Letter) {
			_ = replica{env, mail}.mergeInbox(ctx) // the job tries again, and logs a failure
		},
	}, {
		Self: courier.Machine, Kind: readsKind, Admit: admit, Changed: changed, Receive: receiveReads,
	}}
}

// Jobs returns the job that keeps this machine in step. While sync is off, it makes one small query.
func Jobs(env *crow.Env, mail Mail) []crow.Job {
	return []crow.Job{{Name: "sync", Every: time.Second, Run: replica{env, mail}.round}}
}

func (r replica) round(ctx context.Context) error {
	on, err := crow.One[bool](ctx, r.DB, `SELECT EXISTS (SELECT 1 FROM replica_peers)
		OR EXISTS (SELECT 1 FROM replica_letters) OR EXISTS (SELECT 1 FROM replica_erasures)`)
	if err != nil || !on {
		return err
	}
	return errors.Join(r.rewatch(ctx), r.recall(ctx), r.mergeInbox(ctx), r.send(ctx), r.compare(ctx))
}

func (r replica) post(ctx context.Context, tx crow.Tx, peer string, m message) error {
	return r.postAs(ctx, tx, peer, letterKind, m, len(m.Changes))
}

// postAs posts a letter with that many changes. Call it before they count as sent.
func (r replica) postAs(ctx context.Context, tx crow.Tx, peer, kind string, content any, changes int) error {
	body, err := json.Marshal(content)
	if err != nil {
		return err
	}
	id, err := r.mail.Post(ctx, tx, courier.Letter{Self: courier.Machine, Peer: peer, Kind: kind, Body: body, Wrapped: true})
	if err == nil {
		_, err = tx.Exec(ctx, "INSERT INTO replica_letters SELECT ?, peer, ?, sent FROM replica_peers WHERE peer = ?", id, changes, peer)
	}
	return err
}

// recall cancels the letters to machines that are no longer peers.
func (r replica) recall(ctx context.Context) error {
	return drain(ctx, r.DB, "SELECT id FROM replica_letters WHERE peer NOT IN (SELECT peer FROM replica_peers)", nil,
		func(tx crow.Tx, ids []string) error { return r.cancel(ctx, tx, ids) })
}

func (r replica) cancel(ctx context.Context, tx crow.Tx, letters []string) error {
	for _, id := range letters {
		if err := r.mail.Cancel(ctx, tx, id); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, "DELETE FROM replica_letters WHERE id IN (SELECT value FROM json_each(?))", crow.JSONList(letters))
	return err
}

// drain gives the rows of a query to work, in one transaction after another,
// until there are none. It writes nothing if there are none at first.
func drain[T any](ctx context.Context, db crow.DB, query string, args []any, work func(crow.Tx, []T) error) error {
	for {
		if due, err := crow.One[bool](ctx, db, "SELECT EXISTS ("+query+")", args...); err != nil || !due {
			return err
		}
		err := db.Write(ctx, func(tx crow.Tx) error {
			rows, err := crow.All[T](ctx, tx, query, args...)
			if err != nil || len(rows) == 0 {
				return err
			}
			return work(tx, rows)
		})
		if err != nil {
			return err
		}
	}
}
