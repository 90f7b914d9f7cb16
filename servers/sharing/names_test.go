package sharing_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
)

func TestWhateverContactsCallThemselvesEachLabelFindsItsOwn(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	book := contacts.Book{Env: ann.Env}
	nodes := []node{newNode(t, net, 1, ann), newNode(t, net, 2, ann), newNode(t, net, 3, ann)}
	parts := rapid.SampledFrom([]string{"gus", "GUS", "ｇus", " ", "\u200b", "#", "1", "２", "+", "req:", nodes[0].CrowID, nodes[1].Nostr()})
	name := rapid.Map(rapid.SliceOfN(parts, 0, 3), func(parts []string) string { return strings.Join(parts, "") })
	undo := errors.New("undo")
	property.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfN(name, 3, 3).Draw(r, "names")
		err := ann.Env.DB.Write(t.Context(), func(tx crow.Tx) (err error) {
			added := make([]contacts.Contact, len(nodes))
			for i, n := range nodes {
				if added[i], _, err = book.Add(t.Context(), tx, contacts.Contact{Key: n.Nostr(), CrowID: n.CrowID}, names[i]); err != nil {
					return err
				}
			}
			for _, c := range added {
				for _, who := range []string{c.Label(), c.CrowID, c.Key, fmt.Sprint(c.ID)} {
					if found, err := contacts.Find(t.Context(), tx, who); err != nil || found != c {
						r.Errorf("%q finds #%d, not #%d: %v", who, found.ID, c.ID, err)
					}
				}
			}
			return undo
		})
		if !errors.Is(err, undo) {
			r.Fatal(err)
		}
	})
}
