package wire_test

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func TestInviteCodeIsThatOfCrowForNode(t *testing.T) {
	code := ada.Code(wire.Invite{Expires: time.UnixMilli(4102444800000)})
	equal(t, strings.Split(code, ".")[2], "wgsQCqJ6pZDOcLlWB70uCfCVGBPdKgVFJzcim655qnY")
	invite := must(wire.ParseInvite(code, now))
	equal(t, invite.Card, ada.Card)
	equal(t, invite.Wraps, false)
}

func TestInviteIsReadAsItWasPasted(t *testing.T) {
	invite, code := ada.NewInvite(now.Add(wire.InviteLife), []string{"wss://a.example", "https://b.example", "wss://a.example", "ws://c.example:7000"})
	equal(t, fmt.Sprint(invite.Relays, invite.Wraps), "[wss://a.example ws://c.example:7000] true")
	if other, _ := ada.NewInvite(invite.Expires, nil); other.ID == invite.ID {
		t.Error("two invites have one id")
	}
	link := wire.InviteLink("https://example.org/invite/#old", code)
	for _, pasted := range []string{code, link, "<" + link + ">", " `" + code + "`.\n", code[:70] + "\r\n  " + code[70:], "\uFEFF“" + code + "”"} {
		if got, err := wire.ParseInvite(pasted, now); !reflect.DeepEqual(got, invite) {
			t.Errorf("%q gave %v, %v", pasted, got, err)
		}
	}
}

func TestInviteFitsWhateverTheRelays(t *testing.T) {
	var relays []string
	for i := range 40 {
		relays = append(relays, fmt.Sprintf("wss://%s%d.example", strings.Repeat("r", 60), i))
	}
	invite, code := ada.NewInvite(now.Add(time.Hour), relays)
	if link := wire.InviteLink("https://"+strings.Repeat("p", 100), code); len(link) > wire.MaxInvite || len(invite.Relays) < 3 {
		t.Errorf("%d characters, %d relays", len(link), len(invite.Relays))
	}
}

func TestBadInvites(t *testing.T) {
	_, code := ada.NewInvite(now.Add(time.Hour), nil)
	_, expired := ada.NewInvite(now, nil)
	posing := *eve
	posing.CrowID = ada.CrowID
	for text, cause := range map[string]string{
		"": "not a whole", code[:100]: "not a whole", code + ".x": "not a whole", "a.bnVsbA.c": "not an Ed25519", strings.Repeat(code, 100): "not a whole",
		expired: "expired", bob.CrowID + code[len(ada.CrowID):]: "is from " + ada.CrowID,
		posing.Code(wire.Invite{Expires: now.Add(time.Hour)}): "does not belong",
	} {
		_, err := wire.ParseInvite(text, now)
		invalid(t, err, cause)
	}
}

func botInvite(signer *wire.Keys) string {
	payload := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil,
		`{"crowId":%q,"ed25519Pub":%q,"secp256k1Pub":%q,"token":"t0k","relays":["wss://a.example"],"name":"Tide\nbot","v":1}`, bob.CrowID, bob.Ed25519, bob.Secp256k1))
	return bob.CrowID + "." + payload + "." + signer.Sign([]byte(payload))
}

func TestBotInviteMustBeSignedByTheBot(t *testing.T) {
	want := wire.BotInvite{Card: bob.Card, Token: "t0k", Relays: []string{"wss://a.example"}, Name: "Tide bot"}
	if got, err := wire.ParseBotInvite(botInvite(bob)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := wire.ParseBotInvite(botInvite(eve))
	invalid(t, err, "signed")
}

func TestShortCode(t *testing.T) {
	t.Parallel()
	equal(t, must(must(wire.ParseShortCode(" k7q4 m2x9–3fht\n")).Secret()).Public(), "9a1ba1ed22d35165365e3a036957f84e65a9257fcb0f49300d7e3d035881b367")
	equal(t, must(wire.ParseShortCode("oIl0ABCDEFGH")), "0110-ABCD-EFGH")
	code := wire.NewShortCode()
	equal(t, must(wire.ParseShortCode(string(code))), code)
	for _, bad := range []string{"", "K7Q4-M2X9-3FH", "K7Q4-MUX9-3FHT", "K7Q4-M2X9-3FÉ"} {
		_, err := wire.ParseShortCode(bad)
		invalid(t, err, "12 letters")
	}
}

func TestFindInvite(t *testing.T) {
	key := wire.NewSecret()
	left := must(key.LeaveInvite("first", now))
	foreign := must(eve.Secret.Direct(key.Public(), `{"inviteCode":"planted","expires":4102444800000}`, now))
	equal(t, must(key.FindInvite([]wire.Event{foreign, left, left}, now)), "first")
	_, err := key.FindInvite([]wire.Event{left, must(key.LeaveInvite("second", now))}, now)
	equal(t, crow.KindOf(err), crow.Conflict)
	_, err = key.FindInvite([]wire.Event{left}, now.Add(wire.ShortLife))
	equal(t, crow.KindOf(err), crow.NotFound)
}

func FuzzInvite(f *testing.F) {
	_, code := ada.NewInvite(now.Add(time.Hour), []string{"wss://a.example"})
	for _, seed := range []string{code, wire.InviteLink("https://example.org", code), botInvite(bob), "K7Q4-M2X9-3FHT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if invite, err := wire.ParseInvite(text, now); err != nil {
			equal(t, crow.KindOf(err), crow.Invalid)
		} else {
			equal(t, must(wire.NewCard(invite.CrowID, invite.Ed25519, invite.Secp256k1)), invite.Card)
			equal(t, invite.Expires.After(now), true)
		}
		if bot, err := wire.ParseBotInvite(text); err == nil {
			equal(t, bot.Token, "t0k") // no other is signed
		}
		if short, err := wire.ParseShortCode(text); err == nil {
			equal(t, must(wire.ParseShortCode(string(short))), short)
		}
	})
}
