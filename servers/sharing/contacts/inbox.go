package contacts

import (
	"context"

	"github.com/crow-mcp/crow"
)

// An Inbox returns the newest things that contacts have sent, at most limit of
// them, and how many there are in all. crow_inbox shows them above the messages.
type Inbox func(ctx context.Context, limit int) (items []crow.Item, total int, err error)
