package crow_test

import (
	"context"
	"fmt"
	"time"

	"github.com/crow-mcp/crow"
)

// A server is a value. crowcmd.Main(calendar) would serve this one.
func Example() {
	calendar := func(env *crow.Env) crow.Server {
		today := func(context.Context, struct{}) (crow.Result, error) {
			return crow.Textf("It is %s.", env.Now().Weekday()), nil
		}
		return crow.Server{
			Name: "calendar", Summary: "Know the day.",
			Tools: []crow.Tool{crow.NewTool("crow_today", "Name the day of the week.", crow.Reads, today)},
		}
	}

	server := calendar(&crow.Env{Now: func() time.Time { return time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC) }})
	result, err := server.Tools[0].Run(context.Background(), &struct{}{})
	fmt.Println(result.Text, err)
	// Output: It is Wednesday. <nil>
}

// A tool is a typed function. Crow checks a call against the tags before it runs.
func ExampleNewTool() {
	type dough struct {
		Flour     int `json:"flour" min:"1" max:"100000" doc:"In grams"`
		Hydration int `json:"hydration" min:"40" max:"120" default:"70" doc:"Per cent"`
	}
	tool := crow.NewTool("crow_dough_water", "Say how much water a dough needs.", crow.Reads,
		func(_ context.Context, in dough) (crow.Result, error) {
			return crow.Textf("%d g of water", in.Flour*in.Hydration/100), nil
		})

	result, err := tool.Run(context.Background(), &dough{Flour: 500, Hydration: 70})
	fmt.Println(result.Text, err)
	// Output: 350 g of water <nil>
}

func ExampleErrorf() {
	err := crow.Errorf(crow.NotFound, "id: there is no recipe #%d", 7)
	fmt.Println(crow.KindOf(err), "-", err)
	// Output: not_found - id: there is no recipe #7
}

func ExampleFilter() {
	course, cook := "soup", "" // the caller named no cook
	filter := crow.Filter{}.AndIf("course = ?", course).AndIf("cook = ?", cook)
	fmt.Println(filter.SQL(), filter.Args())
	// Output: (course = ?) [soup]
}

func ExampleMatch() {
	// SELECT rowid FROM notes_fts WHERE notes_fts MATCH ?
	fmt.Println(crow.Match(`9" tin NOT greased`))
	// Output: "9""" "tin" "NOT" "greased"
}

func ExampleEscapeLike() {
	// SELECT id FROM recipes WHERE title LIKE ? ESCAPE '\'
	fmt.Println(crow.EscapeLike("100% rye") + "%")
	// Output: 100\% rye%
}
