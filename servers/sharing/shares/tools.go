package shares

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// Tools returns the sharing server's tools for shares. None is open to a
// caller who is kept to some projects, since contacts belong to no project.
func Tools(env *crow.Env, post *courier.Courier) []crow.Tool {
	s := server{env, post}
	return []crow.Tool{
		crow.NewGatedTool("crow_share", "Send a contact a copy.", crow.Changes|crow.Reaches, s.previewShare, s.share).AsCommon().
			WithHelp("Give, send, pass on, forward or hand over a memory, source, note, post or whole research project to a friend or colleague.\n" +
				"It waits in their inbox until they accept it. Later edits do not follow: share it again. role and capabilities set their " +
				"membership of a project here; permissions and mode change nothing."),
		crow.NewGatedTool("crow_revoke_access", "Withdraw a share.", crow.Changes|crow.Reaches, s.previewRevoke, s.revoke).
			WithHelp("Unshare or stop sharing something with a person who should no longer have it, and end their membership of a project.\n" +
				"A copy that they accepted stays theirs."),
		crow.NewTool("crow_list_shares", "List shares.", crow.Reads, s.list).
			WithHelp("What did I share with whom, and was it delivered? What have others shared with me? Delivered means that their Crow acknowledged it."),
		crow.NewTool("crow_get_share", "Preview a share.", crow.Reads, s.get).
			WithHelp("Look inside a memory, source, note, post or project that a contact sent, before accepting it."),
		crow.NewGatedTool("crow_accept_share", "Accept a share.", crow.Adds, s.previewAccept, s.accept).
			WithHelp("Keep or import what a contact sent, marked with their name. project_id files a source or a note. undo moves the copy to the trash."),
		crow.NewGatedTool("crow_decline_share", "Decline a share.", crow.Changes, s.previewDecline, s.decline).
			WithHelp("Reject, refuse or discard something that a contact sent and that waits in the inbox."),
	}
}

// PostTool returns the blog's crow_share_post, which is crow_share for a post.
// It does no I/O. The sharing server must be running too.
func PostTool(env *crow.Env) crow.Tool {
	s := server{env, courier.New(env)}
	s.post.Handle(Handlers(env)...)
	preview := func(ctx context.Context, in postInput) (string, error) { return s.previewShare(ctx, in.share()) }
	run := func(ctx context.Context, in postInput) (crow.Result, error) { return s.share(ctx, in.share()) }
	return crow.NewGatedTool("crow_share_post", "Send a contact a post.", crow.Adds|crow.Reaches, preview, run).
		WithHelp("Give a friend a copy of a blog article, draft or song, privately.\n" +
			"It waits in their inbox, and becomes a private draft if they accept it. Its references are written out, and its stored files " +
			"stay here.")
}

type postInput struct {
	ID      crow.ID `json:"id"`
	Contact string  `json:"contact" max:"200"`
}

func (in postInput) share() shareInput {
	return shareInput{target: target{in.Contact, postType, in.ID}}
}
