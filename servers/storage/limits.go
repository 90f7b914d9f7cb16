package storage

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
)

const (
	mebibyte         = 1 << 20
	defaultQuotaMB   = 5120
	defaultMaxUpload = 100 * mebibyte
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

// setting reads a variable that holds a count of units, and returns bytes.
func (s server) setting(name, units string, unit, fallback int64) (int64, error) {
	text := strings.TrimSpace(s.Getenv(name))
	if text == "" {
		return fallback * unit, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 || n > 1<<60/unit {
		return 0, crow.Errorf(crow.Unavailable, "the setting %s must be a whole number of %s above 0, not %.60q", name, units, text)
	}
	return n * unit, nil
}

func (s server) quota() (int64, error) {
	return s.setting("STORAGE_QUOTA_MB", "megabytes", mebibyte, defaultQuotaMB)
}

func (s server) maxUpload() (int64, error) {
	return s.setting("MAX_UPLOAD_SIZE", "bytes", 1, defaultMaxUpload)
}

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
