package storage

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"

	"github.com/crow-mcp/crow"
	check "github.com/crow-mcp/crow/servers/internal/arrival"
)

// portables lets files travel with their bytes, from any store to this Crow's.
// Their text is read anew. The limit on one upload does not apply; the quota does.
func (s server) portables() []crow.Portable {
	return []crow.Portable{{
		Table: table, Address: "s3_key", Links: map[string]string{"project_id": "projects"},
		Omit:    []string{"text_due", "text_tries", "text_unfinished", "text_note", "text", "text_rest"},
		Content: &crow.Content{Open: s.openByID, Store: s.storeArriving},
		Relink:  relinkFile, Fit: settleArriving, Arrive: s.fileArrives,
		Leave: func(r crow.Record) {
			delete(r, "store")
			delete(r, "object")
		},
	}, {
		Table: "backgrounds", Fit: fitBackground,
		Arrive: func(r crow.Record) error {
			return cmp.Or(
				check.Stamp(r, "created_at", s.Stamp()), check.Texts(r, map[string]int{"name": 500, "prompt": 10_000}),
				check.Required(r, "name", "file_key"), check.Between(r, "chosen", 0, 1, 0),
			)
		},
	}}
}

func (s server) fileArrives(r crow.Record) error {
	r["text_due"] = s.textDue(r.Text("original_name"), r.Text("mime_type"))
	return cmp.Or(
		check.Stamp(r, "created_at", s.Stamp()),
		check.Texts(r, map[string]int{"s3_key": 2000, "original_name": 1000, "mime_type": 200, "bucket": 100, "reference_type": 100}),
		check.Required(r, "s3_key", "original_name", "mime_type"), check.Between(r, "size_bytes", 0, math.MaxInt64, -1),
	)
}

// relinkFile follows what a file is attached to. A type that is the caller's own names nothing in Crow.
func relinkFile(r crow.Record, to crow.Moves) {
	of, known := map[string]string{
		"research_source": "research_sources", "research_note": "research_notes", "blog_post": "blog_posts",
		"memory": "memories", "project": "projects", "message": "messages",
	}[r.Text("reference_type")]
	if id := r.Int("reference_id"); known && id != 0 {
		r["reference_id"] = int64(to.ID(of, crow.ID(id)))
	}
}

func (s server) openByID(ctx context.Context, id crow.ID) (io.ReadCloser, error) {
	p, err := crow.OneOr[place](ctx, s.DB, crow.Errorf(crow.NotFound, "the file has been deleted"), "SELECT store, object FROM storage_files WHERE id = ?", id)
	if err != nil {
		return nil, err
	}
	store, err := s.store(p.Store)
	if err != nil {
		return nil, err
	}
	return store.Open(ctx, p.Object)
}

func (s server) storeArriving(ctx context.Context, r crow.Record, content io.Reader) (release func(), err error) {
	p := newPlace(s.defaultStore(), r.Text("original_name"))
	r["store"], r["object"] = p.Store, p.Object
	if _, err := claimedType(r.Text("original_name"), r.Text("mime_type")); err != nil || content == nil {
		return func() {}, err
	}
	if release, err = s.claim(ctx, p, r.Int("size_bytes")); err != nil {
		return nil, err
	}
	m := &meter{source: content, sum: sha256.New(), limit: r.Int("size_bytes"), reserved: r.Int("size_bytes")}
	err = s.write(ctx, p, bufio.NewReader(m))
	if m.read > m.limit || err == nil && (m.read != m.limit || fmt.Sprintf("%x", m.sum.Sum(nil)) != r.Text("sha256")) {
		err = crow.Errorf(crow.Invalid, "its bytes are not those that were uploaded")
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// settleArriving gives a record the bytes that [server.storeArriving] claimed. A dry run has no claim.
func settleArriving(ctx context.Context, tx crow.Tx, r crow.Record) error {
	lapsed, err := crow.OneOr[bool](ctx, tx, nil, "DELETE FROM storage_claims WHERE object = ? RETURNING expires_at = 0", r["object"])
	if lapsed {
		return errLapsed
	}
	return err
}

// fitBackground leaves this blog its backdrop, and numbers a name that is taken.
func fitBackground(ctx context.Context, tx crow.Tx, r crow.Record) error {
	here, err := crow.One[struct {
		Chosen bool `json:"chosen"`
		Named  bool `json:"named"`
	}](ctx, tx, "SELECT ifnull(max(chosen), 0) AS chosen, ifnull(max(name = ?), 0) AS named FROM backgrounds", r["name"])
	if here.Chosen {
		r["chosen"] = int64(0)
	}
	if here.Named {
		r["name"] = fmt.Sprint(r["name"], "-", r["id"])
	}
	return err
}
