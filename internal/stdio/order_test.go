package stdio_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

const hour = 3_600_000 // ms

// live runs a test for both revisions, on a connection whose clock is simulated.
func live(t *testing.T, test func(t *testing.T, meta string, j *journal, p *peer)) {
	bothRevisions(t, func(t *testing.T, meta string) {
		synctest.Test(t, func(t *testing.T) {
			j := newJournal()
			test(t, meta, j, dial(t, j))
		})
	})
}

func TestPipelinedWritesKeepTheirOrderAndAreAllAnswered(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		var lines []string
		var writes []int
		for id := range rapid.IntRange(1, 60).Draw(rt, "calls") {
			tool := rapid.SampledFrom([]string{"write", "read", "echo"}).Draw(rt, "tool")
			meta := rapid.SampledFrom([]string{"", statelessMeta}).Draw(rt, "meta")
			if tool == "write" {
				writes = append(writes, id)
			}
			lines = append(lines, call(meta, tool, id, rapid.IntRange(0, 9).Draw(rt, "ms")))
		}
		j := newJournal()
		var answers []string
		synctest.Test(t, func(t *testing.T) {
			p := dial(t, j)
			p.send(lines...)
			answers = p.hangUp()
		})
		_, notes := j.state()
		notes = slices.DeleteFunc(notes, func(n int) bool { return !slices.Contains(writes, n) })
		if all := strings.Join(answers, "\n"); !slices.Equal(notes, writes) || strings.Count(all, `"result"`) != len(lines) {
			rt.Fatalf("sent the writes %v, and they ran as %v:\n%s", writes, notes, all)
		}
	})
}

func TestReadSeesEarlierWriteButSlowReadHoldsUpNothing(t *testing.T) {
	live(t, func(t *testing.T, meta string, j *journal, p *peer) {
		p.send(call(meta, "read", 1, 2000), call(meta, "write", 2, 500), call(meta, "read", 3, 0))
		p.hangUp()
		if _, notes := j.state(); !slices.Equal(notes, []int{2, 3, 1}) {
			t.Errorf("ran as %v", notes)
		}
	})
}

func TestSlowWriteBlocksOnlyWrites(t *testing.T) {
	live(t, func(t *testing.T, meta string, j *journal, p *peer) {
		p.send(call(meta, "write", 1, hour), call(meta, "write", 2, 0), call(meta, "write", 3, 0), call(meta, "read", 4, 0), ping(5))
		p.want(`"id":5,"result"`)
		p.want(`"id":4,"result"`)
		p.send(call(meta, "write", 1, 0))
		p.want(`"id":null`, "still running")

		p.send(cancel(2))
		time.Sleep(time.Minute)
		if _, notes := j.state(); !slices.Equal(notes, []int{4}) {
			t.Errorf("a cancellation let a write overtake: %v", notes)
		}
		p.send(cancel(1))
		p.want(`"id":3,"result"`)
		rest := p.hangUp()
		if _, notes := j.state(); rest != nil || !slices.Equal(notes, []int{4, 3}) {
			t.Errorf("cancelled calls ran or were answered: %v %v", notes, rest)
		}
	})
}

func TestASlowFetchHoldsUpOnlyItsOwnServer(t *testing.T) {
	live(t, func(t *testing.T, meta string, j *journal, p *peer) {
		began := time.Now()
		p.send(call(meta, "fetch", 1, hour), call(meta, "write_there", 2, 0))
		p.want(`"id":2,"result"`)
		p.send(call(meta, "read", 3, 0))
		p.want(`"id":3,"result"`)
		if took := time.Since(began); took != time.Second {
			t.Errorf("a write elsewhere and a read took %v", took)
		}
		p.send(call(meta, "fetch", 4, 0), call(meta, "write", 5, 0))
		time.Sleep(time.Minute)
		p.send(cancel(4))
		p.want(`"id":1,"result"`)
		p.want(`"id":5,"result"`)
		if _, notes := j.state(); !slices.Equal(notes, []int{2, 3, 1, 5}) {
			t.Errorf("ran as %v", notes)
		}
	})
}

func TestOnlyAFetchIsPassedAndOnlyByAnotherServer(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		tools := rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(writeTools))), 1, 12).Draw(rt, "tools")
		var lines []string
		slow := map[string]bool{} // servers that have had a slow fetch
		passable := make([]bool, len(tools))
		for id, tool := range tools {
			ms, write := rapid.SampledFrom([]int{0, 400, 5000}).Draw(rt, "ms"), writeTools[tool]
			slow[write.Server] = slow[write.Server] || write.Reaches && ms > 1000
			passable[id] = write.Reaches && slow[write.Server]
			lines = append(lines, call("", tool, id, ms))
		}
		j := newJournal()
		synctest.Test(t, func(t *testing.T) {
			p := dial(t, j)
			p.send(lines...)
			for range lines {
				p.want(`"result"`)
			}
		})
		_, notes := j.state()
		for i, first := range notes {
			for _, passed := range notes[i+1:] {
				if passed < first && (!passable[passed] || writeTools[tools[passed]].Server == writeTools[tools[first]].Server) {
					rt.Fatalf("%d passed %d: %v", first, passed, notes)
				}
			}
		}
	})
}

func TestCallsInFlightAreBounded(t *testing.T) {
	live(t, func(t *testing.T, meta string, j *journal, p *peer) {
		var lines []string
		for id := range 600 {
			lines = append(lines, call(meta, "read", id, 60_000))
		}
		go p.send(lines...)
		time.Sleep(30 * time.Second)
		if started, _ := j.state(); started != 256 {
			t.Errorf("%d calls run at once", started)
		}
		for range lines {
			p.want(`"result"`)
		}
	})
}

func TestHungCallIsCancelledAfterTheInputEnds(t *testing.T) {
	live(t, func(t *testing.T, meta string, _ *journal, p *peer) {
		p.send(call(meta, "write", 1, hour))
		began := time.Now()
		if rest := p.hangUp(); len(rest) != 1 || !strings.Contains(rest[0], `"id":1,"error"`) || time.Since(began) > 4*time.Second {
			t.Errorf("after %v: %v", time.Since(began), rest)
		}
	})
}

func TestSubscriptionDoesNotDelayTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := dial(t, newJournal())
		p.send(`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{` + statelessMeta + `"notifications":{"toolsListChanged":true}}}`)
		p.want("acknowledged")
		began := time.Now()
		if p.hangUp(); time.Since(began) != 0 {
			t.Errorf("the end took %v", time.Since(began))
		}
	})
}
