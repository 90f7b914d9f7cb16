package messages

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

type inboxQuery struct {
	UnreadOnly bool `json:"unread_only" default:"false"`
	Limit      int  `json:"limit" min:"1" max:"100" default:"20"`
}

// inbox only counts requests, so that no stranger's words reach a model unasked.
func (d Desk) inbox(ctx context.Context, in inboxQuery, shared contacts.Inbox) (crow.Result, error) {
	shares, shareCount, err := shared(ctx, in.Limit)
	if err != nil {
		return crow.Result{}, err
	}
	noun := crow.FactIf(in.UnreadOnly, "unread ") + "message"
	page, err := d.received(ctx, in.UnreadOnly, in.Limit)
	if err != nil {
		return crow.Result{}, err
	}
	requests, err := contacts.Count(ctx, d.DB, contacts.Request)
	text := fmt.Sprintf("Inbox: %s and %s.", crow.Count(shareCount, "share", "shares"), crow.Count(page.Total, noun, noun+"s"))
	if page.Total > len(page.Items) {
		text += " These are the newest; crow_read_messages has all of one contact's."
	}
	if requests > 0 {
		text += fmt.Sprintf(" %s for the owner in the Nest, under Contacts.", crow.Count(requests, "request from a stranger waits", "requests from strangers wait"))
	}
	items := append([]crow.Item{}, shares...)
	for _, m := range page.Items {
		item := m.item()
		item.Kind = "message"
		items = append(items, item)
	}
	return crow.Result{Text: text, Items: items, Data: map[string]any{"shares": shares, "messages": page.Items, "requests": requests}}, err
}

type conversationQuery struct {
	Contact string `json:"contact" max:"500"`
	Limit   int    `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

func (d Desk) read(ctx context.Context, in conversationQuery) (crow.Result, error) {
	c, err := contacts.Find(ctx, d.DB, in.Contact)
	if err != nil {
		return crow.Result{}, err
	}
	page, err := d.Conversation(ctx, c.ID, in.Limit, in.Offset)
	result := page.Result(crow.Count(page.Total, "message", "messages")+", newest first.", Message.item)
	result.Whole = in.Limit == 1
	return result, err
}

type readMark struct {
	Contact string `json:"contact,omitempty" max:"500"`
}

func (d Desk) markRead(ctx context.Context, in readMark) (_ crow.Result, err error) {
	var c contacts.Contact
	if in.Contact != "" {
		if c, err = contacts.Find(ctx, d.DB, in.Contact); err != nil {
			return crow.Result{}, err
		}
	}
	n, err := d.MarkRead(ctx, c.ID)
	return crow.Textf("Marked %s as read.", crow.Count(n, "message", "messages")), err
}

// Briefing tells a model that messages wait. It holds none of their text.
func (d Desk) Briefing(ctx context.Context) (crow.Result, error) {
	if crow.KindOf(contacts.Mine(ctx)) == crow.Denied {
		return crow.Result{}, nil
	}
	threads, err := d.Threads(ctx, contacts.Accepted)
	var items []crow.Item
	for _, t := range threads {
		if t.Waiting > 0 && len(items) < 5 {
			items = append(items, crow.Item{Kind: "contact", ID: t.ContactID, Facts: []string{contacts.Titled(t.Name, t.Address), fmt.Sprintf("%d unread", t.Waiting)}})
		}
	}
	return crow.Result{Text: "Unread messages", Items: items}, err
}
