package chats

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// Tools returns the tools that find, read and delete conversations.
func Tools(env *crow.Env) []crow.Tool {
	t := tools{env}
	return []crow.Tool{
		crow.NewTool("crow_find_conversations", "Search or list imported chats.", crow.Reads, t.find).
			WithHelp("Look through old conversations from a ChatGPT or Claude export.\n" +
				"Without a query, the newest come first."),
		crow.NewTool("crow_get_conversation", "Read an imported chat.", crow.Reads, t.get).
			WithHelp("The transcript of a past ChatGPT or Claude conversation. A long one comes in parts: pass the offset that the answer gives."),
		crow.NewGatedTool("crow_delete_conversation", "Delete an imported chat.", crow.Changes, t.previewDelete, t.delete).
			WithHelp("Moves a past conversation to the trash for 30 days. A later import does not bring it back."),
	}
}

type tools struct{ *crow.Env }

type findInput struct {
	Query string `json:"query,omitempty" max:"500"`
	Limit int    `json:"limit" min:"1" max:"50" default:"10"`
	crow.Paging
}

func (t tools) find(ctx context.Context, in findInput) (crow.Result, error) {
	if in.Query == "" {
		page, err := crow.ReadPage[row](ctx, t.DB, crow.Listing{
			Table: table, Columns: headColumns, Order: "created_at DESC, id DESC", Limit: in.Limit, Offset: in.Offset,
		})
		return page.Result(crow.Count(page.Total, kind, table)+".", row.item), err
	}
	hits, err := t.Search.Find(ctx, crow.Query{Table: table, Text: in.Query, Limit: in.Limit, Offset: in.Offset})
	if err != nil {
		return crow.Result{}, err
	}
	items, err := show(ctx, t.DB, hits.IDs)
	return crow.Result{Text: "Found " + crow.Count(hits.Total, kind, table) + ".", Items: items, Total: hits.Total, Offset: in.Offset, Focus: in.Query}, err
}

type getInput struct {
	crow.ByID
	crow.Paging
}

// partLength is the characters of a transcript that one call reads.
const partLength = crow.Budget * 8 / 10

func (t tools) get(ctx context.Context, in getInput) (crow.Result, error) {
	r, err := t.byID(ctx, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	whole, text := r, []rune(r.Text)
	from, to := min(in.Offset, len(text)), min(in.Offset+partLength, len(text))
	r.Text = string(text[from:to])
	heading := fmt.Sprintf("Characters %d to %d of %d.", from, to, len(text))
	if to < len(text) {
		heading += fmt.Sprintf(" For more, call again with offset=%d.", to)
	}
	return crow.Result{Text: heading, Items: []crow.Item{r.item()}, Whole: true, Data: whole}, nil
}

func (t tools) byID(ctx context.Context, id crow.ID) (row, error) {
	return crow.OneOr[row](ctx, t.DB, errMissing(id), "SELECT "+headColumns+", transcript FROM conversations WHERE id = ?", id)
}

func errMissing(id crow.ID) error {
	return crow.Errorf(crow.NotFound, "id: there is no conversation #%d", id)
}

func (t tools) previewDelete(ctx context.Context, in crow.ByID) (string, error) {
	r, err := t.byID(ctx, in.ID)
	return fmt.Sprintf("This moves conversation #%d, %.100q, to the trash for 30 days.", in.ID, r.Title), err
}

func (t tools) delete(ctx context.Context, in crow.ByID) (crow.Result, error) {
	change, err := t.Journal.Change(ctx, fmt.Sprintf("Deleted conversation #%d", in.ID), func(tx crow.Edit) error {
		deleted, err := tx.Exec(ctx, "DELETE FROM conversations WHERE id = ?", in.ID)
		if err == nil && deleted == 0 {
			return errMissing(in.ID)
		}
		return err
	})
	return crow.Done(in.ID, "Conversation #%d deleted. It stays in the trash for 30 days.", in.ID).WithChange(change), err
}
