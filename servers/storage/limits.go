package storage

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/setting"
)

const mebibyte = 1 << 20

var (
	quotaSetting  = setting.Number{Name: "STORAGE_QUOTA_MB", Unit: "megabytes", Usual: 5120, Least: 1, Most: 1e12}
	uploadSetting = setting.Number{Name: "MAX_UPLOAD_SIZE", Unit: "bytes", Usual: 100 * mebibyte, Least: 1, Most: 1e15}
)

// A refusal is an error for which the upload routes have a status and code of their own.
type refusal struct {
	error
	status int
	code   string
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, code string, kind crow.Kind, format string, args ...any) error {
	return refusal{crow.Errorf(kind, format, args...), status, code}
}

// quota and maxUpload are in bytes.
func (s server) quota() (int64, error) {
	megabytes, err := quotaSetting.Read(s.Env)
	return megabytes * mebibyte, err
}

func (s server) maxUpload() (int64, error) { return uploadSetting.Read(s.Env) }

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "too_large", crow.Invalid,
		"the file is too large: the limit is %s, which MAX_UPLOAD_SIZE sets", formatSize(limit))
}

// fits checks that the quota has room for more bytes, beside all files and
// the reservations of every object but one.
func (s server) fits(ctx context.Context, q crow.Querier, bytes int64, except string) error {
	quota, err := s.quota()
	if err != nil {
		return err
	}
	taken, err := crow.One[int64](ctx, q, `SELECT (SELECT ifnull(sum(bytes), 0) FROM storage_usage)
		+ (SELECT ifnull(sum(reserved), 0) FROM storage_claims WHERE expires_at >= ? AND object != ?)`, s.Stamp(), except)
	if err == nil && taken+bytes > quota {
		return refuse(http.StatusInsufficientStorage, "quota", crow.Unavailable,
			"the storage quota has no room for this file: %s of %s are free; delete files or raise STORAGE_QUOTA_MB",
			formatSize(max(0, quota-taken)), formatSize(quota))
	}
	return err
}

// formatSize counts in powers of 1024, as the quota does.
func formatSize(bytes int64) string {
	if bytes < 1024 {
		return crow.Count(int(bytes), "byte", "bytes")
	}
	size, unit := float64(bytes)/1024, 0
	for ; size >= 1024 && unit < 3; unit++ {
		size /= 1024
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + [...]string{"KB", "MB", "GB", "TB"}[unit]
}
