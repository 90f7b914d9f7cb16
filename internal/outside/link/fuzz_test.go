package link

import (
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A line is junk, quoted whole, or else a message that reads the same once it is written again.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"result":{"n":9007199254740993}}`, `{"jsonrpc":"2.0","id":"a","error":{"code":-1,"message":"no"}}`,
		`{"jsonrpc":"2.0","method":"ping","id":2}`, `{"jsonrpc":"2.0","id":{}}`, `{"level":"info"}`, `[]`, "<html>",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		m, err := decode(line)
		if err != nil {
			if quoted, ok := errors.AsType[junk](err); !ok || string(quoted) != string(line) {
				t.Fatalf("%q gave %v", line, err)
			}
			return
		}
		first, err := jsonrpc.EncodeMessage(m)
		if err != nil {
			t.Fatalf("%q cannot be written: %v", line, err)
		}
		if m, err = decode(first); err != nil {
			t.Fatalf("%q became the junk %q", line, first)
		}
		if second, _ := jsonrpc.EncodeMessage(m); string(second) != string(first) {
			t.Fatalf("%q became %q", first, second)
		}
	})
}
