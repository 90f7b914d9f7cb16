package pages

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/shares"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// fewRequests is how many requests stand above the contacts.
const fewRequests = 3

// own returns the owner's card, which is empty until they have an identity.
func (s site) own() (wire.Card, error) {
	keys, err := identity.Existing(s.Env)
	if keys == nil {
		return wire.Card{}, err
	}
	return keys.Card, nil
}

func (s site) contactsView(v crow.Visit) error {
	ctx := v.Context()
	own, err := s.own()
	if err != nil {
		return err
	}
	name, err := contacts.OwnName(ctx, s.DB)
	if err != nil {
		return err
	}
	people, err := contacts.List(ctx, s.DB, contacts.Accepted)
	if err != nil {
		return err
	}
	blocked, err := contacts.List(ctx, s.DB, contacts.Blocked)
	if err != nil {
		return err
	}
	requests, err := s.requests(ctx, 0)
	if err != nil {
		return err
	}
	requests.Items = requests.Items[:min(len(requests.Items), fewRequests)]
	return v.Render("Contacts", "contacts.html", map[string]any{
		"Own": own, "OwnName": name, "Requests": requests, "Contacts": crow.PageOf(append(people, blocked...), v.Offset()),
	})
}

func (s site) contactView(v crow.Visit) (err error) {
	var page struct {
		contacts.Contact
		Own    wire.Card
		Safety string
		Shares crow.Page[shares.Share]
	}
	if page.Contact, err = contacts.Get(v.Context(), s.DB, v.ID("id")); err != nil {
		return err
	}
	if page.Own, err = s.own(); err != nil {
		return err
	}
	if page.Own.CrowID != "" {
		page.Safety = page.SafetyNumber(page.Own)
	}
	if page.Shares, err = listShares(v, crow.Args{"contact": page.Address()}); err != nil {
		return err
	}
	return v.Render(nameOf(page.Contact), "contact.html", page)
}
