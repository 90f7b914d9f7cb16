package messages

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

const defaultColor = "#0e6b62"

// A Group is the owner's own list of contacts to write to at once.
type Group struct {
	ID    crow.ID `json:"id"`
	Name  string  `json:"name"`
	Color string  `json:"color"`
	// Members leaves out those who are blocked.
	Members []contacts.Contact `json:"members"`
}

// Groups returns the groups, by name.
func (d Desk) Groups(ctx context.Context) ([]Group, error) {
	groups, err := crow.All[Group](ctx, d.DB, "SELECT id, name, color FROM message_groups ORDER BY name_key")
	for i := 0; err == nil && i < len(groups); i++ {
		groups[i].Members, err = members(ctx, d.DB, groups[i].ID)
	}
	return groups, err
}

func members(ctx context.Context, q crow.Querier, group crow.ID) ([]contacts.Contact, error) {
	return contacts.Where(ctx, q, crow.Filter{}.
		And("state = 'accepted' AND id IN (SELECT contact_id FROM message_group_members WHERE group_id = ?)", group))
}

// findGroup finds a group by its name or, failing that, its id.
func findGroup(ctx context.Context, q crow.Querier, name string) (Group, error) {
	id, _ := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(name), "#"), 10, 64)
	g, err := crow.OneOr[Group](ctx, q, crow.Errorf(crow.NotFound, "group: none has the name or id %.60q. crow_list_message_groups shows them.", name),
		"SELECT id, name, color FROM message_groups WHERE name_key = ?1 OR id = ?2 ORDER BY name_key = ?1 DESC", contacts.NameKey(name), id)
	if err == nil {
		g.Members, err = members(ctx, q, g.ID)
	}
	return g, err
}

type newGroup struct {
	Name    string   `json:"name" max:"200"`
	Members []string `json:"members" max:"200" itemmax:"500"`
	Color   string   `json:"color,omitempty" max:"20"`
}

func (d Desk) createGroup(ctx context.Context, in newGroup) (result crow.Result, err error) {
	err = d.DB.Write(ctx, func(tx crow.Tx) error {
		id, err := crow.OneOr[crow.ID](ctx, tx, nameTaken(in.Name), `INSERT INTO message_groups (uuid, name, name_key, color, updated_at)
			VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
			crow.NewUUID(), strings.TrimSpace(in.Name), contacts.NameKey(in.Name), cmp.Or(in.Color, defaultColor), d.Stamp())
		if err != nil {
			return err
		}
		added, skipped, err := enrol(ctx, tx, id, in.Members)
		result = crow.Done(id, "Created group %q (id: %d) with %s.%s", in.Name, id, crow.Count(added, "member", "members"), skipped)
		return err
	})
	return result, err
}

func nameTaken(name string) error {
	return crow.Errorf(crow.Conflict, "name: there is a group %.60q already. crow_update_message_group changes it.", name)
}

// enrol adds members to a group. Skipped has a line for each who cannot be one.
func enrol(ctx context.Context, tx crow.Tx, group crow.ID, names []string) (added int, skipped string, err error) {
	var lines strings.Builder
	for _, who := range names {
		c, err := contacts.Find(ctx, tx, who)
		if kind := crow.KindOf(err); kind == crow.NotFound || kind == crow.Denied {
			fmt.Fprintf(&lines, "\nLeft out %.60q: unknown, blocked or not yet accepted.", who)
			continue
		} else if err != nil {
			return 0, "", err
		}
		n, err := tx.Exec(ctx, "INSERT OR IGNORE INTO message_group_members VALUES (?, ?)", group, c.ID)
		if err != nil {
			return 0, "", err
		}
		added += n
	}
	return added, lines.String(), nil
}

type groupChange struct {
	Group  string   `json:"group" max:"200"`
	Name   string   `json:"name,omitempty" max:"200"`
	Add    []string `json:"add,omitempty" max:"200" itemmax:"500"`
	Remove []string `json:"remove,omitempty" max:"200" itemmax:"500"`
}

func (d Desk) updateGroup(ctx context.Context, in groupChange) (result crow.Result, err error) {
	in.Name = strings.TrimSpace(in.Name)
	if in.Name == "" && len(in.Add)+len(in.Remove) == 0 {
		return result, crow.NothingToChange("name, add or remove")
	}
	err = d.DB.Write(ctx, func(tx crow.Tx) error {
		g, err := findGroup(ctx, tx, in.Group)
		if err != nil {
			return err
		}
		name := cmp.Or(in.Name, g.Name)
		if _, err := crow.OneOr[crow.ID](ctx, tx, nameTaken(name),
			"UPDATE OR IGNORE message_groups SET name = ?, name_key = ?, updated_at = ? WHERE id = ? RETURNING id",
			name, contacts.NameKey(name), d.Stamp(), g.ID); err != nil {
			return err
		}
		removed, err := expel(ctx, tx, g.ID, in.Remove)
		if err != nil {
			return err
		}
		added, skipped, err := enrol(ctx, tx, g.ID, in.Add)
		result = crow.Done(g.ID, "Updated group %q: %d added, %d removed.%s", name, added, removed, skipped)
		return err
	})
	return result, err
}

func expel(ctx context.Context, tx crow.Tx, group crow.ID, names []string) (removed int, err error) {
	for _, who := range names {
		c, err := contacts.FindAny(ctx, tx, who)
		if err != nil {
			return 0, err
		}
		n, err := tx.Exec(ctx, "DELETE FROM message_group_members WHERE group_id = ? AND contact_id = ?", group, c.ID)
		if err != nil {
			return 0, err
		}
		removed += n
	}
	return removed, nil
}

type byGroup struct {
	Group string `json:"group" max:"200"`
}

func (d Desk) previewDeleteGroup(ctx context.Context, in byGroup) (string, error) {
	g, err := findGroup(ctx, d.DB, in.Group)
	return fmt.Sprintf("This deletes the group %q of %s. Contacts and messages stay.", g.Name, crow.Count(len(g.Members), "member", "members")), err
}

func (d Desk) deleteGroup(ctx context.Context, in byGroup) (crow.Result, error) {
	g, err := findGroup(ctx, d.DB, in.Group)
	if err == nil {
		_, err = crow.Exec(ctx, d.DB, "DELETE FROM message_groups WHERE id = ?", g.ID)
	}
	return crow.Done(g.ID, "Deleted group %q.", g.Name), err
}

func (d Desk) listGroups(ctx context.Context, in crow.Paging) (crow.Result, error) {
	groups, err := d.Groups(ctx)
	return crow.PageOf(groups, in.Offset).Result(crow.Count(len(groups), "group", "groups")+".", func(g Group) crow.Item {
		return crow.Item{
			ID: g.ID, Facts: []string{g.Name, g.Color, crow.Count(len(g.Members), "member", "members")},
			Body: strings.Join(crow.Map(g.Members, contacts.Contact.Label), ", "),
		}
	}), err
}
