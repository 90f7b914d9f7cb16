package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/crow-mcp/crow"
)

// An s3Object reads from one response for as long as the reads follow each other.
type s3Object struct {
	ctx       context.Context
	bucket    *bucket
	key       string
	unchanged http.Header // the condition that it is still the same object
	size      int64

	at     int64         // where Read goes on
	body   io.ReadCloser // nil if no response is open
	bodyAt int64
}

func (b *bucket) Open(ctx context.Context, key string) (Object, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	res, err := b.send(ctx, request{method: http.MethodGet, key: key})
	if err != nil {
		if unlessAbsent(err) == nil {
			return nil, notFound(key, b)
		}
		return nil, err
	}
	unchanged := http.Header{}
	if etag := res.Header.Get("ETag"); etag != "" {
		unchanged.Set("If-Match", etag)
	} else if date := res.Header.Get("Last-Modified"); date != "" { // SeaweedFS gives an upload in one part no ETag
		unchanged.Set("If-Unmodified-Since", date)
	}
	if len(unchanged) == 0 || res.ContentLength < 0 {
		res.Body.Close()
		return nil, b.notS3()
	}
	return &s3Object{ctx: ctx, bucket: b, key: key, unchanged: unchanged, size: res.ContentLength, body: res.Body}, nil
}

func (o *s3Object) Size() int64 { return o.size }

// fetch returns the bytes from start up to end, unless the object was replaced since Open.
func (o *s3Object) fetch(start, end int64) (io.ReadCloser, error) {
	header := o.unchanged.Clone()
	header.Set("Range", fmt.Sprintf("bytes=%d-%d", start, end-1))
	res, err := o.bucket.send(o.ctx, request{method: http.MethodGet, key: o.key, header: header})
	if err != nil {
		return nil, err
	}
	if res.ContentLength != end-start {
		res.Body.Close()
		return nil, o.bucket.notS3()
	}
	return res.Body, nil
}

func (o *s3Object) Read(p []byte) (n int, err error) {
	if o.at >= o.size {
		return 0, io.EOF
	}
	if o.body == nil || o.bodyAt != o.at {
		o.Close()
		if o.body, err = o.fetch(o.at, o.size); err != nil {
			return 0, err
		}
	}
	n, err = o.body.Read(p)
	o.at += int64(n)
	o.bodyAt = o.at
	if err != nil && !errors.Is(err, io.EOF) {
		o.Close()
		err = o.bucket.unreachable(o.ctx, err)
	}
	return n, err
}

func (o *s3Object) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, badOffset(offset)
	}
	if wanted := min(int64(len(p)), o.size-offset); wanted > 0 {
		body, err := o.fetch(offset, offset+wanted)
		if err != nil {
			return 0, err
		}
		defer body.Close()
		if n, err = io.ReadFull(body, p[:wanted]); err != nil {
			return n, o.bucket.unreachable(o.ctx, err)
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (o *s3Object) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += o.at
	case io.SeekEnd:
		offset += o.size
	}
	if offset < 0 {
		return 0, badOffset(offset)
	}
	o.at = offset
	return offset, nil
}

func (o *s3Object) Close() (err error) {
	if o.body != nil {
		err, o.body = o.body.Close(), nil
	}
	return err
}

func badOffset(offset int64) error {
	return crow.Errorf(crow.Invalid, "%d is before the start of the file", offset)
}
