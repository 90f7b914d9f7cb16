package e2e

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // RFC 6238
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// authenticatorCode is what an app shows now, worked out apart from Crow's library.
func authenticatorCode(t *testing.T, key string) string {
	secret, err := base32.StdEncoding.DecodeString(key)
	harness.Must(t, err)
	mac := hmac.New(sha1.New, secret)
	harness.Must(t, binary.Write(mac, binary.BigEndian, time.Now().Unix()/30))
	sum := mac.Sum(nil)
	return fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[sum[19]&15:])&0x7fffffff%1_000_000)
}

func TestSecurityPage(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	b := browser.Open(t, home)
	const password = "another long password"
	b.Go(harness.Match(t, home.Run("password", "reset"), `/dashboard/setup\?token=\w+`))
	b.Fill("New password", password)
	b.Fill("New password again", password)
	b.Press("Set password")

	b.Go("/dashboard/security")
	b.Screenshot("security")
	b.Press("Turn on")
	b.Screenshot("security-totp")
	b.Fill("Code from the app", authenticatorCode(t, harness.Match(t, b.Text(), `[A-Z2-7]{32}`)))
	b.Fill("Current password", password)
	b.Press("Turn on")
	recovery := harness.Match(t, b.Text(), `\w{4}-\w{4}-\w{4}-\w{4}`)
	b.Press("I have saved them")
	b.Press("Sign out everywhere")

	b.Fill("Password", password)
	b.Press("Sign in")
	b.Screenshot("security-code")
	b.Fill("Code", recovery)
	b.Press("Sign in")
	b.Go("/dashboard/security")
	b.Expect("Recovery codes left: 9")
}
