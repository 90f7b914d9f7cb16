package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/crow-mcp/crow/e2e/harness"
)

func overStdio(c *harness.Client) caller {
	return func(action string, params args) error {
		_, err := c.Begin("crow_tools", args{"action": action, "params": params})()
		return err
	}
}

const sessionCalls = 20

// overHTTP returns a caller that abandons each session after sessionCalls calls.
func overHTTP(gateway *harness.Gateway) caller {
	calls := make(chan httpSession, 1) // holds the session between calls
	calls <- httpSession{gateway: gateway}
	return func(action string, params args) error {
		session := <-calls
		var err error
		if session.calls%sessionCalls == 0 {
			session.id = ""
			session.id, err = session.request("initialize", harness.Hello())
		}
		session.calls++
		calls <- session
		if err == nil {
			_, err = session.request("tools/call", viaTools(action, params))
		}
		return err
	}
}

// An httpSession, unlike the harness, takes a dead gateway for an error and not for a failed test.
type httpSession struct {
	gateway *harness.Gateway
	id      string
	calls   int
}

// request returns the session id of an answer that is no error of any kind.
func (s httpSession) request(method string, params args) (id string, err error) {
	body, err := json.Marshal(args{"jsonrpc": "2.0", "id": s.calls, "method": method, "params": params})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequest(http.MethodPost, s.gateway.URL+endpoint("router"), bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+s.gateway.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	if s.id != "" {
		request.Header.Set("Mcp-Session-Id", s.id)
	}
	response, err := (&http.Client{Timeout: harness.Patience}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && (!bytes.Contains(answer, []byte(`"result":`)) || bytes.Contains(answer, []byte(`"isError":true`))) {
		err = fmt.Errorf("%s: %.500s", response.Status, answer)
	}
	return response.Header.Get("Mcp-Session-Id"), err
}
