package curate

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/speech"
	"github.com/crow-mcp/crow/servers/memory"
)

// Portable lets briefings, their schedule, playlists and folders travel. They
// come after [library.Portable], and each after what it links to.
func Portable(env *crow.Env) []crow.Portable {
	return []crow.Portable{
		{Table: "media_briefings", Arrive: briefingArrives, Leave: library.DropLogins, Relink: relinkBriefing},
		{Table: "media_briefing_schedule", Key: []string{"id"}, Omit: []string{"last_run", "newest"}, Arrive: of(env).scheduleArrives},
		{Table: "media_playlists", Arrive: nameArrives},
		{
			Table: "media_playlist_items", Omit: []string{"kind", "item_id"}, Arrive: entryArrives, Leave: entryLeaves,
			Links: map[string]string{"playlist_id": "media_playlists", "article_id": library.Table, "briefing_id": "media_briefings"},
		},
		{Table: "media_folders", Links: map[string]string{"source_id": library.SourcesTable}, Arrive: folderArrives, Leave: folderLeaves},
	}
}

func nameArrives(r crow.Record) error {
	return r.Within(map[string]int{"name": 500, "description": 2000})
}

func briefingArrives(r crow.Record) error {
	var stories []Story
	if json.Unmarshal([]byte(r.Text("stories")), &stories) != nil || slices.ContainsFunc(stories, func(s Story) bool { return len(s.Reports) == 0 }) {
		return crow.Errorf(crow.Invalid, "stories must be a JSON list of stories, each with its reports")
	}
	return r.Within(map[string]int{"title": 500, "topic": 500})
}

func relinkBriefing(r crow.Record, to crow.Moves) {
	var stories []Story
	if json.Unmarshal([]byte(r.Text("stories")), &stories) != nil {
		return
	}
	for _, s := range stories {
		for i, report := range s.Reports {
			s.Reports[i].ArticleID = to.ID(library.Table, report.ArticleID)
		}
	}
	text, _ := json.Marshal(stories) // it has just been decoded
	r["stories"] = string(text)
}

// entryLeaves gives a row from the journal the generated column by which its item travels.
func entryLeaves(r crow.Record) {
	if kind := r.Text("kind"); kind != "" {
		r[kind+"_id"] = r["item_id"]
	}
}

// folderLeaves does the same for a folder's source.
func folderLeaves(r crow.Record) {
	var query Conditions
	if json.Unmarshal([]byte(r.Text("query")), &query) == nil && query.SourceID != 0 {
		r["source_id"] = int64(query.SourceID)
	}
}

func (c curator) scheduleArrives(r crow.Record) error {
	next, err := memory.NextRun("cron", r.Text("cron"), c.Now())
	if r["id"] = int64(1); r["next_run"] != nil { // else it is paused
		r["next_run"] = int64(next)
	}
	return cmp.Or(err, r.Within(map[string]int{"cron": 100, "topic": 500, "voice": 100}))
}

func entryArrives(r crow.Record) error {
	r["kind"], r["item_id"] = speech.Article, r["article_id"]
	if r["article_id"] == nil {
		r["kind"], r["item_id"] = speech.Briefing, r["briefing_id"]
	}
	delete(r, "article_id")
	delete(r, "briefing_id")
	if r["item_id"] == nil {
		return crow.Errorf(crow.Invalid, "the article or briefing of playlist item %.60q is missing", r.Text("title"))
	}
	return r.Within(nil)
}

// noSource is an id that no source has. A folder whose source is gone must stay empty, not take in every source.
const noSource = math.MaxInt32

func folderArrives(r crow.Record) error {
	var query Conditions
	if err := json.Unmarshal([]byte(r.Text("query")), &query); err != nil {
		return crow.Errorf(crow.Invalid, "query is not a folder's conditions: %w", err)
	}
	if query.SourceID != 0 {
		query.SourceID = crow.ID(cmp.Or(r.Int("source_id"), noSource))
	}
	r["query"] = query.String()
	delete(r, "source_id")
	return cmp.Or(query.checkText(), nameArrives(r))
}
