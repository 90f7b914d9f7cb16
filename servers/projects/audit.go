package projects

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// An auditEntry says who did what in a project. It holds no stored text, so
// it can outlive an erasure.
type auditEntry struct {
	ID        crow.ID   `json:"id"`
	ProjectID crow.ID   `json:"project_id"`
	CreatedAt crow.Time `json:"created_at"`
	ContactID crow.ID   `json:"contact_id"`
	Caller    string    `json:"caller"`
	Action    string    `json:"action"`
	Target    string    `json:"target"`
	Detail    string    `json:"detail,omitempty"`
	// Name is that of ContactID, and Subject that of a contact in Target or Detail. Neither is stored.
	Name    string `json:"name,omitempty"`
	Subject string `json:"subject,omitempty"`
}

const (
	auditColumns = "id, project_id, created_at, contact_id, caller, action, target, detail"
	auditOrder   = "created_at DESC, id DESC"
	insertAudit  = `INSERT INTO project_audit_log (project_id, created_at, contact_id, caller, action, target, detail, is_write)
		SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8`
	// repeatSpan is the time within which the same read is entered once.
	repeatSpan = time.Hour
)

func (e auditEntry) item(env *crow.Env) crow.Item {
	return crow.Item{ID: e.ID, Facts: []string{
		env.Clock(e.CreatedAt), e.Action, e.Target, e.Detail, crow.FactIf(e.Subject != "", fmt.Sprintf("%.60q", e.Subject)),
		"by " + person(e.ContactID, e.Name), crow.Fact("caller", e.Caller),
	}}
}

// subject returns the contact whom an entry is about, or zero.
func (e auditEntry) subject() crow.ID {
	for _, found := range mention().FindAllStringSubmatch(e.Target+" "+e.Detail, -1) {
		if found[1] == contactKind {
			id, _ := strconv.Atoi(found[3]) // the pattern admits only a number
			return crow.ID(id)
		}
	}
	return 0
}

// nameEntries sets the names of the people in entries.
func (s server) nameEntries(ctx context.Context, q crow.Querier, entries []auditEntry) error {
	subjects := crow.Map(entries, auditEntry.subject)
	names, err := s.peopleOf(ctx, q, slices.Concat(subjects, crow.Map(entries, func(e auditEntry) crow.ID { return e.ContactID }))...)
	for i, e := range entries {
		entries[i].Name, entries[i].Subject = names[e.ContactID], names[subjects[i]]
	}
	return err
}

func target(kind string, id crow.ID) string { return fmt.Sprintf("%s:%d", kind, id) }

// audit enters a write, in its own transaction, for each of the projects.
func (s server) audit(ctx context.Context, tx crow.Tx, action, target, detail string, projects ...crow.ID) error {
	caller := crow.CallerOf(ctx)
	for _, id := range distinct(projects) {
		if _, err := tx.Exec(ctx, insertAudit, id, s.Stamp(), int64(caller.Contact), caller.Name, action, target, detail, true); err != nil {
			return err
		}
	}
	return nil
}

// auditPast enters an undo or erasure. The journal makes those writes, and lends
// its transaction, so that one which then fails leaves no entry.
func (s server) auditPast(ctx context.Context, kind string, project crow.ID) error {
	tx, ok := ctx.Value((*crow.Tx)(nil)).(crow.Tx)
	if !ok {
		return errors.New("an undo or erasure cannot be audited outside its transaction")
	}
	action, what := kind+".undo", ""
	if item, erasing := ctx.Value(erasureKey{}).(crow.Ref); erasing {
		action, what = item.Kind+".erase", target(item.Kind, item.ID)
	}
	return s.audit(ctx, tx, action, what, "", project)
}

// auditLater enters a read or a refusal, without making the call wait. It leaves
// out one that repeats another within repeatSpan, and what the owner reads in the Nest.
func (s server) auditLater(ctx context.Context, action, target string, projects ...crow.ID) {
	caller, now := crow.CallerOf(ctx), s.Stamp()
	if caller.Via == "nest" && strings.HasSuffix(action, ".read") {
		return
	}
	for _, id := range distinct(projects) {
		s.DB.Later(func(ctx context.Context, tx crow.Tx) error {
			_, err := tx.Exec(ctx, insertAudit+` WHERE NOT EXISTS (SELECT 1 FROM project_audit_log
				WHERE project_id = ?1 AND action = ?5 AND created_at > ?9 AND contact_id = ?3 AND caller = ?4 AND target = ?6)`,
				id, now, int64(caller.Contact), caller.Name, action, target, "", false, now.Add(-repeatSpan))
			return err
		})
	}
}

// distinct returns each id but zero once.
func distinct(ids []crow.ID) []crow.ID {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id crow.ID) bool { return id == 0 })
}

type auditInput struct {
	inProject
	Action string `json:"action,omitempty" max:"100"`
	Limit  int    `json:"limit" min:"1" max:"500" default:"50"`
	crow.Paging
}

func (s server) auditLog(ctx context.Context, in auditInput) (crow.Result, error) {
	if _, err := s.open(ctx, s.DB, in.ProjectID, manageMembers); err != nil {
		return crow.Result{}, err
	}
	p, err := crow.ReadPage[auditEntry](ctx, s.DB, crow.Listing{
		Table: "project_audit_log", Columns: auditColumns, Order: auditOrder, Limit: in.Limit, Offset: in.Offset,
		Filter: crow.Filter{}.And("project_id = ?", in.ProjectID).AndIf("action = ?", in.Action),
	})
	if err == nil {
		err = s.nameEntries(ctx, s.DB, p.Items)
	}
	heading := fmt.Sprintf("%s in the audit log of project #%d.", crow.Count(p.Total, "entry", "entries"), in.ProjectID)
	return p.Result(heading, func(e auditEntry) crow.Item { return e.item(s.Env) }), err
}
