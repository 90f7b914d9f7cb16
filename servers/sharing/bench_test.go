package sharing_test

import (
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
)

// BenchmarkMessage times a message from the call until the contact has stored it.
func BenchmarkMessage(b *testing.B) {
	net := couriertest.New(b)
	ann, bob := person(net, "Ann"), person(net, "Bob")
	pair(net, ann, bob)
	var sent crow.ID
	for b.Loop() {
		ann.Call("send_message", args{"contact": "Bob", "message": "Lunch?"})
		for sent++; ; time.Sleep(100 * time.Microsecond) {
			last, err := crow.One[crow.ID](b.Context(), bob.Env.DB, "SELECT max(id) FROM messages")
			if err != nil {
				b.Fatal(err)
			}
			if last == sent {
				break
			}
		}
	}
}
