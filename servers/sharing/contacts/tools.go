package contacts

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// Mine returns a Denied error for a call that is made on a contact's behalf, or
// by a caller who is limited to some projects.
func Mine(ctx context.Context) error {
	if caller := crow.CallerOf(ctx); caller.Contact != 0 || !caller.Reaches(0) {
		return crow.Errorf(crow.Denied, "contacts, messages and public accounts are the owner's own, and out of this caller's reach")
	}
	return nil
}

// Tools declares the tools that list and change contacts.
func (b Book) Tools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_list_contacts", "List contacts.", crow.Reads, b.list).
			WithHelp("Who is in my address book, whom can I message? The people, friends, colleagues and peers I am connected to, and their safety " +
				"numbers.\n" +
				"The last heard from come first, and online means heard from in the last five minutes."),
		crow.NewGatedTool("crow_update_contact", "Rename or block a contact.", crow.Changes, b.previewUpdate, b.update).
			WithHelp("Give a friend a nickname, or mute, ignore or ban someone who spams or harasses me: a blocked person's messages are dropped.\n" +
				"Only the owner can unblock, in the Nest."),
		crow.NewGatedTool("crow_remove_contact", "Delete a contact.", crow.Changes, b.previewRemove, b.remove).
			WithHelp("Unfriend or disconnect from a person, and take them out of my address book.\n" +
				"Their messages are deleted for good."),
		crow.NewTool("crow_set_display_name", "Set your own name.", crow.Changes, b.setOwnName).
			WithHelp("The profile name that people see when they pair with you."),
	}
}

type listQuery struct {
	IncludeBlocked bool `json:"include_blocked" default:"false"`
	crow.Paging
}

// A listed is a contact as crow_list_contacts shows them.
type listed struct {
	Contact
	Status       string `json:"status"`
	SafetyNumber string `json:"safety_number,omitempty"`
	Caveat       string `json:"caveat,omitempty"`
}

func (b Book) list(ctx context.Context, in listQuery) (crow.Result, error) {
	states := []State{Accepted}
	if in.IncludeBlocked {
		states = append(states, Blocked)
	}
	all, err := List(ctx, b.DB, states...)
	if err != nil {
		return crow.Result{}, err
	}
	heading, own := crow.Count(len(all), "contact", "contacts")+".", wire.Card{}
	if len(all) == 0 {
		heading = "No contacts yet. crow_generate_invite makes an invite to give someone."
	} else {
		keys, err := identity.Load(b.Env)
		if err != nil {
			return crow.Result{}, err
		}
		own = keys.Card
	}
	part := crow.PageOf(all, in.Offset)
	page := crow.Page[listed]{Total: part.Total, Offset: part.Offset, Items: crow.Map(part.Items, func(c Contact) listed {
		return listed{c, c.status(b.Stamp()), c.SafetyNumber(own), c.Caveat(own)}
	})}
	return page.Result(heading, func(c listed) crow.Item {
		return crow.Item{ID: c.ID, Notes: []string{crow.FactIf(!c.Verified, c.Caveat)}, Facts: []string{
			c.Title(), c.Status, b.TimeFact("last seen", c.LastSeen), crow.FactIf(c.Bot, "bot"), crow.FactIf(!c.Wrapped, "messages only"),
			crow.FactIf(c.Verified, "verified"), crow.FactIf(!c.Verified, crow.Fact("safety number", c.SafetyNumber)),
		}}
	}), nil
}

func (c Contact) status(now crow.Time) string {
	switch {
	case c.State == Blocked:
		return "blocked"
	case c.Online(now):
		return "online"
	}
	return "offline"
}

type byContact struct {
	Contact string `json:"contact" max:"500"`
}

type contactChange struct {
	byContact
	DisplayName string `json:"display_name,omitempty" max:"100"`
	Block       bool   `json:"block,omitempty"`
}

func (b Book) previewUpdate(ctx context.Context, in contactChange) (string, error) {
	if in.DisplayName == "" && !in.Block {
		return "", crow.NothingToChange("display_name or block=true (only the owner can unblock, in the Nest)")
	}
	c, err := FindAny(ctx, b.DB, in.Contact)
	if err != nil || !in.Block {
		return "", err
	}
	return fmt.Sprintf("This blocks %s. What they send is dropped, until the owner unblocks them in the Nest.", c.Title()), nil
}

func (b Book) update(ctx context.Context, in contactChange) (crow.Result, error) {
	var c Contact
	err := b.DB.Write(ctx, func(tx crow.Tx) (err error) {
		c, err = FindAny(ctx, tx, in.Contact)
		if err == nil && in.DisplayName != "" {
			err = b.rename(ctx, tx, c.ID, in.DisplayName)
		}
		if err == nil && in.Block {
			err = b.block(ctx, tx, c)
		}
		if err == nil {
			c, err = Get(ctx, tx, c.ID)
		}
		return err
	})
	return crow.Done(c.ID, "Contact #%d is now %s, %s.", c.ID, c.Title(), c.State), err
}

// previewRemove refuses a blocked contact, whose removal would lift the block.
func (b Book) previewRemove(ctx context.Context, in byContact) (string, error) {
	c, err := Find(ctx, b.DB, in.Contact)
	return fmt.Sprintf("This deletes %s and your whole conversation with them, for good.", c.Title()), err
}

func (b Book) remove(ctx context.Context, in byContact) (crow.Result, error) {
	c, err := Find(ctx, b.DB, in.Contact)
	if err == nil {
		err = b.Remove(ctx, c.ID)
	}
	return crow.Done(c.ID, "Removed %s.", c.Title()), err
}

type ownName struct {
	Name string `json:"name" max:"64" also:"display_name"`
}

func (b Book) setOwnName(ctx context.Context, in ownName) (crow.Result, error) {
	return crow.Textf("People who pair with you from now on see you as %q.", wire.CleanName(in.Name)), b.SetOwnName(ctx, in.Name)
}
