package blob

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/crow-mcp/crow"
)

// An upload holds one part in memory. S3 takes 10,000 parts, so 78 GiB.
const (
	partSize = 8 << 20
	maxParts = 10_000
)

func (b *bucket) Put(ctx context.Context, key string, r io.Reader) (int64, error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	from := &source{ctx: ctx, r: r}
	first, err := io.ReadAll(io.LimitReader(from, partSize))
	if err != nil {
		return 0, err
	}
	if len(first) < partSize {
		err = b.creating(ctx, func() error {
			_, err := b.put(ctx, key, nil, first)
			return err
		})
	} else {
		err = b.putInParts(ctx, key, first, from)
	}
	if err != nil {
		return 0, err
	}
	return from.n, nil
}

// put sends an object or a part. Only its ETag shows that a store has taken it,
// since a mistaken port may say "200 OK" to anything.
func (b *bucket) put(ctx context.Context, key string, query url.Values, body []byte) (etag string, err error) {
	res, err := b.send(ctx, request{method: http.MethodPut, key: key, query: query, body: body})
	if err != nil {
		return "", err
	}
	res.Body.Close()
	if etag = res.Header.Get("ETag"); etag == "" {
		return "", b.notS3()
	}
	return etag, nil
}

// creating calls do, and again after creating the bucket if it was missing.
func (b *bucket) creating(ctx context.Context, do func() error) error {
	if err := do(); codeOf(err) != "NoSuchBucket" {
		return err
	}
	create := request{method: http.MethodPut}
	if b.region != "us-east-1" { // which Amazon refuses as a constraint
		type CreateBucketConfiguration struct{ LocationConstraint string }
		create.body, _ = xml.Marshal(CreateBucketConfiguration{b.region})
	}
	notCreated := b.call(ctx, create, nil) // harmless, if another process came first
	if err := do(); err != nil {
		return cmp.Or(notCreated, err)
	}
	return nil
}

func (b *bucket) putInParts(ctx context.Context, key string, part []byte, rest *source) (err error) {
	var begun upload
	err = b.creating(ctx, func() error {
		return b.call(ctx, request{method: http.MethodPost, key: key, query: url.Values{"uploads": {""}}}, &begun)
	})
	if err != nil {
		return err
	}
	if begun.Key = key; begun.ID == "" {
		return b.notS3()
	}
	defer func() {
		if err != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
			defer cancel()
			_ = b.call(ctx, begun.request(http.MethodDelete), nil) // or else Sweep will
		}
	}()
	type Part struct {
		PartNumber int
		ETag       string
	}
	type CompleteMultipartUpload struct{ Part []Part }
	var sent []Part
	for number := 1; len(part) > 0; number++ {
		if number > maxParts {
			return crow.Errorf(crow.Invalid, "a file in an S3 store can be %d GiB at most", partSize*maxParts>>30)
		}
		etag, err := b.put(ctx, key, url.Values{"uploadId": {begun.ID}, "partNumber": {fmt.Sprint(number)}}, part)
		if err != nil {
			return err
		}
		sent = append(sent, Part{number, etag})
		n, _ := io.ReadFull(rest, part)
		if rest.err != nil {
			return rest.err
		}
		part = part[:n]
	}
	join := begun.request(http.MethodPost)
	join.body, _ = xml.Marshal(CompleteMultipartUpload{sent})
	return b.call(ctx, join, &struct{}{})
}
