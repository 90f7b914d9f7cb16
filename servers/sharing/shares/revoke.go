package shares

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

const copyStays = "If they have accepted it already, their copy stays: Crow cannot take it back."

// A grant is what a contact has been given of an item.
type grant struct {
	to             contacts.Contact
	shared, seated bool
}

func (s server) grantOf(ctx context.Context, q crow.Querier, in target) (g grant, err error) {
	if err := contacts.Mine(ctx); err != nil {
		return g, err
	}
	if g.to, err = contacts.FindAny(ctx, q, in.Contact); err != nil {
		return g, err
	}
	last, err := sentRow(ctx, q, g.to, in)
	if err != nil {
		return g, err
	}
	g.shared = last.ID != 0 && (!last.Revoked || last.State == string(courier.Abandoned))
	if in.Type == projectType {
		g.seated, err = projects.SharingOf(s.Env).Seated(ctx, q, in.ItemID, g.to.ID)
	}
	return g, err
}

func (s server) previewRevoke(ctx context.Context, in target) (string, error) {
	g, err := s.grantOf(ctx, s.DB, in)
	switch {
	case g.shared:
		return fmt.Sprintf("This withdraws %s from %s%s. %s", in.name(), g.to.Label(), crow.FactIf(g.seated, ", and ends their membership"), copyStays), err
	case g.seated:
		return fmt.Sprintf("This ends the membership of %s in %s.", g.to.Label(), in.name()), err
	}
	return "", err
}

func (s server) revoke(ctx context.Context, in target) (crow.Result, error) {
	var g grant
	var letterID string
	err := s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if g, err = s.grantOf(ctx, tx, in); err == nil && g.seated {
			err = projects.SharingOf(s.Env).Unseat(ctx, tx, in.ItemID, g.to.ID)
		}
		if err == nil && g.shared {
			_, letterID, err = s.queue(ctx, tx, g.to, in, nil)
		}
		return err
	})
	switch {
	case err != nil:
		return crow.Result{}, err
	case g.shared:
		s.send(ctx, letterID)
		return crow.Textf("Revoked %s for %s%s. It leaves their inbox once their Crow hears of this. %s",
			in.name(), g.to.Label(), crow.FactIf(g.seated, ", who is no longer a member"), copyStays), nil
	case g.seated:
		return crow.Textf("%s is no longer a member of %s.", g.to.Label(), in.name()), nil
	}
	return crow.Textf("There is nothing to revoke: %s is not shared with %s.", in.name(), g.to.Label()), nil
}
