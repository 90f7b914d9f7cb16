package memory_test

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
)

func TestSearchTakesTextAsPeopleTypeIt(t *testing.T) {
	for content, queries := range map[string][]string{
		"train at 06:20, platform C/4":     {"06:20", "C/4", `platform "C`, "train AND"},
		"游泳池星期一关闭":                         {"星期一", "关闭"},
		"The kiln is reserved for Tuesday": {"when did we reserve that kiln?"},
		"Omar goes running by the canal":   {"run"},
	} {
		c := start(t)
		id := store(c, content)
		for _, query := range queries {
			wantIDs(t, c.Call("search_memories", args{"query": query}), id)
		}
		c.Want(c.Call("search_memories", args{"query": "who sells the best saffron?"}), "nothing fits")
	}
}

func TestAQuestionFindsItsAnswerFirstAmongOthers(t *testing.T) {
	c := start(t)
	store(c, "When did we last paint that fence?")
	answer := store(c, "The kiln is reserved for Tuesday")
	store(c, "We reserved a table for Sunday")
	store(c, "The kiln shelves need a wash")
	var found crow.Page[crow.Item]
	c.Data("search_memories", args{"query": "when did we reserve that kiln?"}, &found)
	if len(found.Items) == 0 || found.Items[0].ID != answer {
		t.Errorf("found %v", found.Items)
	}
}

func TestSearchFiltersAndPages(t *testing.T) {
	c := start(t)
	plain := store(c, "compost heap", "importance", 3)
	goal := store(c, "compost bin", "category", "goal", "importance", 8, "project_id", 3, "instance_id", "pi",
		"tags", "garden", "source", "chat", "context", "spring plans")
	for _, filter := range []args{{"category": "goal"}, {"min_importance": 8}, {"project_id": 3}, {"instance_id": "pi"}} {
		filter["query"], filter["limit"] = "compost", 1
		text := c.Call("search_memories", filter)
		wantIDs(t, text, goal)
		c.Want(text, "goal", "importance: 8", "garden", "chat", "spring plans", "2027-03-10")
	}
	wantIDs(t, c.Call("search_memories", args{"query": "garden", "semantic": false}), goal)
	wantIDs(t, c.Call("search_memories", args{"query": "compost bin", "offset": 1}), plain)
}

func TestTheNamesThatModelsGuessAreTaken(t *testing.T) {
	c := start(t)
	c.Want(c.Call("store_memory", args{"text": "The kiln is reserved", "tags": "clay"}), "(id: 1")
	c.Want(c.Call("deep_recall", args{"query": "kiln"}), "is reserved")
	wantIDs(t, c.Call("recall_by_context", args{"query": "kiln"}), 1)
	wantIDs(t, c.Call("list_memories", args{"tags": []string{"clay"}}), 1)
	c.Want(c.Fail(crow.Invalid, "deep_recall", args{"query": "kiln", "topic": "oven"}), "topic is given twice")
}

func TestRecallReadsAllOfItsText(t *testing.T) {
	c := start(t)
	own := store(c, "The accordion needs tuning", "context", "music")
	lab := store(c, "A pupil built an accordion", "source", "maker-lab")
	const text = "today seems quiet enough for sorting through several boxes, shelves, drawers, cupboards, trunks and one accordion"
	wantIDs(t, c.Call("recall_by_context", args{"context": text}), own)
	wantIDs(t, c.Call("recall_by_context", args{"context": "pupil", "include_maker_lab": true}), lab)
}

func TestEverySearchCountsAsAnAccess(t *testing.T) {
	c := start(t)
	id := store(c, "quince jelly")
	c.Call("search_memories", args{"query": "quince"})
	c.Call("recall_by_context", args{"context": "quince"})
	c.Call("deep_recall", args{"topic": "quince"})
	c.Call("list_memories", nil)
	c.Settle()
	c.Want(c.Call("get_memory", args{"id": id}), `"access_count":3`)
}

// shelf is another server: it has notes, and posts that cannot be shown.
func shelf(env *crow.Env) crow.Server {
	const tables = `
		CREATE TABLE research_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT, project_id INTEGER);
		CREATE TABLE blog_posts (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT);`
	type note struct {
		Body string `json:"body" max:"100"`
	}
	return crow.Server{
		Name: "shelf", Summary: "Notes and posts.",
		Files: fstest.MapFS{"migrations/1.sql": {Data: []byte(tables)}},
		Tools: []crow.Tool{crow.NewTool("crow_shelve", "Add a note.", crow.Adds, func(ctx context.Context, in note) (crow.Result, error) {
			id, err := crow.Insert(ctx, env.DB, "INSERT INTO research_notes (body, project_id) VALUES (?, 2)", in.Body)
			return crow.Textf("Added (id: %d).", id), err
		})},
		Collections: []crow.Collection{
			{Table: "research_notes", Kind: "note", Text: []string{"body"}, Project: "project_id"},
			{Table: "blog_posts", Text: []string{"body"}, Show: func(context.Context, []crow.ID) ([]crow.Item, error) {
				return nil, errors.New("out of order")
			}},
		},
	}
}

func TestDeepRecallCoversEveryServer(t *testing.T) {
	c := crowtest.New(t, memory.New, shelf)
	store(c, "otters near the weir")
	c.Create("shelve", args{"body": "otters eat crayfish"})

	c.Want(c.Call("deep_recall", args{"topic": "otters"}), "[memory #1]", "[note #1]", "crayfish",
		"Searched: memories, research_notes.", "Could not search: blog_posts.")
	for _, narrow := range []args{
		{"project_id": 2}, {"min_importance": 6}, {"include_sources": []string{"research_notes", "research_sources"}},
	} {
		narrow["topic"] = "otters"
		text := c.Call("deep_recall", narrow)
		c.Want(text, "[note #1]")
		c.WantNo(text, "[memory", "research_sources")
	}
	c.Fail(crow.Internal, "deep_recall", args{"topic": "otters", "include_sources": []string{"blog_posts"}})
}

func TestRegenerateEmbeddingsSaysThereIsNoModel(t *testing.T) {
	c := start(t)
	c.Want(c.Call("regenerate_embeddings", args{"id_list": []int{1}}), "Nothing was embedded", "keywords only")
}
