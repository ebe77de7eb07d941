package lludp

import (
	"errors"
	"net"
	"net/netip"
)

// A Datagram is some bytes and the address that they come from or go to.
type Datagram struct {
	Addr netip.AddrPort
	Data []byte
}

// A Socket moves datagrams in batches.
type Socket interface {
	// Read waits for at least one datagram. The result is valid until the next
	// Read, and more reports that others may be waiting already. A datagram
	// over MaxDatagram may be cut, but stays over it. One goroutine reads at a
	// time. An error is final; after Close it is net.ErrClosed.
	Read() (datagrams []Datagram, more bool, err error)
	// Poll is Read without the wait, and so may return nothing.
	Poll() (datagrams []Datagram, more bool, err error)
	// Write sends datagrams in order without waiting for the network, and
	// returns how many the system refused. Any goroutine may call it.
	Write(datagrams []Datagram) (refused int)
	Addr() netip.AddrPort
	Close() error
}

// socketBuffer is asked of the system for each direction; it may grant less.
const socketBuffer = 4 << 20

// portableSocket makes one system call for each datagram.
type portableSocket struct {
	conn   *net.UDPConn
	buffer []byte
	last   [1]Datagram
}

// ListenPortable opens an IPv4 socket that uses nothing particular to one system.
func ListenPortable(addr netip.AddrPort) (Socket, error) {
	conn, err := listenUDP(addr)
	if err != nil {
		return nil, err
	}
	// Windows fails a read that would cut a datagram, so there is room for any.
	return &portableSocket{conn: conn, buffer: make([]byte, 1<<16)}, nil
}

func listenUDP(addr netip.AddrPort) (*net.UDPConn, error) {
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return nil, err
	}
	_ = conn.SetReadBuffer(socketBuffer) // the default size works, with more loss under load
	_ = conn.SetWriteBuffer(socketBuffer)
	return conn, nil
}

func localAddr(conn *net.UDPConn) netip.AddrPort {
	return unmapped(conn.LocalAddr().(*net.UDPAddr).AddrPort())
}

func unmapped(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// Read cannot tell whether more is waiting, so it always says that there may be.
func (s *portableSocket) Read() ([]Datagram, bool, error) {
	for {
		n, from, err := s.conn.ReadFromUDPAddrPort(s.buffer)
		if errors.Is(err, net.ErrClosed) {
			return nil, false, net.ErrClosed
		}
		if err == nil { // other errors report the fate of one earlier datagram
			s.last[0] = Datagram{unmapped(from), s.buffer[:n]}
			return s.last[:], true, nil
		}
	}
}

// Poll cannot look without waiting. Nothing gathers, since the reader of such a socket never rests.
func (s *portableSocket) Poll() ([]Datagram, bool, error) { return nil, false, nil }

func (s *portableSocket) Write(datagrams []Datagram) (refused int) {
	for _, d := range datagrams {
		if _, err := s.conn.WriteToUDPAddrPort(d.Data, d.Addr); err != nil {
			refused++
		}
	}
	return refused
}

func (s *portableSocket) Addr() netip.AddrPort { return localAddr(s.conn) }
func (s *portableSocket) Close() error         { return s.conn.Close() }
