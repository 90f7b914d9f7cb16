// Package link is an MCP client that leaves results as their server wrote
// them. The SDK's own client would round large integers, and refuse content of
// a type that it does not know.
package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/crow-mcp/crow"
)

// MaxMessage is the size of the largest message that is read.
const MaxMessage = 32 << 20

// junkGrace is how soon a message must follow a line that is none, while a
// request waits. Before the first answer, that is for the caller of
// [Session.Initialize] to judge, since an installer may still be at work.
const junkGrace = time.Second

var (
	// ErrStale means that the server no longer knows the session, and did not run the request.
	ErrStale = errors.New("it no longer knows the session")
	// ErrSilent means that a request was given up for want of an answer.
	ErrSilent = errors.New("it did not answer")

	errTooLarge = fmt.Errorf("it sent a message of more than %d MiB", MaxMessage>>20)
)

// A transport carries messages. Closing it ends Read and Write.
type transport interface {
	Read(ctx context.Context) (jsonrpc.Message, error)
	Write(ctx context.Context, m jsonrpc.Message) error
	Close() error
}

// Events hear what a server says unasked. They must return quickly.
type Events struct {
	ToolsChanged func()
	// Junk is given each line of output that is no message. It returns the line as an error may quote it.
	Junk func(line string) string
}

// A Session is one conversation with a server. It is safe for concurrent use.
type Session struct {
	transport transport
	events    Events
	// agreed, if set, is told the revision of MCP that the handshake settled on.
	agreed func(revision string)
	life   context.Context
	end    context.CancelCauseFunc

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]*waiter
}

type waiter struct {
	answer   chan *jsonrpc.Response
	progress chan crow.Progress
}

func open(t transport, events Events) *Session {
	s := &Session{transport: t, events: events, waiting: map[int64]*waiter{}}
	s.life, s.end = context.WithCancelCause(context.Background())
	go s.read()
	return s
}

// Done is closed when the session has ended. [Session.Err] then says why.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Err returns why the session ended, or nil.
func (s *Session) Err() error { return context.Cause(s.life) }

// Fail ends the session, so that its requests return cause.
func (s *Session) Fail(cause error) { s.end(cause) }

// Close ends the session and releases its transport.
func (s *Session) Close() {
	s.end(errors.New("it was stopped"))
	_ = s.transport.Close() // a server that is gone cannot be told
}

func (s *Session) read() {
	var grace *time.Timer
	answered := false
	for s.Err() == nil {
		m, err := s.transport.Read(s.life)
		if line, ok := errors.AsType[junk](err); ok {
			if shown := s.events.Junk(string(line)); answered && grace == nil && s.busy() {
				grace = time.AfterFunc(junkGrace, func() { s.end(fmt.Errorf("it printed %.80q in place of an MCP message", shown)) })
			}
			continue
		}
		if grace != nil {
			grace.Stop()
			grace = nil
		}
		switch m := m.(type) {
		case *jsonrpc.Response:
			answered = true
			if w := s.waiter(m.ID.Raw()); w != nil {
				offer(w.answer, m)
			}
		case *jsonrpc.Request:
			s.hear(m)
		default:
			s.end(err)
		}
	}
}

func (s *Session) hear(m *jsonrpc.Request) {
	switch {
	case m.IsCall():
		answer := &jsonrpc.Response{ID: m.ID, Result: json.RawMessage("{}")}
		if m.Method != "ping" {
			answer.Result, answer.Error = nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "method not found"}
		}
		_ = s.transport.Write(s.life, answer) // the next request meets the same fault
	case m.Method == "notifications/tools/list_changed":
		s.events.ToolsChanged()
	case m.Method == "notifications/progress":
		var report struct {
			crow.Progress
			Token json.Number `json:"progressToken"`
		}
		if json.Unmarshal(m.Params, &report) != nil {
			return
		}
		id, _ := report.Token.Int64() // no request has the id 0
		if w := s.waiter(id); w != nil {
			offer(w.progress, report.Progress)
		}
	}
}

// offer sends v unless c is full.
func offer[T any](c chan T, v T) {
	select {
	case c <- v:
	default:
	}
}

// busy reports whether a request waits.
func (s *Session) busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.waiting) > 0
}

func (s *Session) waiter(id any) *waiter {
	number, _ := id.(int64)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waiting[number]
}
