package clients

import (
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/gateway"
)

// URLVariable names the router's URL outright, for a gateway anywhere.
const URLVariable = "CROW_MCP_URL"

// Endpoint returns the gateway's path for the router or a server.
func Endpoint(mode string) string { return gateway.Prefix(mode) + "/mcp" }

// NamedURL returns the URL of mode, given the value of [URLVariable]. That may
// also be the gateway's bare address. Any other path is taken as it is.
func NamedURL(value, mode string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(value))
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return "", crow.Errorf(crow.Invalid, "%s must be a URL without a password, such as https://crow.example.org/router/mcp", URLVariable)
	}
	if base, isRouter := strings.CutSuffix(strings.TrimRight(u.Path, "/"), Endpoint("router")); isRouter || base == "" {
		u.Path = base + Endpoint(mode)
	}
	return u.String(), nil
}
