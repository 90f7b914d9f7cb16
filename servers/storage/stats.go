package storage

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// A tally counts files and their bytes.
type tally struct {
	Files int   `json:"files"`
	Bytes int64 `json:"used_bytes"`
}

// usage is the answer of storage_stats.
type usage struct {
	tally
	Quota     int64 `json:"quota_bytes"`
	MaxUpload int64 `json:"max_upload_bytes"`
	// Store takes new files, and Elsewhere counts those in the other one.
	Store     string `json:"store"`
	Elsewhere int    `json:"files_elsewhere"`
}

func (s server) stats(ctx context.Context, _ struct{}) (crow.Result, error) {
	quota, err := s.quota()
	limit, limitErr := s.maxUpload()
	if err = cmp.Or(err, limitErr); err != nil {
		return crow.Result{}, err
	}
	u := usage{Quota: quota, MaxUpload: limit, Store: s.defaultStore()}
	all := s.projects.MayRead(ctx, 0) == nil
	if all {
		u.tally, err = crow.One[tally](ctx, s.DB, "SELECT sum(files) AS files, sum(bytes) AS used_bytes FROM storage_usage")
	} else {
		filter := s.projects.Readable(ctx, "project_id")
		u.tally, err = crow.One[tally](ctx, s.DB, "SELECT count(*) AS files, sum(size_bytes) AS used_bytes FROM storage_files WHERE "+filter.SQL(), filter.Args()...)
	}
	text := fmt.Sprintf("%s%s: %s of the %s quota (%.1f%%). One upload may have up to %s.",
		crow.Count(u.Files, "file", "files"), crow.FactIf(!all, " in your projects"),
		formatSize(u.Bytes), formatSize(quota), 100*float64(u.Bytes)/float64(quota), formatSize(limit))
	if err != nil || !all {
		return crow.Result{Text: text, Data: u}, err
	}
	if store, err := s.store(u.Store); err != nil {
		text += fmt.Sprintf("\nNew files cannot be stored: %v.", err)
	} else {
		text += fmt.Sprintf("\nNew files go to %s.", store)
	}
	u.Elsewhere, err = crow.One[int](ctx, s.DB, "SELECT sum(files) FROM storage_usage WHERE store != ?", u.Store)
	text += crow.FactIf(u.Elsewhere > 0, fmt.Sprintf(" The other store holds %s, which `crow storage move %s` brings over.", crow.Count(u.Elsewhere, "file", "files"), u.Store))
	return crow.Result{Text: text, Data: u}, err
}
