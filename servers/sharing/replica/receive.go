package replica

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/crow-mcp/crow"
)

type arrival struct {
	ID   crow.ID `json:"id"`
	Peer string  `json:"peer"`
	Body []byte  `json:"body"`
}

// mergeInbox merges the letters that have arrived, each as one change of the journal.
func (r replica) mergeInbox(ctx context.Context) error {
	ctx = crow.WithCaller(ctx, crow.Caller{Name: "sync"})
	for {
		waiting, err := crow.One[bool](ctx, r.DB, "SELECT EXISTS (SELECT 1 FROM replica_inbox)")
		if err != nil {
			return err
		}
		if !waiting {
			return erase(ctx, r.Env)
		}
		if _, err := r.Journal.Change(ctx, "Took changes from another machine", func(tx crow.Edit) error {
			a, err := crow.OneOr[arrival](ctx, tx, nil, "DELETE FROM replica_inbox WHERE id = (SELECT min(id) FROM replica_inbox) RETURNING *")
			if err != nil || a.ID == 0 {
				return err
			}
			return r.mergeLetter(ctx, tx, a)
		}); err != nil {
			return err
		}
	}
}

// mergeLetter leaves out what cannot be taken, so that it holds up nothing else, and notes why.
func (r replica) mergeLetter(ctx context.Context, tx crow.Edit, a arrival) error {
	var m message
	var problem string
	if err := json.Unmarshal(a.Body, &m); err != nil {
		m, problem = message{}, "a letter could not be read: "+crow.Clip(err.Error(), 200)
	}
	for _, c := range m.Changes {
		if err := r.mergeChange(ctx, tx, a.Peer, c); crow.KindOf(err) == crow.Invalid {
			problem = fmt.Sprintf("%.30s %.60q was left out: %v", c.Kind, c.Key, err)
		} else if err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, "UPDATE replica_peers SET heard_at = ?, problem = ifnull(nullif(?, ''), problem) WHERE peer = ?", r.Stamp(), problem, a.Peer)
	if err != nil || m.Summary == nil {
		return err
	}
	return r.repair(ctx, tx, a.Peer, m.Summary)
}

func (r replica) mergeChange(ctx context.Context, tx crow.Edit, peer string, c change) error {
	e, err := load(ctx, r.Env, tx, c.name)
	if err != nil {
		return err
	}
	if err := e.takeValues(c); err != nil {
		return err
	}
	if e.Item = e.Join(c.Item); len(e.Live) == 0 {
		return crow.Errorf(crow.Invalid, "it has no version")
	}
	e.Origin = cmp.Or(e.Origin, c.Origin)
	if err := e.holdInProject(ctx, tx); err != nil {
		return err
	}
	if err := e.show(ctx, tx); err != nil {
		return err
	}
	if !e.Equal(c.Item) {
		peer = ""
	}
	return e.save(ctx, tx, peer)
}

// takeValues checks the values of a change as a tool would, and keeps them at hand.
func (e *entry) takeValues(c change) error {
	for _, v := range c.Live {
		if v.Gone() {
			continue
		}
		value := e.table.value(c.Values[v.Sum])
		if value == nil || e.table.sum(value) != v.Sum || e.table.keyOf(value) != c.Key {
			return crow.Errorf(crow.Invalid, "a version lacks its value; check that both machines run the same release of Crow")
		}
		if err := e.table.portable(e.env).Arrive(maps.Clone(value)); err != nil {
			return err
		}
		e.Values[v.Sum] = value
	}
	return nil
}
