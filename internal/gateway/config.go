package gateway

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/oauth"
)

// Config is the owner's settings for the gateway.
type Config struct {
	// Bind is the address or name to listen on.
	Bind string
	// Port is the port to listen on; 0 takes any free one.
	Port int
	// BlogAddress is a HOST:PORT on which the blog alone is served, or "".
	BlogAddress string
	// PublicURL is where clients reach the gateway through a proxy, or nil.
	PublicURL *url.URL
	// Origins are the web origins whose pages may call the gateway.
	Origins []string
	// FunnelPaths are further path prefixes that Tailscale Funnel may reach.
	FunnelPaths []string
	// NoRouter leaves out /router.
	NoRouter bool
	// Drain is how long a shutdown waits for calls that are under way.
	Drain time.Duration
}

// ReadConfig reads the settings that docs/configuration.md lists. A bad value is a
// [crow.Invalid] error that names its variable.
func ReadConfig(getenv func(string) string) (Config, error) {
	env := settings(getenv)
	_, bind := env.first("CROW_GATEWAY_BIND")
	_, noRouter := env.first("CROW_DISABLE_ROUTER")
	c := Config{
		Bind:        cmp.Or(strings.Trim(bind, "[]"), "127.0.0.1"),
		NoRouter:    noRouter == "1",
		FunnelPaths: env.list("GATEWAY_FUNNEL_PUBLIC_PREFIXES"),
	}
	if _, public := env.first("CROW_DASHBOARD_PUBLIC"); public == "true" {
		c.FunnelPaths = []string{"/"}
	}
	drain, err := env.number(3000, 3_600_000, "CROW_SHUTDOWN_DRAIN_MS")
	if err != nil {
		return Config{}, err
	}
	c.Drain = time.Duration(drain) * time.Millisecond
	if c.Port, err = env.number(3001, 65535, "PORT", "CROW_GATEWAY_PORT"); err != nil {
		return Config{}, err
	}
	if _, c.BlogAddress = env.first("CROW_BLOG_ADDRESS"); c.BlogAddress != "" {
		_, port, _ := net.SplitHostPort(c.BlogAddress)
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return Config{}, crow.Errorf(crow.Invalid,
				"the blog's address (--blog-address or CROW_BLOG_ADDRESS) is %.60q: it must be HOST:PORT, such as 127.0.0.1:8080", c.BlogAddress)
		}
	}
	if name, value := env.first("CROW_GATEWAY_URL", "RENDER_EXTERNAL_URL"); value != "" {
		c.PublicURL, err = url.Parse(strings.TrimRight(value, "/"))
		if err != nil || c.PublicURL.Hostname() == "" || (c.PublicURL.Scheme != "http" && c.PublicURL.Scheme != "https") {
			return Config{}, crow.Errorf(crow.Invalid, "%s is %.60q: it must be a URL such as https://crow.example.org", name, value)
		}
	}
	for _, value := range env.list("CORS_ALLOWED_ORIGINS") {
		u, err := url.Parse(value)
		if err != nil || u.Scheme == "" || u.Hostname() == "" || strings.Contains(u.Host, "*") {
			return Config{}, crow.Errorf(crow.Invalid,
				"CORS_ALLOWED_ORIGINS has %.60q: name each origin in full, such as https://app.example.org", value)
		}
		c.Origins = append(c.Origins, oauth.Origin(u))
	}
	return c, nil
}

// BaseURL returns the address at which the owner reaches a gateway with these settings.
func (c Config) BaseURL() string {
	if c.PublicURL != nil {
		return c.PublicURL.String()
	}
	if net.ParseIP(c.Bind).IsUnspecified() {
		c.Bind = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(c.Bind, strconv.Itoa(c.Port))
}

type settings func(name string) string

// first returns the first of the variables that is set.
func (s settings) first(names ...string) (name, value string) {
	for _, name := range names {
		if value := strings.TrimSpace(s(name)); value != "" {
			return name, value
		}
	}
	return "", ""
}

func (s settings) number(fallback, most int, names ...string) (int, error) {
	name, value := s.first(names...)
	if value == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 || n > most {
		return 0, crow.Errorf(crow.Invalid, "%s is %.60q: it must be a whole number from 0 to %d", name, value, most)
	}
	return n, nil
}

func (s settings) list(name string) []string {
	return strings.Fields(strings.ReplaceAll(s(name), ",", " "))
}
