// Package relay talks to Nostr relays (NIP-01, NIP-42). Events pass through it
// as JSON: checking them is the caller's job.
package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	json2 "github.com/go-json-experiment/json"
)

const (
	maxMessage = 256 << 10
	answerTime = 15 * time.Second
	pingEvery  = 45 * time.Second
)

// A Signer returns a signed event of kind 22242 with these tags.
type Signer func(tags [][]string) (json.RawMessage, error)

// An Address is a relay and the way to reach it.
type Address struct {
	URL string
	// Transport is nil for a plain connection.
	Transport http.RoundTripper
}

// A conn is one connection. Its methods are safe for concurrent use.
type conn struct {
	url  string
	ws   *websocket.Conn
	sign Signer
	// life ends with the connection, and holds the cause.
	life context.Context
	end  context.CancelCauseFunc
	// stopped is closed when no subscriber will be called again.
	stopped chan struct{}
	// challenged is closed when the first challenge has come.
	challenged chan struct{}

	mu        sync.Mutex
	challenge string
	verdicts  map[string][]chan error // by event
	requests  map[string]*request
	serial    int

	proving sync.Mutex
	proved  string // the challenge that was last answered
}

func dial(ctx context.Context, to Address, sign Signer) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	client := &http.Client{
		Transport:     to.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	ws, _, err := websocket.Dial(ctx, to.URL, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial owns the body
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(maxMessage)
	c := &conn{
		url: to.URL, ws: ws, sign: sign, stopped: make(chan struct{}), challenged: make(chan struct{}),
		verdicts: map[string][]chan error{}, requests: map[string]*request{},
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	go c.read()
	go c.ping()
	return c, nil
}

// close ends the connection, and waits for a subscriber that is being called.
func (c *conn) close() {
	c.end(errors.New("the connection was closed"))
	<-c.stopped
}

func (c *conn) read() {
	defer close(c.stopped)
	defer func() { _ = c.ws.CloseNow() }()
	for c.life.Err() == nil {
		_, data, err := c.ws.Read(c.life)
		if err != nil {
			c.end(fmt.Errorf("the connection was lost: %w", err))
			return
		}
		var message []json.RawMessage
		if json2.Unmarshal(data, &message) == nil && len(message) >= 2 {
			c.route(message)
		}
	}
}

func (c *conn) route(message []json.RawMessage) {
	name := text(message, 1)
	switch verb := text(message, 0); verb {
	case "OK":
		var verdict error
		if len(message) < 3 || string(message[2]) != "true" {
			verdict = refusal(text(message, 3))
		}
		c.judge(name, verdict)
	case "AUTH":
		c.noteChallenge(name)
	case "NOTICE":
		// Some relays put off a request in this way, without naming it.
		if strings.HasPrefix(name, "rate-limited") {
			c.mu.Lock()
			defer c.mu.Unlock()
			for _, r := range c.requests {
				tell(r.stored, refusal(name))
			}
		}
	case "EVENT", "EOSE", "CLOSED":
		c.mu.Lock()
		r := c.requests[name]
		c.mu.Unlock()
		if r != nil {
			r.hear(verb, message)
		}
	}
}

// text returns an element that is a string, or else "".
func text(message []json.RawMessage, i int) (s string) {
	if i < len(message) {
		_ = json2.Unmarshal(message[i], &s)
	}
	return s
}

// ping ends a connection that has gone dead without a word.
func (c *conn) ping() {
	for pause(c.life, pingEvery) {
		ctx, cancel := context.WithTimeout(c.life, pingEvery)
		if err := c.ws.Ping(ctx); err != nil {
			c.end(errors.New("the relay stopped answering"))
		}
		cancel()
	}
}

// write takes no context from its caller, since ending one ends the connection.
func (c *conn) write(message []byte) {
	ctx, cancel := context.WithTimeout(c.life, answerTime)
	defer cancel()
	if err := c.ws.Write(ctx, websocket.MessageText, message); err != nil {
		c.end(fmt.Errorf("the connection was lost: %w", err))
	}
}

// await returns the next value of answer, or why none came.
func (c *conn) await(ctx context.Context, answer <-chan error) error {
	select {
	case err := <-answer:
		return err
	case <-c.life.Done():
		return context.Cause(c.life)
	case <-ctx.Done():
		return fmt.Errorf("the relay did not answer in time: %w", ctx.Err())
	}
}

// pause waits for d, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
