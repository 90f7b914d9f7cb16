// Package pages holds the Nest's Messages and Contacts. Opening one of them
// makes no identity and contacts no relay.
package pages

import (
	"embed"
	"net/http"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/messages"
)

const (
	messagesPath = "/dashboard/messages"
	contactsPath = "/dashboard/contacts"
)

//go:embed pages
var files embed.FS

type site struct{ messages.Desk }

// Panels declares Messages and Contacts.
func Panels(env *crow.Env, post *courier.Courier) []crow.Panel {
	s, helpers := site{messages.Desk{Book: contacts.Book{Env: env, Courier: post}}}, funcs()
	return []crow.Panel{{
		ID: "messages", Title: "Messages", Icon: "M4 5h16v11H10l-4 4v-4H4z", Files: files, Funcs: helpers,
		Links:   map[string]string{"share": messagesPath + "/shares/{id}"},
		Waiting: s.waiting,
		Views: []crow.View{
			{Pattern: "GET /", Serve: s.conversationsView},
			{Pattern: "GET /{id}", Serve: s.threadView},
			{Pattern: "POST /{id}", Serve: sendView},
			{Pattern: "GET /requests", Serve: s.requestsView},
			{Pattern: "GET /groups", Serve: s.groupsView},
			{Pattern: "POST /groups", Serve: createGroupView},
			{Pattern: "GET /groups/{id}", Serve: s.groupView},
			{Pattern: "POST /groups/{id}", Serve: s.changeGroupView},
			{Pattern: "POST /groups/{id}/send", Serve: s.sendToGroupView},
			{Pattern: "GET /shares", Serve: s.sharesView},
			crow.Show("GET /shares/{id}", "Share", "share.html", "get_share"),
			{Pattern: "POST /shares/{id}", Serve: acceptShareView},
			asset("live.js", "text/javascript"),
			asset("sharing.css", "text/css"),
		},
	}, {
		ID: "contacts", Title: "Contacts", Files: files, Funcs: helpers,
		Icon:  "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20a7 5 0 0 1 14 0z",
		Links: map[string]string{"contact": contactsPath + "/{id}"},
		Views: []crow.View{
			{Pattern: "GET /", Serve: s.contactsView},
			{Pattern: "GET /{id}", Serve: s.contactView},
			s.decision("accept", s.accept),
			s.decision("block", s.block),
			s.decision("unblock", s.unblock),
			s.decision("verify", s.verify),
			s.decision("unverify", s.unverify),
			s.decision("remove", s.remove),
			{Pattern: "GET /new", Serve: s.newView},
			{Pattern: "POST /new", Serve: acceptInviteView},
			{Pattern: "POST /invite", Serve: inviteView},
			{Pattern: "GET /relays", Serve: s.relaysView},
		},
	}}
}

func asset(name, mediaType string) crow.View {
	return crow.View{Pattern: "GET /" + name, Serve: func(v crow.Visit) error {
		v.Writer().Header().Set("Content-Type", mediaType+"; charset=utf-8")
		http.ServeFileFS(v.Writer(), v.Request(), files, "pages/"+name)
		return nil
	}}
}
