package gateway_test

import (
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/gateway"
)

func read(env map[string]string) (gateway.Config, error) {
	return gateway.ReadConfig(func(name string) string { return env[name] })
}

func TestSettings(t *testing.T) {
	if c, err := read(nil); err != nil || c.Bind != "127.0.0.1" || c.Port != 3001 || c.Drain != 3*time.Second || c.NoRouter {
		t.Errorf("defaults: %+v, %v", c, err)
	}
	if c, err := read(map[string]string{"PORT": " 81 ", "CROW_GATEWAY_PORT": "82", "CROW_GATEWAY_BIND": "[::1]"}); err != nil || c.Port != 81 || c.Bind != "::1" {
		t.Errorf("got %+v, %v", c, err)
	}
	for name, value := range map[string]string{
		"PORT": "http", "CROW_GATEWAY_PORT": "70000", "CROW_SHUTDOWN_DRAIN_MS": "-1",
		"CROW_GATEWAY_URL": "crow.example.org", "CORS_ALLOWED_ORIGINS": "*",
	} {
		if _, err := read(map[string]string{name: value}); crow.KindOf(err) != crow.Invalid || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s=%s: %v", name, value, err)
		}
	}
}

func TestTakenPortIsNamed(t *testing.T) {
	s := newSite(t)
	address := strings.TrimPrefix(s.gateway.URL(), "http://")
	s.Setenv("PORT", strings.TrimPrefix(address, "127.0.0.1:"))
	if _, err := s.listen(); err == nil || !strings.Contains(err.Error(), address+" is already in use") {
		t.Errorf("got %v", err)
	}
}

func TestBaseURL(t *testing.T) {
	for bind, want := range map[string]string{"0.0.0.0": "http://127.0.0.1:80", "::1": "http://[::1]:80"} {
		if got := (gateway.Config{Bind: bind, Port: 80}).BaseURL(); got != want {
			t.Errorf("%s: got %q", bind, got)
		}
	}
}
