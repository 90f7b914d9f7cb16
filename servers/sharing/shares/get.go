package shares

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// The most characters shown of each part of a project, and of a lone item, which is all of any text that was typed.
const (
	partLength = 1000
	itemLength = 60_000
)

// inspect returns the share that find gives and, if it waits, what it holds.
func (s server) inspect(ctx context.Context, id crow.ID, find func(context.Context, crow.Querier, crow.ID) (Share, error)) (sh Share, parts []crow.Item, err error) {
	err = s.DB.Read(ctx, func(q crow.Querier) (err error) {
		if sh, err = find(ctx, q, id); err != nil || sh.State != Waiting {
			return err
		}
		c, err := contentOf(ctx, q, sh)
		if err == nil {
			parts = c.parts()
		}
		return err
	})
	return sh, parts, err
}

// offered returns parts cut to a length, and named so that they are not taken for this Crow's items.
func offered(parts []crow.Item, length int) []crow.Item {
	return crow.Map(parts, func(part crow.Item) crow.Item {
		part.Kind, part.Body = "offered "+part.Kind, crow.Clip(part.Body, length)
		part.Facts = crow.Map(part.Facts, func(fact string) string { return crow.Clip(fact, partLength) })
		return part
	})
}

type getInput struct {
	ID crow.ID `json:"id"`
	crow.Paging
}

func (s server) get(ctx context.Context, in getInput) (crow.Result, error) {
	sh, parts, err := s.inspect(ctx, in.ID, shareByID)
	if err != nil {
		return crow.Result{}, err
	}
	length := partLength
	if len(parts) == 1 {
		length = itemLength
	}
	p := Preview{sh, crow.PageOf(parts, in.Offset)}
	p.Parts.Items = offered(p.Parts.Items, length)
	if sh.State != Waiting {
		return crow.Result{Items: []crow.Item{sh.item()}, Data: p}, nil
	}
	heading := fmt.Sprintf("Share #%d, a %s from %s, waits for accept_share or decline_share.", sh.ID, sh.Type, sh.Contact)
	result := p.Parts.Result(heading, func(part crow.Item) crow.Item { return part })
	result.Whole, result.Data = len(parts) == 1, p
	return result, nil
}
