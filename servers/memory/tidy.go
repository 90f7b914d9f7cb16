package memory

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// important is the importance from which a dream never removes a memory.
const important = 8

// A verdict says what a dream does with a memory.
type verdict string

const (
	duplicate verdict = "duplicate" // merged into another, in whose history it stays
	stale     verdict = "stale"     // moved to the trash
	similar   verdict = "similar"   // left alone
)

// A finding is a memory that the owner may want to be rid of.
type finding struct {
	ID      crow.ID `json:"id"`
	Verdict verdict `json:"verdict"`
	// Of is the memory that it repeats or resembles.
	Of crow.ID `json:"of,omitempty"`
}

// examine returns the duplicates, then the stale memories, then the similar
// ones. A memory that stands for its duplicates is not stale.
func examine(ctx context.Context, q crow.Querier, twins [][]crow.ID, unused crow.Filter) ([]finding, error) {
	var findings, alike []finding
	settled := map[crow.ID]bool{}
	for _, ids := range twins {
		// Not by id: machines that are kept in step must choose alike, or each would remove the one that the other kept.
		filter := within(ctx).And(audienceIsKnown).And("id IN (SELECT value FROM json_each(?))", crow.JSONList(ids))
		group, err := selectMemories(ctx, q, "WHERE "+filter.SQL()+" ORDER BY created_at, uuid", filter.Args()...)
		if err != nil {
			return nil, err
		}
		for _, f := range judge(group) {
			if f.Verdict == similar {
				alike = append(alike, f)
			} else {
				findings, settled[f.ID], settled[f.Of] = append(findings, f), true, true
			}
		}
	}
	ids, err := crow.All[crow.ID](ctx, q, "SELECT id FROM memories WHERE "+unused.SQL()+" ORDER BY importance, created_at, id", unused.Args()...)
	leaving := map[crow.ID]bool{}
	for _, id := range ids {
		if !settled[id] {
			findings, leaving[id] = append(findings, finding{ID: id, Verdict: stale}), true
		}
	}
	return append(findings, slices.DeleteFunc(alike, func(f finding) bool { return leaving[f.ID] || leaving[f.Of] })...), err
}

// tidy carries out the verdicts.
func (s server) tidy(ctx context.Context, tx crow.Edit, findings []finding) (err error) {
	for _, f := range findings {
		switch f.Verdict {
		case duplicate:
			err = s.merge(ctx, tx, f.ID, f.Of)
		case stale:
			err = trash(ctx, tx, f.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// merge has one memory supersede its duplicate, and take over its tags and last use.
func (s server) merge(ctx context.Context, tx crow.Edit, from, into crow.ID) error {
	pair, err := memoriesByID(ctx, tx, from, into)
	if err != nil {
		return err
	}
	gone, kept := pair[0], pair[1]
	if tags := crow.JoinTags(string(kept.Tags), string(gone.Tags)); tags != kept.Tags {
		kept.Tags = tags
		if err := s.save(ctx, tx, kept); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(ctx, "UPDATE memories SET accessed_at = ?1 WHERE id = ?2 AND accessed_at < ?1", gone.AccessedAt, into); err != nil {
		return err
	}
	return tx.Supersede(ctx, ref(from), into)
}
