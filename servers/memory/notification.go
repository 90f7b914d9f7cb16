package memory

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const notificationColumns = `id, type, title, body, source, priority, action_url, CAST(metadata AS BLOB) AS metadata,
	schedule_id, firings, is_read, is_dismissed, snoozed_until, expires_at, created_at`

// A notification is something that waits for the owner's attention.
type notification struct {
	ID           crow.ID     `json:"id"`
	Type         string      `json:"type"`
	Title        string      `json:"title"`
	Body         string      `json:"body,omitempty"`
	Source       string      `json:"source"`
	Priority     string      `json:"priority"`
	ActionURL    string      `json:"action_url,omitempty"`
	Metadata     crow.Object `json:"metadata,omitempty"`
	ScheduleID   crow.ID     `json:"schedule_id,omitempty"`
	Firings      int         `json:"firings"`
	Read         bool        `json:"is_read"`
	Dismissed    bool        `json:"is_dismissed"`
	SnoozedUntil crow.Time   `json:"snoozed_until"`
	ExpiresAt    crow.Time   `json:"expires_at"`
	CreatedAt    crow.Time   `json:"created_at"`
}

// keptNotifications is the number above which those that the owner has seen are dropped.
const keptNotifications = 500

// notify stores a notification. It makes room by dropping expired ones, then
// the oldest dismissed, then the oldest read. Unread ones stay.
func notify(ctx context.Context, tx crow.Tx, n notification) (crow.ID, error) {
	if _, err := tx.Exec(ctx, "DELETE FROM notifications WHERE expires_at <= ?", n.CreatedAt); err != nil {
		return 0, err
	}
	if _, err := tx.Exec(ctx, `
		DELETE FROM notifications WHERE id IN (
			SELECT id FROM notifications WHERE is_dismissed OR is_read ORDER BY is_dismissed DESC, created_at
			LIMIT max(0, (SELECT count(*) FROM notifications) + 1 - ?))`, keptNotifications); err != nil {
		return 0, err
	}
	return tx.Insert(ctx, `
		INSERT INTO notifications (type, title, body, source, priority, action_url, metadata, schedule_id, expires_at, created_at, uuid)
		VALUES (?, ?, nullif(?, ''), ?, ?, nullif(?, ''), nullif(?, ''), ?, ?, ?, ?)`,
		n.Type, n.Title, n.Body, n.Source, n.Priority, n.ActionURL, string(n.Metadata), n.ScheduleID, n.ExpiresAt, n.CreatedAt, crow.NewUUID())
}

// unexpired lets through the notifications that still exist for the owner.
func (s server) unexpired() crow.Filter {
	return crow.Filter{}.And("expires_at IS NULL OR expires_at > ?", s.Stamp())
}

// inMinutes returns the time that many minutes from now, or none for zero.
func (s server) inMinutes(minutes int) crow.Time {
	if minutes == 0 {
		return 0
	}
	return s.Stamp().Add(time.Duration(minutes) * time.Minute)
}

type createNotificationInput struct {
	Title            string      `json:"title" max:"500"`
	Body             string      `json:"body,omitempty" max:"5000" also:"message"`
	Type             string      `json:"type" max:"50" default:"reminder"`
	Priority         string      `json:"priority" enum:"low,normal,high" default:"normal"`
	ActionURL        string      `json:"action_url,omitempty" max:"1000"`
	Metadata         crow.Object `json:"metadata,omitempty" max:"10000"`
	ExpiresInMinutes int         `json:"expires_in_minutes,omitempty" max:"999999"`
}

func (s server) createNotification(ctx context.Context, in createNotificationInput) (crow.Result, error) {
	id, err := s.notifyIfWanted(ctx, notification{
		Type: in.Type, Title: in.Title, Body: in.Body, Source: "mcp:ai", Priority: in.Priority, ActionURL: in.ActionURL,
		Metadata: in.Metadata, ExpiresAt: s.inMinutes(in.ExpiresInMinutes),
	})
	if err == nil && id == 0 {
		return crow.Textf("Nothing was stored: the type %q is switched off in crow_notification_settings.", in.Type), nil
	}
	return crow.Done(id, "Notification created (id: %d).", id), err
}

type checkNotificationsInput struct {
	UnreadOnly bool   `json:"unread_only" default:"true"`
	Type       string `json:"type,omitempty" max:"50"`
	Limit      int    `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

func (s server) checkNotifications(ctx context.Context, in checkNotificationsInput) (crow.Result, error) {
	filter := s.unexpired().AndIf("type = ?", in.Type)
	if in.UnreadOnly {
		filter = filter.And("NOT is_read AND NOT is_dismissed AND ifnull(snoozed_until, 0) <= ?", s.Stamp())
	}
	p, err := crow.ReadPage[notification](ctx, s.DB, crow.Listing{
		Table: "notifications", Columns: notificationColumns, Order: "priority = 'high' DESC, priority = 'low', created_at DESC, id DESC",
		Filter: filter, Limit: in.Limit, Offset: in.Offset,
	})
	return p.Result(crow.Count(p.Total, "notification", "notifications")+".", s.notificationItem), err
}

func (s server) notificationItem(n notification) crow.Item {
	return crow.Item{
		ID:   n.ID,
		Time: n.CreatedAt,
		Facts: []string{
			n.Type, crow.FactIf(n.Priority != "normal", n.Priority+" priority"), crow.Fact("schedule", n.ScheduleID),
			crow.FactIf(n.Firings > 1, fmt.Sprintf("fired %d times", n.Firings)), crow.FactIf(n.Dismissed, "dismissed"),
			crow.FactIf(n.SnoozedUntil > s.Stamp(), s.TimeFact("snoozed until", n.SnoozedUntil)), s.TimeFact("expires", n.ExpiresAt),
		},
		Body:  strings.TrimSpace(n.Title + "\n" + n.Body),
		Notes: []string{crow.Fact("link", n.ActionURL), crow.Fact("metadata", string(n.Metadata))},
	}
}
