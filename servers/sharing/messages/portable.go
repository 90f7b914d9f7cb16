package messages

import (
	"cmp"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

const groupsTable = "message_groups"

// Portable lets messages travel. A record needs only contact_id and body, and is
// then a received one that has been read. Its letter is the id of its Nostr event,
// so that a relay's copy adds nothing. An outgoing one is never sent again: any
// state but relayed and delivered becomes abandoned.
func Portable(env *crow.Env) crow.Portable {
	return crow.Portable{Table: "messages", Links: map[string]string{"contact_id": contacts.Table}, Arrive: func(r crow.Record) error {
		kinds := crow.Map(allKinds(), func(k Kind) string { return string(k) })
		if err := cmp.Or(
			arrival.Stamp(r, "sent_at", env.Stamp()), arrival.OneOf(r, "kind", strings.Join(kinds, ",")),
			r.Within(map[string]int{"body": maxBody, "group_name": 200, "letter": 200, "state": 20, "reason": 2000}), arrival.Required(r, "body"),
			arrival.Between(r, "outgoing", 0, 1, 0), arrival.Between(r, "unread", 0, 1, 0),
		); err != nil {
			return err
		}
		if r.Int("outgoing") == 0 {
			r["state"], r["reason"] = nil, nil
			return nil
		}
		delete(r, "letter")
		r["unread"] = int64(0)
		switch courier.State(r.Text("state")) {
		case "", courier.Relayed, courier.Delivered, courier.Abandoned:
		default:
			r["state"], r["reason"] = string(courier.Abandoned), "it had not been sent when it was imported"
		}
		return nil
	}}
}

// PortableGroups lets groups travel. A record needs only its name.
func PortableGroups(env *crow.Env) crow.Portable {
	return crow.Portable{Table: groupsTable, Key: []string{"name"}, Omit: []string{"name_key"}, Arrive: func(r crow.Record) error {
		err := cmp.Or(arrival.Stamp(r, "updated_at", env.Stamp()), arrival.Texts(r, map[string]int{"name": 200, "color": 20}), arrival.Required(r, "name"))
		r["name"], r["name_key"], r["color"] = strings.TrimSpace(r.Text("name")), contacts.NameKey(r.Text("name")), cmp.Or(r.Text("color"), defaultColor)
		return err
	}}
}

// PortableMembers lets the members of groups travel. A record is a group_id and a contact_id.
func PortableMembers() crow.Portable {
	return crow.Portable{
		Table: "message_group_members", Key: []string{"group_id", "contact_id"},
		Links: map[string]string{"group_id": groupsTable, "contact_id": contacts.Table},
	}
}
