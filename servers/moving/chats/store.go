package chats

import (
	"cmp"
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

const (
	table = "conversations"
	kind  = "conversation"

	maxTitle      = 500
	maxTranscript = 4_000_000
	// openingLength keeps a conversation to a vector or two, however long it is.
	openingLength = 600
)

// Portable lets conversations travel. A record needs only its transcript.
func Portable(env *crow.Env) crow.Portable {
	return crow.Portable{Table: table, Omit: []string{"opening"}, Arrive: func(r crow.Record) error {
		err := cmp.Or(
			arrival.Stamp(r, "created_at", env.Stamp()),
			arrival.Texts(r, map[string]int{"service": 100, "title": maxTitle, "transcript": maxTranscript}),
			arrival.Required(r, "transcript"), arrival.Between(r, "messages", 1, maxTranscript, 1),
		)
		r.Default(crow.Record{"last_message_at": r["created_at"]})
		r["opening"] = crow.Clip(r.Text("transcript"), openingLength)
		return err
	}}
}

// Undoable gives conversations a trash.
func Undoable() crow.Undoable {
	return crow.Undoable{Table: table, Kind: kind, Text: "transcript", Stamp: "updated_at", Derived: []string{"opening"}}
}

// Collection makes conversations searchable: by any of their words, and by the
// meaning of their title and opening. The transcript is the Sitting because
// that column is not embedded, so years of chats cannot hold up a new memory.
func Collection(env *crow.Env) crow.Collection {
	return crow.Collection{
		Table: table, Kind: kind, Text: []string{"title", "opening", "transcript"}, Labels: []string{"service"},
		Time: "created_at", Sitting: "transcript",
		Show: func(ctx context.Context, ids []crow.ID) ([]crow.Item, error) { return show(ctx, env.DB, ids) },
	}
}

// A row is a stored conversation.
type row struct {
	ID       crow.ID   `json:"id"`
	Service  string    `json:"service"`
	Title    string    `json:"title"`
	Messages int       `json:"messages"`
	Created  crow.Time `json:"created_at"`
	Text     string    `json:"transcript,omitempty"`
}

const headColumns = "id, service, title, messages, created_at"

func (r row) item() crow.Item {
	return crow.Item{ID: r.ID, Time: r.Created, Facts: []string{r.Title, r.Service, crow.Count(r.Messages, "message", "messages")}, Body: r.Text}
}

func show(ctx context.Context, db crow.Querier, ids []crow.ID) ([]crow.Item, error) {
	rows, err := crow.All[row](ctx, db, "SELECT "+headColumns+`, transcript
		FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN conversations ON id = wanted`, crow.JSONList(ids))
	return crow.Map(rows, row.item), err
}
