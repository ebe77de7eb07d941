// Package transport carries Solipsis entities over DTLS 1.2. A Node is one key and one UDP port, and
// holds any number of entities. Two nodes share one session, in which each has proved its key.
package transport

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/dtls/v2"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/internal/contain"
)

// A Socket is the part of a *net.UDPConn that a node uses.
type Socket interface {
	ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error)
	LocalAddr() net.Addr
	Close() error
}

// A Guard reports whether an address may be dialled. Most come from strangers, so it should refuse
// private networks. It must not block.
type Guard func(netip.AddrPort) bool

// Counters are a node's totals since it started. Bytes include the UDP and IPv4 headers.
type Counters struct {
	BytesSent, BytesReceived       uint64
	MessagesSent, MessagesReceived uint64
	Handshakes, FailedHandshakes   uint64

	Guarded   uint64 // messages not sent, as the guard refused their address
	Limited   uint64 // messages and datagrams dropped at a limit
	Malformed uint64 // messages from authenticated peers

	Sessions int // open now
}

// A Node is safe for concurrent use.
type Node struct {
	socket      Socket
	guard       Guard
	dtls        *dtls.Config
	fingerprint solipsis.Fingerprint
	started     time.Time
	goroutines  contain.Group
	farewells   contain.Group // sessions that are closing, and still need the socket
	bytesSent   atomic.Uint64

	mu         sync.Mutex // guards the rest, and every entity, remote and session
	isClosed   bool
	counters   Counters
	members    map[uint16]*Member
	lastNumber uint16
	local      []envelope // between our own entities; emptied before mu is released
	parting    []func()   // each sends a message that an entity left with as the node closed
	timer      *time.Timer
	wakeAt     time.Duration

	remotes    map[netip.AddrPort]*remote
	byNetwork  map[netip.Prefix]int // remotes
	accepting  []*remote            // oldest first
	acceptRate *rate.Limiter
	dials      []dial  // oldest first
	cause      *remote // whose message is being handled, if anyone's
}

// New starts a node, which takes over the socket.
func New(socket Socket, key ed25519.PrivateKey, guard Guard) (*Node, error) {
	if len(key) != ed25519.PrivateKeySize || guard == nil {
		return nil, errors.New("a node needs an Ed25519 key and a guard")
	}
	config, err := dtlsConfig(key)
	if err != nil {
		return nil, fmt.Errorf("make the node's certificate: %w", err)
	}
	n := &Node{
		socket: socket, guard: guard, dtls: config, started: time.Now(),
		fingerprint: solipsis.FingerprintOf(key.Public().(ed25519.PublicKey)),
		members:     map[uint16]*Member{}, remotes: map[netip.AddrPort]*remote{}, byNetwork: map[netip.Prefix]int{},
		acceptRate: rate.NewLimiter(acceptsPerSecond, acceptsPerSecond), wakeAt: time.Second,
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.timer = contain.AfterFunc(n.wakeAt, n.wake)
	n.goroutines.Go(n.readSocket)
	return n, nil
}

// Fingerprint returns the name that the node's key gives it.
func (n *Node) Fingerprint() solipsis.Fingerprint { return n.fingerprint }

// Counters returns the node's totals.
func (n *Node) Counters() Counters {
	n.mu.Lock()
	defer n.mu.Unlock()
	counters := n.counters
	counters.BytesSent = n.bytesSent.Load()
	return counters
}

// Close has every entity leave, and ends the sessions and the socket.
func (n *Node) Close() error {
	n.mu.Lock()
	n.isClosed = true
	n.timer.Stop()
	for _, m := range n.members {
		m.entity.Leave()
	}
	parting := n.parting
	n.parting = nil
	for burst := range slices.Chunk(parting, partingBurst) {
		for _, send := range burst {
			send()
		}
		n.mu.Unlock()
		time.Sleep(partingPause) // also after the last, which the session's end must not overtake
		n.mu.Lock()
	}
	for _, r := range n.remotes {
		n.endSession(r)
		n.endHandshake(r)
	}
	n.mu.Unlock()
	n.farewells.Wait()
	err := n.socket.Close()
	n.goroutines.Wait()
	return err
}

func (n *Node) now() time.Duration { return time.Since(n.started) }

func (n *Node) readSocket() {
	buffer := make([]byte, maxDatagram)
	for {
		size, from, err := n.socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil { // other errors concern one datagram
			n.mu.Lock()
			n.counters.BytesReceived += uint64(size + ipOverhead)
			contain.Do(func() { n.route(unmapped(from), buffer[:size]) })
			n.mu.Unlock()
		}
	}
}

func unmapped(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// wake runs at the earliest deadline of any entity, and at least once a second.
func (n *Node) wake() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.isClosed {
		return
	}
	now := n.now()
	n.sweep(now)
	n.wakeAt = now + time.Second
	n.timer.Reset(time.Second)
	for _, m := range n.members {
		contain.Do(func() {
			m.entity.Advance(now)
			n.settle(m)
		})
	}
}

// settle follows each call of an entity: it delivers what was sent within the node, and keeps the
// timer ahead of the deadlines.
func (n *Node) settle(m *Member) {
	n.schedule(m)
	for i := 0; i < len(n.local); i++ {
		n.deliver(solipsis.Peer{ID: solipsis.ID{Node: n.fingerprint}}, n.local[i].frame)
	}
	n.local = nil
}

func (n *Node) schedule(m *Member) {
	const grain = 20 * time.Millisecond // lets many entities share one waking
	if due := m.entity.Deadline(); due+grain < n.wakeAt && !n.isClosed {
		n.wakeAt = max(due, n.now()+grain)
		n.timer.Reset(n.wakeAt - n.now())
	}
}
