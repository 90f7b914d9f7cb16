package curate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/speech"
)

// A Briefing is a saved roundup of the news.
type Briefing struct {
	ID        crow.ID   `json:"id"`
	Title     string    `json:"title"`
	Topic     string    `json:"topic,omitempty"`
	Scheduled bool      `json:"scheduled"`
	CreatedAt crow.Time `json:"created_at"`
	// HasAudio tells that [speech.Serve] has a recording of it.
	HasAudio bool `json:"has_audio"`
	// Script is the stories as they are read aloud.
	Script  string  `json:"script"`
	Stories []Story `json:"stories"`
}

type briefingRow struct {
	Briefing
	Stored []byte `json:"stored"`
}

const briefingColumns = `id, title, topic, scheduled, created_at, script, CAST(stories AS BLOB) AS stored,
	EXISTS (SELECT 1 FROM media_audio WHERE kind = 'briefing' AND item_id = media_briefings.id) AS has_audio`

// Briefings returns a page of the saved briefings, newest first.
func Briefings(ctx context.Context, env *crow.Env, offset int) (crow.Page[Briefing], error) {
	rows, err := crow.ReadPage[briefingRow](ctx, env.DB, crow.Listing{
		Table: "media_briefings", Columns: briefingColumns, Order: "id DESC", Limit: crow.PageSize, Offset: offset,
	})
	briefings := crow.Map(rows.Items, func(row briefingRow) Briefing {
		err = cmp.Or(err, json.Unmarshal(row.Stored, &row.Stories))
		return row.Briefing
	})
	return crow.Page[Briefing]{Items: briefings, Total: rows.Total, Offset: offset}, err
}

// BriefingByID returns a saved briefing, or a [crow.NotFound] error.
func BriefingByID(ctx context.Context, env *crow.Env, id crow.ID) (Briefing, error) {
	row, err := crow.OneOr[briefingRow](ctx, env.DB, crow.Errorf(crow.NotFound, "briefing #%d not found", id),
		"SELECT "+briefingColumns+" FROM media_briefings WHERE id = ?", id)
	if err == nil {
		err = json.Unmarshal(row.Stored, &row.Stories)
	}
	return row.Briefing, err
}

type briefingInput struct {
	Topic       string `json:"topic,omitempty" max:"500"`
	MaxArticles int    `json:"max_articles" min:"1" max:"20" default:"5"`
	Voice       string `json:"voice,omitempty" max:"100"`
}

func (c curator) brief(ctx context.Context, in briefingInput) (crow.Result, error) {
	b, err := c.compose(ctx, in, crow.Filter{})
	if err != nil {
		return crow.Result{}, err
	}
	if len(b.Stories) == 0 {
		return crow.Textf("No unread articles found%s, so there is no briefing.", crow.FactIf(b.Topic != "", " on that topic")).WithData(b), nil
	}
	if err := c.DB.Write(ctx, func(tx crow.Tx) error { return b.insert(ctx, tx) }); err != nil {
		return crow.Result{}, err
	}
	text := fmt.Sprintf("Briefing saved (id: %d): %s.", b.ID, crow.Count(len(b.Stories), "story", "stories"))
	if in.Voice != "" {
		if r, err := speech.Record(ctx, c.Env, speech.Briefing, b.ID, b.Script, in.Voice); err != nil {
			text += "\n" + c.noAudio(ctx, err)
		} else {
			b.HasAudio, text = true, text+"\n"+r.Describe(ctx, c.Env)
		}
	}
	return crow.Result{Text: text, Items: crow.Map(b.Stories, Story.item), Data: b}, nil
}

// noAudio says why a briefing has no recording.
func (c curator) noAudio(ctx context.Context, err error) string {
	if crow.KindOf(err) == crow.Internal {
		c.Log.ErrorContext(ctx, "cannot record a briefing", "error", err)
		return "No audio: see Crow's log."
	}
	return fmt.Sprintf("No audio: %v.", err)
}

func (s Story) item() crow.Item {
	lead := s.Reports[0]
	item := crow.Item{Kind: library.Kind, ID: lead.ArticleID, Time: lead.PublishedAt, Body: strings.TrimSpace(s.Title + "\n" + s.Summary)}
	item.Facts = []string{crow.Clip(lead.Source, 60), crow.FactIf(len(s.Reports) > 1, fmt.Sprint(len(s.Reports), " sources"))}
	const shown = 5
	for _, r := range s.Reports[1:min(shown, len(s.Reports))] {
		item.Notes = append(item.Notes, fmt.Sprintf("also #%d, %s: %s", r.ArticleID, r.Source, r.Title))
	}
	return item
}

// compose makes a briefing from the unread articles that pass a filter. It may have no stories.
func (c curator) compose(ctx context.Context, in briefingInput, filter crow.Filter) (Briefing, error) {
	b := Briefing{Topic: crow.OneLine(in.Topic), CreatedAt: c.Stamp()}
	articles, err := c.unreadOn(ctx, b.Topic, filter.And("vote >= 0"))
	if err != nil {
		return b, err
	}
	b.Stories = storiesOf(articles)
	b.Stories = b.Stories[:min(in.MaxArticles, len(b.Stories))]
	b.Title = "Briefing" + crow.FactIf(b.Topic != "", " on "+crow.Clip(b.Topic, 100)) + " for " + c.Now().Format("Monday 2 January 2006")
	paragraphs := []string{b.Title + "."}
	for _, s := range b.Stories {
		paragraphs = append(paragraphs, crow.OneLine(fmt.Sprint(sentence(s.Title), " ", sentence(s.Summary), " From ", sentence(strings.Join(s.Sources(), ", ")))))
	}
	b.Script = strings.Join(paragraphs, "\n\n")
	return b, nil
}

// sentence ends a text so that a voice pauses after it.
func sentence(text string) string {
	if text == "" || strings.TrimRight(text, ".!?…。！？") != text {
		return text
	}
	return text + "."
}

func (b *Briefing) insert(ctx context.Context, tx crow.Tx) error {
	stories, err := json.Marshal(b.Stories)
	if err != nil {
		return fmt.Errorf("encode a briefing: %w", err)
	}
	b.ID, err = tx.Insert(ctx, `INSERT INTO media_briefings (uuid, title, topic, scheduled, script, stories, created_at, updated_at)
		VALUES (?, ?, ?, ?, ?, ?, ?7, ?7)`, crow.NewUUID(), b.Title, b.Topic, b.Scheduled, b.Script, string(stories), b.CreatedAt)
	return err
}
