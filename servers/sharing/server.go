// Package sharing is Crow's sharing server. It connects a person with their
// contacts, and their machines with each other, over Nostr relays.
package sharing

import (
	"context"
	"embed"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/attest"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/crosspost"
	"github.com/crow-mcp/crow/servers/sharing/directory"
	"github.com/crow-mcp/crow/servers/sharing/instances"
	"github.com/crow-mcp/crow/servers/sharing/invites"
	"github.com/crow-mcp/crow/servers/sharing/messages"
	"github.com/crow-mcp/crow/servers/sharing/pages"
	"github.com/crow-mcp/crow/servers/sharing/replica"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

//go:embed migrations skill.md
var files embed.FS

//go:embed guide.md
var guide string

// New declares the sharing server. It needs the memory, projects and blog servers.
func New(env *crow.Env) crow.Server {
	post := courier.New(env)
	book := contacts.Book{Env: env, Courier: post}
	door, desk := invites.Door{Book: book}, messages.Desk{Book: book}
	lookup := directory.Directory{Env: env, Courier: post}
	fleet := instances.New(env, post)
	post.Handle(slices.Concat(door.Handlers(), desk.Handlers(), shares.Handlers(env), fleet.Handlers(), replica.Handlers(env, post))...)

	personal := slices.Concat(desk.Tools(shares.Inbox(env)), door.Tools(), book.Tools(), lookup.Tools(), []crow.Tool{statusTool(book)})
	public := slices.Concat(attest.Tools(env), crosspost.Tools(env))
	return crow.Server{
		Name:     "sharing",
		Summary:  "Contacts, messages, sharing, paired machines.",
		Category: true,
		Files:    files,
		Tools: slices.Concat(crow.Map(personal, ownersOnly), shares.Tools(env, post),
			fleet.Tools(), replica.Tools(env), crow.Map(public, ownersOnly)),
		Portable: portables(env, post),
		Routes:   slices.Concat(lookup.Routes(), attest.Routes(env)),
		Panels:   append(pages.Panels(env, post), fleet.Panel()),
		Jobs:     slices.Concat([]crow.Job{post.Job(), fleet.Job()}, replica.Jobs(env, post), crosspost.Jobs(env)),
		Prompts: []crow.Prompt{{
			Name: "sharing-guide", Summary: "How to pair, talk and share with Crow.",
			Get: func(context.Context, map[string]string) (string, error) { return guide, nil },
		}},
		Resolvers: map[string]func(context.Context, string) (crow.ID, error){"contact_id": book.Resolve},
		Briefing:  desk.Briefing,
		Erased:    replica.Erased(env, post),
		Instances: fleet,
	}
}

// portables returns the tables that travel, each after those that it links to.
func portables(env *crow.Env, post *courier.Courier) []crow.Portable {
	return []crow.Portable{
		contacts.PortableProfile(), contacts.Portable(env),
		messages.PortableGroups(env), messages.PortableMembers(), messages.Portable(env), attest.Portable(env),
		shares.Portable(env), post.Portable(), directory.Portable(),
	}
}

// ownersOnly keeps a tool from callers who act for a contact, or are kept to some projects.
func ownersOnly(t crow.Tool) crow.Tool {
	t.Run = guarded(t.Run)
	if t.Preview != nil {
		t.Preview = guarded(t.Preview)
	}
	return t
}

func guarded[Out any](f func(context.Context, any) (Out, error)) func(context.Context, any) (Out, error) {
	return func(ctx context.Context, in any) (out Out, err error) {
		if err := contacts.Mine(ctx); err != nil {
			return out, err
		}
		return f(ctx, in)
	}
}
