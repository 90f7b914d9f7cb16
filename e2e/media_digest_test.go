package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/harness"
)

func TestDigestArrivesOnce(t *testing.T) {
	t.Parallel()
	port, ask := startMailpit(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<rss version="2.0"><channel><title>Harbour Herald</title><item><title>Fish &amp; chips at the café</title>
			<link>/chips</link><description>Open when the tide is &amp;lt; 2 m.</description></item></channel></rss>`)
	}))
	defer site.Close()
	home := harness.NewHome(t, "CROW_FETCH_ALLOW="+site.Listener.Addr().String(), "CROW_MEDIA_LITE=1",
		fmt.Sprintf("CROW_TIMEZONE=Etc/GMT%+d", (time.Now().UTC().Hour()+4)%24-12), // where it is eight in the morning
		"CROW_SMTP_HOST=127.0.0.1", "CROW_SMTP_PORT="+port, "CROW_SMTP_USER=crow@example.org", "CROW_SMTP_PASS=sealing-wax")
	home.Run("call", "media_add_source", "url="+site.URL)
	c := home.Stdio("media")
	in := args{"email": "owner@example.org", "enabled": true}
	in["confirm_token"] = harness.Match(t, c.Call("crow_media_digest_settings", in), `confirm_token\W+([\w-]+)`)
	harness.Contains(t, c.Call("crow_media_digest_settings", in), "enabled, daily_morning")
	c.Close()

	// A process looks for a digest as it starts.
	c = home.Stdio("media")
	home.Stdio("media")
	harness.Await(t, "the digest", func() bool { return strings.Contains(c.Call("crow_media_digest_settings", nil), "last sent") })
	var inbox struct{ Total int }
	var letter struct {
		Subject, Text, HTML, Username string
		To                            []struct{ Address string }
	}
	harness.Must(t, ask("messages", &inbox))
	harness.Must(t, ask("message/latest", &letter))
	if inbox.Total != 1 || fmt.Sprint(letter.To) != "[{owner@example.org}]" || letter.Username != "crow@example.org" {
		t.Errorf("got %d letters, the last being %+v", inbox.Total, letter)
	}
	harness.Contains(t, letter.Subject, "1 new article")
	harness.Contains(t, letter.Text, "Fish & chips at the café", "Harbour Herald", "< 2 m", site.URL+"/chips")
	harness.Contains(t, letter.HTML, "Fish &amp; chips at the café", "&lt; 2 m")
}

// startMailpit returns the port of an SMTP server that needs a password, and a way to ask what it received.
func startMailpit(t *testing.T) (port string, ask func(path string, answer any) error) {
	t.Helper()
	var free [2]net.Listener
	for i := range free {
		var err error
		free[i], err = net.Listen("tcp", "127.0.0.1:0")
		harness.Must(t, err)
	}
	smtp, web := free[0].Addr().String(), free[1].Addr().String()
	free[0].Close()
	free[1].Close()
	cmd := exec.Command("mailpit", "--smtp", smtp, "--listen", web, "--database", filepath.Join(t.TempDir(), "mail.db"),
		"--smtp-auth-allow-insecure", "--smtp-disable-rdns", "--disable-version-check")
	cmd.Env = []string{"MP_SMTP_AUTH=crow@example.org:sealing-wax"}
	process := harness.Start(t, cmd)
	ask = func(path string, answer any) error {
		response, err := http.Get("http://" + web + "/api/v1/" + path)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		return json.NewDecoder(response.Body).Decode(answer)
	}
	harness.Await(t, "Mailpit to answer", func() bool {
		if process.Exited() {
			t.Fatal("Mailpit has stopped")
		}
		conn, err := net.Dial("tcp", smtp)
		return err == nil && conn.Close() == nil && ask("messages", new(any)) == nil
	})
	return strings.TrimPrefix(smtp, "127.0.0.1:"), ask
}
