package lludp

import (
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// Config is an endpoint's settings. The zero value suits a client.
type Config struct {
	// Admit is asked about a UseCircuitCode that belongs to no open circuit.
	// Returning nil refuses it: nothing is sent and nothing remembered. Admit
	// runs as handlers do, and must not block. It may already send on c.
	Admit func(from netip.AddrPort, hello *msg.UseCircuitCode, c *Circuit) Handler
	// KeepAlive, if set, is how long a circuit may be silent before it pings. A
	// viewer stops extrapolating movement after a second without a datagram.
	KeepAlive time.Duration
	// Stats may be nil.
	Stats *Stats
}

// An Endpoint serves circuits on a socket.
type Endpoint struct {
	socket    Socket
	admit     func(netip.AddrPort, *msg.UseCircuitCode, *Circuit) Handler
	keepAlive time.Duration
	stats     *Stats
	epoch     time.Time

	timer      sharedTimer
	reader     *reader
	readerDone chan struct{}
	closed     atomic.Bool

	// Locks are taken in this order: the reader's, visiting, handling, a circuit's mu, mu.
	visiting sync.Mutex // held while the timer runs
	due      []*Circuit // the timer's scratch
	handling sync.Mutex // held while Admit or a handler runs

	mu       sync.Mutex
	byAddr   map[netip.AddrPort]*Circuit
	circuits []*Circuit    // whose handlers have not been told of their end
	emptied  chan struct{} // made by Close, and closed once circuits is empty
	// lastNumbers are those of the circuits that have ended within numberMemory.
	lastNumbers map[netip.AddrPort]lastNumber
}

type lastNumber struct {
	sequence uint32
	at       time.Duration
}

// NewEndpoint takes over a socket and starts reading from it.
func NewEndpoint(socket Socket, config Config) *Endpoint {
	e := &Endpoint{
		socket: socket, admit: config.Admit, keepAlive: config.KeepAlive, stats: config.Stats,
		epoch: time.Now(), readerDone: make(chan struct{}), byAddr: map[netip.AddrPort]*Circuit{},
		lastNumbers: map[netip.AddrPort]lastNumber{},
	}
	if e.stats == nil {
		e.stats = new(Stats)
	}
	e.timer.start(e.now, e.visitCircuits)
	e.reader = newReader(e)
	go e.reader.run()
	return e
}

// Addr returns the socket's address.
func (e *Endpoint) Addr() netip.AddrPort { return e.socket.Addr() }

// Dial opens a circuit to a server, replacing any other to that address. It
// sends nothing: the caller begins with UseCircuitCode. After Close the circuit
// is born ended, and its handler is never called.
func (e *Endpoint) Dial(to netip.AddrPort, handler Handler) *Circuit {
	c := newCircuit(e, unmapped(to), e.now())
	if c.handler = handler; e.closed.Load() {
		c.discard()
	} else {
		e.register(c)
	}
	return c
}

// Close closes every circuit, waits up to a second for their last acks, and
// closes the socket. When it returns, every handler has been told. A handler
// must not call it.
func (e *Endpoint) Close() error {
	if e.closed.Swap(true) {
		return nil
	}
	e.handling.Lock() // waits for an Admit that is under way
	e.mu.Lock()
	circuits, emptied := slices.Clone(e.circuits), make(chan struct{})
	e.emptied = emptied
	e.mu.Unlock()
	e.handling.Unlock()
	for _, c := range circuits {
		c.CloseWithin(endpointLinger)
	}
	e.visitCircuits()
	<-emptied
	e.timer.stop()
	err := e.socket.Close()
	<-e.readerDone
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

func (e *Endpoint) now() time.Duration { return time.Since(e.epoch) }

func (e *Endpoint) circuit(addr netip.AddrPort) *Circuit {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.byAddr[addr]
}

// vacate ends any circuit to an address, and returns the last sequence number that went there. The
// next circuit goes on from it: Firestorm keeps its end even of a region that it has been told to
// forget, and would acknowledge a resend with a number that it has seen, and drop it.
func (e *Endpoint) vacate(addr netip.AddrPort) uint32 {
	e.mu.Lock()
	earlier, last := e.byAddr[addr], e.lastNumbers[addr]
	e.mu.Unlock()
	if earlier == nil {
		return last.sequence
	}
	earlier.abort(ErrReplaced)
	return earlier.sequence // which no longer changes
}

func (e *Endpoint) register(c *Circuit) {
	sequence := e.vacate(c.remote)
	c.mu.Lock()
	c.sequence = sequence
	e.mu.Lock()
	tooLate := e.emptied != nil
	e.byAddr[c.remote] = c
	e.circuits = append(e.circuits, c)
	e.mu.Unlock()
	e.stats.Circuits.Add(1)
	if c.phase = max(c.phase, open); tooLate {
		c.end(ErrClosed)
	}
	c.visitBy(c.pingBy())
	c.mu.Unlock()
	e.timer.runBy(time.Duration(c.due.Load()))
}

// fail ends every circuit because the socket is gone.
func (e *Endpoint) fail(err error) {
	e.mu.Lock()
	circuits := slices.Clone(e.circuits)
	e.mu.Unlock()
	for _, c := range circuits {
		c.abort(err)
	}
}

func (e *Endpoint) visitCircuits() {
	e.visiting.Lock()
	defer e.visiting.Unlock()
	now := e.now()
	next := e.collectDue(now)
	b := batches.Get().(*Batch)
	for _, c := range e.due {
		if reason := c.visit(b, now); reason != nil {
			e.forget(c, reason)
		} else {
			next = min(next, time.Duration(c.due.Load()))
		}
	}
	batches.Put(b)
	clear(e.due)
	e.timer.runBy(next)

	e.mu.Lock()
	defer e.mu.Unlock()
	if e.emptied != nil && len(e.circuits) == 0 {
		select {
		case <-e.emptied:
		default:
			close(e.emptied)
		}
	}
}

// collectDue fills e.due, and returns when the first of the other circuits is due.
func (e *Endpoint) collectDue(now time.Duration) time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	next := never
	e.due = e.due[:0]
	for _, c := range e.circuits {
		if due := time.Duration(c.due.Load()); due <= now {
			e.due = append(e.due, c)
		} else {
			next = min(next, due)
		}
	}
	return next
}

func (e *Endpoint) forget(c *Circuit, reason error) {
	e.handling.Lock()
	defer e.handling.Unlock()
	e.mu.Lock()
	if e.byAddr[c.remote] == c {
		now := e.now()
		maps.DeleteFunc(e.lastNumbers, func(_ netip.AddrPort, n lastNumber) bool { return now-n.at > numberMemory })
		e.lastNumbers[c.remote] = lastNumber{c.sequence, now}
		delete(e.byAddr, c.remote)
	}
	i := slices.Index(e.circuits, c)
	e.circuits = slices.Delete(e.circuits, i, i+1)
	e.mu.Unlock()
	e.stats.Circuits.Add(-1)
	c.handler.HandleClose(reason)
}
