package catalog_test

import (
	"context"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

func TestANameStandsForAnID(t *testing.T) {
	c := crowtest.New(t, kitchen(&crow.Result{}), func(*crow.Env) crow.Server {
		return crow.Server{Name: "names", Summary: "Names.", Resolvers: map[string]func(context.Context, string) (crow.ID, error){
			"id": func(_ context.Context, name string) (crow.ID, error) {
				if name == "pantry" {
					return 12, nil
				}
				return 0, crow.Errorf(crow.NotFound, "try pantry")
			},
		}}
	})
	c.Want(c.Call("kitchen_open", crowtest.Args{"id": "pantry"}), "opened 12")
	c.Want(c.Call("kitchen_open", crowtest.Args{"id": "#3"}), "opened 3")
	c.Want(c.Fail(crow.NotFound, "kitchen_open", crowtest.Args{"id": "larder"}), "try pantry")
	c.Want(c.Fail(crow.Invalid, "kitchen_open", crowtest.Args{"id": "1.5"}), "must be an integer")
}
