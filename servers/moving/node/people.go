package node

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/crow-mcp/crow"
)

// hasKey reports whether a contact is one that letters can reach. Crow keeps no others.
func hasKey(r row) bool {
	return r.word("secp256k1_pubkey") != "" || strings.HasPrefix(r.word("crow_id"), "req:")
}

func (*move) contact(r row) (crow.Record, error) {
	if !hasKey(r) {
		return nil, crow.Errorf(crow.Invalid, "a contact without keys cannot be written to; its address-book details are kept as a memory")
	}
	key := cmp.Or(r.word("secp256k1_pubkey"), r.word("crow_id")) // each ends in the Nostr key
	record := r.dated(crow.Record{
		"id": r.id("id"), "uuid": r.uuid("contacts", "crow_id"), "crow_id": r.text("crow_id"), "name": r.text("display_name"),
		"key": key[max(0, len(key)-64):], "ed25519": r.word("ed25519_pubkey"), "relays": r.text("relay_url"),
		"blocked": r.flag("is_blocked", false), "verified": r.flag("verified", false), "bot": r.flag("is_bot", false), "pending": int64(0),
	}, "last_seen", "created_at")
	// An accepted contact is heard and may send shares, which the owner never granted to an automatic one.
	if r.word("request_status") == "pending" || r.word("origin") == "advertised" || r.word("origin") == "local-bot" {
		record["pending"] = int64(1)
	}
	return record, nil
}

// addressCard keeps as a memory what the owner noted of a contact, for which Crow's contacts have no fields.
func (m *move) addressCard(r row) (crow.Record, error) {
	details := r.labelled("email", "phone", "bio", "notes")
	if hasKey(r) && (details == "" || r.word("request_status") == "pending" || r.word("origin") != "") {
		return nil, nil
	}
	m.note("Contacts' email addresses, phone numbers and notes are kept as memories with the tag address-book.")
	return r.dated(crow.Record{
		"uuid": r.uuid("address_book", "crow_id"), "category": "person", "tags": "address-book", "source": "Crow for Node",
		"content": strings.TrimSpace("Contact: " + cmp.Or(r.text("display_name"), r.text("crow_id")) + "\n" + details),
	}, "created_at"), nil
}

// message names its attachments at the end of its text. They are among the stored files.
func (*move) message(r row) (crow.Record, error) {
	record := crow.Record{
		"id": r.id("id"), "uuid": r.uuid("messages", "contact_id", "content"), "contact_id": r.id("contact_id"), "sent_at": r.time("created_at"),
		"letter": r.optional("nostr_event_id"), "state": r.optional("delivery_status"), "unread": 1 - r.flag("is_read", false), "outgoing": int64(0),
	}
	if r.word("direction") == "sent" {
		record["outgoing"] = int64(1)
	}
	var attachments []struct {
		Name string
		Key  string `json:"s3_key"`
	}
	if text := r.text("attachments"); strings.TrimSpace(text) != "" && json.Unmarshal([]byte(text), &attachments) != nil {
		attachments = nil
		r.mended("attachments that were not a JSON list were left out")
	}
	var named []string
	for _, a := range attachments {
		named = append(named, "Attachment: "+a.Name+" ("+a.Key+")")
	}
	record["body"] = lines(r.text("content"), strings.Join(named, "\n"))
	return record, nil
}

func (*move) group(r row) (crow.Record, error) {
	return crow.Record{
		"id": r.id("id"), "uuid": r.uuid("contact_groups", "name"), "name": strings.TrimSpace(r.text("name")), "color": r.clipped("color", 20),
		"updated_at": r.time("created_at"),
	}, nil
}

func (*move) groupMember(r row) (crow.Record, error) {
	return crow.Record{"group_id": r.id("group_id"), "contact_id": r.id("contact_id")}, nil
}
