package blob

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/crow-mcp/crow"
)

// ErrUnconfigured is in the error of [S3] when no endpoint is set.
var ErrUnconfigured = errors.New("no S3 store is configured")

// S3 returns the bucket that the settings name, without making a request. The
// first Put creates it. If they name no endpoint, the error is
// [ErrUnconfigured]; any other error means that they are wrong or incomplete.
//
//	S3_ENDPOINT or MINIO_ENDPOINT         host, host:port or URL; port 9000, or 443 for https://
//	S3_ACCESS_KEY or MINIO_ROOT_USER      crowadmin by default
//	S3_SECRET_KEY or MINIO_ROOT_PASSWORD  required
//	S3_BUCKET                             crow-files by default
//	S3_REGION                             us-east-1 by default
//	MINIO_PORT                            overrides the port
//	MINIO_USE_SSL                         true turns TLS on, as https:// does
func S3(getenv func(string) string) (Store, error) {
	setting := func(name string) string { return strings.TrimSpace(getenv(name)) }
	address := cmp.Or(setting("S3_ENDPOINT"), setting("MINIO_ENDPOINT"))
	if address == "" {
		return nil, crow.Errorf(crow.Unavailable, "%w: set S3_ENDPOINT, S3_ACCESS_KEY and S3_SECRET_KEY", ErrUnconfigured)
	}
	endpoint, err := endpointOf(address, setting("MINIO_PORT"), strings.EqualFold(setting("MINIO_USE_SSL"), "true"))
	if err != nil {
		return nil, err
	}
	b := &bucket{
		endpoint: endpoint,
		name:     cmp.Or(setting("S3_BUCKET"), "crow-files"),
		region:   cmp.Or(setting("S3_REGION"), "us-east-1"),
		keys: aws.Credentials{
			AccessKeyID:     cmp.Or(setting("S3_ACCESS_KEY"), setting("MINIO_ROOT_USER"), "crowadmin"),
			SecretAccessKey: cmp.Or(setting("S3_SECRET_KEY"), setting("MINIO_ROOT_PASSWORD")),
		},
		signer: v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true }),
	}
	if b.keys.SecretAccessKey == "" {
		return nil, crow.Errorf(crow.Unavailable, "the S3 store at %s is only half configured: set S3_SECRET_KEY", endpoint)
	}
	if checkKey(b.name) != nil || len(b.name) < 3 || escapePath(b.name) != b.name || strings.Contains(b.name, "/") {
		return nil, crow.Errorf(crow.Unavailable, "S3_BUCKET is %.60q, but must be a bucket's name, such as crow-files", b.name)
	}
	return b, nil
}

// endpointOf returns "scheme://host", with a port unless it is the scheme's own.
// Its errors do not quote the address, which may hold a password.
func endpointOf(address, port string, tls bool) (string, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return "", crow.Errorf(crow.Unavailable, "S3_ENDPOINT must be a host, host:port or an http:// or https:// address, without keys in it")
	}
	usual := map[string]string{"http": "9000", "https": "443"}[u.Scheme]
	port = cmp.Or(port, u.Port(), usual)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return "", crow.Errorf(crow.Unavailable, "the port in S3_ENDPOINT or MINIO_PORT is %.60q, but must be from 1 to 65535", port)
	}
	host := net.JoinHostPort(u.Hostname(), port)
	if tls || u.Scheme == "https" {
		return "https://" + strings.TrimSuffix(host, ":443"), nil
	}
	return "http://" + strings.TrimSuffix(host, ":80"), nil
}
