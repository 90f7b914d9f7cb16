package replica

import (
	"context"

	"github.com/crow-mcp/crow"
)

// erase removes for good the items that went to the trash because another
// machine erased them. One that has been restored meanwhile stays.
func erase(ctx context.Context, env *crow.Env) error {
	refs, err := crow.All[crow.Ref](ctx, env.DB, "SELECT kind, id FROM replica_erasures")
	if err != nil {
		return err
	}
	for _, ref := range refs {
		_, err := env.Journal.Removed(ctx, ref)
		if err == nil {
			err = env.Journal.Erase(ctx, ref)
		}
		if err != nil && crow.KindOf(err) != crow.NotFound {
			return err
		}
		if _, err := crow.Exec(ctx, env.DB, "DELETE FROM replica_erasures WHERE kind = ? AND id = ?", ref.Kind, ref.ID); err != nil {
			return err
		}
	}
	return nil
}
