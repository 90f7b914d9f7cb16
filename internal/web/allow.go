package web

import (
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
)

const allowSetting = "CROW_FETCH_ALLOW"

// An allowList holds the owner's exceptions to the guard.
type allowList []allowance

// An allowance has a name or a range, and a port unless all are allowed.
type allowance struct {
	name  string
	addrs netip.Prefix
	port  string
}

func parseAllowed(setting string) (allowList, error) {
	var list allowList
	for entry := range strings.FieldsFuncSeq(setting, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		a, ok := parseAllowance(entry)
		if !ok {
			return nil, crow.Errorf(crow.Unavailable,
				"%s holds %.60q, which is not a host (nas.lan, nas.lan:8080), an address or a range (192.168.1.0/24)", allowSetting, entry)
		}
		list = append(list, a)
	}
	return list, nil
}

func parseAllowance(entry string) (a allowance, ok bool) {
	if addrs, err := netip.ParsePrefix(entry); err == nil {
		return allowance{addrs: addrs}, !addrs.Addr().Is4In6() // which would match nothing
	}
	if host, port, err := net.SplitHostPort(entry); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return a, false
		}
		entry, a.port = host, strconv.FormatUint(number, 10)
	}
	if addr, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil {
		addr = addr.Unmap()
		a.addrs = netip.PrefixFrom(addr, addr.BitLen())
		return a, true
	}
	a.name = plainName(entry)
	return a, a.name != "" && strings.Trim(a.name, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

func plainName(host string) string { return strings.ToLower(strings.TrimSuffix(host, ".")) }

// check refuses addr, which host stands for, unless it is public or allowed.
func (list allowList) check(host string, addr netip.Addr, port string) error {
	kind := special(addr)
	if kind == "" {
		return nil
	}
	for _, a := range list {
		named := a.name != "" && a.name == plainName(host)
		if (named || a.addrs.Contains(addr.WithZone(""))) && (a.port == "" || a.port == port) {
			return nil
		}
	}
	return crow.Errorf(crow.Denied, "%.60q is a %s address, which Crow does not fetch unless its owner lists it in %s", host, kind, allowSetting)
}
