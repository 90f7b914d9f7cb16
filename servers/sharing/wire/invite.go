package wire

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/crow-mcp/crow"
)

const (
	// InviteLife is how long an invite lasts.
	InviteLife = 24 * time.Hour
	// MaxInvite is the most characters of an invite or its link that a tool takes.
	MaxInvite = 1000
	// maxCode leaves room in MaxInvite for the address of a link.
	maxCode = 880
	// maxPasted bounds what is read as a code.
	maxPasted = 10_000
	// maxRelays bounds the relays that someone else can have Crow contact.
	maxRelays = 8
)

// An Invite asks its reader to become a contact. Nothing in it is proved: the
// safety number does that.
type Invite struct {
	Card
	Expires time.Time
	// ID is the secret that an acceptance must repeat. An invite of Crow for
	// Node may have none.
	ID string
	// Relays are where the inviter listens.
	Relays []string
	// Wraps says that the inviter reads gift wraps.
	Wraps bool
}

// invitePayload has its fields in the order in which Crow for Node writes them.
type invitePayload struct {
	Ed25519   string   `json:"ed25519Pub"`
	Secp256k1 string   `json:"secp256k1Pub"`
	CrowID    string   `json:"crowId"`
	Expires   int64    `json:"expires"`
	ID        string   `json:"inviteId,omitempty"`
	Relays    []string `json:"relays,omitempty"`
	Wraps     bool     `json:"wraps,omitzero"`
}

// NewInvite returns an invite with a random ID, and its code.
func (k *Keys) NewInvite(expires time.Time, relays []string) (invite Invite, code string) {
	invite = Invite{Card: k.Card, Expires: time.UnixMilli(expires.UnixMilli()), ID: uuid.NewString(), Wraps: true}
	for _, relay := range CleanRelays(relays) {
		more := invite
		more.Relays = append(more.Relays, relay)
		if len(k.Code(more)) <= maxCode {
			invite = more
		}
	}
	return invite, k.Code(invite)
}

// Code writes one of k's own invites.
func (k *Keys) Code(i Invite) string {
	payload := base64.RawURLEncoding.EncodeToString([]byte(compact(
		invitePayload{k.Ed25519, k.Secp256k1, k.CrowID, i.Expires.UnixMilli(), i.ID, i.Relays, i.Wraps})))
	mac := hmac.New(sha256.New, k.signing.Seed())
	mac.Write([]byte(payload))
	return k.CrowID + "." + payload + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// InviteLink returns a page's address with the code as its fragment, which a
// browser does not send to the page's server.
func InviteLink(page, code string) string {
	page, _, _ = strings.Cut(page, "#")
	return page + "#" + url.QueryEscape(code)
}

// ParseInvite reads a code or a link, as it was pasted. An invite that has
// expired by now is an error.
func ParseInvite(text string, now time.Time) (Invite, error) {
	var p invitePayload
	parts, err := readCode(text, &p)
	if err != nil {
		return Invite{}, err
	}
	card, err := cardOfCode(parts[0], Card{p.CrowID, p.Ed25519, p.Secp256k1})
	if err != nil {
		return Invite{}, err
	}
	if p.Expires <= now.UnixMilli() {
		return Invite{}, crow.Errorf(crow.Invalid, "the invite has expired: ask for a new one")
	}
	return Invite{card, time.UnixMilli(p.Expires), p.ID, CleanRelays(p.Relays), p.Wraps}, nil
}

// A BotInvite lets its reader talk to a bot of Crow for Node.
type BotInvite struct {
	Card
	Token  string   `json:"token"`
	Relays []string `json:"relays"`
	Name   string   `json:"name"`
}

// ParseBotInvite reads a code or a link, and checks that the bot signed it.
func ParseBotInvite(text string) (BotInvite, error) {
	var bot BotInvite
	parts, err := readCode(text, &bot)
	if err != nil {
		return BotInvite{}, err
	}
	card, err := cardOfCode(parts[0], bot.Card)
	if err != nil {
		return BotInvite{}, err
	}
	if bot.Token == "" || !card.Signed([]byte(parts[1]), parts[2]) {
		return BotInvite{}, crow.Errorf(crow.Invalid, "this is not an invite that a bot has signed")
	}
	return BotInvite{card, bot.Token, CleanRelays(bot.Relays), CleanName(bot.Name)}, nil
}

// readCode decodes a code's payload, and returns its three parts. It forgives
// what mail and chat programs do: line breaks, quotes and a final full stop.
func readCode(text string, payload any) ([]string, error) {
	malformed := crow.Errorf(crow.Invalid, "this is not a whole invite code: paste all of the code or link, which has the form crow:ID.TEXT.TEXT")
	if len(text) > maxPasted {
		return nil, malformed
	}
	code, err := url.PathUnescape(withoutGaps(text[strings.LastIndexByte(text, '#')+1:]))
	if err != nil {
		return nil, malformed
	}
	parts := strings.Split(strings.Trim(code, "`'\"<>()“”‘’.,"), ".")
	if len(parts) != 3 {
		return nil, malformed
	}
	raw, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(raw, payload) != nil {
		return nil, malformed
	}
	return parts, nil
}

// withoutGaps drops white space and invisible characters.
func withoutGaps(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }), "")
}

func cardOfCode(prefix string, claimed Card) (Card, error) {
	card, err := NewCard(claimed.CrowID, claimed.Ed25519, claimed.Secp256k1)
	if err == nil && !strings.EqualFold(prefix, card.CrowID) {
		return Card{}, crow.Errorf(crow.Invalid, "the invite starts with %.60q, but is from %s", prefix, card.CrowID)
	}
	return card, err
}
