package oauth

import (
	"net/url"
	"strings"
	"testing"
)

// FuzzRedirect checks that an answer reaches the host that the owner was shown, and only over TLS or loopback.
func FuzzRedirect(f *testing.F) {
	for _, seed := range []string{
		"https://app.test/back?a=1", "http://[::1]:8080/back", "cursor://mcp/back", "http://localhost@app.test/", `https://app.test\@other.test`, "JavaScript://a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, uri string) {
		if checkRedirect(uri) != nil {
			return
		}
		shown, local := destination(uri)
		to, err := url.Parse(request{Redirect: uri}.answerURL("https://crow.test", url.Values{"code": {"c"}}))
		if err != nil || to.User != nil || to.Fragment != "" || !strings.Contains(to.RawQuery, "code=c&") || !strings.Contains(shown, to.Host) {
			t.Fatalf("%q is shown as %q, and answered at %v (%v)", uri, shown, to, err)
		}
		if local == (to.Scheme == "https") || to.Scheme == "http" && !isLoopback(to) || to.Scheme == "javascript" {
			t.Errorf("%q was accepted as %q", uri, shown)
		}
	})
}
