package web

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"time"
)

// nextAddressAfter is how long one address has before the next is tried beside it (RFC 8305).
const nextAddressAfter = 250 * time.Millisecond

// newTransport returns a transport whose every connection passes the guard.
// It uses no proxy: a proxy would look names up and dial out of the guard's sight.
func (c *Client) newTransport(getenv func(string) string) (http.RoundTripper, error) {
	allowed, err := parseAllowed(getenv(allowSetting))
	if err != nil {
		return nil, err
	}
	return &http.Transport{
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			ctx, cancel := context.WithTimeout(ctx, c.timeout) // A dial outlives its request.
			defer cancel()
			targets, err := c.targets(ctx, allowed, address)
			if err != nil {
				return nil, err
			}
			return c.dialFirst(ctx, targets)
		},
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		TLSHandshakeTimeout:    c.timeout,
		MaxIdleConns:           8,
		MaxIdleConnsPerHost:    4,
		IdleConnTimeout:        30 * time.Second,
	}, nil
}

// targets looks a host up once, and returns those of its addresses that may be
// dialled. Since they are dialled by number, the name cannot change its meaning.
func (c *Client) targets(ctx context.Context, allowed allowList, address string) ([]string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	literal, err := netip.ParseAddr(host)
	addrs := []netip.Addr{literal}
	if err != nil {
		if addrs, err = c.resolve(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	var targets []string
	err = &net.DNSError{Name: host, Err: "it has no address"}
	for _, addr := range addrs {
		addr = addr.Unmap()
		if refusal := allowed.check(host, addr, port); refusal != nil {
			err = refusal
			continue
		}
		targets = append(targets, net.JoinHostPort(addr.String(), port))
	}
	if len(targets) == 0 {
		return nil, err
	}
	return targets, nil
}

// dialFirst returns the first connection that is made, so that a dead address
// costs little. The caller ends the other attempts by cancelling ctx.
func (c *Client) dialFirst(ctx context.Context, targets []string) (net.Conn, error) {
	connected, failed := make(chan net.Conn), make(chan error, len(targets))
	attempt := func(target string) {
		conn, err := c.dial(ctx, "tcp", target)
		if err != nil {
			failed <- err
			return
		}
		select {
		case connected <- conn:
		case <-ctx.Done():
			_ = conn.Close()
		}
	}
	var errs []error
	for started := 0; len(errs) < len(targets); {
		if started < len(targets) {
			go attempt(targets[started])
			started++
		}
		select {
		case conn := <-connected:
			return conn, nil
		case err := <-failed:
			errs = append(errs, err)
		case <-time.After(nextAddressAfter):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, errs[0]
}
