package chats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// A conversation is what either service's export comes to.
type conversation struct {
	service, id, title string
	created, last      crow.Time
	messages           int
	transcript         []byte
}

// say adds a message of the owner's, or else of the service's, unless it is blank.
func (c *conversation) say(byOwner bool, at crow.Time, parts []string) {
	text := strings.TrimSpace(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"))
	if text == "" {
		return
	}
	speaker := c.service
	if byOwner {
		speaker = "User"
	}
	if c.messages++; c.messages > 1 {
		c.transcript = append(c.transcript, "\n\n"...)
	}
	c.transcript = append(append(c.transcript, speaker+": "...), text...)
	c.created, c.last = cmp.Or(c.created, at), max(c.last, at)
}

func (c *conversation) key() string {
	return c.service + "/" + cmp.Or(c.id, fmt.Sprint(c.created, c.title))
}

func (c *conversation) record() crow.Record {
	clean := func(text string) string { return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd") }
	r := crow.Record{
		"service": c.service, "title": crow.Clip(cmp.Or(crow.OneLine(clean(c.title)), "Untitled"), maxTitle),
		"transcript": clean(string(c.transcript)), "messages": int64(c.messages), "last_message_at": int64(max(c.last, c.created)),
	}
	if c.created != 0 {
		r["created_at"] = int64(c.created)
	}
	return r
}

// branch returns the ids from a tree's root down to leaf.
func branch(leaf string, parentOf func(id string) (parent string, exists bool)) (ids []string) {
	for met := map[string]bool{}; !met[leaf]; {
		parent, exists := parentOf(leaf)
		if !exists {
			break
		}
		ids, met[leaf], leaf = append(ids, leaf), true, parent
	}
	slices.Reverse(ids)
	return ids
}

func attached(name string) string {
	if name == "" {
		return ""
	}
	return "[Attached: " + name + "]"
}
