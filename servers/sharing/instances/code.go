package instances

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	// CodeLife is how long a pairing code lasts.
	CodeLife = 15 * time.Minute

	codePrefix = "crowpair1."
	maxCode    = 4000
)

// A ticket is what a pairing code holds.
type ticket struct {
	Key    string `json:"k"`
	Secret string `json:"s"`
	Name   string `json:"n"`
	// Expires is in seconds since 1970.
	Expires int64    `json:"e"`
	Relays  []string `json:"r"`
}

// pairingOf names the pairing that a secret makes, without giving the secret away.
func pairingOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// checksum catches a slip in copying, which would otherwise get no answer at all.
func checksum(body []byte) []byte {
	sum := crc32.NewIEEE()
	_, _ = sum.Write(body) // a hash does not fail
	return sum.Sum(nil)
}

func (t ticket) code() string {
	body, _ := json.Marshal(t) // strings and numbers always encode
	return codePrefix + base64.RawURLEncoding.EncodeToString(slices.Concat(checksum(body), body))
}

// parseCode reads a code as it was pasted: perhaps in quotes, or broken over lines.
func parseCode(text string, now time.Time) (t ticket, err error) {
	if len(text) > maxCode {
		return t, crow.Errorf(crow.Invalid, "That is too long for a pairing code.")
	}
	_, encoded, found := strings.Cut(strings.Trim(strings.Join(strings.Fields(text), ""), "\"'`“”‘’."), codePrefix)
	if !found {
		return t, crow.Errorf(crow.Invalid, "That is not a pairing code, which starts with %q. Make one on the other machine with crow instance pair.", codePrefix)
	}
	raw, err := base64.RawURLEncoding.DecodeString(encoded)
	if err == nil && len(raw) > crc32.Size && slices.Equal(raw[:crc32.Size], checksum(raw[crc32.Size:])) {
		err = json.Unmarshal(raw[crc32.Size:], &t)
	}
	if err == nil {
		t.Key, err = wire.NostrKey(t.Key)
	}
	switch {
	case err != nil:
		return t, crow.Errorf(crow.Invalid, "The pairing code is damaged or cut short. Copy all of it again.")
	case now.Unix() > t.Expires:
		return t, crow.Errorf(crow.Invalid, "%s", endExpired)
	}
	t.Relays = wire.CleanRelays(t.Relays)
	return t, nil
}
