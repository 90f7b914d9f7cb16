package wire_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/getAlby/go-nostr/nip44"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func wrapped(text string) wire.Event {
	return must(ada.Secret.Wrap(ada.Secret.Rumor(bob.Nostr(), text, now), now))
}

func TestAnyTextArrivesEitherWay(t *testing.T) {
	property.Check(t, func(r *rapid.T) {
		text := rapid.StringN(1, 300, -1).Draw(r, "text")
		sent := wrapped(text)
		if rapid.Bool().Draw(r, "direct") {
			sent = must(ada.Secret.Direct(bob.Nostr(), text, now))
		}
		var e wire.Event
		_ = json.Unmarshal(must(json.Marshal(sent)), &e)
		m, err := bob.Secret.Open(e)
		if err != nil || m.Text != text || m.From != ada.Nostr() || !m.Sent.Equal(now) || m.Wrapped != (e.Kind == wire.KindGiftWrap) {
			r.Fatalf("got %+v, %v", m, err)
		}
	})
}

func TestWrapsHideTheSenderAndShareTheRumorsID(t *testing.T) {
	rumor := ada.Secret.Rumor(bob.Nostr(), "ok", now)
	first, second := must(ada.Secret.Wrap(rumor, now)), must(ada.Secret.Wrap(rumor, now))
	for _, e := range []wire.Event{first, second} {
		equal(t, must(bob.Secret.Open(e)).ID, rumor.ID)
		equal(t, strings.Contains(string(must(json.Marshal(e))), ada.Nostr()), false)
		equal(t, e.CreatedAt <= now.Unix() && e.CreatedAt >= now.Add(-wire.Backdate).Unix(), true)
	}
	equal(t, first.PubKey == second.PubKey, false)
	equal(t, ada.Secret.Rumor(bob.Nostr(), "ok", now).ID == rumor.ID, false)
}

func TestSizes(t *testing.T) {
	if size := len(must(json.Marshal(wrapped(strings.Repeat("x", wire.MaxText))))); size > 64<<10 {
		t.Errorf("the longest text makes an event of %d bytes", size)
	}
	for text, cause := range map[string]string{"": "empty", strings.Repeat("x", 70_000): "too long", "\xff": "UTF-8"} {
		_, err := ada.Secret.Direct(bob.Nostr(), text, now)
		invalid(t, err, cause)
	}
	_, err := ada.Secret.Direct("nobody", "hello", now)
	invalid(t, err, "not a Nostr public key")
}

// enclose returns an event for Bob with anything inside.
func enclose(signer *wire.Secret, kind int, inner any) wire.Event {
	content := must(nip44.Encrypt(string(must(json.Marshal(inner))), must(signer.ConversationKey(bob.Nostr()))))
	return signedForBob(signer, kind, content)
}

func signedForBob(signer *wire.Secret, kind int, content string) wire.Event {
	e := wire.Event{Kind: kind, Tags: [][]string{{"p", bob.Nostr()}}, Content: content}
	must(0, signer.Sign(&e))
	return e
}

func TestForgeriesAreRefused(t *testing.T) {
	with := func(e wire.Event, change func(*wire.Event)) wire.Event { change(&e); return e }
	wrap := func(seal wire.Event) wire.Event { return enclose(wire.NewSecret(), wire.KindGiftWrap, seal) }
	seal := func(by *wire.Keys, rumor wire.Event) wire.Event { return enclose(by.Secret, wire.KindSeal, rumor) }
	direct, rumor := must(ada.Secret.Direct(bob.Nostr(), "hello", now)), ada.Secret.Rumor(bob.Nostr(), "hello", now)
	other := must(ada.Secret.Direct(bob.Nostr(), "other", now))
	equal(t, must(bob.Secret.Open(wrap(seal(ada, rumor)))).Text, "hello")
	for _, c := range []struct {
		cause string
		event wire.Event
	}{
		{"not its hash", with(direct, func(e *wire.Event) { e.Content = other.Content })},
		{"not signed", with(direct, func(e *wire.Event) { e.Sig = other.Sig })},
		{"event is for someone else", must(ada.Secret.Direct(eve.Nostr(), "hello", now))},
		{"cannot be decrypted", signedForBob(eve.Secret, wire.KindDirect, direct.Content)},
		{"cannot be decrypted", signedForBob(eve.Secret, wire.KindDirect, strings.Repeat("\n", 200))},
		{"not a message", seal(ada, rumor)},
		{"did not seal", wrap(seal(eve, rumor))},
		{"not signed", wrap(with(seal(ada, rumor), func(e *wire.Event) { e.Sig = "" }))},
		{"message's id", wrap(seal(ada, with(rumor, func(e *wire.Event) { e.ID = direct.ID })))},
		{"message is for someone else", wrap(seal(ada, ada.Secret.Rumor(eve.Nostr(), "hello", now)))},
		{"kind 13", wrap(direct)},
		{"kind 14", wrap(seal(ada, direct))},
	} {
		_, err := bob.Secret.Open(c.event)
		invalid(t, err, c.cause)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(wrapped("hello").Content, string(must(json.Marshal(ada.Secret.Rumor(bob.Nostr(), "hello", now)))))
	f.Add(strings.Repeat("\r\n", 70)+"Ag==", string(must(json.Marshal(eve.Secret.Rumor(bob.Nostr(), "hello", now)))))
	f.Fuzz(func(t *testing.T, content, rumor string) {
		events := []wire.Event{signedForBob(eve.Secret, wire.KindDirect, content)}
		if len(rumor) < 4000 && json.Valid([]byte(rumor)) {
			events = append(events, enclose(ada.Secret, wire.KindGiftWrap, enclose(eve.Secret, wire.KindSeal, json.RawMessage(rumor))))
		}
		for _, e := range events {
			if m, err := bob.Secret.Open(e); err == nil {
				equal(t, m.From, eve.Nostr())
			} else {
				equal(t, crow.KindOf(err), crow.Invalid)
			}
		}
	})
}

func BenchmarkEvents(b *testing.B) {
	for name, text := range map[string]string{"short": "See you at eight.", "full": strings.Repeat("x", wire.MaxText)} {
		direct, wrap := must(ada.Secret.Direct(bob.Nostr(), text, now)), wrapped(text)
		for step, run := range map[string]func(){
			"wrap":        func() { wrapped(text) },
			"open-direct": func() { must(bob.Secret.Open(direct)) },
			"open-wrap":   func() { must(bob.Secret.Open(wrap)) },
		} {
			b.Run(step+"/"+name, func(b *testing.B) {
				for b.Loop() {
					run()
				}
			})
		}
	}
}
