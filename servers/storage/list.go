package storage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

// A Query chooses files. A zero field lets all through.
type Query struct {
	// MIME is the start of a type, such as "image/".
	MIME string
	// Name is a part of the file's name.
	Name          string
	Bucket        string
	Project       crow.ID
	ReferenceType string
	ReferenceID   crow.ID
	// Limit defaults to [crow.PageSize].
	Limit, Offset int
}

// List returns files that the caller may read, newest first. Those of an
// archived project come only if the query names it.
func (f Files) List(ctx context.Context, q Query) (crow.Page[File], error) {
	filter := crow.Filter{}.AndIf("instr(mime_type, ?) = 1", strings.ToLower(strings.TrimSuffix(q.MIME, "*"))).
		AndIf("bucket = ?", q.Bucket).AndIf("reference_type = ?", q.ReferenceType).AndIf("reference_id = ?", q.ReferenceID)
	switch readable := f.s.projects.Readable(ctx, "project_id"); {
	case q.Project != 0:
		if err := f.s.projects.MayList(ctx, q.Project); err != nil {
			return crow.Page[File]{}, err
		}
		filter = filter.And("project_id = ?", q.Project)
	case q.Name != "": // which may match most files, so each project is asked about once
		filter = filter.And("ifnull(project_id, 0) IN (SELECT project_id FROM storage_counts WHERE "+readable.SQL()+")", readable.Args()...)
	default:
		filter = filter.With(readable)
	}
	if q.Name != "" {
		filter = crow.Filter{}.And(`original_name LIKE ? ESCAPE '\'`, "%"+crow.EscapeLike(q.Name)+"%").With(filter)
	}
	var page crow.Page[File]
	err := f.s.DB.Read(ctx, func(db crow.Querier) (err error) {
		page, err = q.page(ctx, db, filter)
		return err
	})
	return page, err
}

// page reads the files that pass the filter, and counts them, in one pass over an index at most.
func (q Query) page(ctx context.Context, db crow.Querier, filter crow.Filter) (p crow.Page[File], err error) {
	from, limit := table, cmp.Or(q.Limit, crow.PageSize)
	if q.Project == 0 && q.ReferenceType == "" {
		from += " INDEXED BY storage_files_listed"
	}
	p = crow.Page[File]{Items: []File{}, Offset: q.Offset}
	counted := q.Name == "" && q.Bucket == "" && q.ReferenceType == "" && q.ReferenceID == 0
	if counted {
		if p.Total, err = crow.One[int](ctx, db, "SELECT sum(n) FROM storage_counts WHERE "+filter.SQL(), filter.Args()...); err != nil || p.Total <= q.Offset {
			return p, err
		}
		limit = min(limit, p.Total-q.Offset) // so that the scan ends at the last match
	}
	p.Items, err = crow.All[File](ctx, db, "SELECT "+columns+" FROM "+from+" WHERE "+filter.SQL()+" ORDER BY id DESC LIMIT ? OFFSET ?",
		filter.Args(limit, q.Offset)...)
	if err != nil || counted {
		return p, err
	}
	if n := len(p.Items); n > 0 || q.Offset == 0 { // else the offset is past the end, and all are counted
		if p.Total = q.Offset + n; n < limit {
			return p, nil
		}
		filter = filter.And("id < ?", p.Items[n-1].ID)
	}
	rest, err := crow.One[int](ctx, db, "SELECT count(*) FROM "+from+" WHERE "+filter.SQL(), filter.Args()...)
	p.Total += rest
	return p, err
}

type listInput struct {
	Bucket        string  `json:"bucket,omitempty" max:"100"`
	MIME          string  `json:"mime_type,omitempty" max:"200"`
	Name          string  `json:"name,omitempty" max:"500"`
	ReferenceType string  `json:"reference_type,omitempty" max:"100"`
	ReferenceID   crow.ID `json:"reference_id,omitempty"`
	ProjectID     crow.ID `json:"project_id,omitempty"`
	Limit         int     `json:"limit" min:"1" max:"100" default:"50"`
	crow.Paging
}

func (s server) list(ctx context.Context, in listInput) (crow.Result, error) {
	p, err := s.files().List(ctx, Query{
		MIME: in.MIME, Name: in.Name, Bucket: in.Bucket, Project: in.ProjectID,
		ReferenceType: in.ReferenceType, ReferenceID: in.ReferenceID, Limit: in.Limit, Offset: in.Offset,
	})
	return p.Result(crow.Count(p.Total, "file", "files")+".", File.item), err
}

// item has the key in its body, where nothing is cut short.
func (f File) item() crow.Item {
	return crow.Item{ID: f.ID, Time: f.CreatedAt, Body: "Key: " + f.Key, Facts: []string{
		f.Name, formatSize(f.Size), f.MIME, crow.Fact("project", f.ProjectID),
		f.ReferenceType + crow.FactIf(f.ReferenceID != 0, fmt.Sprintf(" #%d", f.ReferenceID)),
	}}
}
