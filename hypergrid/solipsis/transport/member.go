package transport

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"net"
	"net/netip"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/torus"
)

// A Listener receives an entity's application events. It runs with the node locked, so it must
// neither block nor call the node. The event is valid only during the call.
type Listener func(from solipsis.Neighbour, event []byte)

// A Member is an entity on a node. Its methods are those of solipsis.Entity, and are safe for
// concurrent use.
type Member struct {
	node     *Node
	id       solipsis.ID
	entity   *solipsis.Entity
	listener Listener
}

// Add starts an entity, which joins through the node's others if it has any. The node chooses its
// id and seed. The listener may be nil.
func (n *Node) Add(config solipsis.Config, listener Listener) (*Member, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.isClosed {
		return nil, net.ErrClosed
	}
	if len(n.members) == math.MaxUint16 {
		return nil, errors.New("the node has no entity number left")
	}
	sibling := n.anyMember()
	for n.lastNumber++; n.lastNumber == 0 || n.members[n.lastNumber] != nil; {
		n.lastNumber++
	}
	config.ID, config.Seed = solipsis.ID{Node: n.fingerprint, Number: n.lastNumber}, rand.Uint64()
	m := &Member{node: n, id: config.ID, listener: listener}
	var err error
	if m.entity, err = solipsis.New(n.now(), config, (*host)(m)); err != nil {
		return nil, err
	}
	n.members[m.id.Number] = m
	if sibling != nil {
		m.entity.Join(n.now(), solipsis.Peer{ID: sibling.id})
	}
	n.settle(m)
	return m, nil
}

// anyMember prefers an entity that has links, as it can route.
func (n *Node) anyMember() (found *Member) {
	for _, found = range n.members {
		if found.entity.Status().Links > 0 {
			break
		}
	}
	return found
}

func (m *Member) do(call func()) {
	m.node.mu.Lock()
	defer m.node.mu.Unlock()
	call()
	m.node.settle(m)
}

// ID returns the entity's id.
func (m *Member) ID() solipsis.ID { return m.id }

// Join enters the world through whichever nodes answer at these addresses.
func (m *Member) Join(entries ...netip.AddrPort) {
	m.do(func() { m.entity.Join(m.node.now(), peersAt(entries)...) })
}

// Forget takes back addresses that Join was given.
func (m *Member) Forget(entries ...netip.AddrPort) {
	m.do(func() { m.entity.Forget(peersAt(entries)...) })
}

func peersAt(addresses []netip.AddrPort) []solipsis.Peer {
	peers := make([]solipsis.Peer, len(addresses))
	for i, addr := range addresses {
		peers[i].Addr = unmapped(addr)
	}
	return peers
}

// Move takes a step within the radius.
func (m *Member) Move(to torus.Point) { m.do(func() { m.entity.Move(to) }) }

// Teleport goes any distance.
func (m *Member) Teleport(to torus.Point) { m.do(func() { m.entity.Teleport(m.node.now(), to) }) }

// Broadcast sends an event to the near neighbours.
func (m *Member) Broadcast(event []byte) (err error) {
	m.do(func() { err = m.entity.Broadcast(event) })
	return err
}

// Neighbours returns the linked entities.
func (m *Member) Neighbours() (neighbours []solipsis.Neighbour) {
	m.do(func() { neighbours = m.entity.Neighbours(nil) })
	return neighbours
}

// Status returns the entity's own view of how it stands.
func (m *Member) Status() (status solipsis.Status) {
	m.do(func() { status = m.entity.Status() })
	return status
}

// Leave takes the entity out of the world and off the node.
func (m *Member) Leave() {
	m.do(func() {
		m.entity.Leave()
		if m.node.members[m.id.Number] == m {
			delete(m.node.members, m.id.Number)
		}
	})
}

// An envelope is a framed message, and the node that alone may have it. Zero stands for any.
type envelope struct {
	to    solipsis.Fingerprint
	frame []byte
}

// A host is a member as its entity sees it.
type host Member

func (h *host) Send(to solipsis.Peer, message []byte) {
	frame := binary.BigEndian.AppendUint16(make([]byte, 0, frameSize+len(message)), h.id.Number)
	frame = append(binary.BigEndian.AppendUint16(frame, to.ID.Number), message...)
	if n := h.node; to.ID.Node == n.fingerprint {
		n.local = append(n.local, envelope{to.ID.Node, frame})
	} else if n.isClosed {
		n.parting = append(n.parting, func() { n.send(to.Addr, envelope{to.ID.Node, frame}) })
	} else {
		n.send(to.Addr, envelope{to.ID.Node, frame})
	}
}

func (h *host) Hear(from solipsis.Neighbour, event []byte) {
	if h.listener != nil {
		h.listener(from, event)
	}
}

// deliver hands a frame from a node to the entity that it names, and returns that entity or nil.
func (n *Node) deliver(from solipsis.Peer, frame []byte) *Member {
	if len(frame) < frameSize || binary.BigEndian.Uint16(frame) == 0 {
		n.counters.Malformed++
		return nil
	}
	from.ID.Number = binary.BigEndian.Uint16(frame)
	number := binary.BigEndian.Uint16(frame[2:])
	m := n.members[number]
	if number == 0 {
		m = n.anyMember()
	}
	if m == nil {
		return nil
	}
	if m.entity.Receive(n.now(), from, frame[frameSize:]) != nil {
		n.counters.Malformed++
	}
	n.schedule(m)
	return m
}
