package intake

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/crow-mcp/crow"
)

// One transaction writes this many items, or fewer once they have this many bytes.
const (
	batchItems = 1000
	batchBytes = 1 << 20
)

// An Entry is one item of a source.
type Entry struct {
	// Where names it in the account.
	Where string
	// Key says which item is the same one in a later import.
	Key    string
	Record crow.Record
	// Follows has a later import update the item, unless the owner has edited it.
	Follows bool
	// Dated makes the same words with another created_at another item.
	Dated bool
}

// A Sink takes the entries for one table.
type Sink struct {
	run *Run
	Table
	known
	batch         []arrival
	size, written int
}

// An arrival is a new record or, without one, an item that turned out to be here.
type arrival struct {
	key int64
	mark
	record crow.Record
}

// Into returns the sink for a table.
func (r *Run) Into(ctx context.Context, t Table) (*Sink, error) {
	s := &Sink{run: r, Table: t}
	r.sinks = append(r.sinks, s)
	return s, r.env.DB.Read(ctx, func(q crow.Querier) error { return s.load(ctx, q, r.env.Mover, t) })
}

// Put takes an entry, and counts it in the account. One that the table cannot
// take is skipped with the reason, which is no error.
func (s *Sink) Put(ctx context.Context, e Entry) error {
	name := s.name(e.Key)
	key := hash(name)
	if e.Record["uuid"] == nil {
		e.Record["uuid"] = uuid.NewSHA1(uuid.NameSpaceURL, []byte(name)).String()
	}
	if s.run.project != 0 {
		e.Record["project_id"] = int64(s.run.project)
	}
	whole, err := s.Complete(e.Record)
	if err != nil {
		s.run.Skip(e.Where, err.Error())
		return ctx.Err()
	}
	was, imported := s.marks[key]
	if was.met {
		s.run.Skip(e.Where, "it repeats an earlier one")
		return ctx.Err()
	}
	now := mark{item: was.item, digest: digest(whole, s.Fields), met: true}
	if !imported {
		was = s.find(whole, s.Same, e.Dated, now.digest)
		now.item = was.item
	}
	s.marks[key] = now
	switch {
	case now.item == 0:
		return s.queue(ctx, arrival{key, now, whole})
	case !s.live(now.item):
		s.run.Skip(e.Where, "deleted in Crow, and no import brings it back")
		return ctx.Err()
	case e.Follows && was.digest != now.digest:
		return s.follow(ctx, e.Where, was, arrival{key, now, whole})
	}
	if s.run.Present(s.Kind, 1); imported {
		return ctx.Err()
	}
	return s.queue(ctx, arrival{key: key, mark: now})
}

func (s *Sink) name(key string) string {
	return fmt.Sprintf("%s/%d/%s", s.Portable.Table, s.run.project, key)
}

func (s *Sink) queue(ctx context.Context, a arrival) error {
	s.batch = append(s.batch, a)
	for _, column := range s.Fields {
		s.size += len(a.record.Text(column))
	}
	if len(s.batch) < batchItems && s.size < batchBytes {
		return nil
	}
	return s.flush(ctx)
}

func (s *Sink) flush(ctx context.Context) error {
	if len(s.batch) == 0 {
		return ctx.Err()
	}
	var taken []int64
	if !s.run.DryRun {
		err := s.run.env.DB.Write(crow.Bulk(ctx), func(tx crow.Tx) (err error) {
			taken, err = s.write(ctx, tx)
			return err
		})
		if err != nil {
			return err
		}
	}
	added := -len(taken)
	for _, a := range s.batch {
		if a.record != nil {
			added++
		}
	}
	s.run.Add(s.Kind, added)
	s.run.Present(s.Kind, len(taken))
	s.written += added
	s.batch, s.size = nil, 0
	crow.Report(ctx, s.written, 0, s.Kind)
	return ctx.Err()
}
