package wire_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

var (
	now           = time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)
	ada, bob, eve = person(1), person(2), person(3)
)

func person(fill byte) *wire.Keys {
	return must(wire.Derive(bytes.Repeat([]byte{fill}, wire.SeedSize)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func invalid(t testing.TB, err error, cause string) {
	t.Helper()
	if crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want an invalid one with %q", err, cause)
	}
}

func TestKeysAreThoseOfCrowForNode(t *testing.T) {
	equal(t, ada.Card, wire.Card{
		CrowID: "crow:2lcmgdaql4", Ed25519: "7902a91763ae2b7098d8425d1313c0b13297f6c047863d0de15a4a737fc6ebcc",
		Secp256k1: "02f57e688dab64be8dae14a52031d634b2f58c5f3d71640224d63cd5f5b7de5aae",
	})
	equal(t, bob.Card, wire.Card{
		CrowID: "crow:29ie0col84", Ed25519: "ce155d09ec907468f76b0e0eb7beeb667b98fe46d0b9c234e9100e734f686445",
		Secp256k1: "02e20b382e2e747bd5324ea833075fabbf373dd7f9dce7338b009ee51e83b5537f",
	})
	for _, pair := range [][2]*wire.Keys{{ada, bob}, {bob, ada}} {
		equal(t, wire.NodeSafetyNumber(pair[0].Card, pair[1].Card), "11111 36557 01207 46738 46369 44435 51373 47562")
		key := must(pair[0].Secret.ConversationKey(pair[1].Nostr()))
		equal(t, fmt.Sprintf("%x", key), "6378ece2ddfbf499ec3611cea1b77561326706883251a6d34414abbb0991f1f6")
	}
}

func TestSafetyNumberCoversBothKeysOfBoth(t *testing.T) {
	number := wire.SafetyNumber(ada.Card, bob.Card)
	equal(t, wire.SafetyNumber(bob.Card, ada.Card), number)
	equal(t, wire.SafetyNumber(ada.Card, wire.Card{Ed25519: bob.Ed25519, Secp256k1: "03" + bob.Nostr()}), number)
	equal(t, len(number), 47)
	for _, pair := range [][2]*wire.Keys{{ada, bob}, {bob, ada}} {
		for _, swapped := range []wire.Card{{Ed25519: eve.Ed25519, Secp256k1: pair[0].Secp256k1}, {Ed25519: pair[0].Ed25519, Secp256k1: eve.Secp256k1}} {
			if wire.SafetyNumber(swapped, pair[1].Card) == number {
				t.Errorf("the number stays the same with %v", swapped)
			}
		}
	}
}

func TestNewCard(t *testing.T) {
	equal(t, must(wire.NewCard(" CROW:2LCMGDAQL4", strings.ToUpper(ada.Ed25519), strings.ToUpper(ada.Nostr())+"\n")), ada.Card)
	for cause, c := range map[string][3]string{
		"does not belong": {bob.CrowID, ada.Ed25519, ada.Secp256k1},
		"not an Ed25519":  {ada.CrowID, ada.Ed25519[2:], ada.Secp256k1},
		"not a secp256k1": {ada.CrowID, ada.Ed25519, strings.Repeat("f", 64)},
	} {
		_, err := wire.NewCard(c[0], c[1], c[2])
		invalid(t, err, cause)
	}
}

func TestSecretsAreStoredButNeverPrinted(t *testing.T) {
	secret := wire.NewSecret()
	equal(t, must(wire.ParseSecret(secret.Hex())).Public(), secret.Public())
	equal(t, fmt.Sprintf("%v %+v", secret, ada), secret.Public()+" "+ada.CrowID)
	for _, bad := range []string{"", "zz", strings.Repeat("0", 64), strings.Repeat("f", 64)} {
		_, err := wire.ParseSecret(bad)
		invalid(t, err, "secret key")
	}
}

func TestCleanName(t *testing.T) {
	for name, want := range map[string]string{
		" Zoë\n\tHart ": "Zoë Hart", "a\u202Eb\x00c": "abc", "👩\u200d🚀": "👩\u200d🚀", strings.Repeat("é", 70): strings.Repeat("é", 64),
		"crow:2lcmgdaql4": "", " \u200bREQ:12": "", "cr\u202Eow:x": "", "\u200b": "", "Crowley": "Crowley",
	} {
		equal(t, wire.CleanName(name), want)
	}
}
