package instances

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

//go:embed pages
var pages embed.FS

const (
	panelPath     = "/dashboard/instances"
	conflictsPath = panelPath + "/conflicts"
	// pageWait is how long the page waits for the other machine to answer a code.
	pageWait = 15 * time.Second
)

// Panel is the Nest's Instances.
func (f *Fleet) Panel() crow.Panel {
	return crow.Panel{
		ID: "instances", Title: "Instances", Icon: "M4 4h16v6H4zM4 14h16v6H4zM8 7h.01M8 17h.01", Files: pages, Waiting: f.waiting,
		Views: []crow.View{
			{Pattern: "GET /", Serve: f.showAll},
			{Pattern: "POST /pair", Serve: f.showCode},
			{Pattern: "POST /join", Serve: f.enterCode},
			{Pattern: "GET /conflicts", Serve: f.showConflicts},
			{Pattern: "POST /conflicts/{id}", Serve: f.resolve},
			{Pattern: "GET /machine/{instance}", Serve: f.showOne},
			acting("expose", "Saved what “%s” may use.", func(v crow.Visit, instance string) (Instance, error) {
				return f.Expose(v.Context(), instance, v.All("only"), v.Get("read_only") != "")
			}),
			acting("sync", "Changed sync with “%s”.", func(v crow.Visit, instance string) (Instance, error) {
				return f.SetSync(v.Context(), instance, v.Get("turn") == "on")
			}),
			acting("pause", "Changed the status of “%s”.", func(v crow.Visit, instance string) (Instance, error) {
				return f.SetPaused(v.Context(), instance, v.Get("turn") == "on")
			}),
			{Pattern: "POST /machine/{instance}/revoke", Serve: f.unpair},
		},
	}
}

// acting returns the view of a form on an instance's page.
func acting(name, done string, act func(v crow.Visit, instance string) (Instance, error)) crow.View {
	return crow.View{Pattern: "POST /machine/{instance}/" + name, Serve: func(v crow.Visit) error {
		in, err := act(v, v.Get("instance"))
		if err != nil {
			return err
		}
		return v.Redirect(in.Path(), crow.Textf(done, in.Name))
	}}
}

// Path is the instance's page in the Nest.
func (in Instance) Path() string { return panelPath + "/machine/" + in.ID }

func (f *Fleet) showAll(v crow.Visit) error {
	r, err := f.roll(v.Context())
	if err != nil {
		return err
	}
	_, conflicts, err := replica.Conflicts(v.Context(), f.env, replica.Query{Limit: 1})
	if err != nil {
		return err
	}
	self := r.self()
	return v.Render("Instances", "list.html", struct {
		Self      Instance
		Others    []Instance
		Conflicts int
	}{self, slices.DeleteFunc(r, func(in Instance) bool { return in.State == own }), conflicts})
}

func (f *Fleet) showCode(v crow.Visit) error {
	offer, err := f.Pair(v.Context(), v.Get("name"))
	if err != nil {
		return err
	}
	return v.Render("Pairing code", "code.html", offer)
}

func (f *Fleet) enterCode(v crow.Visit) error {
	in, err := f.Join(v.Context(), v.Get("code"), v.Get("name"), pageWait)
	if err != nil {
		return err
	}
	return v.Redirect(in.Path(), crow.Textf("Paired with “%s”. It can use nothing here until you say so.", in.Name))
}

func (f *Fleet) showOne(v crow.Visit) error {
	r, err := f.roll(v.Context())
	if err != nil {
		return err
	}
	in, err := named(v.Get("instance"))(r)
	if err != nil {
		return err
	}
	progress, err := replica.StatusOf(v.Context(), f.env.DB, in.Key)
	if err != nil {
		return err
	}
	servers, err := f.env.Actions.List(v.Context())
	if err != nil {
		return err
	}
	return v.Render(in.Name, "machine.html", struct {
		Instance
		Progress replica.Status
		Choices  []choices
	}{in, progress, choicesOf(servers, in.Allowed.Terms().Only)})
}

// choices are the checkboxes of one server.
type choices struct {
	Whole   choice
	Actions []choice
	Open    bool
}

type choice struct {
	Value, Label string
	Ticked       bool
}

func choicesOf(servers []crow.ServerActions, only []string) []choices {
	return crow.Map(servers, func(s crow.ServerActions) choices {
		c := choices{Whole: choice{s.Server, s.Server, slices.Contains(only, s.Server)}}
		for _, action := range s.Actions {
			ticked := slices.Contains(only, s.Server+"/"+action)
			c.Actions, c.Open = append(c.Actions, choice{s.Server + "/" + action, action, ticked}), c.Open || ticked
		}
		return c
	})
}

func (f *Fleet) unpair(v crow.Visit) error {
	if err := v.Confirm("Revoke this machine? Calls and sync stop at once. It keeps what it has already synced."); err != nil {
		return err
	}
	in, err := f.Revoke(v.Context(), v.Get("instance"))
	if err != nil {
		return err
	}
	return v.Redirect(panelPath, crow.Textf("Revoked “%s”.", in.Name))
}

func (f *Fleet) showConflicts(v crow.Visit) error {
	conflicts, total, err := replica.Conflicts(v.Context(), f.env, replica.Query{Limit: crow.PageSize, Offset: v.Offset()})
	if err != nil {
		return err
	}
	return v.Render("Sync conflicts", "conflicts.html", crow.Page[replica.Conflict]{Items: conflicts, Total: total, Offset: v.Offset()})
}

func (f *Fleet) resolve(v crow.Visit) error {
	if err := replica.Resolve(v.Context(), f.env, v.ID("id"), replica.Choice(v.Get("choice"))); err != nil {
		return err
	}
	return v.Redirect(conflictsPath, crow.Textf("Resolved, here and on your other machines."))
}

func (f *Fleet) waiting(ctx context.Context) ([]crow.Approval, error) {
	newest, total, err := replica.Conflicts(ctx, f.env, replica.Query{Limit: 1})
	if err != nil || len(newest) == 0 {
		return nil, err
	}
	return []crow.Approval{{
		Title: crow.Count(total, "sync conflict", "sync conflicts"), Path: conflictsPath, Since: newest[0].FoundAt,
		Detail: fmt.Sprintf("Two machines changed %s apart. Both versions are kept until you choose.", newest[0].Title),
	}}, nil
}
