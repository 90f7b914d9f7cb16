package shares

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

// listable leaves out a withdrawal that overtook its share, and what a blocked contact sent.
const listable = "share_type != '' AND (direction = 'sent' OR c.state = 'accepted')"

func itemName(kind string, id crow.ID) string { return fmt.Sprintf("%s #%d", kind, id) }

func (s server) page(ctx context.Context, filter crow.Filter, limit, offset int) (crow.Page[Share], error) {
	return crow.ReadPage[Share](ctx, s.DB, crow.Listing{
		Table: fromShares, Columns: shareColumns, Order: newestFirst, Filter: filter.And(listable), Limit: limit, Offset: offset,
	})
}

// Inbox gives crow_inbox the shares that wait.
func Inbox(env *crow.Env) contacts.Inbox {
	return func(ctx context.Context, limit int) ([]crow.Item, int, error) {
		p, err := server{Env: env}.page(ctx, crow.Filter{}.And("s.state = ?", Waiting), limit, 0)
		return crow.Map(p.Items, Share.item), p.Total, err
	}
}

type listInput struct {
	Direction string `json:"direction,omitempty" enum:"sent,received"`
	Waiting   bool   `json:"waiting_only,omitempty"`
	Contact   string `json:"contact,omitempty" max:"500"`
	crow.Paging
}

func (s server) list(ctx context.Context, in listInput) (_ crow.Result, err error) {
	if err := contacts.Mine(ctx); err != nil {
		return crow.Result{}, err
	}
	var with contacts.Contact
	if in.Contact != "" {
		if with, err = contacts.FindAny(ctx, s.DB, in.Contact); err != nil {
			return crow.Result{}, err
		}
	}
	filter := crow.Filter{}.AndIf("direction = ?", in.Direction).AndIf("contact_id = ?", with.ID).AndIf("s.state = ?", crow.FactIf(in.Waiting, Waiting))
	p, err := s.page(ctx, filter, crow.PageSize, in.Offset)
	return p.Result(crow.Count(p.Total, "share", "shares")+".", Share.item), err
}
