package digest

import (
	"cmp"
	"context"
	"net/mail"
	"net/netip"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/crow-mcp/crow"
)

// implicitTLS is the port that speaks TLS from the first byte.
const implicitTLS = 465

// A relay is the owner's SMTP server.
type relay struct {
	host, user, password string
	port                 int
	from                 *mail.Address
}

// relayOf reads the settings. The [crow.Unavailable] error names the one that is missing or wrong.
func relayOf(env *crow.Env) (r relay, err error) {
	get := func(name string) string { return strings.TrimSpace(env.Getenv("CROW_SMTP_" + name)) }
	r = relay{host: get("HOST"), user: get("USER"), password: env.Getenv("CROW_SMTP_PASS")}
	if r.host == "" {
		return r, crow.Errorf(crow.Unavailable, "no mail server is set up: in Crow's .env, set CROW_SMTP_HOST, CROW_SMTP_FROM "+
			"and, if it needs them, CROW_SMTP_PORT, CROW_SMTP_USER and CROW_SMTP_PASS")
	}
	if _, err := netip.ParseAddr(r.host); err != nil && strings.ContainsAny(r.host, ":/ ") {
		return r, crow.Errorf(crow.Unavailable, "CROW_SMTP_HOST takes only a name such as smtp.example.org; the port goes in CROW_SMTP_PORT")
	}
	if r.port, err = strconv.Atoi(cmp.Or(get("PORT"), "587")); err != nil || r.port < 1 || r.port > 65535 {
		return r, crow.Errorf(crow.Unavailable, "CROW_SMTP_PORT is not a port such as 587")
	}
	if r.from, err = mail.ParseAddress(cmp.Or(get("FROM"), r.user)); err != nil {
		return r, crow.Errorf(crow.Unavailable, "set CROW_SMTP_FROM to the sender's address, such as crow@example.org")
	}
	if r.user != "" && r.password == "" {
		return r, crow.Errorf(crow.Unavailable, "CROW_SMTP_USER is set, so set CROW_SMTP_PASS too")
	}
	return r, nil
}

func (r relay) onLoopback() bool {
	address, err := netip.ParseAddr(r.host)
	return strings.EqualFold(r.host, "localhost") || err == nil && address.IsLoopback()
}

// client requires TLS with a valid certificate, unless the mail never leaves this machine.
func (r relay) client() (*gomail.Client, error) {
	policy, auth := gomail.TLSMandatory, gomail.SMTPAuthAutoDiscover
	if r.onLoopback() {
		policy, auth = gomail.NoTLS, gomail.SMTPAuthPlainNoEnc
	}
	options := []gomail.Option{gomail.WithTLSPolicy(policy), gomail.WithPort(r.port), gomail.WithTimeout(30 * time.Second)}
	if r.port == implicitTLS {
		options = append(options, gomail.WithSSL())
	}
	if r.user != "" {
		options = append(options, gomail.WithSMTPAuth(auth), gomail.WithUsername(r.user), gomail.WithPassword(r.password))
	}
	host := r.host
	if strings.Contains(host, ":") { // the library joins host and port as they are
		host = "[" + host + "]"
	}
	return gomail.NewClient(host, options...)
}

// send hands a letter to the server. Its error is [crow.Unavailable].
func (r relay) send(ctx context.Context, to string, l letter, now time.Time) error {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(r.from)
	message.ToMailAddress(&mail.Address{Address: to})
	message.Subject(l.subject)
	message.SetDateWithValue(now)
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, l.text)
	message.AddAlternativeString(gomail.TypeTextHTML, l.html)

	client, err := r.client()
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err != nil && !message.IsDelivered() { // a failure to say goodbye must not cause a second copy
		return crow.Errorf(crow.Unavailable, "%s did not take the digest (%.300s): check the CROW_SMTP_ settings", r.host, err.Error())
	}
	return nil
}
