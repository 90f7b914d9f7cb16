package courier

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/relay"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	relaysSetting  = "CROW_NOSTR_RELAYS"
	disableSetting = "CROW_DISABLE_NOSTR"
	noRelays       = "none"
	defaultRelays  = "wss://relay.damus.io,wss://nos.lol,wss://relay.primal.net"

	maxOwnRelays  = 16
	maxPeerRelays = 16 // that a self listens to, of all its peers together
)

// A Relay is one of this Crow's own relays. Origin is "default", "setting" or "added".
type Relay struct {
	URL    string `json:"url"`
	Origin string `json:"origin"`
}

// Disabled reports whether the owner has turned all use of relays off.
func (c *Courier) Disabled() bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(c.env.Getenv(disableSetting))))
}

// Relays lists this Crow's own relays, which an invite names. While
// [Courier.Disabled], there are none.
func (c *Courier) Relays(ctx context.Context) ([]Relay, error) {
	if c.Disabled() {
		return []Relay{}, nil
	}
	return c.ownRelays(ctx, c.env.DB)
}

// AddRelay adds a relay, and reports whether it is new. A bad address is
// [crow.Invalid], and one that is [Guarded] is refused unless the setting has it.
func (c *Courier) AddRelay(ctx context.Context, address string) (added bool, err error) {
	set, _ := c.configured() // changeRelay reports a bad setting
	if clean, ok := relayURL(address); ok && !holds(set, clean) {
		if err := Guarded(ctx, c.env.Web, clean); err != nil {
			return false, err
		}
	}
	err = c.changeRelay(ctx, address, false, func(own int, has bool) error {
		if added = !has; added && own >= maxOwnRelays {
			return errTooMany()
		}
		return nil
	})
	return added && err == nil, err
}

// RemoveRelay removes any of the own relays, which is then not used for peers
// who name it either. An unknown one is [crow.NotFound].
func (c *Courier) RemoveRelay(ctx context.Context, address string) error {
	return c.changeRelay(ctx, address, true, func(_ int, has bool) error {
		if !has {
			return crow.Errorf(crow.NotFound, "%.60q is not one of this Crow's relays", address)
		}
		return nil
	})
}

func (c *Courier) changeRelay(ctx context.Context, address string, remove bool, check func(own int, has bool) error) error {
	address, ok := relayURL(address)
	if !ok {
		return errNoRelay(address)
	}
	defer c.wake()
	return c.env.DB.Write(ctx, func(tx crow.Tx) error {
		own, err := c.ownRelays(ctx, tx)
		if err != nil {
			return err
		}
		has := holds(own, address)
		if err := check(len(own), has); err != nil || has != remove {
			return err
		}
		_, err = tx.Exec(ctx, `REPLACE INTO courier_relays VALUES (?, ?)`, address, remove)
		return err
	})
}

func errTooMany() error {
	return crow.Errorf(crow.Invalid, "Crow uses at most %d relays: remove one first", maxOwnRelays)
}

func errNoRelay(address string) error {
	return crow.Errorf(crow.Invalid, "%.60q is not a relay's address, such as wss://relay.example.org", address)
}

// relayURL returns the one spelling of an address, or else the text as it was.
func relayURL(text string) (address string, ok bool) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return text, false
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"ws": ":80", "wss": ":443"}[u.Scheme])
	u.Path, u.Fragment = strings.TrimRight(u.Path, "/"), ""
	if len(wire.CleanRelays([]string{u.String()})) == 0 {
		return text, false
	}
	return u.String(), true
}

func holds(relays []Relay, address string) bool {
	return slices.ContainsFunc(relays, func(r Relay) bool { return r.URL == address })
}

// configured returns the relays of the setting, or else the default ones.
func (c *Courier) configured() ([]Relay, error) {
	relays, list, origin := []Relay{}, strings.TrimSpace(c.env.Getenv(relaysSetting)), "setting"
	switch list {
	case noRelays:
		return relays, nil
	case "":
		list, origin = defaultRelays, "default"
	}
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		address, ok := relayURL(entry)
		if !ok {
			return nil, crow.Errorf(crow.Unavailable, "%s holds %.60q, which is not a ws:// or wss:// address", relaysSetting, entry)
		}
		if !holds(relays, address) {
			relays = append(relays, Relay{address, origin})
		}
	}
	return relays, nil
}

func (c *Courier) ownRelays(ctx context.Context, q crow.Querier) ([]Relay, error) {
	relays, err := c.configured()
	if err != nil {
		return nil, err
	}
	type change struct {
		URL     string `json:"url"`
		Removed bool   `json:"removed"`
	}
	changes, err := crow.All[change](ctx, q, `SELECT url, removed FROM courier_relays ORDER BY rowid`)
	for _, change := range changes {
		if change.Removed {
			relays = slices.DeleteFunc(relays, func(r Relay) bool { return r.URL == change.URL })
		} else if !holds(relays, change.URL) {
			relays = append(relays, Relay{change.URL, "added"})
		}
	}
	return relays, err
}

// relaysTo returns the own relays and a peer's.
func (c *Courier) relaysTo(ctx context.Context, self Self, peer string) ([]relay.Address, error) {
	return c.addresses(ctx, crow.Filter{}.And("self = ? AND peer = ?", self, peer))
}

// addresses returns the own relays, and the latest routes that pass a filter.
// Only those that the owner wrote in the setting are spared the guard.
func (c *Courier) addresses(ctx context.Context, routes crow.Filter) (all []relay.Address, err error) {
	if c.Disabled() {
		return nil, crow.Errorf(crow.Unavailable, "relays are turned off by %s", disableSetting)
	}
	relays, err := c.ownRelays(ctx, c.env.DB)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(c.env.Getenv(relaysSetting)) != noRelays {
		own := crow.JSONList(crow.Map(relays, func(r Relay) string { return r.URL }))
		theirs, err := crow.All[Relay](ctx, c.env.DB, `SELECT url FROM courier_routes WHERE `+routes.SQL()+`
			AND url NOT IN (SELECT url FROM courier_relays UNION SELECT value FROM json_each(?))
			GROUP BY url ORDER BY max(used_at) DESC, url LIMIT ?`, routes.Args(own, maxPeerRelays)...)
		if err != nil {
			return nil, err
		}
		relays = append(relays, theirs...)
	}
	return crow.Map(relays, func(r Relay) relay.Address {
		if r.Origin == "setting" {
			return relay.Address{URL: r.URL}
		}
		return relay.Address{URL: r.URL, Transport: c.env.Web}
	}), nil
}

// noteRoutes replaces what is known of where a letter's peer listens.
func (c *Courier) noteRoutes(ctx context.Context, tx crow.Tx, l Letter) error {
	urls := wire.CleanRelays(crow.Map(l.Relays, func(text string) string { address, _ := relayURL(text); return address }))
	if len(urls) == 0 {
		return nil
	}
	if _, err := tx.Exec(ctx, `DELETE FROM courier_routes WHERE self = ? AND peer = ?`, l.Self, l.Peer); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `INSERT INTO courier_routes SELECT ?, ?, value, ? FROM json_each(?)`, l.Self, l.Peer, l.Sent, crow.JSONList(urls))
	return err
}
