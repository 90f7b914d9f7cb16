package chats

import (
	"cmp"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// A claude conversation lists its messages in order. Newer exports name each
// one's parent, and list the branches that were given up too.
type claude struct {
	UUID      string          `json:"uuid"`
	Name      string          `json:"name"`
	CreatedAt moment          `json:"created_at"`
	Messages  []claudeMessage `json:"chat_messages"`
}

type claudeMessage struct {
	UUID      string `json:"uuid"`
	Parent    string `json:"parent_message_uuid"`
	Sender    string `json:"sender"`
	CreatedAt moment `json:"created_at"`
	// Text repeats Content with its reasoning, and is all that older exports have.
	Text    string `json:"text"`
	Content []struct {
		Type  string `json:"type"`
		Text  string `json:"text"`
		Name  string `json:"name"`
		Input any    `json:"input"`
	} `json:"content"`
	Attachments []claudeFile `json:"attachments"`
	Files       []claudeFile `json:"files"`
}

type moment crow.Time

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *moment) UnmarshalText(text []byte) error {
	at, err := intake.Moment(string(text), time.UTC)
	*m = moment(at)
	return err
}

type claudeFile struct {
	Name string `json:"file_name"`
	Text string `json:"extracted_content"`
}

func (l claude) conversation() conversation {
	c := conversation{service: "Claude", id: l.UUID, title: l.Name, created: crow.Time(l.CreatedAt)}
	for _, m := range l.lastBranch() {
		c.say(m.Sender != "assistant", crow.Time(m.CreatedAt), m.parts())
	}
	return c
}

func (l claude) lastBranch() []claudeMessage {
	byID := map[string]claudeMessage{}
	var last claudeMessage
	for i, m := range l.Messages {
		if m.UUID == "" || i > 0 && m.Parent == "" {
			return l.Messages
		}
		if byID[m.UUID] = m; m.CreatedAt >= last.CreatedAt {
			last = m
		}
	}
	return crow.Map(branch(last.UUID, func(id string) (string, bool) {
		m, exists := byID[id]
		return m.Parent, exists
	}), func(id string) claudeMessage { return byID[id] })
}

func (m claudeMessage) parts() (parts []string) {
	for _, block := range m.Content {
		if input, _ := block.Input.(map[string]any); block.Type == "tool_use" && block.Name == "artifacts" {
			artifact, _ := input["content"].(string)
			parts = append(parts, artifact)
		} else if block.Type == "text" || block.Type == "voice_note" {
			parts = append(parts, block.Text)
		}
	}
	if len(m.Content) == 0 {
		parts = append(parts, m.Text)
	}
	for _, file := range slices.Concat(m.Attachments, m.Files) {
		parts = append(parts, attached(cmp.Or(file.Name, crow.FactIf(file.Text != "", "pasted text"))), file.Text)
	}
	return slices.Compact(parts)
}
