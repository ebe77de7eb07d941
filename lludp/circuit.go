package lludp

import (
	"errors"
	"math"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// The reasons given to HandleClose, besides a socket's error.
var (
	ErrClosed       = errors.New("the circuit was closed")
	ErrClosedByPeer = errors.New("the peer closed the circuit")
	ErrTimeout      = errors.New("the peer went silent")
	ErrBacklog      = errors.New("the peer fell too far behind")
	ErrReplaced     = errors.New("a new circuit took the address")
)

// A Handler receives what arrives on one circuit. The handlers of an endpoint
// are called one at a time, with no circuit's lock held, and must not block.
type Handler interface {
	// HandleMessage gets each message once, except for acks, pings,
	// UseCircuitCode and CloseCircuit. The body is valid during the call only.
	// Returning false leaves the message unacknowledged, so that the peer resends it.
	HandleMessage(id msg.ID, body []byte) bool
	// HandleClose is called once, last, however the circuit ends.
	HandleClose(reason error)
}

type phase uint8

const (
	admitting phase = iota // Admit has not answered: messages only queue
	open
	closing // delivering what was sent before Close
	ended
)

// never is later than any time. Times are measured from the endpoint's creation.
const never = time.Duration(math.MaxInt64)

// A Circuit is a conversation with one address. Its methods are safe from any
// goroutine and never wait for the network.
type Circuit struct {
	endpoint *Endpoint
	remote   netip.AddrPort
	handler  Handler
	hello    msg.UseCircuitCode // that opened it; zero if it was dialled
	due      atomic.Int64       // when the timer must next visit; written under mu

	mu       sync.Mutex
	phase    phase
	reason   error // why it ended
	paused   bool
	closeBy  time.Duration
	sequence uint32 // the last one used

	lastHeard, lastSent, lastPing time.Duration
	// lastAnswered is when an ack or a pong last showed that the peer hears us.
	lastAnswered   time.Duration
	lossyUntil     time.Duration
	pingID         uint8
	pingUnanswered bool

	acks   []uint32 // owed to the peer; fewer than msg.MaxBlocks
	acksBy time.Duration

	roundTrip roundTrip
	overtaken time.Duration // what left before this and has no ack is lost
	states    window
	outcomes  []Outcome
	messages  window
	throttle  throttle
	queued    int // the bytes in queues
	queues    [Control + 1]queue
	receipts  receipts

	delivered history // owned by the reader goroutine
}

func newCircuit(e *Endpoint, remote netip.AddrPort, now time.Duration) *Circuit {
	c := &Circuit{endpoint: e, remote: remote, lastHeard: now, lastSent: now, lastPing: now, roundTrip: roundTrip{timeout: firstRTO}}
	c.throttle.start(now)
	c.due.Store(int64(never))
	return c
}

// RemoteAddr returns the peer's address.
func (c *Circuit) RemoteAddr() netip.AddrPort { return c.remote }

// LocalAddr returns the endpoint's address.
func (c *Circuit) LocalAddr() netip.AddrPort { return c.endpoint.Addr() }

// SetThrottle applies the Throttles field of an AgentThrottle.
func (c *Circuit) SetThrottle(wire []byte) error {
	rates, err := parseRates(wire)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.throttle.setRates(rates)
	return nil
}

// Lossy reports whether a datagram was lost in the last ten seconds.
func (c *Circuit) Lossy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lossyUntil > 0 && c.endpoint.now() < c.lossyUntil
}

// Close ends the circuit once the messages already sent are acknowledged, or
// after five seconds. It returns at once. Nothing more is sent or handled.
func (c *Circuit) Close() { c.CloseWithin(circuitLinger) }

// CloseWithin is Close with another limit. A later call can only shorten it.
func (c *Circuit) CloseWithin(linger time.Duration) {
	now := c.endpoint.now()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase < closing {
		c.phase, c.closeBy = closing, never
	}
	c.closeBy = min(c.closeBy, now+linger)
	c.visitBy(now)
}

// Quiet returns how long ago the last datagram left, which may still be on its way.
func (c *Circuit) Quiet() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.endpoint.now() - c.lastSent
}

func (c *Circuit) abort(reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.end(reason)
}

// The methods below, and the unexported ones in other files, need mu unless they take it.

// end releases everything. The timer then tells the handler.
func (c *Circuit) end(reason error) {
	if c.phase == ended {
		return
	}
	if c.phase == closing {
		reason = ErrClosed
	}
	c.phase, c.reason = ended, reason
	for len(c.states.flights) > 0 {
		c.outcomes = append(c.outcomes, Outcome{Tag: c.states.remove(0).tag})
	}
	c.failReceipts()
	c.endpoint.stats.QueuedBytes.Add(int64(-c.queued))
	c.messages, c.queued, c.queues, c.acks = window{}, 0, [Control + 1]queue{}, nil
	c.visitBy(0)
}

func (c *Circuit) visitBy(when time.Duration) {
	if int64(when) < c.due.Load() {
		c.due.Store(int64(when))
		c.endpoint.timer.runBy(when)
	}
}

// visit does all that is due, on behalf of the timer. It returns a reason if the circuit has ended.
func (c *Circuit) visit(b *Batch, now time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now >= c.silentBy() || c.phase == closing && now >= c.closeBy {
		c.end(ErrTimeout)
	}
	if c.phase == ended {
		return c.reason
	}
	due := min(c.silentBy(), c.expireStates(now), c.resend(b, now))
	c.drain(b, now)
	due = min(due, c.ping(b, now))
	if len(c.acks) > 0 && (now >= c.acksBy || c.phase == closing) {
		c.sendAcks(b, now)
	}
	b.Flush()
	if c.phase == closing {
		if c.queued+len(c.messages.flights) == 0 {
			c.end(ErrClosed)
			return c.reason
		}
		due = min(due, c.closeBy)
	}
	if len(c.acks) > 0 {
		due = min(due, c.acksBy)
	}
	if len(c.messages.flights) > 0 {
		due = min(due, now+c.roundTrip.timeout)
	}
	if c.queued > 0 {
		due = now
	}
	c.due.Store(int64(due))
	return nil
}

func (c *Circuit) silentBy() time.Duration {
	if c.paused {
		return c.lastHeard + pausedTimeout
	}
	return c.lastHeard + Timeout
}

// ping sends a ping if one is due, and returns when the next will be.
func (c *Circuit) ping(b *Batch, now time.Duration) time.Duration {
	if now >= c.pingBy() {
		// The peer forgets the numbers before OldestUnacked, and could no longer spot their duplicates.
		oldest := c.sequence
		if len(c.messages.flights) > 0 {
			oldest = c.messages.flights[0].sequence
		}
		c.pingID++
		c.lastPing, c.pingUnanswered = now, true
		ping := msg.StartPingCheck{PingID: msg.StartPingCheckPingID{PingID: c.pingID, OldestUnacked: oldest}}
		var body [5]byte
		c.sendOwn(b, msg.IDStartPingCheck, ping.Append(body[:0]), now)
	}
	return c.pingBy()
}

func (c *Circuit) pingBy() time.Duration {
	if keepAlive := c.endpoint.keepAlive; keepAlive > 0 {
		return min(c.lastPing+pingInterval, c.lastSent+keepAlive)
	}
	return c.lastPing + pingInterval
}
