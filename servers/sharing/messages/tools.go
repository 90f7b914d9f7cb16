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
			WithHelp("Text, DM, tell, write or reply to a friend or colleague, end-to-end encrypted. contact is a name or Crow ID. It waits for someone who is offline."),
		crow.NewTool("crow_inbox", "List received shares and messages.", crow.Reads, inbox).
			WithHelp("Any new mail? Check whether anyone wrote or sent me something, newest first. It marks nothing read."),
		crow.NewTool("crow_read_messages", "Read a conversation.", crow.Reads, d.read).
			WithHelp("The chat history with one contact: what they said, and whether my messages were delivered. limit=1 shows one message whole."),
		crow.NewTool("crow_mark_read", "Mark messages read.", crow.Changes, d.markRead).
			WithHelp("Clear the unread messages of one contact, or of all."),
		crow.NewTool("crow_create_message_group", "Create a contact group.", crow.Adds, d.createGroup).
			WithHelp("Make a mailing list of family, friends or a team to write to at once. members are names or Crow IDs. They do not see each other."),
		crow.NewTool("crow_list_message_groups", "List contact groups.", crow.Reads, d.listGroups).
			WithHelp("Show my group chats or mailing lists, and who is in each."),
		crow.NewTool("crow_update_message_group", "Change a contact group.", crow.Changes, d.updateGroup).
			WithHelp("Rename a group chat or mailing list, or add and remove people."),
		crow.NewGatedTool("crow_delete_message_group", "Delete a contact group.", crow.Changes, d.previewDeleteGroup, d.deleteGroup).
			WithHelp("Disband a group chat or mailing list. Contacts and messages stay."),
		crow.NewTool("crow_send_group_message", "Message a group.", sends, d.sendToGroup).
			WithHelp("Broadcast or announce something to everyone in the family, team or other group, by its name or id. Each gets their own encrypted copy."),
		crow.NewTool("crow_voice_memo", "Send a memo.", sends, d.sendMemo).
			WithHelp("Leave a contact a voice note or voicemail. It travels as text, which their companion may read aloud."),
		crow.NewTool("crow_react", "Send an emoji.", sends, d.react).
			WithHelp("Give a contact a reaction: a thumbs up, heart or like."),
		crow.NewTool("crow_room_invite", "Invite a contact to a call.", sends, d.inviteToRoom).
			WithHelp("Start a video or voice call or meeting: sends the link of a new room on the service in " + meetingSetting + "."),
		crow.NewTool("crow_room_close", "End a call.", crow.Changes|crow.Reaches, d.closeRoom).
			WithHelp("Hang up: tell the guest that the meeting room is closed. Without room_code, the newest."),
	}
}
