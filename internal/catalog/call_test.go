package catalog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/catalog"
)

func TestFormsThatAreForgiven(t *testing.T) {
	c := start(t)
	for given, want := range map[string]string{
		`"id":"7"`:                               `"id":7`,
		`"id":"#7"`:                              `"id":7`,
		`"id":7.0`:                               `"id":7`,
		`"minRank":" 3 "`:                        `"min_rank":3`,
		`"min_rank":0,"id":"","style":null`:      `{"title":"x","limit":10}`,
		`"limit":"","done":""`:                   `{"title":"x","limit":10}`,
		`"weight":"-0.5"`:                        `"weight":-0.5`,
		`"style":"APA"`:                          `"style":"apa"`,
		`"style":"Web Article"`:                  `"style":"web_article"`,
		`"done":"False"`:                         `"done":false`,
		`"note":""`:                              `"note":""`,
		`"note":12345678901234567890`:            `"note":"12345678901234567890"`,
		`"note":"[1, 2]"`:                        `"note":"[1, 2]"`,
		`"note":"\ud83d\ude00"`:                  `"note":"😀"`,
		`"tags":["soil","ph"]`:                   `"tags":"soil, ph"`,
		`"tags":"[\"soil\",\"ph\"]"`:             `"tags":"soil, ph"`,
		`"tags":" soil,ph,,PH"`:                  `"tags":"soil, ph"`,
		`"tags":"[draft] soil"`:                  `"tags":"[draft] soil"`,
		`"ids":"[1,\"2\"]"`:                      `"ids":[1,2]`,
		`"ids":"1, 2"`:                           `"ids":[1,2]`,
		`"ids":4`:                                `"ids":[4]`,
		`"extra":"{\"n\":4611686018427387905}"`:  `"extra":{"n":4611686018427387905}`,
		`"steps":{"name":"stir"}`:                `"steps":[{"name":"stir","minutes":5}]`,
		`"steps":["{\"name\":1,\"minutes\":2}"]`: `"steps":[{"name":"1","minutes":2}]`,
	} {
		c.Want(send(c, "kitchen", `{"action":"echo_input","params":{"title":"x",`+given+`}}`), want)
	}
}

func TestMeaningsThatAreRefused(t *testing.T) {
	c := start(t)
	long := strings.Repeat("x", 100_000)
	for given, want := range map[string]string{
		`"id":"seven"`:                    `id must be an integer`,
		`"id":1e30`:                       `id must be an integer`,
		`"limit":-1`:                      `limit must be an integer from 1 to 100, not "-1"`,
		`"limit":0`:                       `limit must be an integer from 1 to 100`,
		`"limit":1.5`:                     `limit must be an integer`,
		`"limit":true`:                    `limit must be an integer`,
		`"limit":[1]`:                     `limit must be a single value, not a list`,
		`"weight":"NaN"`:                  `weight must be a number from -1 to 1`,
		`"style":"apaa"`:                  `style must be one of apa, web_article, not "apaa". Did you mean apa?`,
		`"done":"maybe"`:                  `done must be true or false`,
		`"note":"a\u0000b"`:               `note has a NUL`,
		`"note":"a\ud800b"`:               `note is not valid Unicode`,
		"\"note\":\"a\xffb\"":             `note is not valid Unicode`,
		`"note":"` + long + `"`:           `note is too long: 100000 characters, and the most is 30`,
		`"` + long + `":1`:                `Unknown parameter`,
		`"tag":"a"`:                       `Unknown parameter "tag". Did you mean tags?`,
		`"Title":"y"`:                     `title is given twice`,
		`"ids":[1,2,3,4]`:                 `ids must have from 0 to 3 items`,
		`"ids":[1,0]`:                     `ids[1] must be an integer from 1`,
		`"extra":[1]`:                     `extra must be a JSON object, not a list`,
		`"extra":{"a":"` + long + `"}`:    `extra is too large`,
		`"extra":"{} {}"`:                 `extra is not valid JSON`,
		`"steps":[{"minutes":1}]`:         `steps[0].name is required`,
		`"steps":[{"name":" ","mins":1}]`: `steps[0].name must not be empty`,
	} {
		got := send(c, "kitchen", `{"action":"echo_input","params":{"title":"x",`+given+`}}`)
		c.Want(got, "error: ", want, "Usage: echo_input(title, id?, limit?")
		if len(got) > 400 {
			t.Errorf("the error for %.30s has %d bytes", given, len(got))
		}
	}
}

func TestRouterCalls(t *testing.T) {
	c := start(t)
	for _, row := range [][3]string{
		{"kitchen", `{"action":"crow_echo_input","params":"{\"title\":\"x\"}"}`, `{"title":"x"`},
		{"kitchen", `{"action":"echoInput","title":"x"}`, `{"title":"x"`},
		{"shed", `{"action":"Echo-Input","params":{"title":"x"},"id":2}`, `{"title":"x","id":2,`},
		{"kitchen", `{"action":"open","id":2}`, "kitchen opened 2"},
		{"galley", `{"action":"kitchen_open","id":2,"params":null}`, "kitchen opened 2"},
		{"", `{"action":"open","id":2}`, "shed opened"},
		{"shed", `{"action":"kitchen/open","id":2}`, "kitchen opened 2"},
		{"kitchen", `{"action":"eco_input"}`, `error: Unknown action "eco_input". Did you mean kitchen/echo_input(title, id?`},
		{"shed", `{"action":"xyzzyxyzzy"}`, `error: Unknown action "xyzzyxyzzy". The actions of shed are: open.`},
		{"kitchen", `{"params":{}}`, "error: action is required"},
		{"kitchen", `{"action":"echo_input","params":"{title"}`, "error: params is not valid JSON"},
		{"kitchen", `{"action":"echo_input","params":7}`, "error: params must be a JSON object"},
		{"kitchen", `{"action":"echo_input"}`, "error: title is required"},
	} {
		c.Want(send(c, row[0], row[1]), row[2])
	}
}

func TestFaultsStayInTheirCall(t *testing.T) {
	c := start(t)
	for _, action := range []string{"panic", "break"} {
		c.WantNo(c.Fail(crow.Internal, action, nil), "secret")
	}
	c.Want(c.Call("open", crowtest.Args{"id": 1}), "opened")
}

func TestConfirmTokens(t *testing.T) {
	c := start(t)
	ask := func() string {
		var q catalog.Question
		c.Data("burn", crowtest.Args{"id": 2}, &q)
		return q.Token
	}
	with := func(id int, token string) crowtest.Args { return crowtest.Args{"id": id, "confirm_token": token} }

	first := c.Call("burn", with(2, ""))
	c.WantNo(first, "burnt")
	token := first[len(first)-17 : len(first)-1]
	c.Want(first, "This burns it.", `confirm_token: "`+token+`"`)
	c.Fail(crow.Invalid, "burn", with(3, token))
	c.Fail(crow.Invalid, "boil", with(2, token))
	c.Fail(crow.NotFound, "burn", with(404, token))
	c.Want(c.Another().Call("burn", crowtest.Args{"id": "2", "confirmToken": token}), "burnt 2")
	c.Fail(crow.Invalid, "burn", with(2, token))

	token = ask()
	c.Advance(61 * time.Second)
	c.Want(c.Fail(crow.Invalid, "burn", with(2, token)), "confirm_token", "expired")

	c.Want(c.Call("burn", crowtest.Args{"id": 1}), "burnt 1")
	c.Setenv("CROW_SKIP_CONFIRM_GATES", "1")
	c.Want(c.Call("burn", crowtest.Args{"id": 2}), "burnt 2")
}

func TestActivityLog(t *testing.T) {
	c := start(t).As(crow.Caller{Name: "laptop", Via: "http"})
	c.Call("echo_input", crowtest.Args{"title": "private words"})
	c.Fail(crow.Invalid, "echo_input", crowtest.Args{"private words": 1})
	c.Confirm("burn", crowtest.Args{"id": 2})
	c.Settle()

	calls, err := apptest.Of(c).Catalog.Activity(t.Context(), 10)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, call := range calls {
		got = append(got, fmt.Sprint(call.Caller, " ", call.Via, " ", call.Server, "/", call.Action, " ", call.Outcome))
		if call.At != crow.TimeOf(crowtest.Start) {
			t.Errorf("logged at %v", call.At)
		}
	}
	c.Want(strings.Join(got, "; "), "laptop http kitchen/burn ok; laptop http kitchen/burn asked; "+
		"laptop http kitchen/echo_input invalid; laptop http kitchen/echo_input ok")
	c.WantNo(fmt.Sprint(calls), "private")
}

func TestAConfirmTokenIsForWhatThePreviewSaid(t *testing.T) {
	readers := "only you"
	c := crowtest.New(t, func(*crow.Env) crow.Server {
		return crow.Server{Name: "press", Summary: "Print.", Tools: []crow.Tool{crow.NewGatedTool("crow_print", "Print.", crow.Changes,
			func(context.Context, struct{}) (string, error) { return "Readers: " + readers, nil },
			func(context.Context, struct{}) (crow.Result, error) { return crow.Textf("printed"), nil })}}
	})
	var q catalog.Question
	c.Data("print", nil, &q)
	readers = "everyone"
	c.Want(c.Fail(crow.Invalid, "print", crowtest.Args{"confirm_token": q.Token}), "preview")
}
