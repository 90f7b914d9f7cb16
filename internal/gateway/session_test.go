package gateway_test

import (
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/internal/auth"
)

// subscribe opens the stream on which a client of 2026-07-28 hears of changes.
func (s *site) subscribe() <-chan string {
	return s.stream(s.request(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{
		"notifications":{"toolsListChanged":true},
		"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},
		"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}}}`,
		"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen"))
}

func TestSessionBelongsToItsToken(t *testing.T) {
	s := newSite(t)
	session := s.session()
	_, messages := s.legacy("")
	other := []string{"Authorization", "Bearer " + s.newToken("phone")}
	s.post("/mcp", call("crow_who"), append(other, session...)...).want(404)
	s.send(s.request(http.MethodDelete, "/mcp", "", append(other, session...)...)).want(404)
	s.post(messages, call("crow_who"), other...).want(404)
	s.post("/mcp", call("crow_who"), "Mcp-Session-Id", "never-issued").want(404)

	s.post("/mcp", call("crow_who"), session...).want(200, "laptop")
	s.send(s.request(http.MethodDelete, "/mcp", "", session...)).want(204)
	s.post("/mcp", call("crow_who"), session...).want(404)
}

func TestClientsCarryOnAfterARestart(t *testing.T) {
	s := newSite(t)
	session := s.session()
	s.stop()
	s.start()
	s.post("/mcp", call("crow_who"), session...).want(200, "laptop by http")
	events, messages := s.legacy("") // an EventSource reconnects, but does not repeat the handshake
	s.post(messages, call("crow_who")).want(202)
	s.Want(await(t, events), "laptop by http")
}

func TestCallCanBeCancelled(t *testing.T) {
	s := newSite(t)
	session := s.session()
	done := s.begin("/mcp", session...)
	s.post("/mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`, session...).want(202)
	await(t, s.cancelled)
	await(t, done)
}

func TestRevocationEndsWhatIsOpen(t *testing.T) {
	s := newSite(t)
	session := s.session()
	legacy, messages := s.legacy("")
	streams := []<-chan string{legacy, s.subscribe(), s.stream(s.request(http.MethodGet, "/mcp", "", s.session()...))}
	done := s.begin("/mcp", session...)

	s.must(auth.NewTokens(s.Another().Env).Revoke(t.Context(), "laptop"))
	s.post("/mcp", call("crow_who"), session...).want(401)
	s.post(messages, call("crow_who")).want(401)
	for _, events := range streams {
		awaitEnd(t, events)
	}
	await(t, s.cancelled)
	await(t, done).want(401)
}

func TestShutdownEndsStreamsAndFinishesCalls(t *testing.T) {
	s := newSite(t, "CROW_SHUTDOWN_DRAIN_MS", "600000")
	session := s.session()
	quiet, _ := s.legacy("")
	streams := []<-chan string{quiet, s.subscribe(), s.stream(s.request(http.MethodGet, "/mcp", "", session...))}
	busy, messages := s.legacy("")
	await(t, s.begin(messages)).want(202)
	done := s.begin("/mcp", session...)

	stopped := make(chan struct{})
	go func() { s.stop(); close(stopped) }()
	for _, events := range streams {
		awaitEnd(t, events)
	}
	close(s.release)
	await(t, done).want(200, "waited")
	s.Want(await(t, busy), "waited")
	await(t, stopped)
}

func TestShutdownCancelsCallsAfterTheDrain(t *testing.T) {
	s := newSite(t, "CROW_SHUTDOWN_DRAIN_MS", "10")
	done := s.begin("/mcp", s.session()...)
	s.stop()
	await(t, s.cancelled)
	await(t, done).want(0)
}

func TestAbandonedSessionsLeaveMemoryLevel(t *testing.T) {
	s := newSite(t)
	first := s.session()
	// Every fifth client also leaves a stream and an idle connection behind.
	abandon := func(clients int) (heap uint64, goroutines, descriptors int) {
		shared := s.web
		for i := range clients {
			if session := s.session(); i%5 == 0 {
				s.stream(s.request(http.MethodGet, "/mcp", "", session...))
				s.web = &http.Client{Transport: &http.Transport{}}
				s.get("/page/fine").want(200)
				s.web = shared
			}
		}
		time.Sleep(100 * time.Millisecond) // what was evicted winds down
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		open, err := os.ReadDir("/dev/fd")
		if err != nil && runtime.GOOS == "linux" {
			t.Fatal(err)
		}
		return stats.HeapAlloc, runtime.NumGoroutine(), len(open)
	}
	heap, goroutines, descriptors := abandon(1500)
	laterHeap, laterGoroutines, laterDescriptors := abandon(3500)
	if laterHeap > heap+4<<20 || laterGoroutines > goroutines+100 || laterDescriptors > descriptors+100 {
		t.Errorf("the heap went from %d to %d bytes, goroutines from %d to %d, and descriptors from %d to %d",
			heap, laterHeap, goroutines, laterGoroutines, descriptors, laterDescriptors)
	}
	s.post("/mcp", call("crow_who"), first...).want(200, "laptop")
}

// BenchmarkCall measures a tool that does nothing, with the client's work included.
func BenchmarkCall(b *testing.B) {
	for _, kind := range []string{"session", "alone"} {
		b.Run(kind, func(b *testing.B) {
			s := newSite(b)
			b.ReportAllocs()
			b.SetParallelism(8)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				var headers []string
				if kind == "session" {
					headers = s.session()
				}
				for pb.Next() {
					if got := s.post("/mcp", call("crow_who"), headers...); !strings.Contains(got.body, "laptop") {
						b.Error(got.status, got.body)
					}
				}
			})
		})
	}
}
