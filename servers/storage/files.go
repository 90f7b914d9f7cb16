package storage

import (
	"cmp"
	"context"
	"strings"

	"github.com/crow-mcp/crow"
)

// Files gives another server the stored files. Its methods keep to the projects
// and capabilities of the caller in their context, where none means the owner.
// The storage and projects servers must be running too.
type Files struct{ s server }

// FilesOf returns the files of a Crow. It does no I/O.
func FilesOf(env *crow.Env) Files { return Files{newServer(env)} }

// A File is the record of stored bytes, which never change.
type File struct {
	ID   crow.ID `json:"id"`
	UUID string  `json:"uuid"`
	// Key names the file in tools and links. It is safe in a URL's path as it is, and may hold slashes.
	Key  string `json:"s3_key"`
	Name string `json:"original_name"`
	// MIME is the type that the content showed, without parameters.
	MIME   string `json:"mime_type"`
	Size   int64  `json:"size_bytes"`
	SHA256 string `json:"sha256"`
	// Bucket is only a label.
	Bucket        string  `json:"bucket"`
	ReferenceType string  `json:"reference_type,omitempty"`
	ReferenceID   crow.ID `json:"reference_id,omitempty"`
	ProjectID     crow.ID `json:"project_id,omitempty"`
	// Store says where the bytes are: "disk" or "s3".
	Store     string    `json:"store"`
	CreatedAt crow.Time `json:"created_at"`
}

// A record is a file with the name of its bytes in their store.
type record struct {
	File
	Object string `json:"object"`
}

const (
	table   = "storage_files"
	columns = "id, uuid, s3_key, original_name, mime_type, size_bytes, sha256, bucket, reference_type, reference_id, project_id, store, created_at"
	// selectRecord is followed by a condition.
	selectRecord = "SELECT " + columns + ", object FROM " + table + " WHERE "
)

func noSuchFile(key string) error {
	return crow.Errorf(crow.NotFound, "s3_key: there is no file %.100q; list_files shows the keys", key)
}

// find returns a record, whoever asks.
func find(ctx context.Context, q crow.Querier, key string) (record, error) {
	return crow.OneOr[record](ctx, q, noSuchFile(key), selectRecord+"s3_key = ?", key)
}

// readable returns a record that the caller may read.
func (s server) readable(ctx context.Context, key string) (record, error) {
	r, err := find(ctx, s.DB, key)
	if err == nil {
		err = s.projects.MayRead(ctx, r.ProjectID)
	}
	if err != nil {
		return record{}, err
	}
	return r, nil
}

// Stat returns the file with a key. The error is [crow.NotFound] if there is
// none, and [crow.Denied] if the caller may not read it.
func (f Files) Stat(ctx context.Context, key string) (File, error) {
	r, err := f.s.readable(ctx, key)
	return r.File, err
}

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
	filter := f.s.projects.Readable(ctx, "project_id")
	if q.Project != 0 {
		if err := f.s.projects.MayList(ctx, q.Project); err != nil {
			return crow.Page[File]{}, err
		}
		filter = crow.Filter{}.And("project_id = ?", q.Project)
	}
	filter = filter.AndIf("instr(mime_type, ?) = 1", strings.ToLower(strings.TrimSuffix(q.MIME, "*"))).
		AndIf(`original_name LIKE '%' || ? || '%' ESCAPE '\'`, crow.EscapeLike(q.Name)).
		AndIf("bucket = ?", q.Bucket).AndIf("reference_type = ?", q.ReferenceType).AndIf("reference_id = ?", q.ReferenceID)
	from, count := q.sources()
	page := crow.Page[File]{Items: []File{}, Offset: q.Offset}
	err := f.s.DB.Read(ctx, func(db crow.Querier) (err error) {
		if page.Total, err = crow.One[int](ctx, db, count+" WHERE "+filter.SQL(), filter.Args()...); err != nil || page.Total <= q.Offset {
			return err
		}
		limit := min(cmp.Or(q.Limit, crow.PageSize), page.Total-q.Offset) // so that the scan ends at the last match
		page.Items, err = crow.All[File](ctx, db, "SELECT "+columns+" FROM "+from+" WHERE "+filter.SQL()+" ORDER BY id DESC LIMIT ? OFFSET ?",
			filter.Args(limit, q.Offset)...)
		return err
	})
	return page, err
}

// sources returns what the query's files are best read from, and the start of the statement that counts them.
func (q Query) sources() (from, count string) {
	from = table
	if q.Project == 0 && q.ReferenceType == "" {
		from += " INDEXED BY storage_files_listed"
	}
	if q.Name == "" && q.Bucket == "" && q.ReferenceType == "" && q.ReferenceID == 0 {
		return from, "SELECT sum(n) FROM storage_counts"
	}
	return from, "SELECT count(*) FROM " + from
}
