package discovery

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
)

// Seed copies the declared tools into a database that has none, so that their
// vectors can be made before the first search.
func (f *Finder) Seed(ctx context.Context) error {
	if some, err := crow.One[bool](ctx, f.db, "SELECT EXISTS (SELECT 1 FROM crow_tools)"); err != nil || some {
		return err
	}
	return f.sync(ctx, f.cat.Servers(), false)
}

// Sync copies the tools of each server whose tools have changed, and forgets the
// outside servers that are gone. If nothing has changed, it only reads.
// [Finder.Find] calls it, so that starting Crow need not.
func (f *Finder) Sync(ctx context.Context) error {
	roster, err := f.cat.Roster(ctx)
	if err != nil || roster == f.synced.Load() {
		return err
	}
	if err = errors.Join(f.sync(ctx, f.cat.Servers(), false), f.sync(ctx, roster.Servers, true)); err == nil {
		f.synced.Store(roster)
	}
	return err
}

// A copied is a server whose tools are in the table.
type copied struct {
	Server string `json:"server"`
	Digest string `json:"digest"`
}

func (f *Finder) sync(ctx context.Context, servers []*catalog.Server, outside bool) error {
	known, err := crow.All[copied](ctx, f.db, "SELECT DISTINCT server, digest FROM crow_tools WHERE outside = ?", outside)
	if err != nil {
		return err
	}
	stale := map[copied][]row{}
	for _, s := range servers {
		rows := crow.Map(s.Actions, rowOf)
		sum := sha256.Sum256(fmt.Append(nil, rows))
		if now := (copied{s.Name, hex.EncodeToString(sum[:8])}); len(rows) > 0 && !slices.Contains(known, now) {
			stale[now] = rows
		}
	}
	for _, old := range known {
		// A declared server that is missing may be another binary's.
		if outside && !slices.ContainsFunc(servers, func(s *catalog.Server) bool { return s.Name == old.Server && len(s.Actions) > 0 }) {
			stale[copied{Server: old.Server}] = nil
		}
	}
	if len(stale) == 0 {
		return nil
	}
	order := slices.SortedFunc(maps.Keys(stale), func(a, b copied) int { return cmp.Compare(a.Server, b.Server) })
	return f.db.Write(ctx, func(tx crow.Tx) error {
		for _, server := range order {
			if err := replace(ctx, tx, server, outside, stale[server]); err != nil {
				return err
			}
		}
		return nil
	})
}

// replace keeps the id of a tool that stays, and with it the vectors of one
// whose text is the same.
func replace(ctx context.Context, tx crow.Tx, c copied, outside bool, rows []row) error {
	for _, r := range rows {
		if _, err := tx.Exec(ctx, `INSERT INTO crow_tools VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
			SET outside = excluded.outside, digest = excluded.digest, title = excluded.title, text = excluded.text, labels = excluded.labels`,
			c.Server, r.tool, outside, c.Digest, r.title, r.text, r.labels); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, "DELETE FROM crow_tools WHERE server = ? AND digest != ?", c.Server, c.Digest)
	return err
}
