package storage

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"github.com/crow-mcp/crow"
)

// reserveStep is how far an upload of unknown size runs ahead of its reservation.
const reserveStep = 8 * mebibyte

// Put stores what content gives, as a stream. If it fails, nothing is left. The
// error is [crow.Invalid] for a refused type or size, [crow.Denied] without
// write_files, and [crow.Unavailable] if the quota is full or the store is at fault.
func (f Files) Put(ctx context.Context, u Upload, content io.Reader) (File, error) {
	if _, err := f.s.admit(ctx, f.s.DB, u); err != nil {
		return File{}, err
	}
	in, err := f.s.receive(ctx, u, content)
	if err != nil {
		return File{}, err
	}
	defer in.release()
	return f.s.keep(ctx, u, in)
}

// An arrival is bytes that are stored and claimed, but are not a file yet.
type arrival struct {
	place
	mime, sha256 string
	size         int64
	release      func()
}

// receive stores bytes within the limits. Of u it reads only Name, MIME and Size.
func (s server) receive(ctx context.Context, u Upload, content io.Reader) (arrival, error) {
	claimed, err := claimedType(u.name(), u.MIME)
	if err != nil {
		return arrival{}, err
	}
	limit, err := s.maxUpload()
	if err != nil {
		return arrival{}, err
	} else if u.Size > limit {
		return arrival{}, tooLarge(limit)
	}
	in := arrival{place: newPlace(s.defaultStore(), u.name())}
	if in.release, err = s.claim(ctx, in.place, u.Size); err != nil {
		return arrival{}, err
	}
	m := &meter{source: content, sum: sha256.New(), limit: limit, expected: u.Size, reserved: u.Size, reserve: func(bytes int64) error {
		return s.DB.Write(ctx, func(tx crow.Tx) error { return s.reserve(ctx, tx, in.place, bytes) })
	}}
	buffered := bufio.NewReaderSize(m, headSize)
	head, _ := buffered.Peek(headSize) // the meter keeps the error
	if in.mime, err = actualType(claimed, head); err == nil && m.err == nil {
		err = s.write(ctx, in.place, buffered)
	}
	if err = cmp.Or(m.err, err); err != nil {
		in.release()
		return arrival{}, err
	}
	in.size, in.sha256 = m.read, hex.EncodeToString(m.sum.Sum(nil))
	return in, nil
}

// keep makes a file of an arrival. Permission and quota are checked again, since an upload takes time.
func (s server) keep(ctx context.Context, u Upload, in arrival) (file File, err error) {
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		key, err := s.keyFor(ctx, tx, u)
		if err != nil {
			return err
		}
		if err := cmp.Or(s.fits(ctx, tx, in.size, in.Object), settle(ctx, tx, in.place)); err != nil {
			return err
		}
		file, err = crow.One[File](ctx, tx, `INSERT INTO storage_files (uuid, s3_key, original_name, mime_type, size_bytes, sha256, bucket,
			reference_type, reference_id, project_id, store, object, text_due, created_at, updated_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?14, ?14) RETURNING `+columns,
			crow.NewUUID(), key, u.name(), in.mime, in.size, in.sha256, cmp.Or(u.Bucket, defaultBucket),
			u.ReferenceType, u.ReferenceID, u.Project, in.Store, in.Object, s.textDue(u.name(), in.mime), s.Stamp())
		if err != nil {
			return err
		}
		return s.projects.Audit(ctx, tx, "file.upload", u.Project, file.ID)
	})
	if err != nil {
		return File{}, err
	}
	s.extractIfQuick(ctx, record{file, in.Object})
	return file, nil
}

// A meter counts and hashes an upload, and stops it at the size limit or the
// quota. It keeps its first error, which a store may not hand back as it was.
type meter struct {
	source                          io.Reader
	sum                             hash.Hash
	read, limit, expected, reserved int64
	reserve                         func(bytes int64) error
	err                             error
}

func (m *meter) Read(p []byte) (int, error) {
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.source.Read(p)
	m.read += int64(n)
	m.sum.Write(p[:n])
	ended := errors.Is(err, io.EOF)
	switch {
	case m.read > m.limit:
		m.err = tooLarge(m.limit)
	case err != nil && !ended:
		m.err = crow.Errorf(crow.Invalid, "the upload broke off after %s, and nothing was stored: %w", formatSize(m.read), err)
	case m.expected > 0 && (m.read > m.expected || ended && m.read < m.expected):
		m.err = crow.Errorf(crow.Invalid, "the upload does not have the %d bytes that were announced, and nothing was stored", m.expected)
	case m.read >= m.reserved+reserveStep:
		m.reserved, m.err = m.read, m.reserve(m.read)
	}
	return n, cmp.Or(m.err, err)
}
