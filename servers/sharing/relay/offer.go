package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	json2 "github.com/go-json-experiment/json"
)

const (
	firstSlowDown = 500 * time.Millisecond
	lastSlowDown  = 8 * time.Second
)

// A refusal is a relay's reason, which starts with a word for programs.
type refusal string

func (r refusal) Error() string { return fmt.Sprintf("the relay refused: %.120q", string(r)) }

func refusedAs(err error, word string) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && strings.HasPrefix(strings.TrimPrefix(string(r), "ERROR: "), word)
}

// publish returns nil once the relay has the event.
func (c *conn) publish(ctx context.Context, event json.RawMessage) error {
	err := c.insist(ctx, func() error { return c.offer(ctx, "EVENT", event) })
	if refusedAs(err, "duplicate") {
		return nil
	}
	return err
}

// insist calls try again after signing in, or after a pause, if the relay asks for that.
func (c *conn) insist(ctx context.Context, try func() error) error {
	signedIn := false
	for wait := firstSlowDown; ; {
		err := try()
		switch {
		case refusedAs(err, "auth-required") && !signedIn:
			if err := c.signIn(ctx); err != nil {
				return err
			}
			signedIn = true
		case refusedAs(err, "rate-limited") && wait <= lastSlowDown && pause(ctx, wait):
			wait *= 2
		default:
			return err
		}
	}
}

// offer sends an event and waits for the verdict.
func (c *conn) offer(ctx context.Context, verb string, event json.RawMessage) error {
	var head struct {
		ID string `json:"id"`
	}
	if err := json2.Unmarshal(event, &head); err != nil {
		return err
	}
	verdict := make(chan error, 1)
	c.mu.Lock()
	c.verdicts[head.ID] = append(c.verdicts[head.ID], verdict)
	c.mu.Unlock()
	c.write(slices.Concat([]byte(`["`+verb+`",`), event, []byte("]")))

	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	err := c.await(ctx, verdict)
	c.judge(head.ID, err) // forgets the event if no verdict came
	return err
}

// judge tells those who wait for an event. A refusal that names no event, as
// some relays send, goes to all who wait.
func (c *conn) judge(id string, verdict error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for event, waiters := range c.verdicts {
		if event == id || id == "" && verdict != nil {
			for _, waiter := range waiters {
				waiter <- verdict
			}
			delete(c.verdicts, event)
		}
	}
}

func (c *conn) noteChallenge(challenge string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if challenge == "" {
		return
	}
	if c.challenge == "" {
		close(c.challenged)
	}
	c.challenge = challenge
}

// signIn answers the relay's latest challenge, unless that has been done.
func (c *conn) signIn(ctx context.Context) error {
	select {
	case <-c.challenged:
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(answerTime):
		return errors.New("the relay asks to sign in, but sent no challenge")
	}
	c.proving.Lock()
	defer c.proving.Unlock()
	c.mu.Lock()
	challenge := c.challenge
	c.mu.Unlock()
	if challenge == c.proved {
		return nil
	}
	event, err := c.sign([][]string{{"relay", c.url}, {"challenge", challenge}})
	if err != nil {
		return err
	}
	if err := c.offer(ctx, "AUTH", event); err != nil {
		return err
	}
	c.proved = challenge
	return nil
}
