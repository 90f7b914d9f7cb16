package wire

import (
	"crypto/rand"
	"encoding/hex"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/getAlby/go-nostr/nip44"
	"github.com/go-json-experiment/json"

	"github.com/crow-mcp/crow"
)

const (
	// MaxText is the most bytes of text, counted as they are written in JSON,
	// whose gift wrap is sure to stay under the 64 KiB that relays commonly accept.
	MaxText = 28_000
	// Backdate is how far before the present a gift wrap may claim to have been
	// made (NIP-59). A subscription must reach that much further back.
	Backdate = 48 * time.Hour
)

// A Message is an opened event.
type Message struct {
	// ID names the message in a receipt. It is the id of a kind 4 event, or else
	// that of the rumor, which is the same in every wrap of it.
	ID string
	// From is the Nostr key that signed the event or its seal.
	From string
	Text string
	// Sent is the time that the sender claims.
	Sent time.Time
	// Tags are those of the kind 4 event or the rumor.
	Tags    [][]string
	Wrapped bool
}

// Direct returns the signed kind 4 event that carries text to a Nostr key.
func (s *Secret) Direct(to, text string, now time.Time) (Event, error) {
	return s.enclose(Event{Kind: KindDirect, CreatedAt: now.Unix(), Tags: [][]string{{"p", to}}}, to, text)
}

// Rumor returns the unsigned message that [Secret.Wrap] carries to a Nostr key.
// Without tags it gets a random one, so that the same words twice in a second
// are two messages. With tags, the same arguments give the same ID.
func (s *Secret) Rumor(to, text string, now time.Time, tags ...[]string) Event {
	if len(tags) == 0 {
		tags = [][]string{{"salt", rand.Text()}}
	}
	rumor := Event{PubKey: s.Public(), CreatedAt: now.Unix(), Kind: KindRumor, Content: text}
	rumor.Tags = append([][]string{{"p", to}}, tags...)
	rumor.identify()
	return rumor
}

// Wrap seals a rumor and wraps it for its recipient. Each call gives a new event.
func (s *Secret) Wrap(rumor Event, now time.Time) (Event, error) {
	to := rumor.Tag("p")
	seal, err := s.encloseEvent(Event{Kind: KindSeal, CreatedAt: blur(now)}, to, rumor)
	if err != nil {
		return Event{}, err
	}
	wrap := Event{Kind: KindGiftWrap, CreatedAt: blur(now), Tags: [][]string{{"p", to}}}
	return NewSecret().encloseEvent(wrap, to, seal)
}

func blur(now time.Time) int64 { return now.Add(-mathrand.N(Backdate)).Unix() }

func (s *Secret) encloseEvent(outer Event, to string, inner Event) (Event, error) {
	text, err := json.Marshal(inner)
	if err != nil {
		return Event{}, errNotText()
	}
	return s.enclose(outer, to, string(text))
}

// enclose encrypts text as the content of e, and signs it.
func (s *Secret) enclose(e Event, to, text string) (Event, error) {
	if !utf8.ValidString(text) {
		return Event{}, errNotText()
	}
	key, err := s.ConversationKey(to)
	if err != nil {
		return Event{}, err
	}
	if e.Content, err = nip44.Encrypt(text, key); err != nil {
		return Event{}, crow.Errorf(crow.Invalid, "the message is empty, or too long for one event: keep it under %d bytes", MaxText)
	}
	err = s.Sign(&e)
	return e, err
}

func errNotText() error { return crow.Errorf(crow.Invalid, "the message is not UTF-8 text") }

// Open verifies and decrypts a kind 4 event or a gift wrap that was sent to s.
func (s *Secret) Open(e Event) (Message, error) {
	if !s.addressed(e) {
		return Message{}, crow.Errorf(crow.Invalid, "the event is for someone else")
	}
	switch e.Kind {
	case KindDirect:
		text, err := disclose(e, s.ConversationKey)
		if err != nil {
			return Message{}, err
		}
		return Message{ID: e.ID, From: e.PubKey, Text: text, Sent: time.Unix(e.CreatedAt, 0), Tags: e.Tags}, nil
	case KindGiftWrap:
		return s.unwrap(e)
	}
	return Message{}, crow.Errorf(crow.Invalid, "an event of kind %d is not a message", e.Kind)
}

func (s *Secret) addressed(e Event) bool {
	return slices.ContainsFunc(e.Tags, func(tag []string) bool {
		return len(tag) > 1 && tag[0] == "p" && tag[1] == s.Public()
	})
}

func (s *Secret) unwrap(wrap Event) (Message, error) {
	seal, err := discloseEvent(wrap, KindSeal, s.agree)
	if err != nil {
		return Message{}, err
	}
	rumor, err := discloseEvent(seal, KindRumor, s.ConversationKey)
	if err != nil {
		return Message{}, err
	}
	switch hash := rumor.hash(); {
	case rumor.PubKey != seal.PubKey:
		return Message{}, crow.Errorf(crow.Invalid, "the message names a sender who did not seal it")
	case rumor.ID != hex.EncodeToString(hash[:]):
		return Message{}, crow.Errorf(crow.Invalid, "the message's id is not its hash")
	case !s.addressed(rumor):
		return Message{}, crow.Errorf(crow.Invalid, "the message is for someone else")
	}
	return Message{rumor.ID, seal.PubKey, rumor.Content, time.Unix(rumor.CreatedAt, 0), rumor.Tags, true}, nil
}

// A keySource gives the conversation key for a peer.
type keySource func(peer string) ([32]byte, error)

func discloseEvent(outer Event, kind int, keyFor keySource) (inner Event, err error) {
	text, err := disclose(outer, keyFor)
	if err != nil {
		return Event{}, err
	}
	if json.Unmarshal([]byte(text), &inner) != nil || inner.Kind != kind {
		return Event{}, crow.Errorf(crow.Invalid, "the event does not hold one of kind %d", kind)
	}
	return inner, nil
}

// disclose verifies e, and decrypts its content.
func disclose(e Event, keyFor keySource) (string, error) {
	if err := e.Verify(); err != nil {
		return "", err
	}
	key, err := keyFor(e.PubKey)
	if err != nil {
		return "", err
	}
	// Base64 skips line breaks, and nip44.Decrypt panics if that leaves nothing.
	if strings.TrimSpace(e.Content) != "" {
		if text, err := nip44.Decrypt(e.Content, key); err == nil {
			return strings.ToValidUTF8(text, "\uFFFD"), nil
		}
	}
	return "", crow.Errorf(crow.Invalid, "the event cannot be decrypted")
}
