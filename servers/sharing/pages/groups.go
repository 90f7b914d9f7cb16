package pages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/messages"
)

// candidates returns who can be in a group, by name.
func (s site) candidates(v crow.Visit) ([]contacts.Contact, error) {
	all, err := contacts.List(v.Context(), s.DB, contacts.Accepted)
	slices.SortFunc(all, func(a, b contacts.Contact) int {
		return strings.Compare(strings.ToLower(a.Label()), strings.ToLower(b.Label()))
	})
	return all, err
}

func (s site) groupsView(v crow.Visit) error {
	groups, err := s.Groups(v.Context())
	if err != nil {
		return err
	}
	people, err := s.candidates(v)
	if err != nil {
		return err
	}
	return s.renderTab(v, "Groups", "groups.html", map[string]any{"Groups": groups, "Contacts": people, "Group": messages.Group{}})
}

// group returns the group of the visit's path. Tools are then given its name,
// since they would take an id for the name of another.
func (s site) group(v crow.Visit) (messages.Group, error) {
	groups, err := s.Groups(v.Context())
	if err != nil {
		return messages.Group{}, err
	}
	i := slices.IndexFunc(groups, func(g messages.Group) bool { return g.ID == v.ID("id") })
	if i < 0 {
		return messages.Group{}, crow.Errorf(crow.NotFound, "there is no such group")
	}
	return groups[i], nil
}

func (s site) groupView(v crow.Visit) error {
	g, err := s.group(v)
	if err != nil {
		return err
	}
	people, err := s.candidates(v)
	if err != nil {
		return err
	}
	return v.Render(g.Name, "group.html", map[string]any{"Group": g, "Contacts": people})
}

func createGroupView(v crow.Visit) error {
	if v.Get("members") == "" {
		return crow.Errorf(crow.Invalid, "Choose at least one member.")
	}
	made, err := crow.Fetch[crow.ByID](v, "create_message_group", crow.Args{"name": v.Get("name"), "members": v.All("members")})
	if err != nil {
		return err
	}
	return v.Redirect(fmt.Sprintf("%s/groups/%d", messagesPath, made.ID), crow.Textf("Group created."))
}

// changeGroupView applies only what the owner changed, so a member added elsewhere meanwhile stays.
func (s site) changeGroupView(v crow.Visit) error {
	g, err := s.group(v)
	if err != nil {
		return err
	}
	only := func(in, not string) []string {
		others := v.All(not)
		return slices.DeleteFunc(v.All(in), func(address string) bool { return slices.Contains(others, address) })
	}
	done, err := v.Call("update_message_group", crow.Args{
		"group": g.Name, "name": v.Get("name"), "add": only("members", "shown"), "remove": only("shown", "members"),
	})
	if err != nil {
		return err
	}
	return v.Redirect("", done)
}

func (s site) sendToGroupView(v crow.Visit) error {
	g, err := s.group(v)
	if err != nil {
		return err
	}
	done, err := send(v, "send_group_message", crow.Args{"group": g.Name})
	if err != nil {
		return err
	}
	return v.Redirect("", done)
}
