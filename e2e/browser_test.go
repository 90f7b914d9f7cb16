package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// complaints keeps a test's errors in place of failing it.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Error(args ...any) { c.text += fmt.Sprintln(args...) }

func TestBrowserNoticesFaults(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'nonce-ours'")
		_, _ = io.WriteString(w, `<!doctype html><html lang="en"><title>Faults</title>
			<style>@media (prefers-color-scheme: dark) { p { color: #eee } } div { width: 500px }</style>
			<script nonce="ours">console.error("logged"); throw new Error("thrown")</script><script>0</script>
			<p>Pale in the dark</p><div>Wide</div><input>`+browser.Hostile)
	}))
	defer server.Close()
	heard := &complaints{TB: t}
	browser.New(heard, &harness.Gateway{URL: server.URL}).Go("/")
	harness.Contains(t, heard.text, "logged", "thrown", "Content Security Policy", "wide on a phone",
		"color-contrast in dark", "label in light", "text became markup")
}
