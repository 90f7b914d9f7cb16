package catalog_test

import (
	"context"
	"errors"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
)

type step struct {
	Name    string `json:"name" max:"20"`
	Minutes int    `json:"minutes" min:"1" max:"600" default:"5"`
}

type everything struct {
	Title  string      `json:"title" max:"30"`
	ID     crow.ID     `json:"id,omitempty"`
	Limit  int         `json:"limit,omitempty" min:"1" max:"100" default:"10"`
	Least  int         `json:"min_rank,omitempty" min:"1" max:"10"`
	Weight float64     `json:"weight,omitempty" min:"-1" max:"1"`
	Style  string      `json:"style,omitempty" enum:"apa,web_article"`
	Done   *bool       `json:"done,omitempty"`
	Note   *string     `json:"note,omitempty" max:"30"`
	Tags   crow.Tags   `json:"tags,omitempty" max:"30"`
	IDs    []crow.ID   `json:"ids,omitempty" max:"3"`
	Extra  crow.Object `json:"extra,omitempty" max:"60"`
	Steps  []step      `json:"steps,omitempty" max:"2"`
}

type target struct {
	ID crow.ID `json:"id"`
}

// kitchen is a server whose tools show what reached them. Its tool "show"
// answers with *shown.
func kitchen(shown *crow.Result) crow.Factory {
	say := func(text string) func(context.Context, target) (crow.Result, error) {
		return func(_ context.Context, in target) (crow.Result, error) { return crow.Textf("%s %d", text, in.ID), nil }
	}
	preview := func(_ context.Context, in target) (string, error) {
		switch in.ID {
		case 404:
			return "", crow.Errorf(crow.NotFound, "no such id")
		case 1:
			return "", nil
		}
		return "This burns it.", nil
	}
	return func(*crow.Env) crow.Server {
		return crow.Server{Name: "kitchen", Aliases: []string{"galley"}, Summary: "Cook.", Tools: []crow.Tool{
			crow.NewTool("crow_echo_input", "Echo.", crow.Reads, func(_ context.Context, in everything) (crow.Result, error) { return crow.JSON(in) }),
			crow.NewTool("crow_kitchen_open", "Open.", crow.Reads, say("kitchen opened")),
			crow.NewGatedTool("crow_burn", "Burn.", crow.Changes, preview, say("burnt")),
			crow.NewGatedTool("crow_boil", "Boil.", crow.Changes, preview, say("boiled")),
			crow.NewTool("crow_panic", "Panic.", crow.Reads, func(context.Context, struct{}) (crow.Result, error) { panic("secret") }),
			crow.NewTool("crow_break", "Break.", crow.Reads, func(context.Context, struct{}) (crow.Result, error) {
				return crow.Result{}, errors.New("secret")
			}),
			crow.NewTool("crow_show", "Show.", crow.Reads, func(_ context.Context, in crow.Paging) (crow.Result, error) {
				r := *shown
				if r.Offset = in.Offset; r.Items != nil {
					r.Total, r.Items = len(r.Items), r.Items[min(in.Offset, len(r.Items)):]
				}
				return r, nil
			}),
		}}
	}
}

func shed(*crow.Env) crow.Server {
	return crow.Server{Name: "shed", Summary: "Store.", Tools: []crow.Tool{
		crow.NewTool("crow_open", "Open.", crow.Reads, func(context.Context, target) (crow.Result, error) { return crow.Textf("shed opened"), nil }),
	}}
}

func start(t *testing.T) *crowtest.Crow { return crowtest.New(t, kitchen(&crow.Result{}), shed) }

// send makes a router call and returns its text, with "error: " before an error's.
func send(c *crowtest.Crow, category, envelope string) string {
	reply := apptest.Of(c).Catalog.Dispatch(c.Context(), category, []byte(envelope))
	if reply.Err != nil {
		return "error: " + reply.Text
	}
	return reply.Text
}
