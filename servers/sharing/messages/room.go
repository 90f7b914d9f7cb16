package messages

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
)

const (
	meetingSetting = "CROW_MEETING_URL"
	roomLife       = 24 * time.Hour
	roomClosed     = "The room is closed."
)

func randomHex(bytes int) string {
	b := make([]byte, bytes)
	_, _ = rand.Read(b) // it never fails
	return hex.EncodeToString(b)
}

// roomLink returns the address of a room that nobody can guess.
func (d Desk) roomLink() (string, error) {
	service, room := strings.TrimSpace(d.Getenv(meetingSetting)), "crow-"+randomHex(16)
	link := strings.ReplaceAll(service, "{room}", room)
	if !isWebAddress(link) {
		return "", crow.Errorf(crow.Unavailable,
			"rooms need a meeting service. Set %s to the address of one that opens a room for any name, as Jitsi Meet does: https://meet.example.org", meetingSetting)
	}
	if link != service {
		return link, nil
	}
	return url.JoinPath(service, room)
}

// HasRooms reports whether the owner has set a meeting service.
func (d Desk) HasRooms() bool {
	_, err := d.roomLink()
	return err == nil
}

// IsLink reports whether a message may be shown as a link.
func (m Message) IsLink() bool { return m.Kind == Room && isWebAddress(m.Body) }

type newRoom struct {
	Contact  string `json:"contact" max:"500"`
	HostName string `json:"host_name,omitempty" max:"100"`
}

func (d Desk) inviteToRoom(ctx context.Context, in newRoom) (crow.Result, error) {
	link, err := d.roomLink()
	if err != nil {
		return crow.Result{}, err
	}
	code := randomHex(6)
	m := draft{Message{Kind: Room, Body: link}, payload{RoomCode: code, JoinURL: link}, in.HostName}
	result, err := d.send(ctx, in.Contact, m, func(tx crow.Tx, to contacts.Contact) error {
		if _, err := tx.Exec(ctx, "DELETE FROM rooms WHERE expires_at <= ?", d.Stamp()); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "INSERT INTO rooms (code, contact_id, expires_at) VALUES (?, ?, ?)", code, to.ID, d.Stamp().Add(roomLife))
		return err
	})
	result.Text += fmt.Sprintf("\nRoom code: %s\nJoin at: %s", code, link)
	return result.WithData(map[string]string{"room_code": code, "join_url": link}), err
}

type roomToClose struct {
	RoomCode string `json:"room_code,omitempty" max:"50"`
}

func (d Desk) closeRoom(ctx context.Context, in roomToClose) (crow.Result, error) {
	type room struct {
		Code string `json:"code"`
		Key  string `json:"key"`
	}
	open := crow.Filter{}.And("expires_at > ? AND state = 'accepted'", d.Stamp()).AndIf("code = ?", strings.ToLower(strings.TrimSpace(in.RoomCode)))
	r, err := crow.OneOr[room](ctx, d.DB, crow.Errorf(crow.NotFound, "room_code: there is no such open room"),
		"SELECT code, key FROM rooms r JOIN contacts c ON c.id = contact_id WHERE "+open.SQL()+" ORDER BY r.id DESC", open.Args()...)
	if err != nil {
		return crow.Result{}, err
	}
	m := draft{Message: Message{Kind: RoomClosed, Body: roomClosed}, payload: payload{RoomCode: r.Code}}
	_, err = d.send(ctx, r.Key, m, func(tx crow.Tx, _ contacts.Contact) error {
		_, err := tx.Exec(ctx, "DELETE FROM rooms WHERE code = ?", r.Code)
		return err
	})
	return crow.Textf("Told the guest that room %s is closed. Its link works for as long as the meeting service lets it.", r.Code), err
}
