package courier

import (
	"context"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// A Link says how listening to a relay stands. Until the first attempt ends it is zero.
type Link struct {
	Connected bool `json:"connected"`
	// Fault says why there is no connection. It may quote the relay.
	Fault string `json:"fault"`
}

// Link returns what the process that listens knows of a relay.
func (c *Courier) Link(ctx context.Context, address string) (Link, error) {
	return crow.OneOr[Link](ctx, c.env.DB, nil, `SELECT fault = '' AS connected, fault FROM courier_cursors WHERE url = ? ORDER BY read_at DESC`, address)
}

func (s *shift) noteFault(at station, cause error) error {
	_, err := crow.Exec(s.ctx, s.env.DB, `INSERT INTO courier_cursors VALUES (?1, ?2, 0, ?3) ON CONFLICT DO UPDATE SET fault = ?3`,
		at.key, at.url, crow.Clip(cause.Error(), maxRefusal))
	return err
}

// Guarded returns the guard's [crow.Denied] error for a ws or http address that
// is plainly on a private network, and not allowed. It contacts nothing outside one.
func Guarded(ctx context.Context, web crow.Web, address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	private := ip.IsPrivate() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
	if !private && u.Hostname() != "localhost" {
		return nil
	}
	u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	if _, err := web.Get(ctx, crow.WebRequest{URL: u.String(), MaxBytes: 1, Timeout: time.Second}); crow.KindOf(err) == crow.Denied {
		return err
	}
	return nil
}
