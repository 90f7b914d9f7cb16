package archive

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// An export is one archive as it is written.
type export struct {
	*Mover
	zip      *zip.Writer
	manifest manifest
	account  crow.Account
	buffer   *bufio.Writer
	tables   []*table
	// contents has the rows whose bytes are still to be written.
	contents map[*table][]int64
}

// Export implements [crow.Mover]. All rows are from one moment.
func (m *Mover) Export(ctx context.Context, w io.Writer) (crow.Result, error) {
	e := &export{
		Mover: m, zip: zip.NewWriter(w), buffer: bufio.NewWriterSize(nil, 64<<10), contents: map[*table][]int64{},
		manifest: manifest{Format: format, Crow: m.Version, Created: m.Env.Stamp(), LastIDs: map[string]int64{}, Entries: map[string]entry{}},
	}
	deflate, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	e.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflate.Reset(w)
		return deflate, nil
	})
	if err := m.Env.DB.Read(ctx, func(q crow.Querier) error { return e.writeDatabase(ctx, q) }); err != nil {
		return crow.Result{}, err
	}
	for _, step := range []func(context.Context) error{e.writeContents, e.writeFolders, e.finish} {
		if err := step(ctx); err != nil {
			return crow.Result{}, err
		}
	}
	result := e.account.Result()
	result.Text = strings.Replace(result.Text, "Imported", "Exported", 1)
	return result, nil
}

// add writes one entry, and lists it in the manifest with what write leaves in about.
func (e *export) add(name string, about *entry, write func(w io.Writer) error) error {
	w, err := e.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: e.manifest.Created.In(time.UTC)})
	if err != nil {
		return err
	}
	sum := sha256.New()
	e.buffer.Reset(io.MultiWriter(w, sum))
	if err := write(e.buffer); err != nil {
		return err
	}
	err = e.buffer.Flush()
	about.SHA256 = hex.EncodeToString(sum.Sum(nil))
	e.manifest.Entries[name] = *about
	return err
}

func (e *export) copy(name string, about *entry, content io.Reader) error {
	return e.add(name, about, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

func (e *export) writeDatabase(ctx context.Context, q crow.Querier) (err error) {
	if e.tables, err = e.Mover.tables(ctx, q); err != nil {
		return err
	}
	if e.manifest.Schemas, err = schemas(ctx, q); err != nil {
		return err
	}
	for i, t := range e.tables {
		crow.Report(ctx, i, len(e.tables), t.label())
		if err := e.writeTable(ctx, q, t); err != nil {
			return fmt.Errorf("export the %s: %w", t.label(), err)
		}
	}
	return e.writeHistory(ctx, q)
}

func (e *export) writeTable(ctx context.Context, q crow.Querier, t *table) (err error) {
	if t.numbered {
		if e.manifest.LastIDs[t.Table], err = lastID(ctx, q, t.Table); err != nil {
			return err
		}
	}
	var about entry
	var line []byte
	err = e.add(tableName(t.Table), &about, func(w io.Writer) error {
		return t.Read(ctx, q, crow.Filter{}, func(r crow.Record) error {
			if t.Content != nil {
				e.contents[t] = append(e.contents[t], r.Int("id"))
			}
			if !isVacant(r) {
				e.account.Add(t.label(), 1)
			}
			t.leave(r)
			about.Lines++
			line = append(t.appendRecord(line[:0], r), '\n')
			_, err := w.Write(line)
			return err
		})
	})
	return err
}

func (e *export) writeContents(ctx context.Context) error {
	for _, t := range e.tables {
		for i, id := range e.contents[t] {
			crow.Report(ctx, i, len(e.contents[t]), t.label())
			content, err := t.Content.Open(ctx, crow.ID(id))
			if crow.KindOf(err) == crow.NotFound {
				e.account.Add(t.label(), -1)
				e.account.Skip(fmt.Sprintf("%s #%d", t.label(), id), "its bytes are missing from the store")
				continue
			}
			if err == nil {
				err = e.copy(contentName(t.Table, id), &entry{}, content)
				_ = content.Close() // it was only read
			}
			if err != nil {
				return fmt.Errorf("export %s #%d: %w", t.label(), id, err)
			}
		}
	}
	return nil
}

func (e *export) finish(context.Context) error {
	text, err := json.MarshalIndent(e.manifest, "", "  ")
	if err != nil {
		return err
	} else if len(text) > maxManifest {
		return crow.Errorf(crow.Invalid, "%d files are more than an archive can list; `crow backup` takes any number", len(e.manifest.Entries))
	}
	var about entry
	if err := e.copy(manifestName, &about, strings.NewReader(string(text))); err != nil {
		return err
	}
	if err := e.copy(sealName, &entry{}, strings.NewReader(seal(about.SHA256))); err != nil {
		return err
	}
	return e.zip.Close()
}
