package projects

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crow-mcp/crow"
)

type deleteInput struct {
	Kind      string  `json:"kind" enum:"project,source,note" also:"type"`
	ID        crow.ID `json:"id"`
	Permanent bool    `json:"permanent,omitempty"`
}

func (in deleteInput) ref() crow.Ref { return crow.Ref{Kind: in.Kind, ID: in.ID} }

// mayDelete returns the project of a live item that the caller may delete. An
// archived project can go as a whole.
func (s server) mayDelete(ctx context.Context, q crow.Querier, in deleteInput) (crow.ID, error) {
	project, err := s.projectOf(ctx, q, in.Kind, in.ID)
	if err != nil {
		return 0, err
	} else if in.Kind == projectKind {
		_, err = s.open(ctx, q, project, deleteProject)
		if err == nil && in.Permanent { // or it would go to the trash, and then be refused
			_, err = s.open(ctx, q, project, manageMembers)
		}
		return project, err
	}
	return project, s.mayWrite(ctx, q, project, shelfOf(in.Kind).write)
}

func (s server) previewDelete(ctx context.Context, in deleteInput) (string, error) {
	sh, about, text := shelfOf(in.Kind), fmt.Sprintf("%s #%d", in.Kind, in.ID), ""
	home, err := s.mayDelete(ctx, s.DB, in)
	switch {
	case in.Permanent && crow.KindOf(err) == crow.NotFound:
		var last crow.Version
		last, err = s.Journal.Removed(ctx, in.ref())
		about, text = "the deleted "+about, last.Text
	case err == nil && mayRead(ctx, s.DB, home, sh.read) == nil:
		text, err = crow.One[string](ctx, s.DB, "SELECT "+sh.text+" FROM "+sh.table+" WHERE id = ?", in.ID)
	}
	about += crow.FactIf(text != "", fmt.Sprintf(" (%q)", crow.Clip(text, 100))) +
		crow.FactIf(in.Kind == projectKind, " with all its sources and notes")
	rest := crow.FactIf(in.Kind == projectKind, " Its backends stop. Its stored files stay, as do the files in its workspace and those of its datasets.") +
		crow.FactIf(in.Kind == sourceKind, " Notes on it stay.")
	if in.Permanent {
		return "This erases " + about + " for good, history included. It cannot be undone. Automatic backups keep it for up to 30 days." + rest, err
	}
	return "This moves " + about + " to the trash for 30 days." + rest, err
}

func (s server) delete(ctx context.Context, in deleteInput) (crow.Result, error) {
	name := fmt.Sprintf("%s #%d", in.Kind, in.ID)
	var home project
	change, err := s.Journal.Change(ctx, "Deleted "+name, func(tx crow.Edit) error {
		id, err := s.mayDelete(ctx, tx, in)
		if err == nil {
			home, err = s.open(ctx, tx, id, membership)
		}
		if err == nil {
			_, err = tx.Exec(ctx, "DELETE FROM "+shelfOf(in.Kind).table+" WHERE id = ?", in.ID)
		}
		if err == nil {
			err = s.settle(ctx, tx)
		}
		if err != nil {
			return err
		}
		return s.audit(ctx, tx, in.Kind+".delete", target(in.Kind, in.ID), "", id)
	})
	if !in.Permanent {
		return crow.Done(in.ID, "Deleted %s. It stays in the trash for 30 days.", name).WithChange(change), err
	}
	if err != nil && crow.KindOf(err) != crow.NotFound { // it may be in the trash already
		return crow.Result{}, err
	}
	if err := s.Journal.Erase(context.WithValue(ctx, erasureKey{}, in.ref()), in.ref()); err != nil {
		return crow.Result{}, err
	}
	if in.Kind == projectKind && home.ID != 0 {
		dir := s.workspaceOf(home).Dir
		_, _ = os.Remove(dir), os.Remove(filepath.Dir(dir)) // only if they are empty
	}
	return crow.Done(in.ID, "Deleted %s for good.", name), nil
}

// erasureKey gives the [crow.Ref] of the item that is being erased.
type erasureKey struct{}
