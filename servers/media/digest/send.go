package digest

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/memory"
)

const (
	mailedArticles = 15
	retryAfter     = 15 * time.Minute
)

// windowEnd returns when the schedule's window closes, or zero if now is in none.
func windowEnd(schedule string, now time.Time) crow.Time {
	const hours = 3
	opens := 7
	if schedule == "daily_evening" {
		opens = 17
	}
	if now.Hour() < opens || now.Hour() >= opens+hours || schedule == "weekly" && now.Weekday() != time.Monday {
		return 0
	}
	return crow.TimeOf(time.Date(now.Year(), now.Month(), now.Day(), opens+hours, 0, 0, 0, now.Location()))
}

// sendDue mails the unread articles that arrived since the last digest, once in
// each window. While none is due it costs one read.
func (d digest) sendDue(ctx context.Context) error {
	due, err := crow.All[Settings](ctx, d.DB, "SELECT schedule, email, error FROM media_digest WHERE enabled AND not_before <= ?", d.Stamp())
	if err != nil || len(due) == 0 {
		return err
	}
	s, end := due[0], windowEnd(due[0].Schedule, d.Now())
	if end == 0 {
		return nil
	}
	newest, err := curate.NewestID(ctx, d.DB)
	if err != nil {
		return err
	}
	page, err := library.Of(d.Env).List(ctx, library.Query{
		Unread: true, Limit: mailedArticles, Also: crow.Filter{}.And("+id <= ? AND +id > (SELECT newest FROM media_digest)", newest),
	})
	if err != nil || page.Total == 0 {
		return err
	}
	// The window is claimed first, so neither a second process nor a crash sends a second copy.
	claimed, err := crow.Exec(ctx, d.DB, "UPDATE media_digest SET not_before = ? WHERE enabled AND not_before <= ? AND email = ?", end, d.Stamp(), s.Email)
	if err != nil || claimed == 0 {
		return err
	}
	failure := d.mail(ctx, s.Email, page)
	stopping := ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	switch {
	case failure == nil:
		_, err = crow.Exec(ctx, d.DB, "UPDATE media_digest SET sent_at = ?, newest = ?, error = ''", d.Stamp(), newest)
	case stopping:
		_, err = crow.Exec(ctx, d.DB, "UPDATE media_digest SET not_before = 0")
	default:
		err = d.failed(ctx, s, failure)
	}
	return err
}

func (d digest) mail(ctx context.Context, to string, page crow.Page[library.Article]) error {
	r, err := relayOf(d.Env)
	if err != nil {
		return err
	}
	l, err := compose(page, d.Now())
	if err != nil {
		return err
	}
	return r.send(ctx, to, l, d.Now())
}

// failed plans another try, and tells the owner of the first failure in a row.
func (d digest) failed(ctx context.Context, s Settings, failure error) error {
	d.Log.WarnContext(ctx, "cannot send the digest", "error", failure)
	if _, err := crow.Exec(ctx, d.DB, "UPDATE media_digest SET not_before = ?, error = ?", d.Stamp().Add(retryAfter), failure.Error()); err != nil || s.Error != "" {
		return err
	}
	return memory.Notify(ctx, d.Env, memory.Notice{Type: "media", Source: "media", Title: "The news digest was not sent", Body: failure.Error()})
}
