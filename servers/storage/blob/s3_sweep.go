package blob

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// An upload is one in parts, begun and not yet joined.
type upload struct {
	Key       string
	ID        string    `xml:"UploadId"`
	Initiated time.Time // which SeaweedFS leaves out
}

func (u upload) request(method string) request {
	return request{method: method, key: u.Key, query: url.Values{"uploadId": {u.ID}}}
}

func (b *bucket) Sweep(ctx context.Context, before time.Time, keys ...string) (err error) {
	for i := 0; i < len(keys) && err == nil; i++ {
		err = b.sweepKey(ctx, before, keys[i])
	}
	return err
}

func (b *bucket) sweepKey(ctx context.Context, before time.Time, key string) error {
	var unfinished struct{ Upload []upload }
	if err := b.call(ctx, request{method: http.MethodGet, query: url.Values{"uploads": {""}, "prefix": {key}}}, &unfinished); err != nil {
		return unlessAbsent(err)
	}
	for _, u := range unfinished.Upload {
		if u.Key != key {
			continue
		}
		last, err := b.lastActive(ctx, u)
		if err == nil && !last.IsZero() && last.Before(before) {
			err = b.call(ctx, u.request(http.MethodDelete), nil)
		}
		if unlessAbsent(err) != nil {
			return err
		}
	}
	return nil
}

// lastActive returns when an upload began or last got a part, or zero if the store does not say.
func (b *bucket) lastActive(ctx context.Context, u upload) (time.Time, error) {
	last, list := u.Initiated, u.request(http.MethodGet)
	for {
		var page struct {
			Times       []time.Time `xml:"Part>LastModified"`
			Next        string      `xml:"NextPartNumberMarker"`
			IsTruncated bool
		}
		err := b.call(ctx, list, &page)
		for _, t := range page.Times {
			if t.After(last) {
				last = t
			}
		}
		if err != nil || !page.IsTruncated {
			return last, err
		}
		list.query.Set("part-number-marker", page.Next)
	}
}
