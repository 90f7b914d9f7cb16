package archive

import (
	"bytes"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// One transaction takes this much, so that other clients get their turn.
const (
	batchLines = 2000
	batchBytes = 4 << 20
)

// A step writes one line. A [crow.Invalid] error skips the line, and any other ends the import.
type step struct {
	write func(tx crow.Tx) (added bool, err error)
	// row, without write, is a completed record that needs only to be inserted.
	row crow.Record
	// there is the row's id in the archive.
	there int64
}

// A batch writes the lines of one entry, some at a time.
type batch struct {
	in           *arrival
	part         *part
	entry, label string
	lines        []int
	steps        []step
	size         int
	// afterwards is run once the waiting steps have been written, or have failed.
	afterwards []func()
}

// run writes each line that no earlier run has, by the step that prepare returns for it.
func (b *batch) run(ctx context.Context, prepare func(n int, line []byte) step) error {
	err := eachLine(b.in.folder, b.entry, func(n int, line []byte) error {
		if n <= b.part.Done && !b.part.retry[n] {
			b.in.account.Present(b.label, 1)
			return nil
		}
		b.lines, b.steps, b.size = append(b.lines, n), append(b.steps, prepare(n, bytes.Clone(line))), b.size+len(line)
		if len(b.steps) < batchLines && b.size < batchBytes && b.afterwards == nil {
			return nil
		}
		return b.flush(ctx)
	})
	if err != nil {
		return err
	}
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	if len(b.steps) == 0 {
		return nil
	}
	last := b.lines[len(b.lines)-1]
	err := b.in.write(ctx, func(tx crow.Tx) error {
		if err := b.part.checkAlone(ctx, tx, b.lines[0]); err != nil {
			return err
		}
		if err := b.write(ctx, tx); err != nil {
			return err
		}
		return b.part.advance(ctx, tx, last)
	})
	for _, f := range b.afterwards {
		f()
	}
	b.lines, b.steps, b.size, b.afterwards = nil, nil, 0, nil
	crow.Report(ctx, last, b.in.manifest.Entries[b.entry].Lines, b.label)
	if err != nil {
		return fmt.Errorf("the import stopped at the %s, and goes on from there if you run it again: %w", b.label, err)
	}
	return nil
}

// write takes the steps in order, and a run of plain rows together.
func (b *batch) write(ctx context.Context, tx crow.Tx) (err error) {
	for at := 0; at < len(b.steps) && err == nil; {
		var rows []crow.Record
		for i := at; i < len(b.steps) && b.steps[i].write == nil; i++ {
			rows = append(rows, b.steps[i].row)
		}
		if rows == nil {
			added, fault := b.steps[at].write(tx)
			err = b.count(ctx, tx, at, added, fault)
		} else {
			err = b.part.table.InsertAll(ctx, tx, rows, func(i int, _ crow.ID, fault error) error { return b.count(ctx, tx, at+i, true, fault) })
		}
		at += max(1, len(rows))
	}
	return err
}

// count notes how a step ended.
func (b *batch) count(ctx context.Context, tx crow.Tx, at int, added bool, err error) error {
	line := b.lines[at]
	switch {
	case err != nil && crow.KindOf(err) != crow.Invalid:
		return err
	case err != nil:
		b.part.refused[b.steps[at].there] = true
		b.in.account.Skip(fmt.Sprintf("%s line %d", b.entry, line), err.Error())
	case added:
		b.in.account.Add(b.label, 1)
	default:
		b.in.account.Present(b.label, 1)
	}
	return b.part.note(ctx, tx, line, err != nil)
}
