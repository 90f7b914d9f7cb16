package projects

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
)

// Every backend but a SQLite file has a registration in [crow.Outside], which
// holds its approval. This file keeps the two in step.

const addressPrefix = "backend-"

// addressOf returns a backend's name in [crow.Outside] and crow_tools.
func addressOf(id crow.ID) string { return fmt.Sprint(addressPrefix, id) }

// backendAt returns the backend that an address names, or zero.
func backendAt(address string) crow.ID {
	id, _ := strconv.Atoi(strings.TrimPrefix(address, addressPrefix))
	if addressOf(crow.ID(id)) != address {
		return 0
	}
	return crow.ID(id)
}

func backendsPath(project crow.ID) string { return homePath(project) + "/backends" }

func (b backend) registration() crow.Registration {
	kind := crow.OutsideDatabase
	if b.Type == mcpBackend {
		kind = crow.OutsideCommand
	}
	return crow.Registration{
		Name: addressOf(b.ID), Title: b.Name, Kind: kind, Connection: b.Connection, Project: b.ProjectID, Page: backendsPath(b.ProjectID),
	}
}

// settle ends the approval, and so the process, of each unsettled backend. One
// that is in an open project then waits for approval anew.
func (s server) settle(ctx context.Context, tx crow.Tx) error {
	ids, err := crow.All[crow.ID](ctx, tx, "SELECT id FROM unsettled_backends")
	if err != nil || len(ids) == 0 {
		return err
	}
	for _, id := range ids {
		if err := s.Outside.Remove(ctx, tx, addressOf(id)); err != nil {
			return err
		}
	}
	open, err := selectBackends(ctx, tx, crow.Filter{}.And("b.id IN unsettled_backends AND p.status != ? AND backend_type != ?", archived, fileBackend))
	if err != nil {
		return err
	}
	for _, b := range open {
		err := s.Outside.Register(ctx, tx, b.registration())
		if kind := crow.KindOf(err); kind == crow.Invalid || kind == crow.Denied { // it must not hold up the others
			s.Log.Warn("a backend could not be registered again", "backend", b.ID, "error", err)
		} else if err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, "DELETE FROM unsettled_backends")
	return err
}

// catchUp settles what an undo has just left unsettled. Call it before asking
// [crow.Outside] about a backend.
func (s server) catchUp(ctx context.Context) error {
	if behind, err := crow.One[bool](ctx, s.DB, "SELECT EXISTS (SELECT 1 FROM unsettled_backends)"); err != nil || !behind {
		return err
	}
	return s.DB.Write(ctx, func(tx crow.Tx) error { return s.settle(ctx, tx) })
}

// guard decides who may use a backend, by whichever way they reach it. A use and
// its refusal are audited, and a listing is not.
func (s server) guard(ctx context.Context, r crow.Registration, access crow.OutsideAccess) error {
	id := backendAt(r.Name)
	usable := visible(ctx, "project_id", toQuery(id)).And("id = ? AND id NOT IN unsettled_backends", id)
	project, err := crow.OneOr[crow.ID](ctx, s.DB, nil, "SELECT project_id FROM data_backends WHERE "+usable.SQL(), usable.Args()...)
	switch {
	case err != nil:
		return err
	case project == 0 && access == crow.OutsideListing:
		return crow.Errorf(crow.Denied, "backend #%d is stopped, or you may not query it", id)
	case access == crow.OutsideListing:
		return nil
	case project != 0:
		s.auditQuery(ctx, backend{ID: id, ProjectID: project})
		return nil
	}
	if _, err := s.queryable(ctx, id); err != nil { // which says why not
		return err
	}
	s.DB.Later(s.settle)
	return crow.Errorf(crow.Denied, "backend #%d waits for the owner to approve it again", id)
}
