package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/extract"
)

const (
	// quickSize is the most plain text that is read as part of its upload.
	quickSize = 256 << 10
	// searchedLength is how many characters of a file are indexed: those of a long book.
	searchedLength = 1_000_000
	// maxUnfinished is how many readings of one file may end with their process.
	maxUnfinished = 3
)

func (s server) collection() crow.Collection {
	return crow.Collection{
		Table: table, Name: "files", Kind: "file", Text: []string{"original_name", "text"}, Time: "created_at", Project: "project_id",
		Visible: func(ctx context.Context) (crow.Filter, error) { return s.projects.Searchable(ctx, "project_id"), nil },
		Show:    s.show,
	}
}

func (s server) show(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	type hit struct {
		File
		Text string `json:"text"`
	}
	hits, err := crow.All[hit](ctx, s.DB, "SELECT "+columns+", text FROM storage_files WHERE id IN (SELECT value FROM json_each(?))", crow.JSONList(ids))
	slices.SortFunc(hits, func(a, b hit) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return crow.Map(hits, func(h hit) crow.Item {
		item := h.item()
		item.Body, item.Notes = h.Text, []string{item.Body}
		return item
	}), err
}

// textDue returns when a new file's text is to be read, or zero if it has none.
func (s server) textDue(name, mimeType string) crow.Time {
	if extract.Handles(name, mimeType) {
		return s.Stamp()
	}
	return 0
}

func (f File) isQuick() bool {
	return f.Size <= quickSize && (f.MIME == "text/plain" || f.MIME == "text/markdown")
}

// extractIfQuick makes a short plain text searchable by the time its upload is acknowledged.
func (s server) extractIfQuick(ctx context.Context, r record) {
	if r.isQuick() {
		_ = s.extract(ctx, r) // the job tries again, and reports
	}
}

// extractDue reads the text of the files that wait for it. Each try puts the
// next off for four times as long, since a store may be out of reach for days.
func (s server) extractDue(ctx context.Context) error {
	var failures error
	for {
		due, err := crow.All[record](ctx, s.DB, selectRecord+"text_due <= ? ORDER BY text_due LIMIT 1", s.Stamp())
		if err != nil || len(due) == 0 {
			return errors.Join(failures, err)
		}
		_, err = crow.Exec(ctx, s.DB, `UPDATE storage_files SET text_due = ? + (30000 << 2 * min(text_tries, 8)), text_tries = text_tries + 1
			WHERE id = ? AND text_due IS NOT NULL`, s.Stamp(), due[0].ID)
		if err != nil {
			return err
		}
		if err := s.extract(ctx, due[0]); err != nil {
			failures = fmt.Errorf("read the text of file #%d: %w", due[0].ID, err)
		}
	}
}

// extract records a file's text, or why it has none. An error means that it is worth another try.
func (s server) extract(ctx context.Context, r record) error {
	object, err := s.openAt(ctx, r.place())
	if err != nil {
		return err
	}
	defer object.Close()
	text, err := s.readText(ctx, r, object)
	note := ""
	if crow.KindOf(err) == crow.Invalid {
		note = err.Error()
	} else if err != nil {
		return err
	}
	_, err = crow.Exec(ctx, s.DB, `UPDATE storage_files SET text = substr(?1, 1, ?2), text_rest = substr(?1, ?2 + 1), text_note = ?3, text_due = NULL
		WHERE id = ?4 AND text_due IS NOT NULL`, strings.ReplaceAll(text, "\x00", ""), searchedLength, note, r.ID)
	return err
}

// readText counts a reading as unfinished until it returns, and gives up on a
// file that keeps ending the process, as when the system kills it for memory.
func (s server) readText(ctx context.Context, r record, content io.ReaderAt) (string, error) {
	if r.isQuick() {
		return extract.Text(ctx, r.Name, r.MIME, content, r.Size)
	}
	select { // so that a reading that only waits is not counted
	case s.reading <- struct{}{}:
		defer func() { <-s.reading }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	var begun int
	err := s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		begun, err = crow.OneOr[int](ctx, tx, noSuchFile(r.Key),
			"UPDATE storage_files SET text_unfinished = text_unfinished + 1 WHERE id = ? RETURNING text_unfinished", r.ID)
		return err
	})
	if err != nil {
		return "", err
	} else if begun > maxUnfinished {
		return "", crow.Errorf(crow.Invalid, "Crow stopped %d times while reading it, perhaps for lack of memory; upload it again to retry", maxUnfinished)
	}
	text, err := extract.Text(ctx, r.Name, r.MIME, content, r.Size)
	_, uncounted := crow.Exec(context.WithoutCancel(ctx), s.DB, "UPDATE storage_files SET text_unfinished = text_unfinished - 1 WHERE id = ?", r.ID)
	return text, cmp.Or(err, uncounted)
}
