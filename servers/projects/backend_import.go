package projects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/tabular"
)

type tableImport struct {
	// ID is the backend that holds the file, or zero in a dry run of a new one.
	ID crow.ID `json:"id,omitempty"`
	// Known is set if the file was imported before, and nothing was added.
	Known bool `json:"known,omitempty"`
	tabular.Account
	DryRun bool `json:"dry_run,omitempty"`
	crow.Act
}

func isTable(name string, _ []byte) bool { return tabular.Accepts(name) }

// importTable makes a dataset of a table file, and registers it. A dataset's
// file is named after the hash of what it was made from, so none is overwritten.
func (s server) importTable(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
	if err := s.mayWrite(ctx, s.DB, req.Project, manageMembers); err != nil {
		return crow.Result{}, err
	}
	draft := filepath.Join(s.datasetsDir(), ".import-"+crow.NewUUID()+".db")
	defer os.Remove(draft) // unless it was moved into place
	account, err := tabular.Import(ctx, req.Name, req.File, draft, tabular.Options{
		Size: req.Size, DryRun: req.DryRun, Progress: func(rows int64) { s.Log.Info("importing", "file", req.Name, "rows", rows) },
	})
	if err != nil {
		return crow.Result{}, err
	}
	earlier, err := selectBackends(ctx, s.DB, visible(ctx, "project_id", membership).AndIf("project_id = ?", req.Project).
		And("import_sha256 = ? OR import_name = ?", account.SHA256, req.Name))
	if err != nil {
		return crow.Result{}, err
	}
	data := tableImport{Account: account, DryRun: req.DryRun}
	if i := slices.IndexFunc(earlier, func(b backend) bool { return b.ImportHash == account.SHA256 }); i >= 0 {
		b := earlier[i]
		if data.ID, data.Known = b.ID, true; !req.DryRun {
			_, err = place(draft, b.Connection) // which brings back a file that was lost
		}
		return crow.Textf("That file is already backend #%d in project #%d, so nothing was added.", b.ID, b.ProjectID).WithData(data), err
	}
	b, beside := newImport(req, account.SHA256, earlier), ""
	if len(earlier) > 0 {
		beside = fmt.Sprintf(" The file differs from the one in backend #%d, which stays as it is.", earlier[0].ID)
	}
	text := fmt.Sprintf("Would import it as the dataset %q.", b.Name)
	if !req.DryRun {
		if b, data.Change, err = s.addImport(ctx, b, draft); err != nil {
			return crow.Result{}, err
		}
		data.ID, text = b.ID, fmt.Sprintf("Imported it as the dataset %q (id: %d) in project #%d.", b.Name, b.ID, b.ProjectID)
	}
	return crow.Result{Text: text + beside + "\n" + marked(strings.TrimSpace(account.String())), Act: data.Act, Data: data}, nil
}

// newImport returns the backend for a file. A later version of a file joins the
// earlier ones, under a numbered name.
func newImport(req crow.ImportRequest, hash string, earlier []backend) backend {
	stem := cmp.Or(crow.OneLine(strings.TrimSuffix(req.Name, filepath.Ext(req.Name))), "dataset")
	b := backend{ProjectID: req.Project, Name: stem, Type: fileBackend, ImportName: req.Name, ImportHash: hash}
	if len(earlier) > 0 {
		b.ProjectID = earlier[0].ProjectID
	}
	for n := 2; slices.ContainsFunc(earlier, func(e backend) bool { return e.Name == b.Name }); n++ {
		b.Name = fmt.Sprintf("%s (%d)", stem, n)
	}
	return b
}

// addImport moves a draft into place and registers it, or leaves no file.
func (s server) addImport(ctx context.Context, b backend, draft string) (saved backend, change crow.ID, err error) {
	path := filepath.Join(s.datasetsDir(), fmt.Sprintf("%s-%.12s.db", cmp.Or(fileStem(b.Name), "dataset"), b.ImportHash))
	moved, err := place(draft, path)
	if err == nil {
		b.Connection, err = s.checkPath(ctx, path)
	}
	if err == nil {
		saved, change, err = s.addBackend(ctx, b, manageMembers)
	}
	if err != nil && moved {
		_ = os.Remove(path)
	}
	return saved, change, err
}

// place moves a draft to path, unless a file is there.
func place(draft, path string) (moved bool, err error) {
	if _, err = os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		err = os.Rename(draft, path)
		moved = err == nil
	}
	if err != nil {
		return false, crow.Errorf(crow.Unavailable, "cannot save the dataset: %w", err)
	}
	return moved, nil
}
