package curate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

// A Folder is a saved filter.
type Folder struct {
	ID          crow.ID    `json:"id"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Query       Conditions `json:"query"`
}

type folderRow struct {
	Folder
	Stored []byte `json:"stored"`
}

const folderColumns = "id, name, description, CAST(query AS BLOB) AS stored"

// FolderByID returns a smart folder, or a [crow.NotFound] error.
func FolderByID(ctx context.Context, q crow.Querier, id crow.ID) (Folder, error) {
	row, err := crow.OneOr[folderRow](ctx, q, crow.Errorf(crow.NotFound, "smart folder #%d not found", id),
		"SELECT "+folderColumns+" FROM media_folders WHERE id = ?", id)
	if err == nil {
		err = json.Unmarshal(row.Stored, &row.Query)
	}
	return row.Folder, err
}

type foldersInput struct {
	Action      string      `json:"action" enum:"create,list,view,update,delete"`
	ID          crow.ID     `json:"id,omitempty"`
	Name        string      `json:"name,omitempty" max:"500"`
	Description *string     `json:"description,omitempty" max:"2000"`
	Query       *Conditions `json:"query,omitempty"`
	Limit       int         `json:"limit,omitempty" min:"1" max:"50"`
	crow.Paging
}

func (c curator) previewFolders(ctx context.Context, in foldersInput) (string, error) {
	if in.Action != "delete" {
		return "", nil
	}
	f, err := FolderByID(ctx, c.DB, in.ID)
	return fmt.Sprintf("This moves smart folder #%d, %.60q, to the trash for 30 days. Its articles stay.", f.ID, f.Name),
		cmp.Or(needs(in.Action, "id", in.ID != 0), err)
}

func (c curator) folders(ctx context.Context, in foldersInput) (crow.Result, error) {
	if err := needs(in.Action, "id", in.ID != 0 || in.Action == "create" || in.Action == "list"); err != nil {
		return crow.Result{}, err
	}
	switch in.Action {
	case "create":
		return c.createFolder(ctx, in)
	case "view":
		return c.viewFolder(ctx, in)
	case "update":
		return c.updateFolder(ctx, in)
	case "delete":
		change, err := c.Journal.Change(ctx, fmt.Sprintf("Deleted smart folder #%d", in.ID), func(tx crow.Edit) error {
			_, err := tx.Exec(ctx, "DELETE FROM media_folders WHERE id = ?", in.ID)
			return err
		})
		return crow.Done(in.ID, "Smart folder #%d deleted. It stays in the trash for 30 days.", in.ID).WithChange(change), err
	}
	return c.listFolders(ctx, in)
}

func (c curator) listFolders(ctx context.Context, in foldersInput) (crow.Result, error) {
	rows, err := crow.ReadPage[folderRow](ctx, c.DB, crow.Listing{
		Table: "media_folders", Columns: folderColumns, Order: "name COLLATE NOCASE, id",
		Limit: cmp.Or(in.Limit, crow.PageSize), Offset: in.Offset,
	})
	page := crow.Page[Folder]{Total: rows.Total, Offset: in.Offset, Items: crow.Map(rows.Items, func(row folderRow) Folder {
		err = cmp.Or(err, json.Unmarshal(row.Stored, &row.Query))
		return row.Folder
	})}
	return page.Result(crow.Count(page.Total, "smart folder", "smart folders")+".", func(f Folder) crow.Item {
		return crow.Item{ID: f.ID, Body: f.Name, Notes: []string{f.Description, "query: " + f.Query.String()}}
	}), err
}

func (c curator) createFolder(ctx context.Context, in foldersInput) (crow.Result, error) {
	if err := cmp.Or(needs(in.Action, "name", crow.OneLine(in.Name) != ""), needs(in.Action, "query", in.Query != nil), c.check(ctx, in.Query)); err != nil {
		return crow.Result{}, err
	}
	id, err := crow.Insert(ctx, c.DB, "INSERT INTO media_folders (uuid, name, description, query, created_at, updated_at) VALUES (?, ?, ?, ?, ?5, ?5)",
		crow.NewUUID(), crow.OneLine(in.Name), described(in.Description, ""), in.Query.String(), c.Stamp())
	result := crow.Done(id, "Smart folder created (id: %d).", id)
	result.Act.Added = crow.Ref{Kind: FolderKind, ID: id}
	return result, err
}

func (c curator) viewFolder(ctx context.Context, in foldersInput) (crow.Result, error) {
	f, err := FolderByID(ctx, c.DB, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	q, err := f.Query.Articles(ctx, c.Env)
	if err != nil {
		return crow.Result{}, err
	}
	q.Limit, q.Offset = cmp.Or(in.Limit, 20), in.Offset
	page, err := c.library.List(ctx, q)
	return page.Result(fmt.Sprintf("Smart folder #%d has %s.", f.ID, crow.Count(page.Total, "article", "articles")), library.Article.Item), err
}

func (c curator) updateFolder(ctx context.Context, in foldersInput) (crow.Result, error) {
	if in.Name == "" && in.Description == nil && in.Query == nil {
		return crow.Result{}, crow.NothingToChange("name, description or query")
	}
	if err := cmp.Or(crow.NotBlank("name", in.Name), c.check(ctx, in.Query)); err != nil {
		return crow.Result{}, err
	}
	change, err := c.Journal.Change(ctx, fmt.Sprintf("Updated smart folder #%d", in.ID), func(tx crow.Edit) error {
		f, err := FolderByID(ctx, tx, in.ID)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE media_folders SET name = ?, description = ?, query = ?, updated_at = max(?, updated_at + 1) WHERE id = ?",
			cmp.Or(crow.OneLine(in.Name), f.Name), described(in.Description, f.Description), cmp.Or(in.Query, &f.Query).String(), c.Stamp(), f.ID)
		return err
	})
	return crow.Done(in.ID, "Smart folder #%d updated.", in.ID).WithChange(change), err
}
