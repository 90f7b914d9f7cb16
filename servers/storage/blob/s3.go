package blob

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/crow-mcp/crow"
)

// A bucket is a [Store] that speaks S3's REST API, with the bucket's name in the path:
// https://docs.aws.amazon.com/AmazonS3/latest/API/API_Operations_Amazon_Simple_Storage_Service.html
//
// Of Amazon's SDK it uses only the signer: the client would add 9 MB to the
// binary and 0.3 ms to every start.
type bucket struct {
	endpoint, name, region string
	keys                   aws.Credentials
	signer                 *v4.Signer
}

func (b *bucket) String() string { return fmt.Sprintf("the S3 bucket %s at %s", b.name, b.endpoint) }

func (b *bucket) Delete(ctx context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	return unlessAbsent(b.call(ctx, request{method: http.MethodDelete, key: key}, nil))
}

func (b *bucket) List(ctx context.Context, prefix string) iter.Seq2[Info, error] {
	return func(yield func(Info, error) bool) {
		query := url.Values{"list-type": {"2"}, "prefix": {prefix}}
		for {
			var page struct {
				Contents []struct {
					Key          string
					Size         int64
					LastModified time.Time
				}
				NextContinuationToken string
			}
			if err := unlessAbsent(b.call(ctx, request{method: http.MethodGet, query: query}, &page)); err != nil {
				yield(Info{}, err)
				return
			}
			for _, o := range page.Contents {
				if checkKey(o.Key) == nil && !yield(Info{o.Key, o.Size, o.LastModified}, nil) {
					return
				}
			}
			if page.NextContinuationToken == "" {
				return
			}
			query.Set("continuation-token", page.NextContinuationToken)
		}
	}
}

func (b *bucket) Link(ctx context.Context, key string, how Download) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	if how.Expiry < time.Second || how.Expiry > 7*24*time.Hour {
		return "", crow.Errorf(crow.Invalid, "a link to an S3 store must last from a second to a week, not %s", how.Expiry)
	}
	query := url.Values{"X-Amz-Expires": {fmt.Sprint(int(how.Expiry.Seconds()))}}
	if how.Type != "" {
		query.Set("response-content-type", how.Type)
	}
	if how.Disposition != "" {
		query.Set("response-content-disposition", how.Disposition)
	}
	req, err := b.build(ctx, request{method: http.MethodGet, key: key, query: query})
	if err != nil {
		return "", err
	}
	link, _, err := b.signer.PresignHTTP(ctx, b.keys, req, "UNSIGNED-PAYLOAD", "s3", b.region, time.Now())
	return link, err
}
