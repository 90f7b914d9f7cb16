package pages

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/messages"
)

func (s site) conversationsView(v crow.Visit) error {
	threads, err := s.Threads(v.Context(), contacts.Accepted)
	if err != nil {
		return err
	}
	return s.renderTab(v, "Messages", "conversations.html", map[string]any{"Threads": crow.PageOf(threads, v.Offset())})
}

// threadView marks the conversation read, if it shows something unread.
func (s site) threadView(v crow.Visit) error {
	ctx := v.Context()
	c, err := contacts.Get(ctx, s.DB, v.ID("id"))
	if err != nil {
		return err
	}
	page, err := s.Conversation(ctx, c.ID, crow.PageSize, v.Offset())
	if err == nil && slices.ContainsFunc(page.Items, func(m messages.Message) bool { return m.Unread }) {
		_, err = s.MarkRead(ctx, c.ID)
	}
	if err != nil {
		return err
	}
	slices.Reverse(page.Items)
	return v.Render(nameOf(c), "thread.html", struct {
		contacts.Contact
		Messages crow.Page[messages.Message]
		Calls    bool
	}{c, page, s.HasRooms()})
}

func sendView(v crow.Visit) error {
	if _, err := send(v, "send_message", crow.Args{"contact": fmt.Sprint("#", v.ID("id"))}); err != nil {
		return err
	}
	return v.Redirect(fmt.Sprintf("%s/%d?write=1", messagesPath, v.ID("id")), crow.Result{})
}

// send sends the form's message. One that is kept for a later try is no error
// here: back in its box, it would be sent twice.
func send(v crow.Visit, tool string, to crow.Args) (crow.Result, error) {
	done, err := v.Call(tool, crow.Args{"message": v.Get("message")}, to)
	if errors.Is(err, messages.ErrKept) {
		return crow.Textf("The message is saved, but not sent to all yet. Crow keeps trying."), nil
	}
	return done, err
}

// A request is a stranger, with the last thing that they wrote.
type request struct {
	contacts.Contact
	Last string
}

func (s site) requests(ctx context.Context, offset int) (crow.Page[request], error) {
	strangers, err := contacts.List(ctx, s.DB, contacts.Request)
	if err != nil {
		return crow.Page[request]{}, err
	}
	threads, err := s.Threads(ctx, contacts.Request)
	last := make(map[crow.ID]string, len(threads))
	for _, t := range threads {
		last[t.ContactID] = t.Body
	}
	return crow.PageOf(crow.Map(strangers, func(c contacts.Contact) request { return request{c, last[c.ID]} }), offset), err
}

func (s site) requestsView(v crow.Visit) error {
	page, err := s.requests(v.Context(), v.Offset())
	if err != nil {
		return err
	}
	return s.renderTab(v, "Requests", "requests.html", map[string]any{"Requests": page})
}
