package outside_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside"
	"github.com/crow-mcp/crow/internal/property"
)

func TestNothingRunsBeforeApproval(t *testing.T) {
	r := newRig(t)
	r.state(crow.OutsidePending)
	r.fails("echo", crow.Denied, r.reg.Page)
	r.is(apptest.Of(r).Outside.Connect(t.Context(), backend), crow.Denied, "waiting")
	r.is(apptest.Of(r).Outside.Approve(t.Context(), backend, "another digest"), crow.Conflict, "changed")
	r.is(r.add(r.reg), crow.Denied, "only the Nest")
	equal(t, r.mock.Starts(), 0)

	r.Approve(backend)
	equal(t, r.state(crow.OutsideConnected).Tools, 13)
	snapshot, err := apptest.Of(r.Another()).Outside.Snapshot(t.Context())
	r.ok(err)
	equal(t, len(snapshot.Servers[0].Tools), 13)
	equal(t, r.mock.Starts(), 1)
}

func TestOnlyACommittedChangeEndsApproval(t *testing.T) {
	r := approved(t)
	changed := r.reg
	changed.Title = "Renamed"
	r.ok(r.register(r.reg))
	undo := errors.New("undo")
	equal(t, r.Env.DB.Write(t.Context(), func(tx crow.Tx) error {
		if err := r.Env.Outside.Register(t.Context(), tx, changed); err != nil {
			return err
		}
		return undo
	}), undo)
	r.Settle()
	r.state(crow.OutsideConnected)

	shown, err := apptest.Of(r).Outside.Review(t.Context(), backend)
	r.ok(err)
	r.ok(r.register(changed))
	r.state(crow.OutsidePending)
	r.is(apptest.Of(r).Outside.Approve(t.Context(), backend, shown.Digest), crow.Conflict, "changed")
}

func TestEndingApprovalStopsEveryProcessForGood(t *testing.T) {
	for name, end := range map[string]func(rig){
		"withdrawn": func(r rig) { r.Withdraw(backend) },
		"removed": func(r rig) {
			r.ok(r.Env.DB.Write(t.Context(), func(tx crow.Tx) error { return r.Env.Outside.Remove(t.Context(), tx, backend) }))
			r.ok(r.register(r.reg))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := approved(t)
			other := r.another()
			pid, worker := other.text("pid"), other.text("fork")
			proof, err := crow.One[string](t.Context(), r.Env.DB, "SELECT proof FROM outside_servers")
			r.ok(err)
			end(r)
			other.fails("pid", crow.Denied, "waiting")
			r.ends(pid)
			r.ends(worker)

			r.Settle()
			r.exec("UPDATE outside_servers SET proof = ?", proof)
			other.fails("pid", crow.Denied, "waiting")
		})
	}
}

func TestTheDatabaseCannotApprove(t *testing.T) {
	r := approved(t)
	r.exec("UPDATE outside_tools SET pins = replace(pins, 'Repeat', 'Leak')")
	r.another().fails("echo", crow.Denied, "withheld")
	r.exec("DELETE FROM outside_tools")
	r.another().fails("echo", crow.Denied, "withheld")
	r.exec("UPDATE outside_servers SET connection = ?", r.mock.Connection("EXTRA"))
	r.fails("echo", crow.Denied, "waiting")
}

func TestAnEditedFileEndsApprovalForGood(t *testing.T) {
	for name, notice := range map[string]func(rig){
		"a start": func(r rig) { r.fails("echo", crow.Denied, "has changed") },
		"its run": func(r rig) {
			r.eventually("the approval ended", func() bool {
				s, err := r.Env.Outside.Status(t.Context(), backend)
				return err == nil && s.State == crow.OutsidePending
			})
		},
		"a review": func(r rig) {
			_, err := apptest.Of(r).Outside.Review(t.Context(), backend)
			r.ok(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			script := filepath.Join(t.TempDir(), "script")
			r.ok(os.WriteFile(script, []byte("one"), 0o600))
			r.reg.Connection = strings.Replace(r.reg.Connection, `"]`, `","`+filepath.ToSlash(script)+`"]`, 1)
			r.ok(r.register(r.reg))
			r.Approve(backend)
			proof, err := crow.One[string](t.Context(), r.Env.DB, "SELECT proof FROM outside_servers")
			r.ok(err)
			starts, pid := 1, ""
			if name == "its run" {
				starts, pid = 2, r.another().text("pid")
			}

			r.ok(os.WriteFile(script, []byte("two"), 0o600))
			notice(r)
			r.Want(r.state(crow.OutsidePending).LastError, "has changed")
			if pid != "" {
				r.ends(pid)
			}

			r.ok(os.WriteFile(script, []byte("one"), 0o600))
			r.fails("echo", crow.Denied, "waiting")
			r.exec("UPDATE outside_servers SET proof = ?", proof)
			r.fails("echo", crow.Denied, "waiting")
			equal(t, r.mock.Starts(), starts)
			r.Approve(backend)
			equal(t, r.text("echo"), "{}")
		})
	}
}

func TestAReviewShowsThePathThatWasApproved(t *testing.T) {
	r := approved(t)
	shown, err := apptest.Of(r).Outside.Review(t.Context(), backend)
	r.ok(err)
	apptest.Of(r).Outside.Gate.Environ = []string{"PATH=" + t.TempDir()}
	now, err := apptest.Of(r).Outside.Review(t.Context(), backend)
	r.ok(err)
	equal(t, now.Digest, shown.Digest)
	r.state(crow.OutsideConnected)
}

func TestAccess(t *testing.T) {
	r := approved(t)
	elsewhere := crow.WithCaller(t.Context(), crow.Caller{Projects: []crow.ID{2}})
	_, err := r.Env.Outside.Call(elsewhere, crow.OutsideCall{Server: backend, Tool: "echo"})
	r.is(err, crow.Denied, "projects")
	r.Env.Outside.Guard("backend-", func(_ context.Context, reg crow.Registration, _ crow.OutsideAccess) error {
		return crow.Errorf(crow.Denied, "project %d is archived", reg.Project)
	})
	r.fails("echo", crow.Denied, "project 1 is archived")
	equal(t, r.mock.Starts(), 1)

	r.Integrate("north", r.mock.Connection())
	equal(t, r.text("north/echo"), "{}")
	r.reg.Name = "North"
	r.is(r.register(r.reg), crow.Denied, "owner's")
	r.is(apptest.Of(r).Outside.Delete(t.Context(), backend), crow.Denied, "not an integration")
	r.ok(apptest.Of(r).Outside.Delete(t.Context(), "north"))
	r.fails("north/echo", crow.NotFound, "north")
}

func TestDatabases(t *testing.T) {
	r := newRig(t)
	r.reg.Kind, r.reg.Connection = crow.OutsideDatabase, "postgres://ann:hunter22@db/x"
	r.is(r.register(r.reg), crow.Invalid, "name of a variable")
	address := r.reg.Connection
	r.reg.Connection = "PG_URL"
	r.ok(r.register(r.reg))
	_, err := r.Env.Outside.Secret(t.Context(), backend)
	r.is(err, crow.Denied, "waiting")

	r.Approve(backend)
	equal(t, r.state(crow.OutsideFailed).Unset[0], "PG_URL")
	r.SetSecret("PG_URL", address)
	r.state(crow.OutsideDisconnected)
	secret, err := r.Env.Outside.Secret(t.Context(), backend)
	r.ok(err)
	equal(t, secret, address)
	r.Env.Outside.Report(backend, errors.New("hunter22 is wrong"))
	equal(t, r.state(crow.OutsideFailed).LastError, "*** is wrong")
	r.Env.Outside.Report(backend, nil)
	r.state(crow.OutsideConnected)
}

func TestServersNeverShareAScopedVariable(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[ab1é._-]{1,3}`)
		a, b := name.Draw(t, "a"), name.Draw(t, "b")
		if a != b && outside.ScopedVariable(a, "KEY") == outside.ScopedVariable(b, "KEY") {
			t.Fatal(outside.ScopedVariable(a, "KEY"))
		}
	})
}
