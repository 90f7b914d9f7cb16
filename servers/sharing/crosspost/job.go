package crosspost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
)

const (
	// pause is the time from one attempt to the next. It outlasts a request.
	pause = 2 * time.Minute
	// patience is how long after its time a crosspost may still go out.
	patience = 24 * time.Hour
	// keyMemory is safely less than the hour for which Mastodon remembers an
	// Idempotency-Key. GoToSocial is not relied on to remember one at all.
	keyMemory = 50 * time.Minute
	logLife   = 30 * 24 * time.Hour
)

func (s server) postDue(ctx context.Context) error {
	due, err := crow.All[entry](ctx, s.DB, "SELECT "+columns+" FROM crossposts WHERE "+waiting+" AND due_at <= ? ORDER BY due_at, id", s.Stamp())
	for _, e := range due {
		err = errors.Join(err, s.attempt(ctx, e))
	}
	return errors.Join(err, s.prune(ctx))
}

func (s server) prune(ctx context.Context) error {
	const old = "FROM crossposts WHERE updated_at < ? AND NOT " + waiting
	before := s.Stamp().Add(-logLife)
	found, err := crow.One[bool](ctx, s.DB, "SELECT EXISTS (SELECT 1 "+old+")", before)
	if found {
		_, err = crow.Exec(ctx, s.DB, "DELETE "+old, before)
	}
	return err
}

// attempt posts an entry, unless another process or a cancellation came first.
// The doubt is on disk before the request leaves, so that a kill at any moment
// leads to no second post.
func (s server) attempt(ctx context.Context, seen entry) error {
	var withdrawn error
	if seen.Source == "blog" {
		if _, withdrawn = s.publicPost(ctx, seen.SourceID); withdrawn != nil && crow.KindOf(withdrawn) != crow.NotFound {
			return withdrawn
		}
	}
	account, unset := s.account(seen.Target)
	var ours bool
	e, err := s.update(ctx, seen.ID, func(e *entry) error {
		if ours = *e == seen; !ours {
			return nil
		}
		now := s.Stamp()
		e.DueAt, e.Sending = now.Add(pause), false
		switch {
		case withdrawn != nil:
			e.fail(withdrawn.Error())
		case e.DoubtedAt != 0 && (unset != nil || !e.mayRepeat(account, now)):
			e.fail(cmp.Or(e.Error, "Crow stopped while it was posting"))
		case now > e.ScheduledAt.Add(patience):
			e.fail("it was not posted within a day: " + cmp.Or(e.Error, "Crow was not running"))
		case unset != nil:
			e.Error = unset.Error()
		default:
			e.Sending, e.DoubtedAt, e.Account = true, cmp.Or(e.DoubtedAt, now), account.fingerprint()
		}
		return nil
	})
	if err != nil || !ours {
		return err
	}
	if e.Sending {
		result := account.post(ctx, e.UUID, e.Body)
		ctx = context.WithoutCancel(ctx)
		if e, err = s.update(ctx, e.ID, func(e *entry) error { s.record(e, result, seen.DoubtedAt); return nil }); err != nil {
			return err
		}
	}
	if e.Status != failed {
		return nil
	}
	return memory.Notify(ctx, s.Env, memory.Notice{Source: "sharing", Title: fmt.Sprintf("Crosspost %d to %s failed", e.ID, e.Target), Body: e.Error})
}

// mayRepeat reports whether the target would know a repeat of the attempt in doubt.
func (e entry) mayRepeat(a account, now crow.Time) bool {
	return e.Target == mastodon && e.Account == a.fingerprint() && now < e.DoubtedAt.Add(keyMemory)
}

// record notes how an attempt went. doubted is the entry's doubt before it.
func (s server) record(e *entry, result outcome, doubted crow.Time) {
	e.Sending = false
	if result.verdict == posted {
		e.Status, e.TargetID, e.TargetURL, e.Error, e.PublishedAt = published, result.id, result.url, "", s.Stamp()
		return
	}
	if !e.waits() {
		return
	}
	e.Error = result.cause
	if result.verdict != unknown {
		e.DoubtedAt = doubted
	}
	if result.verdict == refused {
		e.fail(result.cause)
	}
}

func (e *entry) fail(cause string) {
	e.Status, e.Error = failed, cause
	if e.DoubtedAt != 0 {
		e.Error += ". It may be on " + e.Target + " all the same: look before you post it again"
	}
}
