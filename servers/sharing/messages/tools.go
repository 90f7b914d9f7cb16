package messages

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

// Tools declares the tools for messages, groups and rooms. crow_inbox lists shared above the messages.
func (d Desk) Tools(shared contacts.Inbox) []crow.Tool {
	const sends = crow.Adds | crow.Reaches
	inbox := func(ctx context.Context, in inboxQuery) (crow.Result, error) { return d.inbox(ctx, in, shared) }
	return []crow.Tool{
		crow.NewTool("crow_send_message", "Message a contact.", sends, d.sendMessage).AsCommon().
			WithHelp("Text, DM, tell, ask, thank, write or reply to a friend, relative or colleague; say something to someone or let them know, " +
				"end-to-end encrypted.\n" +
				"contact is a name or Crow ID. It waits for someone who is offline."),
		crow.NewTool("crow_inbox", "List received shares and messages.", crow.Reads, inbox).
			WithHelp("Any new mail or messages? Check whether anyone has written, replied or sent me something, newest first.\n" +
				"It marks nothing read."),
		crow.NewTool("crow_read_messages", "Read a conversation.", crow.Reads, d.read).
			WithHelp("The chat history with one friend or contact: what did he or she say, write or answer, and were my messages delivered?\n" +
				"limit=1 shows one message whole."),
		crow.NewTool("crow_mark_read", "Mark messages read.", crow.Changes, d.markRead).
			WithHelp("Clear the unread messages of one contact, or of all."),
		crow.NewTool("crow_create_message_group", "Create a contact group.", crow.Adds, d.createGroup).
			WithHelp("Make a mailing list of family, friends, a club or a team to write to at once.\n" +
				"members are names or Crow IDs. They do not see each other."),
		crow.NewTool("crow_list_message_groups", "List contact groups.", crow.Reads, d.listGroups).
			WithHelp("Show my group chats or mailing lists, and who is in each."),
		crow.NewTool("crow_update_message_group", "Change a contact group.", crow.Changes, d.updateGroup).
			WithHelp("Rename a group chat or mailing list, or add and remove people."),
		crow.NewGatedTool("crow_delete_message_group", "Delete a contact group.", crow.Changes, d.previewDeleteGroup, d.deleteGroup).
			WithHelp("Disband a group chat or mailing list. Contacts and messages stay."),
		crow.NewTool("crow_send_group_message", "Message a group.", sends, d.sendToGroup).
			WithHelp("Tell, broadcast or announce something to everyone in the whole family, team, club or other group, by its name or id.\n" +
				"Each gets their own encrypted copy."),
		crow.NewTool("crow_voice_memo", "Send a memo.", sends, d.sendMemo).
			WithHelp("Leave a contact a voice note or voicemail. It travels as text, which their companion may read aloud."),
		crow.NewTool("crow_react", "Send an emoji.", sends, d.react).
			WithHelp("Give a contact a reaction: a thumbs up, heart or like."),
		crow.NewTool("crow_room_invite", "Invite a contact to a call.", sends, d.inviteToRoom).
			WithHelp("Ring or phone a friend or relative, or start a video chat or meeting: sends a link from the service in CROW_MEETING_URL."),
		crow.NewTool("crow_room_close", "End a call.", crow.Changes|crow.Reaches, d.closeRoom).
			WithHelp("Hang up: tell the guest that the video chat or meeting is over.\n" +
				"Without room_code, the newest."),
	}
}
