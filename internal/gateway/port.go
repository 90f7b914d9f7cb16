package gateway

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"syscall"

	"github.com/crow-mcp/crow"
)

// A port is one open address and its server. Each keeps its own idle
// connections, so that the blog's readers cannot crowd out the owner's clients.
type port struct {
	listener net.Listener
	server   *http.Server
	idle     queue[net.Conn]
}

// openPort listens on address, which the owner can change with flags.
func openPort(address, flags string, log *slog.Logger) (*port, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if err != nil {
		return nil, listenError(address, flags, err)
	}
	p := &port{listener: listener}
	p.server = &http.Server{
		MaxHeaderBytes:    maxHeader,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		ConnState:         p.limitIdle,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	return p, nil
}

func listenError(address, flags string, err error) error {
	const windowsAddressInUse = syscall.Errno(10048)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return crow.Errorf(crow.Unavailable,
			"%s is already in use, perhaps by another `crow serve`: stop that program, or choose another address with %s", address, flags)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return crow.Errorf(crow.Unavailable, "cannot listen on %s (%w): choose another address with %s", address, err, flags)
}

// url returns the port's address for a client on this machine.
func (p *port) url() string {
	address := *p.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// close reports whether the requests under way finished before ctx ended.
func (p *port) close(ctx context.Context) (drained bool) {
	// Shutdown would wait for a connection that has yet to send a request.
	for _, conn := range p.idle.drain() {
		_ = conn.Close()
	}
	if p.server.Shutdown(ctx) == nil {
		return true
	}
	_ = p.server.Close()
	return false
}

// limitIdle closes the connection that has been idle longest, once there are
// too many.
func (p *port) limitIdle(conn net.Conn, state http.ConnState) {
	if state != http.StateIdle && state != http.StateNew {
		p.idle.remove(conn)
	} else if oldest, ok := p.idle.push(conn); ok {
		_ = oldest.Close()
	}
}
