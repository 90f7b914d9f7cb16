package projects

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

type registerInput struct {
	Name       string    `json:"name" max:"500"`
	Type       string    `json:"backend_type" enum:"mcp_server,sqlite,postgres,mysql" default:"mcp_server"`
	ProjectID  crow.ID   `json:"project_id,omitempty"`
	Connection string    `json:"connection_ref" max:"5000"`
	Tags       crow.Tags `json:"tags,omitempty" max:"500"`
}

func (s server) registerBackend(ctx context.Context, in registerInput) (crow.Result, error) {
	if err := s.mayWrite(ctx, s.DB, in.ProjectID, manageMembers); err != nil {
		return crow.Result{}, err
	}
	connection, err := s.connectionOf(ctx, in)
	if err != nil {
		return crow.Result{}, err
	}
	b, change, err := s.addBackend(ctx, backend{ProjectID: in.ProjectID, Name: in.Name, Type: in.Type, Connection: connection, Tags: in.Tags}, manageMembers)
	if err != nil {
		return crow.Result{}, err
	}
	l, err := s.withStatus(ctx, b)
	text := fmt.Sprintf("Backend registered (id: %d) in %sproject #%d. Status: %s.", b.ID, crow.FactIf(in.ProjectID == 0, "the new "), b.ProjectID, l.Status)
	if l.Status == crow.OutsidePending {
		text += " Nothing runs or connects until the owner approves it in the Nest, at " + backendsPath(b.ProjectID) + "."
	}
	text += crow.FactIf(len(l.Variables) > 0, " It gets these variables from Crow's .env: "+strings.Join(l.Variables, ", ")+".") +
		crow.FactIf(len(l.Unset) > 0, " Still to set there: "+strings.Join(l.Unset, ", ")+".")
	return crow.Result{Text: text, Act: crow.Act{Change: change}, Data: l}, err
}

// addBackend saves a backend as one change, in a new project if it has none.
func (s server) addBackend(ctx context.Context, b backend, need capability) (saved backend, change crow.ID, err error) {
	b.Name = crow.OneLine(b.Name)
	change, err = s.Journal.Change(ctx, "Registered a backend", func(tx crow.Edit) (err error) {
		if b.ProjectID == 0 {
			p, err := s.insertProject(ctx, tx, createProjectInput{Name: b.Name, Type: dataConnector, Tags: b.Tags})
			if err != nil {
				return err
			}
			b.ProjectID = p.ID
		} else if err := s.mayWrite(ctx, tx, b.ProjectID, need); err != nil {
			return err
		}
		b.ID, err = tx.Insert(ctx, `INSERT INTO data_backends (uuid, project_id, name, backend_type, connection, tags, writable,
			import_name, import_sha256, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?10, ?10)`,
			crow.NewUUID(), b.ProjectID, b.Name, b.Type, b.Connection, b.Tags, b.Writable, b.ImportName, b.ImportHash, s.Stamp())
		if err == nil && b.Type != fileBackend {
			if err = s.Outside.Register(ctx, tx, b.registration()); err == nil { // unlike settle, this reports a bad connection
				_, err = tx.Exec(ctx, "DELETE FROM unsettled_backends WHERE id = ?", b.ID)
			}
		}
		if err != nil {
			return err
		}
		if saved, err = s.backendByID(ctx, tx, b.ID); err != nil {
			return err
		}
		return s.audit(ctx, tx, "backend.register", target(backendKind, b.ID), b.Type, b.ProjectID)
	})
	return saved, change, err
}

// removable returns a backend that the caller may remove.
func (s server) removable(ctx context.Context, q crow.Querier, id crow.ID) (backend, error) {
	b, err := s.backendByID(ctx, q, id)
	if err != nil {
		return b, err
	}
	return b, s.mayWrite(ctx, q, b.ProjectID, manageMembers)
}

func (s server) previewRemoval(ctx context.Context, in crow.ByID) (string, error) {
	b, err := s.removable(ctx, s.DB, in.ID)
	return fmt.Sprintf("This removes backend #%d (%q)%s. Its data stays where it is, and so do the sources captured from it.",
		b.ID, crow.Clip(b.Name, 100), crow.FactIf(b.Type == mcpBackend, " and stops it")), err
}

func (s server) removeBackend(ctx context.Context, in crow.ByID) (crow.Result, error) {
	change, err := s.Journal.Change(ctx, fmt.Sprintf("Removed backend #%d", in.ID), func(tx crow.Edit) error {
		b, err := s.removable(ctx, tx, in.ID)
		if err == nil {
			_, err = tx.Exec(ctx, "DELETE FROM data_backends WHERE id = ?", b.ID)
		}
		if err == nil {
			err = s.settle(ctx, tx)
		}
		if err != nil {
			return err
		}
		return s.audit(ctx, tx, "backend.remove", target(backendKind, b.ID), "", b.ProjectID)
	})
	return crow.Done(in.ID, "Backend #%d removed. Captured sources stay.", in.ID).WithChange(change), err
}
