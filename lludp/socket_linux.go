package lludp

import (
	"cmp"
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// linuxSocket uses recvmmsg and sendmmsg.
//
// It stays out of the runtime's poller, which would wake a thread for every
// datagram even while the reader sleeps to let them gather. In its place the
// runtime watches a private epoll instance, armed only while the reader waits.
type linuxSocket struct {
	addr    netip.AddrPort
	epoll   *os.File
	waiting syscall.RawConn // of epoll
	poll    func(epoll uintptr) bool

	closing sync.RWMutex // held for reading while fd and epollFD are in use
	fd      int          // -1 once closed
	epollFD int

	in  receiver
	out sender
}

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	length uint32
}

// maxSystemBatch bounds one system call, during which the garbage collector cannot stop the thread.
const maxSystemBatch = 64

// Listen opens an IPv4 socket, the fastest kind that this system has.
func Listen(addr netip.AddrPort) (Socket, error) {
	conn, err := listenUDP(addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	s := &linuxSocket{addr: localAddr(conn), poll: epollReady}
	if s.fd, err = duplicate(conn); err != nil {
		return nil, err
	}
	if err := s.watch(); err != nil {
		_ = s.Close()
		return nil, os.NewSyscallError("epoll", err)
	}
	_, err = unix.GetsockoptInt(s.fd, unix.IPPROTO_UDP, unix.UDP_SEGMENT)
	s.out.offload = err == nil
	return s, nil
}

func duplicate(conn *net.UDPConn) (fd int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return -1, err
	}
	controlErr := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, cmp.Or(controlErr, err)
}

func (s *linuxSocket) watch() (err error) {
	if s.epollFD, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return err
	}
	err = cmp.Or(
		unix.SetNonblock(s.epollFD, true), // makes os.NewFile hand it to the runtime's poller
		unix.EpollCtl(s.epollFD, unix.EPOLL_CTL_ADD, s.fd, &unix.EpollEvent{Events: unix.EPOLLONESHOT}))
	s.epoll = os.NewFile(uintptr(s.epollFD), "epoll")
	if err != nil {
		return err
	}
	s.waiting, err = s.epoll.SyscallConn()
	return err
}

func epollReady(epoll uintptr) bool {
	var events [1]unix.EpollEvent
	n, _ := unix.EpollWait(int(epoll), events[:], 0)
	return n != 0
}

func (s *linuxSocket) Read() ([]Datagram, bool, error) {
	for {
		datagrams, more, err := s.Poll()
		if err != nil || len(datagrams) > 0 {
			return datagrams, more, err
		}
		if err := s.arm(); err != nil {
			return nil, false, err
		}
		if s.waiting.Read(s.poll) != nil {
			return nil, false, net.ErrClosed
		}
	}
}

func (s *linuxSocket) Poll() ([]Datagram, bool, error) {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.fd < 0 {
		return nil, false, net.ErrClosed
	}
	datagrams, more := s.in.receive(s.fd)
	return datagrams, more, nil
}

func (s *linuxSocket) arm() error {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	return unix.EpollCtl(s.epollFD, unix.EPOLL_CTL_MOD, s.fd, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT})
}

func (s *linuxSocket) Write(datagrams []Datagram) (refused int) {
	s.closing.RLock()
	defer s.closing.RUnlock()
	if s.fd < 0 {
		return len(datagrams)
	}
	return s.out.send(s.fd, datagrams)
}

func (s *linuxSocket) Addr() netip.AddrPort { return s.addr }

func (s *linuxSocket) Close() error {
	s.closing.Lock()
	defer s.closing.Unlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	err := cmp.Or(unix.Close(s.fd), s.epoll.Close())
	s.fd = -1
	return err
}

// batchCall makes a recvmmsg or sendmmsg call. Neither blocks, so the scheduler is not told.
func batchCall(trap uintptr, fd int, headers []mmsghdr) (int, syscall.Errno) {
	n, _, errno := unix.RawSyscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(&headers[0])), uintptr(len(headers)), unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func (h *mmsghdr) point(name *unix.RawSockaddrInet4, vectors []unix.Iovec) {
	h.Msghdr = unix.Msghdr{Name: (*byte)(unsafe.Pointer(name)), Namelen: unix.SizeofSockaddrInet4, Iov: &vectors[0]}
	h.SetIovlen(len(vectors))
}

func vector(data []byte) unix.Iovec {
	v := unix.Iovec{Base: unsafe.SliceData(data)}
	v.SetLen(len(data))
	return v
}

// swapPort converts a port between the host's byte order and the network's.
func swapPort(port uint16) uint16 {
	return binary.NativeEndian.Uint16([]byte{byte(port >> 8), byte(port)})
}

// A receiver starts with two buffers and adds more only when a read fills them all.
type receiver struct {
	headers   []mmsghdr
	slots     []*receiveSlot
	datagrams []Datagram
}

type receiveSlot struct {
	name   unix.RawSockaddrInet4
	vector [1]unix.Iovec
	buffer []byte
}

func (r *receiver) receive(fd int) (datagrams []Datagram, more bool) {
	if len(r.datagrams) == len(r.slots) {
		r.grow(min(max(2*len(r.slots), 2), maxSystemBatch))
	}
	n, _ := batchCall(unix.SYS_RECVMMSG, fd, r.headers) // an error means that nothing is waiting
	r.datagrams = r.datagrams[:0]
	for i, slot := range r.slots[:n] {
		from := netip.AddrPortFrom(netip.AddrFrom4(slot.name.Addr), swapPort(slot.name.Port))
		r.datagrams = append(r.datagrams, Datagram{from, slot.buffer[:r.headers[i].length]})
	}
	return r.datagrams, n == len(r.slots)
}

func (r *receiver) grow(count int) {
	for len(r.slots) < count {
		slot := &receiveSlot{buffer: make([]byte, MaxDatagram+1)}
		slot.vector[0] = vector(slot.buffer)
		var header mmsghdr
		header.point(&slot.name, slot.vector[:])
		r.slots, r.headers = append(r.slots, slot), append(r.headers, header)
	}
}
