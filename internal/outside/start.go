package outside

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/child"
	"github.com/crow-mcp/crow/internal/outside/link"
)

// start checks the approval again, reaches the server, and stores its tools.
func (n *run) start() error {
	c, err := parseStored(n.Registration)
	if err != nil {
		return err
	}
	junk := make(chan string, 1)
	events := link.Events{ToolsChanged: func() { n.stale.Store(true) }, Junk: func(line string) string {
		line = n.log.note(line)
		select {
		case junk <- line:
		default:
		}
		return line
	}}
	if n.Kind == crow.OutsideURL {
		err = n.dial(c, events)
	} else {
		err = n.spawn(events)
	}
	if err != nil {
		return err
	}
	n.launched.Store(true)
	ctx, stop := n.limited()
	defer stop()
	if err := n.handshake(ctx, junk); err != nil {
		return err
	}
	return n.list(ctx)
}

// handshake waits until ctx ends or, once a line of junk has come, for the limit on junk.
func (n *run) handshake(ctx context.Context, junk <-chan string) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() {
		select {
		case <-junk:
			timer := time.AfterFunc(n.limits.junk, func() { giveUp(link.ErrSilent) })
			context.AfterFunc(ctx, func() { timer.Stop() })
		case <-ctx.Done():
		}
	}()
	err := n.session.Initialize(ctx, n.registry.version)
	line := n.log.lastNote()
	if n.banner = line != ""; err != nil && n.banner && ctx.Err() != nil {
		return fmt.Errorf("%w, and printed %.80q in place of an MCP message%s", err, line,
			crow.FactIf(errors.Is(err, link.ErrSilent), "; if it is only slow to start, set "+startSetting+"=1m"))
	}
	return err
}

func (n *run) list(ctx context.Context) error {
	entries, err := n.session.Tools(ctx)
	if err != nil {
		return err
	}
	defer n.registry.lists.Add(1)
	return n.registry.saw(ctx, n.row, readTools(entries, n.log.note), n.banner)
}

func (n *run) spawn(events link.Events) (err error) {
	if IsAddon(n.Registration) { // first, so that an installation either waits for this run or has ended its approval
		if n.running, err = n.registry.running(n.Name); err == nil {
			err = n.running.RLock()
		}
		if err != nil {
			return err
		}
	}
	command, err := n.registry.gateOf(n.Name, nil).Prepare(n.Name, n.Connection, n.Proof)
	if err != nil {
		return err
	}
	if err := context.Cause(n.life); err != nil {
		return err
	}
	if n.process, err = child.Start(child.Command(*command)); err != nil {
		return err
	}
	n.log.stderr = n.process.Log
	n.session = link.Pipe(n.process.Stdin, n.process.Stdout, n.whyEnded, events)
	return nil
}

// whyEnded says why the process closed its pipes.
func (n *run) whyEnded() error {
	select {
	case <-n.process.Done():
	case <-time.After(grace):
		return errors.New("it closed its output")
	}
	how := "it exited"
	if err := n.process.Wait(); err != nil {
		how = fmt.Sprintf("it ended (%v)", err)
	}
	if line := lastWords(n.process.Log()); line != "" {
		return fmt.Errorf("%s, saying %.200q", how, clean(n.log.mask, line))
	}
	return errors.New(how)
}

// lastWords returns the line of a log that best says why its process ended: the
// last one, less the stack and the version that Node.js prints after an error.
func lastWords(log []string) (words string) {
	for _, line := range slices.Backward(log) {
		if strings.IndexAny(line+" ", " \t}") > 0 && !strings.HasPrefix(line, "Node.js v") {
			return line
		}
		words = cmp.Or(words, strings.TrimSpace(line))
	}
	return words
}

func (n *run) dial(c connection, events link.Events) (err error) {
	r := n.registry
	if err := r.Gate.Verify(n.Name, signed(n.Registration), n.Proof); err != nil {
		return err
	}
	if err := r.askFor(r.unset(n.Name, c.variables)); err != nil {
		return err
	}
	headers := http.Header{}
	for name, value := range c.endpoint.Headers {
		headers.Set(name, reference().ReplaceAllStringFunc(value, func(ref string) string { return r.value(n.Name, ref[2:len(ref)-1]) }))
	}
	n.session, err = link.HTTP(c.endpoint.URL, headers, events)
	return err
}
