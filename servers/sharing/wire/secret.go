package wire

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/btcec/v2/schnorr"
	"github.com/getAlby/go-nostr/nip44"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/crow-mcp/crow"
)

// conversationsKept is the number of peers whose conversation key a Secret remembers.
const conversationsKept = 1024

// A Secret is a Nostr secret key. It is safe for concurrent use. Keep one for as
// long as it is needed, since it remembers what is costly to work out.
type Secret struct {
	key           *btcec.PrivateKey
	compressed    string
	conversations *lru.Cache[string, [32]byte]
}

// NewSecret returns a random key.
func NewSecret() *Secret {
	key, _ := btcec.NewPrivateKey() // crypto/rand does not fail
	return secretOf(key)
}

// ParseSecret reads what [Secret.Hex] wrote.
func ParseSecret(text string) (*Secret, error) {
	raw, err := hex.DecodeString(text)
	if err != nil {
		return nil, crow.Errorf(crow.Invalid, "a secret key is 64 hexadecimal digits")
	}
	return secretFrom(raw)
}

func secretFrom(raw []byte) (*Secret, error) {
	var scalar btcec.ModNScalar
	if len(raw) != 32 || scalar.SetByteSlice(raw) || scalar.IsZero() {
		return nil, crow.Errorf(crow.Invalid, "not a secp256k1 secret key")
	}
	return secretOf(btcec.PrivKeyFromScalar(&scalar)), nil
}

func secretOf(key *btcec.PrivateKey) *Secret {
	conversations, _ := lru.New[string, [32]byte](conversationsKept) // fails only for a size below 1
	return &Secret{key, hex.EncodeToString(key.PubKey().SerializeCompressed()), conversations}
}

// Hex returns the secret itself, for storing.
func (s *Secret) Hex() string { return hex.EncodeToString(s.key.Serialize()) }

// Public returns the public key as Nostr writes it: 64 hexadecimal digits.
func (s *Secret) Public() string { return s.compressed[2:] }

// String returns the public key, so that a log never holds the secret.
func (s *Secret) String() string { return s.Public() }

// Sign sets an event's PubKey, ID and Sig.
func (s *Secret) Sign(e *Event) error {
	e.PubKey = s.Public()
	hash := e.identify()
	sig, err := schnorr.Sign(s.key, hash[:])
	if err != nil {
		return fmt.Errorf("signing an event: %w", err)
	}
	e.Sig = hex.EncodeToString(sig.Serialize())
	return nil
}

// ConversationKey returns the NIP-44 key that s shares with a peer's Nostr key.
func (s *Secret) ConversationKey(peer string) ([32]byte, error) {
	if key, ok := s.conversations.Get(peer); ok {
		return key, nil
	}
	key, err := s.agree(peer)
	if err == nil {
		s.conversations.Add(peer, key)
	}
	return key, err
}

// agree is ConversationKey for a peer that will not be met again.
func (s *Secret) agree(peer string) ([32]byte, error) {
	key, err := nip44.GenerateConversationKey(peer, s.Hex())
	if err != nil {
		return key, crow.Errorf(crow.Invalid, "%.70q is not a Nostr public key", peer)
	}
	return key, nil
}

// NostrKey checks a secp256k1 public key of 66 or 64 hexadecimal digits, and
// returns the 64 in lower case by which keys are compared.
func NostrKey(text string) (string, error) {
	full := strings.ToLower(strings.TrimSpace(text))
	if len(full) == 64 {
		full = "02" + full
	}
	if raw, err := hex.DecodeString(full); err == nil && len(raw) == btcec.PubKeyBytesLenCompressed {
		if _, err := btcec.ParsePubKey(raw); err == nil {
			return full[2:], nil
		}
	}
	return "", crow.Errorf(crow.Invalid, "%.70q is not a secp256k1 public key of 64 or 66 hexadecimal digits", text)
}
