package wire_test

import (
	"encoding/json"
	"testing"

	"github.com/crow-mcp/crow/servers/sharing/wire"
)

var envelopes = []struct{ text, kind, body string }{
	{`{"type":"crow_social","version":1,"subtype":"reaction","payload":{"emoji":"🌱"}}`, wire.Reaction, `{"emoji":"🌱"}`},
	{`{"type":"crow_social","subtype":"voice_memo","payload":{"text":"cut \ud83c"}}`, wire.VoiceMemo, `{"text":"cut \ud83c"}`},
	{`{"crowId":"x","type":"invite_accepted"}`, wire.InviteAccepted, ""},
	{`{"subtype":"bot_invite_accept","token":"t","type":"crow_social"}`, wire.BotInviteAccept, ""},
	{`{"type":"crow_social","subtype":"invite_accepted","payload":{}}`, "", ""},
	{` {"type":"invite_accepted"}`, "", ""},
	{`{"type":"recipe"}`, "", ""},
	{`{not JSON`, "", ""},
	{`hello`, "", ""},
}

func TestParseEnvelope(t *testing.T) {
	for _, c := range envelopes {
		kind, body := wire.ParseEnvelope(c.text)
		if c.body == "" {
			c.body = c.text
		}
		equal(t, kind+" "+string(body), c.kind+" "+c.body)
	}
}

func TestEnvelope(t *testing.T) {
	equal(t, must(wire.Envelope(wire.Reaction, []byte(`{"emoji": "🌱"}`))), envelopes[0].text)
	equal(t, must(wire.Envelope(wire.InviteAccepted, []byte(`{"crowId":"x"}`))), envelopes[2].text)
	equal(t, must(wire.Envelope(wire.BotInviteAccept, []byte(`{"token":"t"}`))), envelopes[3].text)
	_, err := wire.Envelope(wire.Reaction, []byte("{"))
	invalid(t, err, "not JSON")
	_, err = wire.Envelope(wire.InviteAccepted, []byte("null"))
	invalid(t, err, "not a JSON object")
}

func TestAcceptanceIsFromWhoeverSignedIt(t *testing.T) {
	body := must(json.Marshal(wire.Acceptance{Card: bob.Card, InviteID: "7", DisplayName: "Bob\u202E"}))
	_, body = wire.ParseEnvelope(must(wire.Envelope(wire.InviteAccepted, body)))
	a := must(wire.ParseAcceptance(body, bob.Nostr()))
	equal(t, a.CrowID+" "+a.InviteID+" "+a.DisplayName, bob.CrowID+" 7 Bob")
	_, err := wire.ParseAcceptance(body, eve.Nostr())
	invalid(t, err, "did not sign")
}

func FuzzEnvelope(f *testing.F) {
	for _, c := range envelopes {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		kind, body := wire.ParseEnvelope(text)
		if kind == "" {
			equal(t, string(body), text)
		}
		if again, err := wire.Envelope(kind, body); err == nil {
			kindAgain, _ := wire.ParseEnvelope(again)
			equal(t, kindAgain, kind)
		} else {
			equal(t, kind, wire.BotInviteAccept) // whose payload may be no object
		}
		if a, err := wire.ParseAcceptance(body, bob.Nostr()); err == nil {
			equal(t, a.Nostr(), bob.Nostr())
		}
		equal(t, wire.CleanName(wire.CleanName(text)), wire.CleanName(text))
	})
}
