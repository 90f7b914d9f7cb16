package library

import (
	"cmp"
	"context"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	// A source's first fetch keeps firstArticles, and a later one mostArticles.
	firstArticles = 100
	mostArticles  = 1000
	// A failing source is tried at least every longestBackOff, unless its own interval is longer.
	longestBackOff = 6 * time.Hour
)

// A Version tells whether a feed has changed since it was read.
type Version struct {
	ETag         string `json:"etag"`
	LastModified string `json:"last_modified"`
	// Digest is a hash of the feed, for a site that ignores the other two.
	Digest string `json:"digest"`
}

// A Target is what it takes to fetch a source.
type Target struct {
	ID   crow.ID `json:"id"`
	Name string  `json:"name"`
	URL  string  `json:"url"`
	// RetryAt is the time until which the site asked to be left alone.
	RetryAt crow.Time `json:"retry_at"`
	Version
}

const selectTargets = "SELECT id, name, url, retry_at, etag, last_modified, digest FROM media_sources WHERE enabled AND "

// Due returns the enabled sources whose time has come, longest waiting first.
func (l Library) Due(ctx context.Context) ([]Target, error) {
	return crow.All[Target](ctx, l.env.DB, selectTargets+"due_at <= ? ORDER BY due_at", l.env.Stamp())
}

// Targets returns one source or, for zero, all that are enabled. One that is
// unknown is [crow.NotFound], and one that is disabled a [crow.Conflict].
func (l Library) Targets(ctx context.Context, id crow.ID) ([]Target, error) {
	targets, err := crow.All[Target](ctx, l.env.DB, selectTargets+"id = coalesce(?, id)", id)
	if err == nil && id != 0 && len(targets) == 0 {
		if _, err = l.Source(ctx, id); err == nil {
			err = crow.Errorf(crow.Conflict, "source #%d is disabled: media_edit_source with enabled=true resumes it", id)
		}
	}
	return targets, err
}

// A Fetch is how asking for a source's feed went.
type Fetch struct {
	SourceID crow.ID
	// Failure says why it failed, and RetryAt how long the site asked Crow to
	// wait. If there is a Failure, nothing below counts.
	Failure string
	RetryAt crow.Time

	Version Version
	// MovedTo is the feed's new address, if it has one.
	MovedTo string
	// The rest is empty for a feed that has not changed.
	Type    string
	SiteURL string
	Entries []Entry
}

// Record stores fetches together, plans each source's next, and returns the
// number of new articles. It passes over a source that has been removed.
func (l Library) Record(ctx context.Context, fetches []Fetch) (added int, err error) {
	err = l.env.DB.Write(ctx, func(tx crow.Tx) error {
		for _, f := range fetches {
			n, err := l.record(ctx, tx, f)
			if err != nil {
				return err
			}
			added += n
		}
		return nil
	})
	return added, err
}

func (l Library) record(ctx context.Context, tx crow.Tx, f Fetch) (int, error) {
	s, err := crow.OneOr[Source](ctx, tx, nil,
		"SELECT id, type, name, category, site_url, interval_min, failures, fetched_at FROM media_sources WHERE id = ?", f.SourceID)
	if err != nil || s.ID == 0 {
		return 0, err
	}
	now, interval := l.env.Stamp(), time.Duration(s.Interval)*time.Minute
	if f.Failure != "" {
		pause := max(interval, min(interval<<min(s.Failures, 10), longestBackOff))
		_, err := tx.Exec(ctx, "UPDATE media_sources SET failures = failures + 1, error = ?, retry_at = ?, due_at = ? WHERE id = ?",
			f.Failure, f.RetryAt, max(now.Add(pause), f.RetryAt), s.ID)
		return 0, err
	}
	_, err = tx.Exec(ctx, `UPDATE media_sources SET failures = 0, error = '', retry_at = NULL, fetched_at = ?, due_at = ?,
		etag = ?, last_modified = ?, digest = ? WHERE id = ?`, now, now.Add(interval), f.Version.ETag, f.Version.LastModified, f.Version.Digest, s.ID)
	if err == nil && f.MovedTo != "" { // If another source has that address, this one keeps its own.
		_, err = tx.Exec(ctx, "UPDATE OR IGNORE media_sources SET url = ?, updated_at = ? WHERE id = ?", f.MovedTo, now, s.ID)
	}
	if err == nil && s.FetchedAt == 0 { // It may have articles already: imported ones, or those that stayed when it was removed.
		_, err = tx.Exec(ctx, "INSERT OR IGNORE INTO media_seen SELECT source_id, value FROM media_articles, json_each(keys) WHERE source_id = ?", s.ID)
	}
	if err != nil || len(f.Entries) == 0 {
		return 0, err
	}
	_, err = tx.Exec(ctx, `UPDATE media_sources SET type = ?1, site_url = ?2, updated_at = ?3 WHERE id = ?4 AND (type, site_url) != (?1, ?2)`,
		cmp.Or(f.Type, s.Type), cmp.Or(f.SiteURL, s.SiteURL), now, s.ID)
	if err != nil {
		return 0, err
	} else if s.FetchedAt == 0 {
		return l.addEntries(ctx, tx, s, f.Entries, firstArticles)
	}
	return l.addEntries(ctx, tx, s, f.Entries, mostArticles)
}
