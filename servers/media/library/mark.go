package library

import (
	"context"

	"github.com/crow-mcp/crow"
)

// An Action is something that the owner does with an article.
type Action string

// The actions.
const (
	Star       Action = "star"
	Unstar     Action = "unstar"
	Save       Action = "save"
	Unsave     Action = "unsave"
	MarkRead   Action = "mark_read"
	MarkUnread Action = "mark_unread"
	ThumbsUp   Action = "thumbs_up"
	ThumbsDown Action = "thumbs_down"
)

// The kinds of [Signal].
const (
	SignalRead = "read"
	SignalStar = "star"
	SignalSave = "save"
	SignalUp   = "up"
	SignalDown = "down"
)

// A Signal is one act that shows what interests the owner. It stays when its
// article is cleaned up, and goes when the act is taken back. Repeating an act adds nothing.
type Signal struct {
	Kind     string    `json:"kind"`
	At       crow.Time `json:"updated_at"`
	SourceID crow.ID   `json:"source_id"`
	Category string    `json:"category"`
	Topics   crow.Tags `json:"topics"`
}

// An effect is the assignment that an action makes, and the signals that it gives and withdraws.
type effect struct{ set, gives, withdraws string }

func (a Action) effect() (effect, bool) {
	e, ok := map[Action]effect{
		Star: {"starred = 1", SignalStar, ""}, Unstar: {"starred = 0", "", SignalStar},
		Save: {"saved = 1", SignalSave, ""}, Unsave: {"saved = 0", "", SignalSave},
		MarkRead: {"read = 1", SignalRead, ""}, MarkUnread: {"read = 0", "", SignalRead},
		ThumbsUp: {"vote = 1", SignalUp, SignalDown}, ThumbsDown: {"vote = -1", SignalDown, SignalUp},
	}[a]
	return e, ok
}

// Mark does an action to an article, and records its [Signal]. The error is
// [crow.NotFound] for an unknown article and [crow.Invalid] for an unknown action.
func (l Library) Mark(ctx context.Context, id crow.ID, action Action) error {
	e, ok := action.effect()
	if !ok {
		return crow.Errorf(crow.Invalid, "unknown action %.60q", action)
	}
	now := l.env.Stamp()
	return l.env.DB.Write(ctx, func(tx crow.Tx) error {
		if changed, err := tx.Exec(ctx, "UPDATE media_articles SET "+e.set+", updated_at = ? WHERE id = ?", now, id); err != nil {
			return err
		} else if changed == 0 {
			return noArticle(id)
		}
		_, err := tx.Exec(ctx, "DELETE FROM media_signals WHERE article_id = ? AND kind = ?", id, e.withdraws)
		if err == nil && e.gives != "" {
			_, err = tx.Exec(ctx, `INSERT OR IGNORE INTO media_signals (article_id, uuid, kind, updated_at, source_id, category, topics)
				SELECT id, ?, ?, ?, source_id, category, topics FROM media_articles WHERE id = ?`, crow.NewUUID(), e.gives, now, id)
		}
		return err
	})
}

// MarkAllRead marks what passes the query's [Query.Filter] as read, and returns
// how many were not. Clearing a list shows no interest, so it gives no [Signal].
func (l Library) MarkAllRead(ctx context.Context, q Query) (int, error) {
	q.Unread = true
	f := q.Filter()
	return crow.Exec(ctx, l.env.DB, "UPDATE media_articles SET read = 1, updated_at = ? WHERE "+f.SQL(), append([]any{l.env.Stamp()}, f.Args()...)...)
}

// Signals returns up to limit of the latest signals, newest first.
func (l Library) Signals(ctx context.Context, limit int) ([]Signal, error) {
	return crow.All[Signal](ctx, l.env.DB,
		"SELECT kind, updated_at, source_id, category, topics FROM media_signals ORDER BY updated_at DESC, id DESC LIMIT ?", limit)
}
