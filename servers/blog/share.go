package blog

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

type shareInput struct {
	ID      crow.ID `json:"id"`
	Contact string  `json:"contact" max:"200"`
}

func (s server) shareTool() crow.Tool {
	share := shares.PostSharer(s.Env)
	run := func(ctx context.Context, in shareInput) (crow.Result, error) { return share(ctx, in.ID, in.Contact) }
	return crow.NewTool("crow_share_post", "Send a contact a post.", crow.Adds|crow.Reaches, run).
		WithHelp("Give a friend a copy of an article, draft or song, privately. It waits in their inbox, and becomes a private draft if they accept it. " +
			"Its references are written out, and its stored files stay here.")
}
