package wire

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
)

// The kinds of envelope that Crow for Node knows.
const (
	InviteAccepted    = "invite_accepted"
	HandshakeComplete = "handshake_complete"
	DeliveryReceipt   = "delivery_receipt"
	GroupMessage      = "group_message"
	Reaction          = "reaction"
	VoiceMemo         = "voice_memo"
	RoomInvite        = "room_invite"
	RoomClosed        = "room_closed"
	BotInviteAccept   = "bot_invite_accept"
)

const social = "crow_social"

type envelope struct {
	Type    string         `json:"type"`
	Version int            `json:"version"`
	Subtype string         `json:"subtype"`
	Payload jsontext.Value `json:"payload"`
}

// ParseEnvelope sorts a decrypted text. For a plain message, kind is "" and body
// is the text. Otherwise kind is the envelope's type or subtype, and body is the
// JSON of its payload or, if it has none, of the whole envelope.
func ParseEnvelope(text string) (kind string, body []byte) {
	var e envelope
	body = []byte(text)
	switch {
	case !strings.HasPrefix(text, "{") || json.Unmarshal(body, &e, lenient()) != nil:
		return "", body
	case e.Type == InviteAccepted:
		return InviteAccepted, body
	case e.Type != social || e.Subtype == "" || e.Subtype == InviteAccepted:
		return "", body
	case e.Payload == nil:
		return e.Subtype, body
	}
	return e.Subtype, e.Payload
}

// Envelope is the reverse of ParseEnvelope. Unless kind is "", body is JSON. For
// InviteAccepted and BotInviteAccept it is an object, whose fields go at the top.
func Envelope(kind string, body []byte) (string, error) {
	if kind == "" {
		return string(body), nil
	}
	if !jsontext.Value(body).IsValid(lenient()) {
		return "", crow.Errorf(crow.Invalid, "the body of %.60q is not JSON", kind)
	}
	if kind != InviteAccepted && kind != BotInviteAccept {
		return compact(envelope{social, 1, kind, body}), nil
	}
	var fields map[string]jsontext.Value
	if json.Unmarshal(body, &fields, lenient()) != nil || fields == nil {
		return "", crow.Errorf(crow.Invalid, "the body of %.60q is not a JSON object", kind)
	}
	fields["type"] = appendQuoted(nil, kind)
	if kind == BotInviteAccept {
		fields["type"], fields["subtype"] = appendQuoted(nil, social), appendQuoted(nil, kind)
	}
	return compact(fields), nil
}

// An Acceptance is the body of InviteAccepted.
type Acceptance struct {
	Card
	InviteID    string `json:"inviteId,omitempty"`
	DisplayName string `json:"displayName,omitempty"`
	// Relays and Wraps are as in an [Invite].
	Relays []string `json:"relays,omitempty"`
	Wraps  bool     `json:"wraps,omitzero"`
}

// ParseAcceptance reads and cleans an Acceptance, and checks that its keys are
// those of from, who signed it. Whether InviteID is good is for the caller to check.
func ParseAcceptance(body []byte, from string) (Acceptance, error) {
	var a Acceptance
	if json.Unmarshal(body, &a, lenient()) != nil {
		return Acceptance{}, crow.Errorf(crow.Invalid, "the acceptance is malformed")
	}
	card, err := NewCard(a.CrowID, a.Ed25519, a.Secp256k1)
	if err != nil {
		return Acceptance{}, err
	}
	if card.Nostr() != from {
		return Acceptance{}, crow.Errorf(crow.Invalid, "the acceptance names a key that did not sign it")
	}
	return Acceptance{card, a.InviteID, CleanName(a.DisplayName), CleanRelays(a.Relays), a.Wraps}, nil
}

// A Receipt is the body of DeliveryReceipt and HandshakeComplete.
type Receipt struct {
	// EventIDs holds the [Message.ID] of each message that arrived.
	EventIDs    []string `json:"event_ids"`
	DisplayName string   `json:"displayName,omitempty"`
}

// lenient lets through half of a surrogate pair, which JavaScript leaves behind
// when it cuts a text inside an emoji.
func lenient() json.Options { return jsontext.AllowInvalidUTF8(true) }

// compact writes a value that JSON can always hold.
func compact(v any) string {
	text, _ := json.Marshal(v, lenient(), json.Deterministic(true))
	return string(text)
}
