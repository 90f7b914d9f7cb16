package outside_test

import (
	"bufio"
	"fmt"
	"os/exec"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

// BenchmarkCall compares a call through the registry with a line written to the server and one read back.
func BenchmarkCall(b *testing.B) {
	r := approved(b)
	b.Run("direct", func(b *testing.B) {
		words := r.mock.Command()
		server := exec.Command(words[0], words[1:]...)
		in, _ := server.StdinPipe()
		out, _ := server.StdoutPipe()
		r.ok(server.Start())
		lines := bufio.NewScanner(out)
		for b.Loop() {
			fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{}}}`)
			lines.Scan()
		}
		r.ok(in.Close())
		r.ok(server.Wait())
	})
	b.Run("registry", func(b *testing.B) {
		r.text("echo")
		b.ReportAllocs()
		for b.Loop() {
			_, err := r.try("echo", "")
			r.ok(err)
		}
	})
}

// BenchmarkSnapshot reads 50 servers with 500 tools.
func BenchmarkSnapshot(b *testing.B) {
	r := newRig(b)
	var tools []crow.OutsideTool
	for i := range 10 {
		tools = append(tools, outsidetest.Tool(fmt.Sprint("tool_", i), "Does one thing with the parameters that it is given.", "path", "query", "limit"))
	}
	for i := range 50 {
		r.Integrate(fmt.Sprint("server-", i), r.mock.SetTools(tools...).Connection())
	}
	read := func() {
		_, err := apptest.Of(r).Outside.Snapshot(b.Context())
		r.ok(err)
	}
	b.Run("changed", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			r.exec("UPDATE outside_revision SET revision = revision + 1")
			b.StartTimer()
			read()
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			read()
		}
	})
}
