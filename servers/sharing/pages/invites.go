package pages

import (
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/invites"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// longestShort is the most characters that can be meant as a short code.
const longestShort = 24

func (s site) newView(v crow.Visit) error {
	started, err := s.Courier.Started(v.Context())
	if err != nil {
		return err
	}
	return v.Render("Add someone", "new.html", map[string]any{"Started": started})
}

// inviteView shows the invite in its answer, so that the secret is in no address or history.
func inviteView(v crow.Visit) error {
	short, tool := v.Get("short") != "", "generate_invite"
	if short {
		tool = "generate_short_invite"
	}
	invite, err := crow.Fetch[invites.Invite](v, tool)
	if err != nil {
		return err
	}
	return v.Render("Your invite", "invite.html", struct {
		invites.Invite
		Short bool
	}{invite, short})
}

// acceptInviteView takes any kind of invite, and leads to the new contact's safety number.
func acceptInviteView(v crow.Visit) error {
	text, tool, field := strings.TrimSpace(v.Get("invite")), "accept_invite", "invite_code"
	if text == "" {
		return crow.Errorf(crow.Invalid, "invite: Paste an invite, or type a short code.")
	}
	if _, err := wire.ParseBotInvite(text); err == nil {
		tool = "accept_bot_invite"
	} else if len([]rune(text)) <= longestShort && !strings.HasPrefix(text, "crow:") {
		tool, field = "accept_short_invite", "short_code"
	}
	added, err := crow.Fetch[invites.Pairing](v, tool, v.Args(tool), crow.Args{field: text})
	if err != nil {
		return err
	}
	return v.Redirect(fmt.Sprintf("%s/%d", contactsPath, added.ID), crow.Textf("Added %s. Crow tells them as soon as it can.", nameOf(added.Contact)))
}
