// Package crosspost announces a public post on the owner's Mastodon or
// GoToSocial account. A tool queues it, and a job posts it once its delay is over.
package crosspost

import (
	"context"
	"strconv"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// The states of an entry. The first two wait for the job.
const (
	queued    = "queued"
	ready     = "ready"
	published = "published"
	cancelled = "cancelled"
	failed    = "error"
)

// waiting is the condition of the index crossposts_due.
const waiting = "status IN ('queued', 'ready')"

const columns = `id, uuid, source_app, source_post_id, target_app, body, status, target_post_id, target_url, error,
	created_at, scheduled_at, published_at, due_at, sending, doubted_at, account`

// An entry is one row of the log.
type entry struct {
	ID          crow.ID   `json:"id"`
	UUID        string    `json:"uuid"`
	Source      string    `json:"source_app"`
	SourceID    string    `json:"source_post_id"`
	Target      string    `json:"target_app"`
	Body        string    `json:"body"`
	Status      string    `json:"status"`
	TargetID    string    `json:"target_post_id"`
	TargetURL   string    `json:"target_url"`
	Error       string    `json:"error"`
	CreatedAt   crow.Time `json:"created_at"`
	ScheduledAt crow.Time `json:"scheduled_at"`
	PublishedAt crow.Time `json:"published_at"`
	DueAt       crow.Time `json:"due_at"`
	Sending     bool      `json:"sending"`
	DoubtedAt   crow.Time `json:"doubted_at"`
	Account     string    `json:"account"`
}

type server struct{ *crow.Env }

// Tools returns the five crosspost tools.
func Tools(env *crow.Env) []crow.Tool {
	s := server{env}
	return []crow.Tool{
		crow.NewTool("crow_list_crosspost_transforms", "List crosspost routes.", crow.Reads, s.transforms).
			WithHelp("Lists the pairs of source_app and target_app that crow_crosspost takes, and the targets that are set up."),
		crow.NewTool("crow_crosspost", "Post to Mastodon or GoToSocial.", crow.Adds|crow.Reaches, s.queue).
			WithHelp("Toots, shares or announces a public post or article on social media in the fediverse, once, so ask the user first.\n" +
				"source_post gives title, url, and excerpt or content. For source_app blog, source_post_id is the id or slug of a published " +
				"public post. It goes out after delay_seconds: by default 0 for trigger manual, and otherwise 60. Repeating an " +
				"idempotency_key within 7 days adds nothing."),
		crow.NewTool("crow_crosspost_cancel", "Cancel a crosspost.", crow.Changes, s.cancel).
			WithHelp("Stops a scheduled toot that has not gone out. It deletes nothing from the target."),
		crow.NewTool("crow_crosspost_mark_published", "Record a crosspost as posted.", crow.Changes, s.markPublished).
			WithHelp("For a toot that was posted by other means.\n" +
				"Crow will not post it."),
		crow.NewTool("crow_list_crossposts", "List crossposts.", crow.Reads, s.list).
			WithHelp("Shows the last 30 days of toots, newest first, and why any failed."),
	}
}

// Jobs returns the job that posts what is due.
func Jobs(env *crow.Env) []crow.Job {
	return []crow.Job{{Name: "crosspost", Every: 15 * time.Second, Run: server{env}.postDue}}
}

// update has change alter an entry within one transaction, and returns the result.
func (s server) update(ctx context.Context, id crow.ID, change func(e *entry) error) (e entry, err error) {
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		missing := crow.Errorf(crow.NotFound, "there is no crosspost %d: see crow_list_crossposts", id)
		if e, err = crow.OneOr[entry](ctx, tx, missing, "SELECT "+columns+" FROM crossposts WHERE id = ?", id); err != nil {
			return err
		}
		before := e
		if err := change(&e); err != nil || e == before {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE crossposts SET status = ?, target_post_id = ?, target_url = ?, error = ?, published_at = ?,
			due_at = ?, sending = ?, doubted_at = ?, account = ?, updated_at = ? WHERE id = ?`,
			e.Status, e.TargetID, e.TargetURL, e.Error, e.PublishedAt, e.DueAt, e.Sending, e.DoubtedAt, e.Account, s.Stamp(), id)
		return err
	})
	return e, err
}

// publicPost returns the blog post with an id or slug. The error is
// [crow.NotFound] unless anyone may read it.
func (s server) publicPost(ctx context.Context, name string) (post posts.Post, err error) {
	if id, notNumber := strconv.ParseInt(name, 10, 64); notNumber == nil {
		post, err = posts.PublicOf(s.Env).Get(ctx, crow.ID(id))
	} else {
		post, err = posts.PublicOf(s.Env).BySlug(ctx, name)
	}
	if crow.KindOf(err) == crow.NotFound {
		err = crow.Errorf(crow.NotFound, "the blog has no published, public post %.60q, and nothing else is crossposted", name)
	}
	return post, err
}
