package crosspost

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	// keyLife is how long a caller's idempotency key is remembered.
	keyLife = 7 * 24 * time.Hour
	// grace is the default delay of a crosspost that nobody asked for by hand.
	grace = 60
)

func pairs() []string {
	return []string{
		"writefreely→mastodon", "gotosocial→mastodon", "pixelfed→mastodon", "funkwhale→mastodon", "peertube→mastodon", "blog→gotosocial",
		"blog→mastodon",
	}
}

func pair(source, target string) string { return source + "→" + target }

func (s server) transforms(context.Context, struct{}) (crow.Result, error) {
	configured := slices.DeleteFunc([]string{mastodon, gotosocial}, func(name string) bool {
		_, err := s.account(name)
		return err != nil
	})
	return crow.JSON(map[string]any{"pairs": pairs(), "configured_targets": configured})
}

type queueInput struct {
	Source   string      `json:"source_app" min:"1" max:"50"`
	SourceID string      `json:"source_post_id" min:"1" max:"200"`
	Post     crow.Object `json:"source_post" max:"1000000"`
	Target   string      `json:"target_app" min:"1" max:"50"`
	Key      string      `json:"idempotency_key" min:"8" max:"200"`
	Trigger  string      `json:"trigger" enum:"manual,on_publish,on_tag" default:"manual"`
	Delay    *int        `json:"delay_seconds,omitempty" max:"86400"`
	Confirm  string      `json:"confirm" enum:"yes"`
}

func (s server) queue(ctx context.Context, in queueInput) (crow.Result, error) {
	e, err := s.draft(ctx, in)
	if err != nil {
		return crow.Result{}, err
	}
	answer := map[string]any{}
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		earlier, err := crow.One[entry](ctx, tx, "SELECT "+columns+` FROM crossposts
			WHERE idempotency_key = ? AND source_app = ? AND target_app = ? AND created_at > ?`, in.Key, e.Source, e.Target, e.CreatedAt.Add(-keyLife))
		if !errors.Is(err, sql.ErrNoRows) {
			e, answer["idempotent_hit"] = earlier, true
			return err
		}
		e.ID, err = tx.Insert(ctx, `INSERT INTO crossposts (uuid, idempotency_key, source_app, source_post_id, target_app, body, status,
			created_at, updated_at, scheduled_at, due_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?9, ?9)`,
			crow.NewUUID(), in.Key, e.Source, e.SourceID, e.Target, e.Body, e.Status, e.CreatedAt, e.ScheduledAt)
		return err
	})
	if err != nil {
		return crow.Result{}, err
	}
	answer["log_id"], answer["status"], answer["transform"] = e.ID, e.Status, pair(e.Source, e.Target)
	answer["scheduled_at"], answer["delay_seconds"] = seconds(e.ScheduledAt), seconds(e.ScheduledAt-e.CreatedAt)
	answer["transformed_preview"] = json.RawMessage(e.Body)
	if _, err := s.account(e.Target); err != nil && e.waits() {
		answer["warning"] = fmt.Sprintf("Crow cannot post this yet: %v. It waits for a day.", err)
	}
	return crow.JSON(answer)
}

// draft checks a request, and returns its entry.
func (s server) draft(ctx context.Context, in queueInput) (entry, error) {
	e := entry{
		Source: strings.ToLower(strings.TrimSpace(in.Source)), Target: strings.ToLower(strings.TrimSpace(in.Target)),
		SourceID: strings.TrimSpace(in.SourceID), CreatedAt: s.Stamp(), Status: ready,
	}
	if !slices.Contains(pairs(), pair(e.Source, e.Target)) {
		return entry{}, crow.Errorf(crow.Invalid, "there is no transform from source_app %.60q to target_app %.60q; there are %s",
			in.Source, in.Target, strings.Join(pairs(), ", "))
	}
	post, err := readSource(e.Source, in.Post)
	if err != nil {
		return entry{}, err
	}
	if e.Source == "blog" {
		own, err := s.publicPost(ctx, e.SourceID)
		if err != nil {
			return entry{}, err
		}
		e.SourceID = fmt.Sprint(own.ID) // a slug can pass to another post
		post.title, post.text = cmp.Or(post.title, own.Title), cmp.Or(post.text, own.Excerpt)
	}
	if e.Body, err = post.status(e.Target); err != nil {
		return entry{}, err
	}
	delay := 0
	if in.Delay != nil {
		delay = *in.Delay
	} else if in.Trigger != "manual" {
		delay = grace
	}
	if delay > 0 {
		e.Status = queued
	}
	e.ScheduledAt = e.CreatedAt.Add(time.Duration(delay) * time.Second)
	return e, nil
}

func (e entry) waits() bool { return e.Status == queued || e.Status == ready }

func seconds(t crow.Time) int64 { return int64(t) / 1000 }
