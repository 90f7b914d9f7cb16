package stdio_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow/internal/stdio"
)

const (
	hello = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	// statelessMeta puts a request under the revision without a handshake.
	statelessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}},`
)

// A journal is a server with three tools. echo returns its arguments. read and
// write take their turn, sleep for "ms", and then note "n".
type journal struct {
	*mcp.Server
	mu      sync.Mutex
	started int
	notes   []int
}

var writeTools = map[string]stdio.Write{
	"write": {Server: "here"}, "fetch": {Server: "here", Reaches: true},
	"write_there": {Server: "there"}, "fetch_there": {Server: "there", Reaches: true},
}

func newJournal() *journal {
	j := &journal{Server: mcp.NewServer(&mcp.Implementation{Name: "journal"}, nil)}
	add := func(name string, run func(ctx context.Context, args []byte) (string, error)) {
		j.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				text, err := run(ctx, req.Params.Arguments)
				if err != nil {
					return nil, err
				}
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
			})
	}
	add("echo", func(_ context.Context, args []byte) (string, error) { return string(args), nil })
	add("read", func(ctx context.Context, args []byte) (string, error) { return j.note(ctx, nil, args) })
	for name, write := range writeTools {
		add(name, func(ctx context.Context, args []byte) (string, error) { return j.note(ctx, &write, args) })
	}
	return j
}

func (j *journal) note(ctx context.Context, write *stdio.Write, args []byte) (string, error) {
	var in struct{ N, Ms int }
	if err := json.Unmarshal(args, &in); err != nil {
		return "", err
	}
	j.mu.Lock()
	j.started++
	j.mu.Unlock()
	done, err := stdio.Turn(ctx, write)
	if err != nil {
		return "", err
	}
	defer done()
	select {
	case <-time.After(time.Duration(in.Ms) * time.Millisecond):
	case <-ctx.Done():
		return "", ctx.Err()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notes = append(j.notes, in.N)
	return "noted", nil
}

func (j *journal) state() (started int, notes []int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.started, slices.Clone(j.notes)
}

// call returns a request for a tool, whose id is also its "n".
func call(meta, tool string, id, ms int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{%s"name":%q,"arguments":{"n":%[1]d,"ms":%[4]d}}}`, id, meta, tool, ms)
}

func ping(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

func cancel(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// bothRevisions runs a test for calls with a handshake and without, which take
// different ways to the server.
func bothRevisions(t *testing.T, test func(t *testing.T, meta string)) {
	t.Run("handshake", func(t *testing.T) { test(t, "") })
	t.Run("stateless", func(t *testing.T) { test(t, statelessMeta) })
}

// A peer is the client's end of a live connection.
type peer struct {
	t      *testing.T
	in     *io.PipeWriter
	lines  chan string
	served chan error
}

func dial(t *testing.T, j *journal) *peer {
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	p := &peer{t: t, in: inW, lines: make(chan string, 2000), served: make(chan error, 1)}
	go func() {
		p.served <- stdio.Serve(t.Context(), j.Server, inR, outW)
		outW.Close()
	}()
	go func() {
		defer close(p.lines)
		for scanner := bufio.NewScanner(outR); scanner.Scan(); {
			p.lines <- scanner.Text()
		}
	}()
	t.Cleanup(func() { inW.Close() })
	p.send(hello)
	p.want(`"id":"hello","result"`)
	return p
}

func (p *peer) send(lines ...string) { _, _ = io.WriteString(p.in, strings.Join(lines, "\n")+"\n") }

// want fails unless the next line has every part.
func (p *peer) want(parts ...string) {
	p.t.Helper()
	line := <-p.lines
	for _, part := range parts {
		if !strings.Contains(line, part) {
			p.t.Fatalf("missing %s in: %.700s", part, line)
		}
	}
	if !json.Valid([]byte(line)) || len(line) > 1500 {
		p.t.Fatalf("not a short line of JSON: %.700s", line)
	}
}

// hangUp closes the input, and returns the lines that were still to come.
func (p *peer) hangUp() (rest []string) {
	p.t.Helper()
	p.in.Close()
	for line := range p.lines {
		rest = append(rest, line)
	}
	if err := <-p.served; err != nil {
		p.t.Fatal(err)
	}
	return rest
}
