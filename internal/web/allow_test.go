package web

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
)

// FuzzAllowed checks that a setting is refused whole or read whole, and that no entry lets in more than it names.
func FuzzAllowed(f *testing.F) {
	for _, seed := range []string{
		"", "wiki.lan, NAS.lan.:8080\n192.168.1.0/24", "[fd00::1]:80,[::1]", "nas.lan:", "nas.lan:080", ":80", "*", "10.0.0.1/33",
		"fe80::1%eth0", "::ffff:10.0.0.1", "::ffff:10.0.0.0/120", "http://nas.lan", "192.168.1.*", "\xff",
	} {
		f.Add(seed, "nas.lan")
	}
	stranger := netip.MustParseAddr("172.19.83.47") // never dialled: check only judges it
	f.Fuzz(func(t *testing.T, setting, host string) {
		list, err := parseAllowed(setting)
		if err != nil {
			if list != nil || crow.KindOf(err) != crow.Unavailable {
				t.Fatalf("%q gave %v and %v", setting, list, err)
			}
			return
		}
		if entries := strings.Fields(strings.ReplaceAll(setting, ",", " ")); len(list) != len(entries) {
			t.Fatalf("%q gave %v", setting, list)
		}
		named := false
		for _, a := range list {
			named = named || a.name != "" && a.name == plainName(host) || a.addrs.Contains(stranger)
			own, addr := a.name+".", stranger
			if a.name == "" {
				own, addr = "other.test", a.addrs.Addr().Unmap()
			}
			if (a.name != "") == a.addrs.IsValid() || list.check(own, addr, a.port) != nil || len(a.port) > 1 && a.port[0] == '0' {
				t.Fatalf("%q gave %+v, which does not allow what it names", setting, a)
			}
		}
		if !named && list.check(host, stranger, "80") == nil {
			t.Fatalf("%q allows %q", setting, host)
		}
	})
}
