package replica

import (
	"context"

	"github.com/crow-mcp/crow"
)

// erase removes for good the memories that went to the trash because another
// machine erased them. One that has been restored meanwhile stays.
func erase(ctx context.Context, env *crow.Env) error {
	ids, err := crow.All[crow.ID](ctx, env.DB, "SELECT row_id FROM replica_erasures")
	if err != nil {
		return err
	}
	for _, id := range ids {
		ref := crow.Ref{Kind: "memory", ID: id}
		_, err := env.Journal.Removed(ctx, ref)
		if err == nil {
			err = env.Journal.Erase(ctx, ref)
		}
		if err != nil && crow.KindOf(err) != crow.NotFound {
			return err
		}
		if _, err := crow.Exec(ctx, env.DB, "DELETE FROM replica_erasures WHERE row_id = ?", id); err != nil {
			return err
		}
	}
	return nil
}
