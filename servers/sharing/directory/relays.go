package directory

import (
	"context"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

const maxPeers = 20

// A Relay is an entry in the Data of crow_discover_relays.
type Relay struct {
	URL string `json:"url"`
	// Type is "nostr" or "peer".
	Type string `json:"type"`
}

func (d Directory) peers(ctx context.Context) ([]string, error) {
	return crow.All[string](ctx, d.DB, "SELECT url FROM peer_relays ORDER BY url")
}

func (d Directory) listRelays(ctx context.Context, _ struct{}) (crow.Result, error) {
	own, err := d.Courier.Relays(ctx)
	if err != nil {
		return crow.Result{}, err
	}
	peers, err := d.peers(ctx)
	relays := crow.Map(own, func(r courier.Relay) Relay { return Relay{r.URL, "nostr"} })
	relays = append(relays, crow.Map(peers, func(address string) Relay { return Relay{address, "peer"} })...)
	lines := crow.Map(relays, func(r Relay) string { return "\n- " + r.URL + " (" + r.Type + ")" })
	return crow.Textf("%s.%s", crow.Count(len(relays), "relay", "relays"), strings.Join(lines, "")).WithData(relays), err
}

// peerAddress returns a gateway's address in the form in which it is kept.
func peerAddress(text string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", crow.Errorf(crow.Invalid, "url: a peer relay is the address of a gateway, such as https://crow.example.org, not %.60q", text)
	}
	u.Host = strings.ToLower(u.Host)
	return strings.TrimRight(u.String(), "/"), nil
}

type byURL struct {
	URL string `json:"url" max:"500"`
}

type newRelay struct {
	byURL
	Type string `json:"type" enum:"nostr,peer"`
}

func (d Directory) addRelay(ctx context.Context, in newRelay) (crow.Result, error) {
	add := d.Courier.AddRelay
	if in.Type == "peer" {
		add = d.addPeer
	}
	added, err := add(ctx, in.URL)
	if !added {
		return crow.Textf("%s is already a relay.", in.URL), err
	}
	return crow.Textf("Added the %s relay %s.", in.Type, in.URL), err
}

func (d Directory) addPeer(ctx context.Context, text string) (added bool, err error) {
	address, err := peerAddress(text)
	if err == nil {
		err = courier.Guarded(ctx, d.Web, address)
	}
	if err != nil {
		return false, err
	}
	err = d.DB.Write(ctx, func(tx crow.Tx) error {
		n, err := tx.Exec(ctx, "INSERT OR IGNORE INTO peer_relays VALUES (?)", address)
		if added = n > 0; err != nil {
			return err
		}
		return checkRoom(ctx, tx, 0)
	})
	return added, err
}

func (d Directory) removeRelay(ctx context.Context, in byURL) (crow.Result, error) {
	done := crow.Textf("Removed the relay %s.", in.URL)
	if address, err := peerAddress(in.URL); err == nil {
		return done, crow.ExecOr(ctx, d.DB, crow.Errorf(crow.NotFound, "url: %.60q is not a relay. crow_discover_relays lists them.", in.URL),
			"DELETE FROM peer_relays WHERE url = ?", address)
	}
	return done, d.Courier.RemoveRelay(ctx, in.URL)
}

// checkRoom returns an error if that many more peers would be too many.
func checkRoom(ctx context.Context, q crow.Querier, more int) error {
	n, err := crow.One[int](ctx, q, "SELECT count(*) FROM peer_relays")
	if n+more > maxPeers {
		return crow.Errorf(crow.Invalid, "there can be at most %d peer relays: remove one first", maxPeers)
	}
	return err
}

// Portable lets the peer relays travel.
func Portable() crow.Portable {
	return crow.Portable{
		Table: "peer_relays", Key: []string{"url"},
		Arrive: func(r crow.Record) (err error) {
			r["url"], err = peerAddress(r.Text("url"))
			return err
		},
		Fit: func(ctx context.Context, tx crow.Tx, _ crow.Record) error { return checkRoom(ctx, tx, 1) },
	}
}
