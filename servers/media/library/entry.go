package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow"
)

// An Entry is an item as its feed has it now.
type Entry struct {
	// GUID is the feed's id for it.
	GUID string
	Article
}

// keys returns the hashes by which an entry is known again. Feeds reuse ids,
// renumber items, correct titles and change links, so no one of these tells: an
// entry is an old one if two of the three agree. Without the id its date must
// agree too, since every episode of a bulletin may have one link and title.
func (e Entry) keys() []int64 {
	id, link := cmp.Or(e.GUID, e.URL, e.Title), cmp.Or(e.URL, e.AudioURL)
	occasion := fmt.Sprint(int64(e.PublishedAt))
	if e.PublishedAt == 0 {
		occasion = e.Summary + e.AudioURL
	}
	return []int64{hash("link", id, link), hash("title", id, e.Title), hash("both", link, e.Title, occasion)}
}

// hash has 53 bits, which any reader of JSON keeps.
func hash(parts ...string) int64 { return int64(xxhash.Sum64String(strings.Join(parts, "\x00")) >> 11) }

// addEntries stores the newest of the entries that the source has not had, up
// to limit, and returns their number. The others are never offered again.
func (l Library) addEntries(ctx context.Context, tx crow.Tx, s Source, entries []Entry, limit int) (int, error) {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(b.PublishedAt, a.PublishedAt) })
	keys := crow.Map(entries, Entry.keys)
	all := crow.JSONList(slices.Concat(keys...))
	known, err := crow.All[int64](ctx, tx, "SELECT key FROM media_seen WHERE source_id = ? AND key IN (SELECT value FROM json_each(?))", s.ID, all)
	if err != nil {
		return 0, err
	}
	seen := make(map[int64]bool, len(known))
	for _, key := range known {
		seen[key] = true
	}
	var fresh []int
	for i := range entries {
		if len(fresh) < limit && !slices.ContainsFunc(keys[i], func(key int64) bool { return seen[key] }) {
			fresh = append(fresh, i)
			for _, key := range keys[i] {
				seen[key] = true
			}
		}
	}
	for _, i := range slices.Backward(fresh) { // so that ids keep the feed's order where dates do not
		if err := l.insert(ctx, tx, s, entries[i].Article, keys[i]); err != nil {
			return 0, err
		}
	}
	_, err = tx.Exec(ctx, "INSERT OR IGNORE INTO media_seen SELECT ?, value FROM json_each(?)", s.ID, all)
	return len(fresh), err
}
