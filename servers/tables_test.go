package servers_test

import (
	"path"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

// staying has the reason for each table, or pattern of tables, that is not [crow.Portable].
var staying = map[string]string{
	"crow_changes":  "exported as history.jsonl",
	"crow_versions": "exported as history.jsonl",

	"*_counts":       "derived: totals that triggers keep",
	"memory_tags":    "derived: from memories",
	"blog_tags":      "derived: from posts",
	"blog_counts":    "derived: from posts",
	"blog_slugs":     "derived: from posts",
	"blog_files":     "derived: from posts",
	"blog_version":   "derived: tells when to render the site again",
	"media_topics":   "derived: from articles",
	"media_audio":    "derived: recordings are made again",
	"data_figures":   "derived: drawings are made again",
	"storage_usage":  "derived: from files",
	"storage_counts": "derived: from files",
	"crow_search_*":  "derived: the search index",
	"*_fts*":         "derived: the search index",
	"*_terms":        "derived: the search index",
	"*_postings":     "derived: the search index",
	"*_changes":      "derived: what the search index has yet to take in",
	"crow_tools":     "derived: the index for discovery",

	"sqlite_*":           "local: SQLite's own",
	"crow_migrations":    "local: the state of this database",
	"crow_open_change":   "local: empty outside a transaction",
	"crow_activity":      "local: the calls to this Crow",
	"crow_kept":          "local: long results, for a while",
	"crow_import*":       "local: how far imports have come",
	"imported":           "local: what imports brought in, by ids here",
	"unsettled_backends": "local: approvals still to be ended",
	"storage_claims":     "local: transfers under way",
	"media_seen":         "local: how fetching went",
	"media_rankings":     "local: lists that are being paged through",
	"media_held":         "local: delays the clean-up of articles",
	"media_speech_days":  "local: today's allowance",
	"crossposts":         "local: a queue, which must not be sent twice",
	"replica_*":          "local: the state of sync",

	"token*":             "secret: tokens",
	"oauth_*":            "secret: clients and their grants",
	"crow_owner*":        "secret: the password and sessions",
	"crow_confirmations": "secret: confirmation tokens",
	"outside_*":          "secret: approvals hold for this machine only",
	"storage_secret":     "secret: signs links",
	"storage_tickets":    "secret: upload links",
	"invites":            "secret: whoever has one can pair",
	"rooms":              "secret: codes",
	"courier_*":          "secret: letters to and from this identity",
	"instance*":          "secret: pairings of this machine's key",
}

func tablesOf(t *testing.T, c *crowtest.Crow) (portable []crow.Portable, others []string) {
	t.Helper()
	names, err := crow.All[string](c.Context(), c.Env.DB, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
	must(t, err)
	for _, name := range names {
		if p, travels := c.Env.Mover.Portable(name); travels {
			portable = append(portable, p)
		} else {
			others = append(others, name)
		}
	}
	return portable, others
}

func TestEveryTableTravelsOrHasAReasonToStay(t *testing.T) {
	_, others := tablesOf(t, crowtest.New(t, servers.All()...))
	used := map[string]bool{}
	for _, name := range others {
		explained := false
		for pattern := range staying {
			if matches, _ := path.Match(pattern, name); matches {
				explained, used[pattern] = true, true
			}
		}
		if !explained {
			t.Errorf("an export would lose the table %s: declare a crow.Portable, or give its reason in staying", name)
		}
	}
	for pattern := range staying {
		if !used[pattern] {
			t.Errorf("no table is called %s", pattern)
		}
	}
}
