// Package blob keeps bytes under keys, in a folder or in an S3 bucket. It knows
// nothing of what they are or who may read them.
//
//	store, err := blob.S3(env.Getenv)
//	if errors.Is(err, blob.ErrUnconfigured) {
//		store = blob.Disk(filepath.Join(env.DataDir, "files"))
//	}
package blob

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/crow-mcp/crow"
)

// A Store holds objects, and is safe for use by several goroutines and processes.
//
// A key is a path with forward slashes, of at most 1,024 bytes. No part of it is
// empty, longer than 255 bytes or starts with a dot, and it has no backslash or
// control character; any other key is [crow.Invalid]. Since a disk may ignore
// letter case, two keys should differ by more than that.
//
// A fault of the disk or the service is [crow.Unavailable].
type Store interface {
	// Put stores all of r in bounded memory and returns its length. The object
	// appears, or replaces another, only once it is whole and durable. If
	// reading r fails, Put returns that error and leaves nothing behind.
	Put(ctx context.Context, key string, r io.Reader) (int64, error)
	// Open returns an object, or a [crow.NotFound] error. Reads last as long as ctx.
	Open(ctx context.Context, key string) (Object, error)
	// Delete removes an object. One that is not there is no error.
	Delete(ctx context.Context, key string) error
	// List yields the objects whose keys start with prefix, and stops at an error.
	List(ctx context.Context, prefix string) iter.Seq2[Info, error]
	// Link returns a URL at which anyone can download an object straight from
	// the store, or "" if the store has no such links. It makes no request.
	Link(ctx context.Context, key string, how Download) (string, error)
	// Sweep removes what killed processes left of uploads to the keys, if nothing
	// was added to it since the given time. It leaves other programs' uploads alone.
	Sweep(ctx context.Context, before time.Time, keys ...string) error
	// String says where the objects are, without any secret.
	String() string
}

// An Object is open for reading. ReadAt may cost a request for each call.
type Object interface {
	io.ReadSeekCloser
	io.ReaderAt
	Size() int64
}

// Info describes a stored object.
type Info struct {
	Key      string
	Size     int64
	Modified time.Time
}

// A Download says how a link behaves.
type Download struct {
	// Expiry is how long the link works, from a second to a week.
	Expiry time.Duration
	// Type and Disposition are the Content-Type and Content-Disposition to answer with.
	Type, Disposition string
}

func checkKey(key string) error {
	badPart := func(part string) bool { return len(part) > 255 || strings.HasPrefix(part, ".") }
	badRune := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if len(key) > 1024 || !fs.ValidPath(key) || strings.ContainsFunc(key, badRune) || slices.ContainsFunc(strings.Split(key, "/"), badPart) {
		return crow.Errorf(crow.Invalid, "%.60q cannot be the key of a stored file", key)
	}
	return nil
}

func notFound(key string, in Store) error {
	return crow.Errorf(crow.NotFound, "%.100q is not in %s", key, in)
}

// A source is what Put reads. It ends with its context, and remembers why it
// failed, which tells the sender's fault from the store's.
type source struct {
	ctx context.Context
	r   io.Reader
	n   int64
	err error
}

func (s *source) Read(p []byte) (int, error) {
	if s.err = cmp.Or(s.err, s.ctx.Err()); s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	s.n += int64(n)
	if err != io.EOF {
		s.err = err
	}
	return n, err
}
