package transport

import (
	"context"
	"crypto/ed25519"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/dtls/v2"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/torus"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/memnet"
)

// A network is in memory, on a fake clock, and keeps every datagram that is sent.
type network struct {
	*testing.T
	*memnet.Network

	mu   sync.Mutex
	sent []sentDatagram
}

type sentDatagram struct {
	from, to netip.AddrPort
	data     []byte
}

func onNetwork(t *testing.T, test func(*network)) {
	synctest.Test(t, func(t *testing.T) {
		w := &network{T: t, Network: memnet.New(1)}
		w.SetConditions(memnet.Conditions{Delay: 10 * time.Millisecond})
		w.SetFilter(func(from, to netip.AddrPort, data []byte) bool {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.sent = append(w.sent, sentDatagram{from, to, slices.Clone(data)})
			return false
		})
		t.Cleanup(func() { time.Sleep(2 * FlightInterval) }) // pion may be waiting to repeat a flight
		test(w)
	})
}

func (w *network) between(from, to netip.AddrPort) (datagrams [][]byte, bytes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, d := range w.sent {
		if d.from == from && d.to == to {
			datagrams, bytes = append(datagrams, d.data), bytes+len(d.data)+ipOverhead
		}
	}
	return datagrams, bytes
}

func address(host int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{192, 0, byte(host >> 8), byte(host)}), 1)
}

// A memorySocket is a Socket, and a net.Conn to one address.
type memorySocket struct {
	net.Conn // the deadlines are never set
	inner    lludp.Socket
	unread   []lludp.Datagram
	remote   netip.AddrPort
}

func (w *network) socket(addr netip.AddrPort) *memorySocket {
	inner, err := w.Listen(addr)
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { _ = inner.Close() })
	return &memorySocket{inner: inner}
}

func (s *memorySocket) ReadFromUDPAddrPort(b []byte) (size int, from netip.AddrPort, err error) {
	if len(s.unread) == 0 {
		if s.unread, _, err = s.inner.Read(); err != nil {
			return 0, from, err
		}
	}
	next := s.unread[0]
	s.unread = s.unread[1:]
	return copy(b, next.Data), next.Addr, nil
}

func (s *memorySocket) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	s.inner.Write([]lludp.Datagram{{Addr: to, Data: b}})
	return len(b), nil
}

func (s *memorySocket) Read(b []byte) (int, error) {
	size, _, err := s.ReadFromUDPAddrPort(b)
	return size, err
}

func (s *memorySocket) Write(b []byte) (int, error)      { return s.WriteToUDPAddrPort(b, s.remote) }
func (s *memorySocket) LocalAddr() net.Addr              { return net.UDPAddrFromAddrPort(s.inner.Addr()) }
func (s *memorySocket) RemoteAddr() net.Addr             { return net.UDPAddrFromAddrPort(s.remote) }
func (s *memorySocket) SetReadDeadline(time.Time) error  { return nil }
func (s *memorySocket) SetWriteDeadline(time.Time) error { return nil }
func (s *memorySocket) Close() error                     { return s.inner.Close() }

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil)
	return key
}

// A peer is a node with one entity.
type peer struct {
	*Node
	*Member
	socket Socket
	heard  chan string
}

func anywhere(netip.AddrPort) bool { return true }

func startPeer(t *testing.T, socket Socket, key ed25519.PrivateKey, guard Guard, at torus.Point) *peer {
	node, err := New(socket, key, guard)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Close() })
	p := &peer{Node: node, socket: socket, heard: make(chan string, 100)}
	p.Member, err = node.Add(solipsis.Config{Position: at}, func(_ solipsis.Neighbour, event []byte) { p.heard <- string(event) })
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (w *network) peer(host int) *peer {
	return startPeer(w.T, w.socket(address(host)), newKey(), anywhere, torus.AtCell(uint16(host), 0))
}

// pair returns the linked peers at addresses 1 and 2, of which the second dialled.
func (w *network) pair() (first, second *peer) {
	first, second = w.peer(1), w.peer(2)
	second.Join(address(1))
	time.Sleep(3 * time.Second)
	w.expectLinks(1, first, second)
	return first, second
}

func (w *network) expectLinks(want int, peers ...*peer) {
	w.Helper()
	for _, p := range peers {
		if got := p.Status().Links; got != want {
			w.Fatalf("%d links, want %d: %+v", got, want, p.Counters())
		}
	}
}

// rogue opens a session to address 1 by hand, so that it may write anything.
func (w *network) rogue(host int, edit func(*dtls.Config)) (*dtls.Conn, error) {
	return w.rogueAt(address(host), edit)
}

func (w *network) rogueAt(from netip.AddrPort, edit func(*dtls.Config)) (*dtls.Conn, error) {
	config, err := dtlsConfig(newKey())
	if err != nil {
		w.Fatal(err)
	}
	edit(config)
	socket := w.socket(from)
	socket.remote = address(1)
	ctx, cancel := context.WithTimeout(w.Context(), handshakeTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	return dtls.ClientWithContext(ctx, socket, config)
}
