package node

import (
	"context"
	"errors"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

const filesTable = "storage_files"

// storedFiles records the files whose bytes are in the S3 store that Crow is
// configured with. A store that fails holds up nothing else.
func (m *move) storedFiles(ctx context.Context) error {
	if _, served := m.Mover.Portable(filesTable); !served {
		m.skipTable(filesTable, noServer)
		return nil
	} else if _, err := blob.S3(m.Getenv); errors.Is(err, blob.ErrUnconfigured) {
		m.skipTable(filesTable, "their bytes are in Crow for Node's S3 or MinIO store. Set S3_ENDPOINT, S3_ACCESS_KEY and S3_SECRET_KEY "+
			"(and S3_BUCKET, if it is not crow-files) in Crow's .env, and import again")
		return nil
	}
	done := 0
	err := m.each(ctx, filesTable, func(r row) error {
		done++
		crow.Report(ctx, done, m.from.sizes[filesTable], "stored files")
		file, err := m.storedFile(ctx, r)
		if err != nil {
			return err
		}
		switch added, err := storage.FilesOf(m.Env).Adopt(ctx, file, m.dryRun); {
		case err == nil && added:
			m.account.Add(label(filesTable), 1)
		case err == nil:
			m.account.Present(label(filesTable), 1)
		case crow.KindOf(err) == crow.NotFound:
			m.account.Skip(file.Key, "its bytes are not in the bucket; if they are in another, set S3_BUCKET and import again")
		case crow.KindOf(err) == crow.Invalid:
			m.account.Skip(file.Key, err.Error())
		default:
			return err
		}
		return nil
	})
	if crow.KindOf(err) == crow.Unavailable && ctx.Err() == nil {
		m.skip(fmt.Sprintf("%s (%s)", filesTable, crow.Count(m.from.sizes[filesTable]-done+1, "row", "rows")), err.Error()+"; import again once it works")
		return nil
	}
	return err
}

// storedFile returns a file's record, with the ids that its links have here.
func (m *move) storedFile(ctx context.Context, r row) (f storage.File, err error) {
	id, _ := r.id("id").(int64)
	created, _ := r.time("created_at").(int64)
	f = storage.File{
		ID: crow.ID(id), UUID: r.uuid(filesTable, "s3_key"), Key: r.text("s3_key"), Name: r.text("original_name"), MIME: r.text("mime_type"),
		Bucket: r.text("bucket"), ReferenceType: r.text("reference_type"), CreatedAt: crow.Time(created),
	}
	if f.ProjectID, err = m.idHere(ctx, projectsTable, r.id("project_id")); err != nil {
		return f, err
	}
	targets := map[string]string{"research_source": "research_sources", "research_note": "research_notes", "blog_post": "blog_posts"}
	if table, known := targets[f.ReferenceType]; known {
		f.ReferenceID, err = m.idHere(ctx, table, r.id("reference_id"))
	} else if reference, _ := r.id("reference_id").(int64); reference > 0 {
		f.ReferenceID = crow.ID(reference)
	}
	return f, err
}

// idHere returns the id in this Crow of what has that id in Node's, or zero.
func (m *move) idHere(ctx context.Context, table string, id any) (crow.ID, error) {
	there, _ := id.(int64)
	uuid, kept := m.kept[table][there]
	if !kept {
		return 0, nil
	}
	return crow.OneOr[crow.ID](ctx, m.DB, nil, "SELECT id FROM "+table+" WHERE uuid = ?", uuid)
}
