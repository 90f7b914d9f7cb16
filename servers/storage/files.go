package storage

import (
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

// keyOf returns what was given if it is a key, and else the key of the one file
// of that name that the caller may read.
func (s server) keyOf(ctx context.Context, given string) (string, error) {
	if _, err := find(ctx, s.DB, given); crow.KindOf(err) != crow.NotFound {
		return given, err
	}
	filter := crow.Filter{}.And("original_name = ? COLLATE NOCASE", strings.TrimSpace(given)).With(s.projects.Readable(ctx, "project_id"))
	keys, err := crow.All[string](ctx, s.DB,
		"SELECT s3_key FROM storage_files INDEXED BY storage_files_listed WHERE "+filter.SQL()+" ORDER BY id DESC LIMIT 5", filter.Args()...)
	switch {
	case err != nil:
		return "", err
	case len(keys) == 0:
		return "", noSuchFile(given)
	case len(keys) > 1:
		return "", crow.Errorf(crow.Invalid, "s3_key: several files are called %.100q, so give a key. The newest first: %s", given, strings.Join(keys, ", "))
	}
	return keys[0], nil
}

// named is [server.readable] for a key or a name.
func (s server) named(ctx context.Context, given string) (record, error) {
	key, err := s.keyOf(ctx, given)
	if err != nil {
		return record{}, err
	}
	return s.readable(ctx, key)
}

// Stat returns the file with a key. The error is [crow.NotFound] if there is
// none, and [crow.Denied] if the caller may not read it.
func (f Files) Stat(ctx context.Context, key string) (File, error) {
	r, err := f.s.readable(ctx, key)
	return r.File, err
}
