package instances

import (
	"encoding/base64"
	"encoding/json"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
)

// The checksum is made to fit, so that what lies behind it is reached.
func FuzzPairingCode(f *testing.F) {
	body, err := json.Marshal(ticket{Key: "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798", Relays: []string{"wss://relay.example"}})
	if err != nil {
		f.Fatal(err)
	}
	f.Add("“"+ticket{}.code()+"”", body)
	f.Fuzz(func(t *testing.T, pasted string, body []byte) {
		for _, code := range []string{pasted, codePrefix + base64.RawURLEncoding.EncodeToString(append(checksum(body), body...))} {
			got, err := parseCode(code, time.Unix(0, 0))
			if err == nil && len(got.Key) != 64 || err != nil && crow.KindOf(err) != crow.Invalid {
				t.Errorf("%+v, %v", got, err)
			}
		}
	})
}
