package sharing_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/invites"
	"github.com/crow-mcp/crow/servers/sharing/wire"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func factories() []crow.Factory {
	return []crow.Factory{memory.New, projects.New, storage.New, blog.New, sharing.New}
}

func person(net *couriertest.Network, name string) *couriertest.Crow {
	c := net.Crow(factories()...)
	c.Call("set_display_name", args{"name": name})
	return c
}

func invite(c *couriertest.Crow) string {
	var i invites.Invite
	c.Data("generate_invite", nil, &i)
	return i.Code
}

func pair(net *couriertest.Network, inviter, acceptor *couriertest.Crow) (p invites.Pairing) {
	acceptor.Data("accept_invite", args{"invite_code": invite(inviter)}, &p)
	net.Settle()
	return p
}

// A node stands in for Crow for Node: it writes its own JSON, in events of kind 4.
type node struct {
	*wire.Keys
	t   *testing.T
	net *couriertest.Network
	// to is the Nostr key that it writes to.
	to string
}

func newNode(t *testing.T, net *couriertest.Network, seed byte, to *couriertest.Crow) node {
	keys, err := wire.Derive(bytes.Repeat([]byte{seed}, wire.SeedSize))
	must(t, err)
	var status struct {
		Key string `json:"secp256k1_pubkey"`
	}
	to.Data("sharing_status", nil, &status)
	return node{keys, t, net, status.Key[2:]}
}

// say sends a text, or else a value as JSON, and returns the event's id.
func (n node) say(what any) string {
	text, ok := what.(string)
	if !ok {
		encoded, err := json.Marshal(what)
		must(n.t, err)
		text = string(encoded)
	}
	event, err := n.Secret.Direct(n.to, text, crowtest.Start)
	must(n.t, err)
	n.net.Relay.Inject(event)
	return event.ID
}

func (n node) social(subtype string, payload args) {
	n.say(args{"type": "crow_social", "version": 1, "subtype": subtype, "payload": payload})
}

// acceptance is what a node answers an invite with.
func (n node) acceptance(code, name string) args {
	text, err := base64.RawURLEncoding.DecodeString(strings.Split(code, ".")[1])
	must(n.t, err)
	var fields args
	must(n.t, json.Unmarshal(text, &fields))
	return args{
		"type": "invite_accepted", "crowId": n.CrowID, "ed25519Pub": n.Ed25519, "secp256k1Pub": n.Secp256k1,
		"inviteId": fields["inviteId"], "displayName": name,
	}
}

func (n node) join(c *couriertest.Crow, name string) {
	n.say(n.acceptance(invite(c), name))
	n.net.Settle()
}

func (n node) encode(fields args) string {
	fields["crowId"], fields["ed25519Pub"], fields["secp256k1Pub"] = n.CrowID, n.Ed25519, n.Secp256k1
	text, err := json.Marshal(fields)
	must(n.t, err)
	return base64.RawURLEncoding.EncodeToString(text)
}

// heard returns the texts that were sent to the node, a line each, and the id of the last.
func (n node) heard() (texts, last string) {
	var lines []string
	for _, e := range n.net.Relay.Events() {
		if event := wire.Event(e); event.Tag("p") == n.Nostr() {
			if event.Kind != 4 {
				n.t.Errorf("Crow for Node cannot read kind %d", event.Kind)
			}
			m, err := n.Secret.Open(event)
			must(n.t, err)
			lines, last = append(lines, m.Text), m.ID
		}
	}
	return strings.Join(lines, "\n"), last
}
