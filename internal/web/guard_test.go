package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"pgregory.net/rapid"
)

// A world stands in for DNS and the network, so these tests open no socket.
// Its sites answer 200, or redirect to the query's "to".
type world struct {
	*Client
	mu      sync.Mutex
	names   map[string][]string
	dialled []string
}

const public, silent, refusing = "93.184.0.1", "93.184.0.2", "93.184.0.3"

func newWorld(allow string) *world {
	w := &world{
		Client: New(func(name string) string { return map[string]string{allowSetting: allow}[name] }, "test"),
		names: map[string][]string{
			"public.test": {public}, "nas.test": {"192.168.1.5"}, "mixed.test": {"10.0.0.1", "::1", public},
			"patchy.test": {silent, refusing, public},
		},
	}
	w.resolve = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if addrs, ok := w.names[plainName(host)]; ok {
			return crow.Map(addrs, netip.MustParseAddr), nil
		}
		return nil, &net.DNSError{Name: host, Err: "no such host"}
	}
	w.dial = func(ctx context.Context, _, address string) (net.Conn, error) {
		w.mu.Lock()
		w.dialled = append(w.dialled, address)
		w.mu.Unlock()
		switch address {
		case silent + ":80":
			<-ctx.Done()
			return nil, ctx.Err()
		case refusing + ":80":
			return nil, errors.New("connection refused")
		}
		near, far := net.Pipe()
		go answer(far)
		return near, nil
	}
	return w
}

func answer(conn net.Conn) {
	defer conn.Close()
	req, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	status := "200 OK"
	if to := req.URL.Query().Get("to"); to != "" {
		status = "302 Found\r\nLocation: " + to
	}
	fmt.Fprintf(conn, "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: 0\r\n\r\n", status)
}

// want fetches url, and checks the kind of error and every address dialled since the last time.
func (w *world) want(t *testing.T, url string, kind crow.Kind, dialled ...string) (message string) {
	t.Helper()
	_, err := w.Get(context.Background(), crow.WebRequest{URL: url})
	w.mu.Lock()
	defer w.mu.Unlock()
	if crow.KindOf(err) != kind || !slices.Equal(w.dialled, dialled) {
		t.Errorf("%s: error %v after dialling %v, want kind %q after %v", url, err, w.dialled, kind, dialled)
	}
	w.dialled = nil
	return fmt.Sprint(err)
}

func TestSpecialAddressesAreNeverDialled(t *testing.T) {
	for _, addr := range strings.Fields(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.1.2.3 172.16.0.1 172.31.255.255 192.168.0.1 169.254.169.254
		100.64.0.1 100.127.255.255 192.0.0.192 198.19.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16
		:: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:a00:1 fe80::1 fec0::1 fd00::1 ff02::1 100::1
		64:ff9b::7f00:1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1`) {
		w := newWorld("")
		w.names["inside.test"] = []string{addr}
		direct := "http://" + net.JoinHostPort(addr, "80")
		if message := w.want(t, direct, crow.Denied); !strings.Contains(message, allowSetting) {
			t.Errorf("%q does not name the setting", message)
		}
		w.want(t, "https://inside.test", crow.Denied)
		w.want(t, "http://public.test/?to="+direct, crow.Denied, public+":80")
	}
	newWorld("").want(t, "http://[fe80::1%25eth0]/", crow.Denied)
}

func TestPublicAddressesAreDialled(t *testing.T) {
	for _, addr := range strings.Fields("172.32.0.1 100.128.0.1 100.63.255.255 223.255.255.1 2606:4700::1 2001:4860::1 64:ff9b::5db8:1") {
		address := net.JoinHostPort(addr, "8080")
		newWorld("").want(t, "http://"+address, "", address)
	}
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	w := newWorld("")
	w.want(t, "http://mixed.test", "", public+":80")
	w.want(t, "http://patchy.test", "", silent+":80", refusing+":80", public+":80")
	w.want(t, "http://"+refusing, crow.Unavailable, refusing+":80")
	w.want(t, "http://nowhere.test", crow.Unavailable)
	w.want(t, "http://public.test@nas.test", crow.Denied)
	w.want(t, "http://public.test/?to=file:///notes.txt", crow.Denied, public+":80")

	w.want(t, "http://public.test", "", public+":80")
	w.names["public.test"] = []string{"127.0.0.1"}
	w.want(t, "http://public.test", crow.Denied)
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://public.test:3128")
	w := newWorld("")
	w.want(t, "http://nas.test", crow.Denied)
	w.want(t, "http://public.test", "", public+":80")
}

func TestAllowSetting(t *testing.T) {
	for _, allow := range []string{"nas.test", "NAS.test.", "nas.test:80", "192.168.1.5", "192.168.1.5:80", " fd00::/8, [::2]:80 192.168.1.9/24,"} {
		w := newWorld(allow)
		w.want(t, "http://nas.test", "", "192.168.1.5:80")
		w.want(t, "http://nas.test/?to=http://192.168.2.5", crow.Denied, "192.168.1.5:80")
	}
	for _, allow := range []string{"nas.test:8080", "test", "192.168.1.6", "192.168.2.0/24"} {
		newWorld(allow).want(t, "http://nas.test", crow.Denied)
	}
	for _, allow := range []string{"*", "http://nas.test", "192.168.1.0/33", "nas.test:web", ":80"} {
		if message := newWorld(allow).want(t, "http://public.test", crow.Unavailable); !strings.Contains(message, allowSetting) {
			t.Errorf("%q does not name the setting", message)
		}
	}
}

func TestAnIPv4AddressIsJudgedAlikeInEveryWrapping(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		addr := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address")))
		for _, prefix := range []string{"::ffff:", "64:ff9b::"} {
			if got := special(netip.MustParseAddr(prefix + addr.String())); got != special(addr) {
				t.Errorf("%s%s is %q, not %q", prefix, addr, got, special(addr))
			}
		}
	})
}

func TestBadURLs(t *testing.T) {
	for _, url := range []string{"", "public.test", "ftp://public.test", "file:///notes.txt", "http://", "http://:80", "http://a b", "http://public.test/\r\nX: y"} {
		newWorld("").want(t, url, crow.Invalid)
	}
}
