package site

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
)

// claimedOrigin returns the origin that a request says it was sent to, or "" if
// it names none that is well formed. On the blog's own address, Host counts too:
// the gateway's address is another, and may be private.
//
// Anyone can send these headers, so what is made from them is for their sender
// alone: the cache keeps it under that origin, and proxies may not keep it.
func claimedOrigin(r *http.Request) string {
	host := firstHop(r, "X-Forwarded-Host")
	if !isHost(host) && crow.CallerOf(r.Context()).Via == "site" {
		host = strings.ToLower(r.Host)
	}
	if !isHost(host) {
		return ""
	}
	if firstHop(r, "X-Forwarded-Proto") == "https" {
		return "https://" + host
	}
	return "http://" + host
}

// firstHop returns what the proxy nearest to the reader put in a header.
func firstHop(r *http.Request, header string) string {
	first, _, _ := strings.Cut(r.Header.Get(header), ",")
	return strings.ToLower(strings.TrimSpace(first))
}

// isHost reports whether text is a host in lower case, with or without a port.
func isHost(text string) bool {
	const longest, characters = 260, "abcdefghijklmnopqrstuvwxyz0123456789-_.:[]"
	if text == "" || len(text) > longest || strings.Trim(text, characters) != "" {
		return false
	}
	u, err := url.Parse("http://" + text)
	return err == nil && u.Hostname() != ""
}

// ownOrigin returns the gateway's address. This machine is called localhost in
// it, since feed readers know a post by its URL.
func (s *site) ownOrigin(ctx context.Context) string {
	configured := strings.TrimRight(s.Getenv("CROW_GATEWAY_URL"), "/")
	if configured != "" {
		return configured
	}
	return strings.Replace(cmp.Or(s.GatewayURL(ctx), "http://localhost"), "//127.0.0.1:", "//localhost:", 1)
}
