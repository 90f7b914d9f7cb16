package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/messages"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

// shortAddress is longer than a Crow ID, and cuts a stranger's key to 16 digits.
const shortAddress = 21

func funcs() map[string]any {
	return map[string]any{
		"who": who, "words": strings.Fields, "stateName": stateName, "tone": tone,
		"counted": func(title string, n int) string { return title + crow.FactIf(n > 0, fmt.Sprintf(" (%d)", n)) },
		"isMember": func(g messages.Group, id crow.ID) bool {
			return slices.ContainsFunc(g.Members, func(c contacts.Contact) bool { return c.ID == id })
		},
		"revocable": func(s shares.Share) bool {
			return s.Direction == shares.Sent && s.State != shares.Withdrawing && s.State != shares.Withdrawn
		},
	}
}

// who returns what a page calls a contact.
func who(name, address string) string { return cmp.Or(name, crow.Clip(address, shortAddress)) }

func nameOf(c contacts.Contact) string { return who(c.Name, c.Address()) }

// stateName puts the state of a message or a share into words.
func stateName(state any) string {
	switch name := fmt.Sprint(state); courier.State(name) {
	case courier.Queued:
		return "sending"
	case courier.Failed:
		return "not sent yet, still trying"
	case courier.Relayed:
		return "sent"
	case courier.Abandoned:
		return "not delivered"
	default:
		return name
	}
}

// tone returns the class of a state's badge.
func tone(state any) string {
	switch courier.State(fmt.Sprint(state)) {
	case courier.Delivered, shares.Accepted:
		return "good"
	case courier.Failed:
		return "warn"
	case courier.Abandoned:
		return "bad"
	case shares.Waiting:
		return "accent"
	default:
		return ""
	}
}
