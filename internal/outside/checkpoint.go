package outside

import (
	"context"
	"errors"

	"github.com/crow-mcp/crow"
)

// A Checkpoint is how a name once stood: with its registration, approval and
// pinned tools, or unregistered. It survives as JSON. It can bring an approval
// back, so it must be kept as privately as the proofs are.
type Checkpoint struct {
	Name    string
	Row     row
	Tools   []sealed
	Records map[string][]byte
}

// Checkpoint returns how a name stands now.
func (r *Registry) Checkpoint(ctx context.Context, name string) (*Checkpoint, error) {
	w, err := readRow(ctx, r.env.DB, name)
	if err != nil && crow.KindOf(err) != crow.NotFound {
		return nil, err
	}
	c := &Checkpoint{Name: name, Row: w}
	if c.Tools, err = readSealed(ctx, r.env.DB, name); err != nil {
		return nil, err
	}
	c.Records, err = r.Gate.Records(name, w.Seal)
	return c, err
}

// Restore puts a name back as it stood. Doing so twice does no harm.
func (r *Registry) Restore(ctx context.Context, c *Checkpoint) error {
	return r.env.DB.Write(ctx, func(tx crow.Tx) error {
		now, _ := readRow(ctx, tx, c.Name) // there may be none
		_, err := tx.Exec(ctx, "DELETE FROM outside_servers WHERE name = ?", c.Name)
		old := c.Row
		if err = errors.Join(err, r.Gate.Withdraw(c.Name, now.Seal), r.Gate.PutBack(c.Records)); err != nil || old.Name == "" {
			return err
		}
		if err := put(ctx, tx, old.Registration, old.ByOwner); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE outside_servers SET proof = ?, last_error = ?, last_connected = ? WHERE name = ?",
			old.Proof, old.LastError, old.LastConnected, c.Name)
		if err != nil || len(c.Tools) == 0 {
			return err
		}
		return putSealed(ctx, tx, c.Name, old.Tools, old.Withheld, c.Tools[0])
	})
}
