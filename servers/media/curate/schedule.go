package curate

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/speech"
	"github.com/crow-mcp/crow/servers/memory"
)

// scheduledLife is how long a scheduled briefing is kept, unless it is in a playlist.
const scheduledLife = 90 * 24 * time.Hour

// A Schedule says when a briefing is made, and of what.
type Schedule struct {
	// Cron is empty if there is no schedule.
	Cron        string `json:"cron"`
	Topic       string `json:"topic"`
	MaxArticles int    `json:"max_articles"`
	Voice       string `json:"voice"`
	Enabled     bool   `json:"enabled"`
	// NextRun is zero unless it is Enabled.
	NextRun crow.Time `json:"next_run"`
	LastRun crow.Time `json:"last_run"`
}

// CurrentSchedule returns the one schedule, or else the zero Schedule.
func CurrentSchedule(ctx context.Context, env *crow.Env) (Schedule, error) {
	found, err := crow.All[Schedule](ctx, env.DB,
		"SELECT cron, topic, max_articles, voice, next_run IS NOT NULL AS enabled, next_run, last_run FROM media_briefing_schedule")
	if len(found) == 0 {
		return Schedule{}, err
	}
	return found[0], err
}

type scheduleInput struct {
	Cron string `json:"cron" max:"100" also:"cron_expression"`
	briefingInput
	Enabled bool `json:"enabled" default:"true"`
}

func (c curator) schedule(ctx context.Context, in scheduleInput) (crow.Result, error) {
	next, err := memory.NextRun("cron", in.Cron, c.Now())
	if err != nil {
		return crow.Result{}, err
	}
	text := fmt.Sprintf("Briefing scheduled; %s.", c.TimeFact("next run", next))
	if !in.Enabled {
		next, text = 0, "Briefing schedule saved, and paused."
	}
	if err := speech.Check(c.Env); err != nil && in.Voice != "" {
		text += "\n" + c.noAudio(ctx, err)
	}
	if _, err := crow.Exec(ctx, c.DB, `
		INSERT INTO media_briefing_schedule (id, cron, topic, max_articles, voice, next_run, updated_at) VALUES (1, ?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT DO UPDATE SET cron = ?1, topic = ?2, max_articles = ?3, voice = ?4, next_run = ?5, updated_at = ?6, newest = iif(topic = ?2, newest, 0)`,
		strings.TrimSpace(in.Cron), crow.OneLine(in.Topic), in.MaxArticles, in.Voice, next, c.Stamp()); err != nil {
		return crow.Result{}, err
	}
	s, err := CurrentSchedule(ctx, c.Env)
	return crow.Textf("%s", text).WithData(s), err
}

// fireDue briefs on what has arrived since the last run. Any number of missed
// runs fire once. While none is due it costs one read.
func (c curator) fireDue(ctx context.Context) error {
	s, err := CurrentSchedule(ctx, c.Env)
	if err != nil || !s.Enabled || s.NextRun > c.Stamp() {
		return err
	}
	next, err := memory.NextRun("cron", s.Cron, c.Now())
	if err != nil {
		c.Log.WarnContext(ctx, "the briefing has no further run", "error", err)
	}
	newest, err := NewestID(ctx, c.DB)
	if err != nil {
		return err
	}
	b, err := c.compose(ctx, briefingInput{Topic: s.Topic, MaxArticles: s.MaxArticles},
		crow.Filter{}.And("+id <= ? AND +id > (SELECT newest FROM media_briefing_schedule)", newest))
	if err != nil {
		return err
	}
	b.Scheduled = true
	err = c.DB.Write(ctx, func(tx crow.Tx) error {
		claimed, err := tx.Exec(ctx, "UPDATE media_briefing_schedule SET next_run = ?, last_run = ?, newest = ? WHERE next_run = ?",
			next, c.Stamp(), newest, s.NextRun) // another process may have got there first
		if err != nil || claimed == 0 || len(b.Stories) == 0 {
			return err
		}
		if _, err := tx.Exec(ctx, "DELETE FROM media_briefings WHERE scheduled AND created_at < ? AND NOT "+Held(speech.Briefing, c.Stamp()),
			c.Stamp().Add(-scheduledLife)); err != nil {
			return err
		}
		return b.insert(ctx, tx)
	})
	if err != nil || b.ID == 0 {
		return err
	}
	return c.announce(ctx, b, s.Voice)
}

// announce records a briefing if there is a voice, and notifies the owner whether or not that worked.
func (c curator) announce(ctx context.Context, b Briefing, voice string) error {
	lines := crow.Map(b.Stories, func(s Story) string {
		return fmt.Sprintf("%s (article #%d)", crow.Clip(s.Title, 200), s.Reports[0].ArticleID)
	})
	if voice != "" {
		if _, err := speech.Record(ctx, c.Env, speech.Briefing, b.ID, b.Script, voice); err != nil {
			lines = append(lines, c.noAudio(ctx, err))
		}
	}
	return memory.Notify(context.WithoutCancel(ctx), c.Env, memory.Notice{
		Type: "media", Source: "media", Title: fmt.Sprintf("%s (briefing #%d)", b.Title, b.ID), Body: strings.Join(lines, "\n"),
		URL: fmt.Sprint("/dashboard/media/briefings/", b.ID),
	})
}
