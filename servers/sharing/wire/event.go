package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/btcsuite/btcd/btcec/v2/schnorr"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
)

// The kinds of event.
const (
	KindDirect   = 4    // signed by the sender, with NIP-44 content
	KindSeal     = 13   // inside a gift wrap, signed by the sender
	KindRumor    = 14   // inside a seal, unsigned
	KindGiftWrap = 1059 // signed by a key that is used once
)

// An Event is a Nostr event (NIP-01).
type Event struct {
	ID     string `json:"id"`
	PubKey string `json:"pubkey"`
	// CreatedAt is in seconds since 1970.
	CreatedAt int64      `json:"created_at"`
	Kind      int        `json:"kind"`
	Tags      [][]string `json:"tags"`
	Content   string     `json:"content"`
	Sig       string     `json:"sig,omitempty"`
}

// Tag returns the value of the first tag with that name, or "".
func (e Event) Tag(name string) string {
	for _, tag := range e.Tags {
		if len(tag) > 1 && tag[0] == name {
			return tag[1]
		}
	}
	return ""
}

// Verify checks that the event's ID is its hash, and that PubKey signed it.
func (e Event) Verify() error {
	hash := e.hash()
	if e.ID != hex.EncodeToString(hash[:]) {
		return crow.Errorf(crow.Invalid, "the event's id is not its hash")
	}
	if !signed(hash[:], e.PubKey, e.Sig) {
		return crow.Errorf(crow.Invalid, "the event was not signed by the key that it names")
	}
	return nil
}

// signed takes a key in lower case only, so that no key has two spellings.
func signed(hash []byte, key, signature string) bool {
	rawKey, keyErr := hex.DecodeString(key)
	rawSig, sigErr := hex.DecodeString(signature)
	if keyErr != nil || sigErr != nil || key != hex.EncodeToString(rawKey) {
		return false
	}
	public, keyErr := schnorr.ParsePubKey(rawKey)
	sig, sigErr := schnorr.ParseSignature(rawSig)
	return keyErr == nil && sigErr == nil && sig.Verify(hash, public)
}

// identify sets the ID, and readies the event for writing as JSON.
func (e *Event) identify() [32]byte {
	if e.Tags == nil {
		e.Tags = [][]string{}
	}
	hash := e.hash()
	e.ID = hex.EncodeToString(hash[:])
	return hash
}

func (e Event) hash() [32]byte {
	b := appendQuoted(append(make([]byte, 0, len(e.Content)+256), "[0,"...), e.PubKey)
	b = fmt.Appendf(b, ",%d,%d,[", e.CreatedAt, e.Kind)
	for i, tag := range e.Tags {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, '[')
		for j, value := range tag {
			if j > 0 {
				b = append(b, ',')
			}
			b = appendQuoted(b, value)
		}
		b = append(b, ']')
	}
	return sha256.Sum256(append(appendQuoted(append(b, "],"...), e.Content), ']'))
}

// appendQuoted escapes as little as JSON allows, as other Nostr programs do.
// Bytes that are not UTF-8 become U+FFFD, as they do when the event is sent.
func appendQuoted(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text)
	return b
}
