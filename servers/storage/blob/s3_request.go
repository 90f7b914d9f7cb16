package blob

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	attempts = 3
	// patience is how long a connection may carry no byte in either direction.
	patience = time.Minute
	// maxAnswer is far more than a page of 1,000 of the longest keys.
	maxAnswer = 16 << 20
)

var client = sync.OnceValue(func() *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DisableCompression:  true,
			MaxIdleConnsPerHost: 8,
			IdleConnTimeout:     patience / 4,
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, network, address)
				if err != nil {
					return nil, err
				}
				return impatient{conn}, nil
			},
		},
	}
})

// An impatient connection fails when it stalls, however long it has lasted.
type impatient struct{ net.Conn }

func (c impatient) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(patience))
	return c.Conn.Read(p)
}

func (c impatient) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(patience))
	return c.Conn.Write(p)
}

// A request is about an object or, without a key, about the bucket.
type request struct {
	method, key string
	query       url.Values
	header      http.Header
	body        []byte
}

func (b *bucket) build(ctx context.Context, r request) (*http.Request, error) {
	address := strings.TrimSuffix(b.endpoint+"/"+b.name+"/"+escapePath(r.key), "/")
	req, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = r.query.Encode()
	maps.Copy(req.Header, r.header)
	return req, nil
}

// escapePath escapes all but the characters that S3's signatures leave alone.
func escapePath(key string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(key))
}

// send returns a successful response. It tries again after a fault that may pass.
func (b *bucket) send(ctx context.Context, r request) (*http.Response, error) {
	hash := fmt.Sprintf("%x", sha256.Sum256(r.body))
	for attempt := 1; ; attempt++ {
		req, err := b.build(ctx, r)
		if err != nil {
			return nil, err
		}
		req.Header.Set("X-Amz-Content-Sha256", hash)
		if err := b.signer.SignHTTP(ctx, b.keys, req, hash, "s3", b.region, time.Now()); err != nil {
			return nil, err
		}
		res, err := client().Do(req)
		var mayPass bool
		switch {
		case err != nil:
			cause, isNet := errors.AsType[*net.OpError](err)
			mayPass = !isNet || cause.Op != "dial" && !cause.Timeout()
			err = b.unreachable(ctx, errors.Unwrap(err))
		case res.StatusCode < http.StatusMultipleChoices:
			return res, nil
		default:
			mayPass = res.StatusCode >= http.StatusInternalServerError || res.StatusCode == http.StatusTooManyRequests
			body, _ := io.ReadAll(io.LimitReader(res.Body, maxAnswer))
			res.Body.Close()
			err = b.refused(cmp.Or(refusalIn(body), &refusal{Code: res.Status}))
		}
		if !mayPass || attempt == attempts {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(attempt*attempt) * 100 * time.Millisecond):
		}
	}
}

// call sends a request and decodes the XML of its answer, unless answer is nil.
func (b *bucket) call(ctx context.Context, r request, answer any) error {
	res, err := b.send(ctx, r)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxAnswer))
	if err != nil {
		return b.unreachable(ctx, err)
	}
	if late := refusalIn(body); late != nil { // joining an upload's parts can fail after "200 OK"
		return b.refused(late)
	}
	if answer != nil && xml.Unmarshal(body, answer) != nil {
		return b.notS3()
	}
	return nil
}

// A refusal is an error as S3 reports it.
type refusal struct {
	XMLName       xml.Name `xml:"Error"`
	Code, Message string
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%.60s: %.200s", r.Code, r.Message), ": ")
}

func refusalIn(body []byte) *refusal {
	if r := new(refusal); xml.Unmarshal(body, r) == nil {
		return r
	}
	return nil
}

func (b *bucket) refused(r *refusal) error {
	var advice string
	switch r.Code {
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "AccessDenied":
		advice = "; check S3_ACCESS_KEY and S3_SECRET_KEY"
	case "AuthorizationHeaderMalformed", "PermanentRedirect", "IllegalLocationConstraintException":
		advice = "; check S3_REGION and S3_ENDPOINT"
	case "InvalidBucketName", "BucketAlreadyExists":
		advice = "; choose another S3_BUCKET"
	case "RequestTimeTooSkewed":
		advice = "; check this machine's clock"
	}
	return crow.Errorf(crow.Unavailable, "%s refused the request (%w)%s", b, r, advice)
}

func (b *bucket) unreachable(ctx context.Context, err error) error {
	return cmp.Or(ctx.Err(), crow.Errorf(crow.Unavailable, "%s is unreachable (%w); check that it is running, and S3_ENDPOINT", b, err))
}

func (b *bucket) notS3() error {
	return crow.Errorf(crow.Unavailable, "%s does not answer as an S3 server does; check S3_ENDPOINT and its port", b.endpoint)
}

// codeOf returns S3's name for the refusal in err's chain, or "".
func codeOf(err error) string {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.Code
	}
	return ""
}

func unlessAbsent(err error) error {
	switch codeOf(err) {
	case "NoSuchKey", "NoSuchBucket", "NoSuchUpload":
		return nil
	}
	return err
}
