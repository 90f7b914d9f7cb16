package crow

import (
	"context"
	"log/slog"
	"time"

	"github.com/crow-mcp/crow/internal/when"
)

// Env is what Crow gives each server.
type Env struct {
	// DB is the database that all servers share.
	DB DB
	// Search finds the items of every server's collections.
	Search Searcher
	// Journal keeps history and the trash, and undoes changes.
	Journal Journal
	// Web fetches URLs that came from outside.
	Web Web
	// Outside keeps the MCP servers and databases that the owner has approved.
	Outside Outside
	// Actions runs any server's action for a paired instance.
	Actions Actions
	// Mover imports and exports.
	Mover Mover
	// Briefings returns the [Server.Briefing] of each server that has one.
	Briefings func(ctx context.Context) []Result
	// GatewayURL returns the base address, with no final slash, of a gateway that
	// any process runs on this home now: its CROW_GATEWAY_URL, or else where it
	// listens. If none runs, it returns "". It looks at a few files each time.
	GatewayURL func(ctx context.Context) string
	// Admitted returns, by [Caller.Name], the ids of the tokens (via "http") or
	// pairings (via [ViaInstance]) that hold now. A name may be used again, but an
	// id is not. For a way in that cannot be revoked, it returns nil.
	Admitted func(ctx context.Context, via string) (map[string]ID, error)
	// DataDir is the folder for the owner's data. It exists.
	DataDir string
	// Getenv returns a setting from the environment, or else from the .env
	// file in Crow's home.
	Getenv func(name string) string
	// Now returns the present, in the owner's time zone.
	Now func() time.Time
	// Log writes to standard error.
	Log *slog.Logger
}

// Stamp returns the present as a [Time].
func (e *Env) Stamp() Time { return TimeOf(e.Now()) }

// Clock writes t for a person: "2027-03-01 14:05 CET", in the owner's time zone.
func (e *Env) Clock(t Time) string {
	return t.In(e.Now().Location()).Format("2006-01-02 15:04 MST")
}

// Period reads a date, a time, or words such as "yesterday" and "last week",
// in the owner's time zone. The period runs from from up to, but not including,
// to. The error is [Invalid], and says what would be understood.
func (e *Env) Period(text string) (from, to Time, err error) {
	span, err := when.Parse(text, e.Now())
	if err != nil {
		return 0, 0, &Error{Kind: Invalid, Err: err}
	}
	return TimeOf(span.From), TimeOf(span.To), nil
}
