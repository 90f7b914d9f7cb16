package pages

import (
	"context"
	"errors"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/messages"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

// counts are the numbers on the tabs of Messages.
type counts struct{ Unread, Requests, Shares int }

func (s site) counts(ctx context.Context) (counts, error) {
	unread, unreadErr := messages.Unread(ctx, s.DB)
	requests, requestsErr := contacts.Count(ctx, s.DB, contacts.Request)
	shared, sharedErr := shares.Count(ctx, s.DB)
	return counts{unread, requests, shared.Waiting}, errors.Join(unreadErr, requestsErr, sharedErr)
}

// renderTab renders a page that has those tabs.
func (s site) renderTab(v crow.Visit, title, file string, data map[string]any) (err error) {
	if data["Counts"], err = s.counts(v.Context()); err != nil {
		return err
	}
	return v.Render(title, file, data)
}

// waiting only counts, so that others can neither fill Home nor put words on it.
func (s site) waiting(ctx context.Context) (all []crow.Approval, err error) {
	n, err := s.counts(ctx)
	add := func(count int, one, many, detail, path string) {
		if count > 0 {
			all = append(all, crow.Approval{Title: crow.Count(count, one, many), Detail: detail, Path: messagesPath + path})
		}
	}
	add(n.Unread, "unread message", "unread messages", "From your contacts.", "")
	add(n.Shares, "share from a contact", "shares from contacts", "Out of search and recall until you accept.", "/shares")
	add(n.Requests, "request from a stranger", "requests from strangers", "Accept, decline or block.", "/requests")
	return all, err
}
