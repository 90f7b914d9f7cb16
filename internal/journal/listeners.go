package journal

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
)

// Listen has erased hear of each row that [Journal.Erase] takes. Nil is ignored.
func (j *Journal) Listen(erased crow.ErasureListener) {
	if erased != nil {
		j.listeners = append(j.listeners, erased)
	}
}

// announce tells the listeners of removed items, and of those that they
// superseded, before their versions are forgotten.
func (j *Journal) announce(ctx context.Context, e *edit, gone []version) error {
	for _, item := range gone {
		rows, err := selectVersions(ctx, e, "kind = ?1 AND item IN ("+lineage+") AND "+removed, item.Kind, item.Item)
		if err != nil {
			return err
		}
		for _, v := range rows {
			var row crow.Record
			if err := json.Unmarshal([]byte(v.Before), &row); err != nil {
				return err
			}
			for _, erased := range j.listeners {
				if err := erased(ctx, e.Tx, e.tables[v.Kind].Table, row); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
