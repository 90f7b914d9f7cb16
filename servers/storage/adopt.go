package storage

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path"

	"github.com/crow-mcp/crow"
)

// Adopt records a file whose bytes another program put in the S3 store under its
// key, and reports whether it is new. They stay there, and are read once for their
// size, type and checksum. The file keeps its id unless that was ever used here.
// It is for the owner's imports: neither the quota nor the upload limit applies.
//
// The error is [crow.NotFound] if the store has no such object, and
// [crow.Invalid] for a file that Crow would not take. A dry run records nothing.
func (f Files) Adopt(ctx context.Context, file File, dryRun bool) (added bool, err error) {
	s := f.s
	if c := crow.CallerOf(ctx); c.Contact != 0 || c.Limited() {
		return false, crow.Errorf(crow.Denied, "only the owner may import files")
	}
	if known, err := crow.One[bool](ctx, s.DB, "SELECT EXISTS (SELECT 1 FROM storage_files WHERE s3_key = ?1 OR object = ?1)", file.Key); err != nil || known {
		return false, err
	}
	file.Name = Upload{Name: cmp.Or(file.Name, path.Base(file.Key))}.name()
	if err := s.examine(ctx, &file); err != nil || dryRun {
		return err == nil, err
	}
	n, err := crow.Exec(ctx, s.DB, `INSERT OR IGNORE INTO storage_files (id, uuid, s3_key, object, original_name, mime_type, size_bytes, sha256, bucket,
			reference_type, reference_id, project_id, store, text_due, created_at, updated_at)
		VALUES ((SELECT iif(?1 > ifnull(max(seq), 0), ?1, NULL) FROM sqlite_sequence WHERE name = 'storage_files'),
			?2, ?3, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?14)`,
		file.ID, file.UUID, file.Key, file.Name, file.MIME, file.Size, file.SHA256, cmp.Or(file.Bucket, defaultBucket),
		file.ReferenceType, file.ReferenceID, file.ProjectID, S3, s.textDue(file.Name, file.MIME), cmp.Or(file.CreatedAt, s.Stamp()))
	return n > 0, err
}

// examine gives a file the type, size and checksum of the object that has its key.
func (s server) examine(ctx context.Context, file *File) error {
	claimed, err := claimedType(file.Name, file.MIME)
	if err != nil {
		return err
	}
	store, err := s.store(S3)
	if err != nil {
		return err
	}
	object, err := store.Open(ctx, file.Key)
	if err != nil {
		return err
	}
	defer object.Close()
	sum := sha256.New()
	content := bufio.NewReaderSize(io.TeeReader(object, sum), headSize)
	head, _ := content.Peek(headSize) // a failure comes again below
	if file.MIME, err = actualType(claimed, head); err != nil {
		return err
	}
	file.Size, err = io.Copy(io.Discard, content)
	file.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return err
}
