package pages

import (
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

// decision returns the view that decides something about a contact. decide
// returns what was done, as the words before the contact's name.
func (s site) decision(name string, decide func(v crow.Visit, c contacts.Contact) (string, error)) crow.View {
	return crow.View{Pattern: "POST /{id}/" + name, Serve: func(v crow.Visit) error {
		c, err := contacts.Get(v.Context(), s.DB, v.ID("id"))
		if err != nil {
			return err
		}
		done, err := decide(v, c)
		if err != nil {
			return err
		}
		return v.Redirect("", crow.Textf("%s %s.", done, nameOf(c)))
	}}
}

func (s site) accept(v crow.Visit, c contacts.Contact) (string, error) {
	return "Accepted", s.Accept(v.Context(), c.ID)
}

func (s site) block(v crow.Visit, c contacts.Contact) (string, error) {
	if c.State == contacts.Accepted {
		if err := v.Confirm(fmt.Sprintf("This blocks %s. What they send is dropped, and so is what has not reached them yet.", nameOf(c))); err != nil {
			return "", err
		}
	}
	return "Blocked", s.Block(v.Context(), c.ID)
}

func (s site) unblock(v crow.Visit, c contacts.Contact) (string, error) {
	return "Unblocked", s.Unblock(v.Context(), c.ID)
}

// verify takes the number that the page showed, since it changes when a contact moves from Crow for Node.
func (s site) verify(v crow.Visit, c contacts.Contact) (string, error) {
	own, err := s.own()
	if err != nil {
		return "", err
	}
	if own.CrowID == "" || v.Get("number") != c.SafetyNumber(own) {
		return "", crow.Errorf(crow.Conflict, "The safety number has changed since this page showed it. Compare it again.")
	}
	return "Verified", s.SetVerified(v.Context(), c.ID, true)
}

func (s site) unverify(v crow.Visit, c contacts.Contact) (string, error) {
	return "No longer verified:", s.SetVerified(v.Context(), c.ID, false)
}

func (s site) remove(v crow.Visit, c contacts.Contact) (string, error) {
	if c.State == contacts.Request {
		return "Declined", s.Remove(v.Context(), c.ID)
	}
	question := fmt.Sprintf("This deletes %s, your whole conversation and their shares that you have not accepted, for good.", nameOf(c)) +
		crow.FactIf(c.State == contacts.Blocked, " It also lifts the block: if they write again, they wait as a request.")
	if err := v.Confirm(question); err != nil {
		return "", err
	}
	return "Removed", s.Remove(v.Context(), c.ID)
}
