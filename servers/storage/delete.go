package storage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// Delete removes a file for good, with its bytes and its text. If the store
// cannot be reached, the bytes follow later. It fails as [Files.Stat] does.
func (f Files) Delete(ctx context.Context, key string) error {
	_, err := f.s.erase(ctx, key)
	return err
}

// erase is [Files.Delete]. An error means that the file is still there. If it
// is gone but the database could not be rid of its text, unscrubbed says why.
func (s server) erase(ctx context.Context, key string) (unscrubbed string, err error) {
	var r record
	var text int
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if r, err = s.deletable(ctx, tx, key); err != nil {
			return err
		}
		if text, err = crow.One[int](ctx, tx, "SELECT octet_length(text) FROM storage_files WHERE id = ?", r.ID); err != nil {
			return err
		}
		if _, err = tx.Exec(ctx, "DELETE FROM storage_files WHERE id = ?", r.ID); err != nil {
			return err
		}
		if err = s.Mover.Erased(ctx, tx, table, crow.Record{"id": int64(r.ID), "uuid": r.UUID}); err != nil {
			return err
		}
		if err = disown(ctx, tx, r.place()); err != nil {
			return err
		}
		return s.projects.Audit(ctx, tx, "file.delete", r.ProjectID, r.ID)
	})
	if err != nil {
		return "", err
	}
	s.discard(ctx, r.place())
	if text == 0 {
		return "", nil
	}
	if err := s.Search.Forget(ctx, table); err != nil {
		s.Log.WarnContext(ctx, "traces of a deleted file's text stay in the database", "error", err)
		return cmp.Or(crow.FactIf(crow.KindOf(err) != crow.Internal, err.Error()), "see Crow's log"), nil
	}
	return "", nil
}

func (s server) deletable(ctx context.Context, q crow.Querier, key string) (record, error) {
	if crow.CallerOf(ctx).ReadOnly {
		return record{}, errReadOnly
	}
	r, err := find(ctx, q, key)
	if err != nil {
		return r, err
	}
	return r, s.projects.MayDelete(ctx, q, r.ProjectID)
}

// fileInput names a file, by its key or its name. Keys are unique, so the bucket adds nothing.
type fileInput struct {
	Key    string `json:"s3_key" max:"500" also:"key"`
	Bucket string `json:"bucket,omitempty" max:"100"`
}

func (s server) previewDelete(ctx context.Context, in fileInput) (string, error) {
	key, err := s.keyOf(ctx, in.Key)
	if err != nil {
		return "", err
	}
	r, err := s.deletable(ctx, s.DB, key)
	return fmt.Sprintf("This deletes the file %s (%s) for good. It cannot be undone.", r.Key, formatSize(r.Size)) +
		crow.FactIf(r.ReferenceID != 0, fmt.Sprintf(" It is attached to %.100q #%d.", r.ReferenceType, r.ReferenceID)), err
}

func (s server) delete(ctx context.Context, in fileInput) (crow.Result, error) {
	key, err := s.keyOf(ctx, in.Key)
	if err != nil {
		return crow.Result{}, err
	}
	unscrubbed, err := s.erase(ctx, key)
	return crow.Textf("Deleted %s.%s", key, crow.FactIf(unscrubbed != "",
		" Nothing finds it now, but traces of its text stay in the database until the next file with text is deleted: "+unscrubbed)), err
}
