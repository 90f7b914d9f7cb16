package shares

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

// shareByID returns a share, or a [crow.NotFound] error.
func shareByID(ctx context.Context, q crow.Querier, id crow.ID) (Share, error) {
	if err := contacts.Mine(ctx); err != nil {
		return Share{}, err
	}
	return crow.OneOr[Share](ctx, q, crow.Errorf(crow.NotFound, "id: there is no share #%d; list_shares shows those that exist", id),
		"SELECT "+shareColumns+" FROM "+fromShares+" WHERE s.id = ? AND "+listable, id)
}

// waiting is [shareByID] for one in the inbox. Any other is a [crow.Conflict].
func waiting(ctx context.Context, q crow.Querier, id crow.ID) (Share, error) {
	sh, err := shareByID(ctx, q, id)
	switch {
	case err != nil || sh.State == Waiting:
		return sh, err
	case sh.Direction == Sent:
		return sh, crow.Errorf(crow.Conflict, "share #%d is one that you sent; revoke_access withdraws it", id)
	}
	return sh, crow.Errorf(crow.Conflict, "share #%d was %s already%s", id, sh.State, crow.FactIf(sh.ItemID != 0, ", as "+sh.name()))
}

// contentOf returns what a waiting share holds.
func contentOf(ctx context.Context, q crow.Querier, sh Share) (content, error) {
	data, err := crow.One[string](ctx, q, "SELECT content FROM shares WHERE id = ?", sh.ID)
	if err != nil {
		return nil, err
	}
	return decode(sh.Type, []byte(data))
}

type acceptInput struct {
	ID        crow.ID `json:"id"`
	ProjectID crow.ID `json:"project_id,omitempty"`
}

func (sh Share) about() string {
	return fmt.Sprintf("the %s %q from %s%s", sh.Type, sh.Title, sh.Contact, crow.FactIf(sh.Extent != "", " ("+sh.Extent+")"))
}

// The preview of an acceptance shows so many parts, and so many characters of each.
const (
	glimpsedParts = 5
	glimpseLength = 600
)

func (s server) previewAccept(ctx context.Context, in acceptInput) (string, error) {
	sh, parts, err := s.inspect(ctx, in.ID, waiting)
	if err != nil {
		return "", err
	} else if in.ProjectID != 0 && (sh.Type == memoryType || sh.Type == postType || sh.Type == projectType) {
		return "", crow.Errorf(crow.Invalid, "project_id is for a source or a note, and share #%d is a %s", sh.ID, sh.Type)
	}
	text := fmt.Sprintf("This adds %s%s%s, marked as theirs. Searches will then find it.", sh.about(),
		crow.FactIf(in.ProjectID != 0, fmt.Sprintf(" to project #%d", in.ProjectID)), crow.FactIf(sh.Type == postType, " as a private draft"))
	if crow.CallerOf(ctx).Via == "nest" { // whose page shows the content
		return text, nil
	}
	return text + " get_share shows more.\n" + crow.Stored(offered(parts[:min(len(parts), glimpsedParts)], glimpseLength), s.Now().Location()), nil
}

func (s server) accept(ctx context.Context, in acceptInput) (crow.Result, error) {
	var sh Share
	change, err := s.Journal.Change(ctx, fmt.Sprintf("Accepted share #%d", in.ID), func(tx crow.Edit) (err error) {
		if sh, err = waiting(ctx, tx, in.ID); err != nil {
			return err
		}
		c, err := contentOf(ctx, tx, sh)
		if err != nil {
			return err
		}
		if sh.ItemID, err = c.adopt(ctx, s.Env, tx, in.ProjectID, sh.Contact); err != nil {
			return err
		}
		return s.settle(ctx, tx, sh, Accepted)
	})
	return crow.Done(sh.ItemID, "Accepted the %s from %s (id: %d).", sh.Type, sh.Contact, sh.ItemID).WithChange(change), err
}

// settle takes a share out of the inbox.
func (s server) settle(ctx context.Context, tx crow.Tx, sh Share, state string) error {
	_, err := tx.Exec(ctx, "UPDATE shares SET "+emptied+", state = ?, item_id = ?, updated_at = ? WHERE id = ?", state, sh.ItemID, s.Stamp(), sh.ID)
	return err
}

func (s server) previewDecline(ctx context.Context, in crow.ByID) (string, error) {
	sh, err := waiting(ctx, s.DB, in.ID)
	return fmt.Sprintf("This discards %s for good. They are not told, and can send it again.", sh.about()), err
}

func (s server) decline(ctx context.Context, in crow.ByID) (crow.Result, error) {
	return crow.Done(in.ID, "Declined share #%d.", in.ID), s.DB.Write(ctx, func(tx crow.Tx) error {
		sh, err := waiting(ctx, tx, in.ID)
		if err != nil {
			return err
		}
		return s.settle(ctx, tx, sh, Declined)
	})
}
