package chats

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

// A chatGPT conversation is a tree, which forks wherever a message was edited
// or an answer made anew.
type chatGPT struct {
	ID             string  `json:"id"`
	ConversationID string  `json:"conversation_id"`
	Title          string  `json:"title"`
	Created        float64 `json:"create_time"`
	CurrentNode    string  `json:"current_node"`
	Mapping        map[string]struct {
		Parent  string         `json:"parent"`
		Message chatGPTMessage `json:"message"`
	} `json:"mapping"`
}

type chatGPTMessage struct {
	Author struct {
		Role string `json:"role"`
	} `json:"author"`
	Created float64 `json:"create_time"`
	// Recipient is "all", or else the tool that is called.
	Recipient string `json:"recipient"`
	Content   struct {
		Parts []any `json:"parts"`
	} `json:"content"`
	Metadata struct {
		Hidden      bool `json:"is_visually_hidden_from_conversation"`
		Attachments []struct {
			Name string `json:"name"`
		} `json:"attachments"`
	} `json:"metadata"`
}

func (g chatGPT) conversation() conversation {
	c := conversation{service: "ChatGPT", id: cmp.Or(g.ConversationID, g.ID), title: g.Title, created: unixTime(g.Created)}
	for _, id := range branch(g.leaf(), func(id string) (string, bool) {
		node, exists := g.Mapping[id]
		return node.Parent, exists
	}) {
		m := g.Mapping[id].Message
		if role := m.Author.Role; (role == "user" || role == "assistant") && !m.Metadata.Hidden && cmp.Or(m.Recipient, "all") == "all" {
			c.say(role == "user", unixTime(m.Created), m.parts())
		}
	}
	return c
}

// leaf returns the message that the conversation ended on: failing a current one, the latest.
func (g chatGPT) leaf() (leaf string) {
	if _, exists := g.Mapping[g.CurrentNode]; exists {
		return g.CurrentNode
	}
	parents := map[string]bool{}
	for _, node := range g.Mapping {
		parents[node.Parent] = true
	}
	for id, node := range g.Mapping {
		if !parents[id] && cmp.Or(cmp.Compare(node.Message.Created, g.Mapping[leaf].Message.Created), cmp.Compare(id, leaf)) > 0 {
			leaf = id
		}
	}
	return leaf
}

func (m chatGPTMessage) parts() (parts []string) {
	for _, part := range m.Content.Parts {
		switch part := part.(type) {
		case string:
			parts = append(parts, withoutWidgets(part))
		case map[string]any:
			spoken, _ := part["text"].(string)
			parts = append(parts, cmp.Or(spoken, crow.FactIf(part["content_type"] == "image_asset_pointer", "[Image]")))
		}
	}
	for _, file := range m.Metadata.Attachments {
		parts = append(parts, attached(file.Name))
	}
	return parts
}

// widget matches the private characters, and what is between them, that
// ChatGPT shows as a citation or as the name of an entity.
var widget = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\ue200(?:entity\ue202\\[\"[^\"]*\", *\"([^\"]*)\")?[^\ue200\ue201]*\ue201")
})

func withoutWidgets(text string) string {
	if !strings.Contains(text, "\ue200") {
		return text
	}
	return widget().ReplaceAllString(text, "$1")
}

// unixTime reads seconds, or the milliseconds that a few messages have instead.
func unixTime(n float64) crow.Time {
	if n > 1e11 {
		return crow.Time(n)
	}
	return crow.Time(n * 1000)
}
