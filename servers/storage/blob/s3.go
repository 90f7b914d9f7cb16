package blob

import (
	"errors"

	"github.com/crow-mcp/crow"
)

// ErrUnconfigured is in the error of [S3] when no endpoint is set.
var ErrUnconfigured = errors.New("no S3 store is configured")

// S3 returns the bucket that the settings name, without making a request. If
// they name no endpoint, the error is [ErrUnconfigured]; any other error means
// that they are wrong or incomplete.
func S3(getenv func(string) string) (Store, error) {
	if getenv("S3_ENDPOINT")+getenv("MINIO_ENDPOINT") == "" {
		return nil, crow.Errorf(crow.Unavailable, "%w: set S3_ENDPOINT, S3_ACCESS_KEY and S3_SECRET_KEY", ErrUnconfigured)
	}
	return nil, crow.Errorf(crow.Unavailable, "this build has no S3 client")
}
