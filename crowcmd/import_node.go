package crowcmd

import (
	"context"

	"github.com/crow-mcp/crow"
)

// makeWay runs before an import opens the database, and may change its request.
// The function that it returns runs when the import has ended.
func (*cli) makeWay(context.Context, *crow.ImportRequest) (done func(), err error) {
	return func() {}, nil
}
