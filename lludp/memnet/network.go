package memnet

import (
	"net"
	"net/netip"
	"sync"
	"syscall"

	"github.com/skerry-grid/skerry/lludp"
)

// A Network joins sockets by one Link.
type Network struct {
	*Link

	mu      sync.Mutex
	sockets map[netip.AddrPort]*socket
	picked  int // how many ports have been tried for port 0
}

// New returns a network that is perfect until its conditions are set.
func New(seed uint64) *Network {
	return &Network{Link: NewLink(seed), sockets: map[netip.AddrPort]*socket{}}
}

// Listen is like lludp.Listen. Port 0 picks the next free port in turn, so that a new socket does
// not get what was meant for one that has just closed.
func (n *Network) Listen(addr netip.AddrPort) (lludp.Socket, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	const first, count = 49152, 16384
	for end := n.picked + count; addr.Port() == 0 && n.picked < end; n.picked++ {
		if candidate := netip.AddrPortFrom(addr.Addr(), uint16(first+n.picked%count)); n.sockets[candidate] == nil {
			addr = candidate
		}
	}
	if addr.Port() == 0 || n.sockets[addr] != nil {
		return nil, &net.OpError{Op: "listen", Net: "memnet", Addr: net.UDPAddrFromAddrPort(addr), Err: syscall.EADDRINUSE}
	}
	s := newSocket(addr, n.Link)
	s.forward = func(d lludp.Datagram) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if peer := n.sockets[d.Addr]; peer != nil {
			peer.receive(lludp.Datagram{Addr: addr, Data: d.Data})
		}
	}
	s.release = func() error {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.sockets, addr)
		return nil
	}
	n.sockets[addr] = s
	return s, nil
}

// Wrap puts the link between a socket of any kind and the world, in both directions.
func (l *Link) Wrap(inner lludp.Socket) lludp.Socket {
	s := newSocket(inner.Addr(), l)
	s.forward = func(d lludp.Datagram) { inner.Write([]lludp.Datagram{d}) }
	s.release = inner.Close
	go func() {
		defer s.Close()
		for {
			datagrams, _, err := inner.Read()
			if err != nil {
				return
			}
			for _, d := range datagrams {
				l.carry(d.Addr, s.addr, d.Data, func(data []byte) { s.receive(lludp.Datagram{Addr: d.Addr, Data: data}) })
			}
		}
	}()
	return s
}

// inboxLength is how many datagrams may wait for Read. More are lost, as in a kernel.
const inboxLength = 4096

type socket struct {
	addr    netip.AddrPort
	link    *Link
	forward func(lludp.Datagram) // takes what has crossed the link outwards
	release func() error

	mu      sync.Mutex
	changed *sync.Cond
	inbox   []lludp.Datagram
	closed  bool
}

func newSocket(addr netip.AddrPort, link *Link) *socket {
	s := &socket{addr: addr, link: link}
	s.changed = sync.NewCond(&s.mu)
	return s
}

func (s *socket) receive(d lludp.Datagram) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.inbox) < inboxLength {
		s.inbox = append(s.inbox, d)
		s.changed.Signal()
	}
}

func (s *socket) Read() ([]lludp.Datagram, bool, error) {
	s.mu.Lock()
	for len(s.inbox) == 0 && !s.closed {
		s.changed.Wait()
	}
	s.mu.Unlock()
	return s.Poll()
}

func (s *socket) Poll() ([]lludp.Datagram, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, false, net.ErrClosed
	}
	datagrams := s.inbox
	s.inbox = nil
	return datagrams, false, nil
}

func (s *socket) Write(datagrams []lludp.Datagram) (refused int) {
	s.mu.Lock()
	closed := s.closed
	s.mu.Unlock()
	if closed {
		return len(datagrams)
	}
	for _, d := range datagrams {
		s.link.carry(s.addr, d.Addr, d.Data, func(data []byte) { s.forward(lludp.Datagram{Addr: d.Addr, Data: data}) })
	}
	return 0
}

func (s *socket) Addr() netip.AddrPort { return s.addr }

func (s *socket) Close() error {
	s.mu.Lock()
	already := s.closed
	s.closed = true
	s.changed.Signal()
	s.mu.Unlock()
	if already {
		return net.ErrClosed
	}
	return s.release()
}
