package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/netip"

	"github.com/dustin/go-humanize/english"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/reach"
	"github.com/skerry-grid/skerry/lludp"
)

// A Network opens ports.
type Network struct {
	ListenStream   func(network, address string) (net.Listener, error)
	ListenDatagram func(netip.AddrPort) (lludp.Socket, error)
	// DialStream, if set, makes the connections to other grids.
	DialStream func(ctx context.Context, network, address string) (net.Conn, error)
}

// System is the machine's own network.
var System = Network{ListenStream: net.Listen, ListenDatagram: lludp.Listen}

// sockets are the ports that a server holds.
type sockets struct {
	network      Network
	web, monitor net.Listener
	peers        net.Listener // nil unless the database is shared
	gridURL      string
	opened       []io.Closer
	viewers      []lludp.Socket
	address      *reach.Address
}

// listen opens every port, or none. The UDP ports start at the TCP port's number; if the system is
// left to choose that, it chooses them too.
func (n Network) listen(ctx context.Context, dataDir string, settings config.Config) (_ *sockets, err error) {
	s := &sockets{network: n}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.abandon())
		}
	}()
	wanted, err := net.ResolveTCPAddr("tcp4", settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("listen must be an IPv4 address, since viewers know no other: %w", err)
	}
	if wanted.Port+settings.UDPPorts > math.MaxUint16+1 {
		return nil, fmt.Errorf("%d UDP ports do not fit above port %d", settings.UDPPorts, wanted.Port)
	}
	if s.web, err = n.ListenStream("tcp4", wanted.String()); err != nil {
		return nil, fmt.Errorf("cannot serve logins (choose another port with --listen): %w", err)
	}
	s.opened = append(s.opened, s.web)
	if s.monitor, err = n.ListenStream("tcp", settings.Metrics); err != nil {
		return nil, fmt.Errorf("cannot serve metrics (choose another port with --metrics): %w", err)
	}
	s.opened = append(s.opened, s.monitor)

	bound := s.web.Addr().(*net.TCPAddr).AddrPort()
	bound = netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port())
	above := func(offset int) netip.AddrPort {
		if wanted.Port == 0 {
			return netip.AddrPortFrom(bound.Addr(), 0)
		}
		return netip.AddrPortFrom(bound.Addr(), uint16(wanted.Port+offset))
	}
	for i := range settings.UDPPorts {
		socket, err := n.ListenDatagram(above(i))
		if err != nil {
			return nil, fmt.Errorf("cannot serve viewers on the %s from %d (choose others with --listen): %w",
				english.Plural(settings.UDPPorts, "UDP port", ""), wanted.Port, err)
		}
		s.viewers, s.opened = append(s.viewers, socket), append(s.opened, socket)
	}
	if settings.Database != "" {
		if s.peers, err = n.ListenStream("tcp", cmp.Or(settings.Peers, above(1).String())); err != nil {
			return nil, fmt.Errorf("cannot serve the grid's other machines (choose another port with the peers setting): %w", err)
		}
		s.opened = append(s.opened, s.peers)
	}
	return s, s.takeAddress(ctx, dataDir, settings, bound)
}

// takeAddress works out how others reach the bound port, and puts it behind TLS if that is set up.
func (s *sockets) takeAddress(ctx context.Context, dataDir string, settings config.Config, bound netip.AddrPort) error {
	base, err := settings.BaseURL(bound.Port())
	if err != nil {
		return err
	}
	s.gridURL = base.String()
	if s.address, err = reach.NewAddress(ctx, settings, bound, net.DefaultResolver); err != nil {
		return err
	}
	secure, err := reach.TLS(settings, dataDir, base.Hostname(), s.address.URL.Hostname())
	if secure != nil {
		s.web = tls.NewListener(s.web, secure)
	}
	return err
}

// abandon closes the ports of a server that did not start. One that did closes each as it stops.
func (s *sockets) abandon() (err error) {
	for _, socket := range s.opened {
		err = errors.Join(err, socket.Close())
	}
	return err
}
