package wire

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
)

// SeedSize is the length in bytes of the seed from which a person's keys come.
const SeedSize = 32

// A Card is the public half of an identity, in lower-case hexadecimal.
type Card struct {
	CrowID  string `json:"crowId"`
	Ed25519 string `json:"ed25519Pub"`
	// Secp256k1 has 66 digits. Keys are compared by [Card.Nostr].
	Secp256k1 string `json:"secp256k1Pub"`
}

// NewCard checks that both keys are keys, and that the Crow ID belongs to the
// Ed25519 one. It accepts upper case, and a secp256k1 key of 64 digits.
func NewCard(crowID, ed25519Key, secp256k1Key string) (Card, error) {
	raw, err := hex.DecodeString(strings.TrimSpace(ed25519Key))
	if err != nil || len(raw) != ed25519.PublicKeySize {
		return Card{}, crow.Errorf(crow.Invalid, "%.70q is not an Ed25519 public key of 64 hexadecimal digits", ed25519Key)
	}
	nostr, err := NostrKey(secp256k1Key)
	if err != nil {
		return Card{}, err
	}
	card := Card{CrowID(raw), hex.EncodeToString(raw), "02" + nostr}
	if given := strings.TrimSpace(secp256k1Key); len(given) > len(nostr) {
		card.Secp256k1 = given[:2] + nostr
	}
	if !strings.EqualFold(strings.TrimSpace(crowID), card.CrowID) {
		return Card{}, crow.Errorf(crow.Invalid, "the Crow ID %.60q does not belong to that Ed25519 key", crowID)
	}
	return card, nil
}

// Nostr returns the key that signs the person's events: 64 hexadecimal digits.
func (c Card) Nostr() string { return c.Secp256k1[max(0, len(c.Secp256k1)-64):] }

// Signed reports whether signature, in hexadecimal, is the Ed25519 signature
// of message by the person with the card's Crow ID.
func (c Card) Signed(message []byte, signature string) bool {
	key, keyErr := hex.DecodeString(c.Ed25519)
	sig, sigErr := hex.DecodeString(signature)
	return keyErr == nil && sigErr == nil && len(key) == ed25519.PublicKeySize && CrowID(key) == c.CrowID && ed25519.Verify(key, message, sig)
}

// CrowID returns the short name of an Ed25519 public key.
func CrowID(key ed25519.PublicKey) string {
	hash := sha256.Sum256(key)
	return fmt.Sprintf("crow:%010.10s", strconv.FormatUint(binary.BigEndian.Uint64(hash[:]), 36))
}

// Keys are a person's identity.
type Keys struct {
	Card
	// Secret signs and opens the person's events.
	Secret  *Secret
	signing ed25519.PrivateKey
}

// Derive returns the keys that a seed stands for.
func Derive(seed []byte) (*Keys, error) {
	if len(seed) != SeedSize {
		return nil, crow.Errorf(crow.Invalid, "a seed has %d bytes, not %d", SeedSize, len(seed))
	}
	edSeed, err := hkdf.Key(sha256.New, seed, nil, "crow-ed25519-v1", ed25519.SeedSize)
	if err != nil {
		return nil, err
	}
	scalar, err := hkdf.Key(sha256.New, seed, nil, "crow-secp256k1-v1", 32)
	if err != nil {
		return nil, err
	}
	secret, err := secretFrom(scalar)
	if err != nil {
		return nil, err
	}
	signing := ed25519.NewKeyFromSeed(edSeed)
	public := signing.Public().(ed25519.PublicKey)
	return &Keys{Card{CrowID(public), hex.EncodeToString(public), secret.compressed}, secret, signing}, nil
}

// Sign returns the Ed25519 signature of message, in hexadecimal.
func (k *Keys) Sign(message []byte) string {
	return hex.EncodeToString(ed25519.Sign(k.signing, message))
}

// String returns the Crow ID, so that a log never holds a secret.
func (k *Keys) String() string { return k.CrowID }

// SafetyNumber returns the 40 digits that two people who both run this Crow
// compare. It covers both keys of each, and is the same from either side.
func SafetyNumber(a, b Card) string {
	people := []string{a.Ed25519 + ":" + a.Nostr(), b.Ed25519 + ":" + b.Nostr()}
	slices.Sort(people)
	return digits([]byte("crow-safety-v2\n" + strings.Join(people, "\n")))
}

// NodeSafetyNumber returns the number that Crow for Node shows. It covers the
// Ed25519 keys only, and so not those that protect messages.
func NodeSafetyNumber(a, b Card) string {
	raw, _ := hex.DecodeString(min(a.Ed25519, b.Ed25519) + max(a.Ed25519, b.Ed25519)) // a Card is hexadecimal
	return digits(raw)
}

// digits returns the start of data's hash in decimal, as eight groups of five.
func digits(data []byte) string {
	hash := sha256.Sum256(data)
	decimal := fmt.Sprintf("%040d", new(big.Int).SetBytes(hash[:]))
	groups := make([]string, 8)
	for i := range groups {
		groups[i] = decimal[5*i : 5*i+5]
	}
	return strings.Join(groups, " ")
}
