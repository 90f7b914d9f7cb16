package contacts

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// Announce tells the owner, once, of a new request or a new contact. It must
// not be called within a transaction.
func (b Book) Announce(ctx context.Context, c Contact) error {
	fresh, err := crow.Exec(ctx, b.DB, "UPDATE contacts SET announced = ?1 WHERE id = ?2 AND state = ?1 AND NOT blocked AND announced IS NOT ?1", string(c.State), c.ID)
	if err != nil || fresh == 0 {
		return err
	}
	notice := memory.Notice{Type: "peer", Source: "sharing", URL: "/dashboard/contacts", Title: "A contact request waits for you", Priority: "low"}
	if c.State == Accepted {
		keys, err := identity.Load(b.Env)
		if err != nil {
			return err
		}
		notice.Title, notice.Body, notice.Priority = c.Title()+" accepted your invite", c.Check(keys.Card), ""
	}
	return memory.Notify(ctx, b.Env, notice)
}

// Check returns the safety number with what to do about it, or "" if there is none.
func (c Contact) Check(own wire.Card) string {
	number := c.SafetyNumber(own)
	if number == "" {
		return ""
	}
	return strings.TrimSpace("Safety number: " + number + "\nCompare it with theirs in person or by phone, then mark them verified in the Nest. " + c.Caveat(own))
}

// Caveat returns what must be said beside the contact's safety number, or "" if
// that covers both keys. Whoever carries an invite can make it pass for one of Crow for Node.
func (c Contact) Caveat(own wire.Card) string {
	if c.Wrapped || c.SafetyNumber(own) == "" {
		return ""
	}
	return fmt.Sprintf("This is the number of Crow for Node, which leaves out the key that protects messages. "+
		"Compare the start of that key too: theirs is %.16s, and yours %.16s. "+
		"If they do not use Crow for Node, they were added by keys or the invite was altered: exchange a new invite.", c.Key, own.Nostr())
}
