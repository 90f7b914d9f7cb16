package stdio_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
)

// After any input the server still answers, and all that it writes is JSON.
func FuzzInput(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"a":"\ud800"}}}`)
	f.Add("[7," + cancel(3) + "," + ping(1) + "]\r\n{\"id\":")
	f.Fuzz(func(t *testing.T, input string) {
		synctest.Test(t, func(t *testing.T) {
			p := dial(t, newJournal())
			go func() {
				p.send(input, ping(424242))
				p.in.Close()
			}()
			answered := false
			for line := range p.lines {
				answered = answered || strings.Contains(line, `"id":424242`)
				if !json.Valid([]byte(line)) {
					t.Errorf("not JSON: %q", line)
				}
			}
			if err := <-p.served; err != nil || !answered {
				t.Errorf("the last request was answered: %v; error: %v", answered, err)
			}
		})
	})
}
