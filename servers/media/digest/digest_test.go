package digest_test

import (
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	"net/textproto"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/media/digest"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/library/librarytest"
	"github.com/crow-mcp/crow/servers/memory"
)

type args = crowtest.Args

const settings = "media_digest_settings"

// An office is two processes of a Crow in New York, and an SMTP server without TLS.
type office struct {
	*crowtest.Crow
	t       *testing.T
	other   *crowtest.Crow
	letters chan string
	full    atomic.Bool
}

func open(t *testing.T) *office {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	o := &office{t: t, letters: make(chan string, 10)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			o.converse(textproto.NewConn(conn))
		}
	}()
	o.Crow = crowtest.NewWith(t, map[string]string{
		"CROW_TIMEZONE": "America/New_York", "CROW_SMTP_HOST": "127.0.0.1", "CROW_SMTP_FROM": "Crow <crow@example.org>",
		"CROW_SMTP_PORT": fmt.Sprint(listener.Addr().(*net.TCPAddr).Port),
	}, memory.New, media.New)
	o.other = o.Another()
	return o
}

func (o *office) converse(c *textproto.Conn) {
	defer c.Close()
	for reply := "220 ready"; c.PrintfLine("%s", reply) == nil; {
		line, err := c.ReadLine()
		switch reply = "250 fine"; {
		case err != nil:
			return
		case line == "QUIT":
			reply = "221 bye"
		case strings.HasPrefix(line, "RCPT") && o.full.Load():
			reply = "452 mailbox full"
		case line == "DATA":
			_ = c.PrintfLine("354 go on")
			letter, _ := c.ReadDotBytes()
			o.letters <- string(letter)
		}
	}
}

func (o *office) publish(a library.Article) {
	if _, err := librarytest.Follow(o.t.Context(), library.Of(o.Env), library.Source{URL: crow.NewUUID(), Name: "Herald"}, a); err != nil {
		o.t.Fatal(err)
	}
}

// at runs the job in both processes at a time in March 2027, and returns the letter that they sent, if any.
func (o *office) at(day, hour, minute int) string {
	o.t.Helper()
	o.SetTime(time.Date(2027, time.March, day, hour, minute, 0, 0, o.Env.Now().Location()))
	var wg sync.WaitGroup
	for _, env := range []*crow.Env{o.Env, o.other.Env} {
		wg.Go(func() {
			if err := digest.Jobs(env)[0].Run(o.t.Context()); err != nil {
				o.t.Error(err)
			}
		})
	}
	wg.Wait()
	if len(o.letters) > 1 {
		o.t.Fatalf("%d letters were sent", len(o.letters))
	} else if len(o.letters) == 0 {
		return ""
	}
	return <-o.letters
}

func TestOneDigestInEachWindow(t *testing.T) {
	for schedule, want := range map[string]string{ // the clocks change on Sunday the 14th
		"daily_morning": "[14th 7h 15th 7h 16th 7h]", "daily_evening": "[14th 17h 15th 17h 16th 17h]", "weekly": "[15th 7h]",
	} {
		o := open(t)
		o.Confirm(settings, args{"email": "me@example.org", "enabled": true, "schedule": schedule})
		var got []string
		for day := 14; day <= 16; day++ {
			for _, hour := range []int{6, 7, 9, 10, 16, 17, 19, 20} {
				o.publish(library.Article{Title: "Tides"})
				if o.at(day, hour, 59) != "" {
					got = append(got, fmt.Sprintf("%dth %dh", day, hour))
				}
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: sent %v, want %s", schedule, got, want)
		}
	}
}

func TestLetterIsTextAndIsRetried(t *testing.T) {
	o := open(t)
	o.publish(library.Article{Title: "<b>Tides</b>\r\n.\r\nBcc: x@example.org", URL: "javascript:alert(1)"})
	o.Confirm(settings, args{"email": "me@example.org", "enabled": true})
	o.full.Store(true)
	refused := o.at(11, 7, 0) + o.at(11, 7, 15)
	o.full.Store(false)
	if early := o.at(11, 7, 20); refused+early != "" {
		t.Fatalf("sent too soon: %s", refused+early)
	}
	o.Want(o.Call(settings, nil), "mailbox full")
	o.Want(o.Call("check_notifications", args{"type": "media"}), "1 notification", "was not sent")

	head, encoded, _ := strings.Cut(o.at(11, 7, 30), "\n\n")
	body, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(encoded)))
	_, html, _ := strings.Cut(string(body), "<!doctype")
	o.Want(head, "To: <me@example.org>", "1 new article")
	o.WantNo(head, "Bcc")
	o.Want(html, "&lt;b&gt;Tides")
	o.WantNo(html, "<b>", "javascript:")
	o.WantNo(o.Call(settings, nil), "mailbox full")
	if again := o.at(12, 8, 0); again != "" {
		t.Errorf("nothing is new, but this was sent: %s", again)
	}
}

func TestSettings(t *testing.T) {
	o := open(t)
	o.Want(o.Call(settings, nil), "disabled, daily_morning")
	o.Want(o.Fail(crow.Invalid, settings, args{"enabled": true}), "email")
	for _, email := range []string{"me", "a@example.org, b@example.org", "a@example.org\r\nBcc: b@example.org"} {
		o.Fail(crow.Invalid, settings, args{"email": email})
	}
	o.Want(o.Call(settings, args{"email": "stranger@example.org"}), "confirm_token")
	o.WantNo(o.Call(settings, nil), "stranger")
	o.Confirm(settings, args{"email": "Me <me@example.org>"})
	o.Want(o.Call("check_notifications", nil), "digest goes to me@example.org")
	o.Confirm(settings, args{"enabled": true})
	o.Want(o.Call(settings, args{"enabled": false, "schedule": "weekly", "custom_instructions": "Be brief"}), "disabled, weekly")
	o.Want(o.Call("media_digest_preview", nil), "Be brief")
	for _, name := range []string{"CROW_SMTP_FROM", "CROW_SMTP_HOST"} {
		o.Setenv(name, "")
		o.Want(o.Call(settings, nil), "set "+name)
	}
}
