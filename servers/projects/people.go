package projects

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// contactsTable is the sharing server's.
const contactKind, contactsTable = "contact", "contacts"

// hasTable reports whether this Crow has the server that owns a table.
func (s server) hasTable(table string) bool {
	_, found := s.Mover.Portable(table)
	return found
}

// people holds the names of contacts. One who has no name goes by their Crow ID.
type people map[crow.ID]string

// peopleOf names contacts, for a caller who could also list them.
func (s server) peopleOf(ctx context.Context, q crow.Querier, contacts ...crow.ID) (people, error) {
	if !isLocalUser(ctx) || !crow.CallerOf(ctx).Granted("sharing/list_contacts") || !s.hasTable(contactsTable) {
		return people{}, nil
	}
	found, err := crow.All[struct {
		ID   crow.ID `json:"id"`
		Name string  `json:"name"`
	}](ctx, q, "SELECT id, ifnull(nullif(name, ''), crow_id) AS name FROM contacts WHERE id IN (SELECT value FROM json_each(?))", crow.JSONList(contacts))
	names := people{}
	for _, contact := range found {
		names[contact.ID] = contact.Name
	}
	return names, err
}

// person says who a contact is. The name may be empty, and is quoted because they may have chosen it.
func person(contact crow.ID, name string) string {
	switch {
	case contact == 0:
		return "the local user"
	case name == "":
		return fmt.Sprintf("contact #%d", contact)
	}
	return fmt.Sprintf("%.60q (contact #%d)", name, contact)
}

// mustKnow refuses a contact who does not exist, since someone else would come to have that id.
func (s server) mustKnow(ctx context.Context, q crow.Querier, contact crow.ID) error {
	if contact == 0 || !s.hasTable(contactsTable) {
		return nil
	}
	_, err := crow.OneOr[crow.ID](ctx, q, crow.Errorf(crow.NotFound, "contact_id: there is no contact #%d; list_contacts shows those that exist", contact),
		"SELECT id FROM contacts WHERE id = ?", contact)
	return err
}
