package transport

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/pion/dtls/v2"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/internal/contain"
)

// A session is one DTLS connection, from the start of its handshake. It has a goroutine of its own.
type session struct {
	pipe     *pipe
	isClient bool

	datagrams int      // with handshake records; counted anew once it is open
	early     [][]byte // records that overtook the end of the handshake

	conn    *dtls.Conn // nil until it opens
	peer    solipsis.Fingerprint
	heard   time.Duration
	records int // sent
}

func (n *Node) beginHandshake(r *remote, isClient bool) {
	s := &session{pipe: newPipe(n, r.addr), isClient: isClient}
	r.handshake = s
	n.goroutines.Go(func() {
		defer s.pipe.Close()
		conn, peer, err := n.shakeHands(s)
		if conn != nil {
			defer conn.Close()
		}
		if n.open(r, s, conn, peer, err) {
			n.readSession(r, s)
		}
	})
}

func (n *Node) shakeHands(s *session) (conn *dtls.Conn, peer solipsis.Fingerprint, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), handshakeTimeout)
	defer cancel()
	shake := dtls.ServerWithContext
	if s.isClient {
		shake = dtls.ClientWithContext
	}
	if conn, err = shake(ctx, s.pipe, n.dtls); err != nil {
		return nil, peer, err
	}
	if peer, err = identify(conn); err == nil && peer == n.fingerprint {
		err = errors.New("it has our own key")
	}
	return conn, peer, err
}

// open reports whether a finished handshake has become the remote's session.
func (n *Node) open(r *remote, s *session, conn *dtls.Conn, peer solipsis.Fingerprint, err error) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if r.handshake != s {
		return false
	}
	n.detachHandshake(r)
	waiting := r.waiting
	if r.waiting = nil; err != nil {
		n.counters.FailedHandshakes++
		n.forgetIfUnused(r)
		return false
	}
	n.endSession(r)
	n.dials = slices.DeleteFunc(n.dials, func(d dial) bool { return d.addr == r.addr })
	n.counters.Handshakes++
	n.counters.Sessions++
	r.session, s.conn, s.peer, s.heard = s, conn, peer, n.now()
	for _, records := range s.early {
		s.pipe.offer(records)
	}
	s.early, s.datagrams = nil, 0
	for _, e := range waiting {
		n.write(s, e)
	}
	return true
}

func (n *Node) detachHandshake(r *remote) {
	if !r.handshake.isClient {
		n.accepting = slices.DeleteFunc(n.accepting, func(other *remote) bool { return other == r })
	}
	r.handshake = nil
}

func (n *Node) endHandshake(r *remote) {
	if r.handshake != nil {
		_ = r.handshake.pipe.Close()
		n.detachHandshake(r)
	}
}

func (n *Node) endSession(r *remote) {
	s := r.session
	if s == nil {
		return
	}
	r.session = nil
	n.counters.Sessions--
	// pion may first wait a second to repeat a flight, which must not hold up the node. It fails
	// only if the other end has closed already.
	n.farewells.Go(func() { _ = s.conn.Close() })
}

func (n *Node) write(s *session, e envelope) {
	if e.to != s.peer && e.to != (solipsis.Fingerprint{}) {
		return // someone else is at that address
	}
	s.records++
	if _, err := s.conn.Write(e.frame); err == nil { // otherwise it is lost, as any datagram may be
		n.counters.MessagesSent++
	}
}

func (n *Node) readSession(r *remote, s *session) {
	frame := make([]byte, maxDatagram)
	allowance, routed := rate.NewLimiter(messagesPerSecond, 2*messagesPerSecond), rate.NewLimiter(routedPerSecond, routedBurst)
	for isOpen := true; isOpen; {
		size, err := s.conn.Read(frame)
		n.mu.Lock()
		if limit := messagesPerSecond + messagesPerEntityAndSecond*len(n.members); allowance.Burst() != 2*limit {
			allowance.SetLimit(rate.Limit(limit))
			allowance.SetBurst(2 * limit)
		}
		switch isOpen = !errors.Is(err, io.EOF); {
		case r.session != s:
		case err != nil:
			n.endSession(r)
			n.forgetIfUnused(r)
		case allowance.Allow() && (size <= frameSize || !solipsis.IsRouted(frame[frameSize:size]) || routed.Allow()):
			contain.Do(func() { n.receive(r, frame[:size]) })
		default:
			n.counters.Limited++
		}
		n.mu.Unlock()
	}
}

func (n *Node) receive(r *remote, frame []byte) {
	n.counters.MessagesReceived++
	r.session.heard, n.cause = n.now(), r
	if m := n.deliver(solipsis.Peer{ID: solipsis.ID{Node: r.session.peer}, Addr: r.addr}, frame); m != nil {
		n.settle(m)
	}
	n.cause = nil
}
