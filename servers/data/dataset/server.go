package dataset

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// serverGrace is how much later than Crow a server stops a statement by itself.
const serverGrace = 250 * time.Millisecond

var errNoConnection = errors.New("cannot connect")

// parseURL reads a server's URL. Its error repeats no part of it.
func parseURL(text string, schemes ...string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	// A later @ means that part of a password was taken for something else.
	if err != nil || !slices.Contains(schemes, u.Scheme) || u.Opaque != "" || u.Fragment != "" || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return nil, errBadURL(schemes[0])
	}
	return u, nil
}

func errBadURL(scheme string) error {
	return crow.Errorf(crow.Unavailable, "the database's URL is not of the form %s://user:password@host:port/database, "+
		"or has a bad option; characters such as @ / # ? in a password must be percent-encoded", scheme)
}

// errConnecting reports a failure to connect, without the password.
func errConnecting(err error, password string) error {
	message := crow.OneLine(err.Error())
	if password != "" {
		message = strings.NewReplacer(password, "***", url.QueryEscape(password), "***").Replace(message)
	}
	return crow.Errorf(crow.Unavailable, "%w: %s", errNoConnection, crow.Clip(message, 400))
}

func errLostConnection(err error) error {
	return crow.Errorf(crow.Unavailable, "the connection to the database failed: %w", err)
}
