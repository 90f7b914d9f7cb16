package media_test

import (
	"encoding/json"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media"
)

// carry moves every portable row to another Crow by way of JSON, under new ids.
func carry(t *testing.T, from, to *newsroom) {
	ids := map[string]map[int64]any{}
	for _, p := range media.New(to.Env).Portable {
		ids[p.Table] = map[int64]any{}
		err := p.Read(t.Context(), from.Env.DB, crow.Filter{}, func(sent crow.Record) error {
			var r crow.Record
			text, err := json.Marshal(sent)
			if err != nil || json.Unmarshal(text, &r) != nil {
				t.Fatalf("%v does not survive JSON", sent)
			}
			delete(r, "id")
			for column, table := range p.Links {
				r[column] = ids[table][r.Int(column)]
			}
			if p.Relink != nil {
				p.Relink(r, moves{ids: ids})
			}
			return to.Env.DB.Write(t.Context(), func(tx crow.Tx) error {
				if p.Table == "media_digest" {
					return p.Update(t.Context(), tx, 1, r)
				}
				id, err := p.Insert(t.Context(), tx, r)
				ids[p.Table][sent.Int("id")] = int64(id)
				return err
			})
		})
		if err != nil {
			t.Fatal(p.Table, err)
		}
	}
}

type moves struct {
	crow.Moves
	ids map[string]map[int64]any
}

func (m moves) ID(table string, id crow.ID) crow.ID {
	moved, _ := m.ids[table][int64(id)].(int64)
	return crow.ID(moved)
}

func TestMediaTravels(t *testing.T) {
	from := openNewsroom(t)
	to := &newsroom{Crow: crowFetching(t, from.url), t: t}
	from.put("/other", channelOf(itemOf("Stranger", 9)))
	to.Call("media_add_source", crowtest.Args{"url": from.url + "/other"})
	to.Call("media_briefing", nil)
	source := from.follow("/rss", itemOf("Ferry", 1, "<link>https://port.example/ferry</link><category>Boats</category>"), itemOf("Quay", 2))
	gone := from.follow("/gone")
	from.mark(2, "star")
	from.Call("media_briefing", nil)
	from.Call("media_schedule_briefing", crowtest.Args{"cron": "0 7 * * *"})
	from.Call("media_playlist", crowtest.Args{"action": "create", "name": "Commute"})
	for _, kind := range []string{"article", "briefing"} {
		from.Call("media_playlist_items", crowtest.Args{"action": "add", "playlist_id": 1, "item_type": kind, "item_id": 1})
	}
	for _, query := range []crowtest.Args{{"source_id": source, "topics": []string{"boats"}}, {"source_id": gone}} {
		from.Call("media_smart_folders", crowtest.Args{"action": "create", "name": "Crossing", "query": query})
	}
	from.Page(mediaPage+"/sources/2").Submit("Remove", nil).Submit("Confirm", nil)
	from.Page(mediaPage+"/digest").Submit("Save digest", crowtest.Args{"email": "me@example.org", "enabled": true}).Submit("Confirm", nil)
	carry(t, from, to)

	to.wantTitles(crowtest.Args{"starred_only": true, "source_id": 2}, "Ferry")
	to.Want(to.Call("media_list_sources", nil), "never fetched")
	to.Want(to.Call("media_playlist_items", crowtest.Args{"action": "list", "playlist_id": 1}), "article #2", "briefing #2")
	to.Want(to.Call("media_smart_folders", crowtest.Args{"action": "view", "id": 1}), "1 article", "Ferry")
	to.Want(to.Call("media_smart_folders", crowtest.Args{"action": "view", "id": 2}), "0 articles")
	to.Want(to.Call("media_digest_settings", nil), "disabled", "me@example.org")
	to.Want(to.Page(mediaPage+"/briefings").Text, "Next scheduled for")
	briefing := to.Page(mediaPage + "/briefings/2").HTML
	to.Want(briefing, "/articles/2")
	to.WantNo(briefing, "/articles/1")

	to.Want(to.Call("media_refresh", crowtest.Args{"source_id": 2}), "0 new articles")
	from.wantAsked("/rss", 2)
}

func TestFaultyRecordsAreRefused(t *testing.T) {
	n := openNewsroom(t)
	faulty := map[string]crow.Record{
		"media_sources":           {"uuid": "a", "url": "https://a.example", "type": "rss", "name": "A", "interval_min": 0, "created_at": 1, "updated_at": 1},
		"media_articles":          {"uuid": "a", "title": "A", "keys": "[", "created_at": 1, "updated_at": 1},
		"media_briefings":         {"uuid": "a", "title": "A", "topic": "", "scheduled": 0, "script": "", "stories": "[{}]", "created_at": 1, "updated_at": 1},
		"media_briefing_schedule": {"cron": "often", "topic": "", "max_articles": 5, "voice": "", "updated_at": 1},
		"media_folders":           {"uuid": "a", "name": "A", "description": "", "query": `{"fts_query": "a OR b"}`, "created_at": 1, "updated_at": 1},
	}
	for _, p := range media.New(n.Env).Portable {
		err := n.Env.DB.Write(t.Context(), func(tx crow.Tx) error {
			r := crow.Record{"title": "\x00"}
			if faulty[p.Table] != nil {
				r = faulty[p.Table]
			}
			_, err := p.Insert(t.Context(), tx, r)
			return err
		})
		if crow.KindOf(err) != crow.Invalid {
			t.Errorf("%s: %v", p.Table, err)
		}
	}
}
