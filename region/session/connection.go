package session

import (
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// connection is a session as the handler of one circuit.
type connection struct {
	session *Session
	circuit *lludp.Circuit
}

// Connect gives the session the circuit that its viewer has opened, in place of any earlier one:
// some clients open a new circuit to teleport into a region that they could see. It runs on the
// socket's goroutine, and returns nil if the region is too busy.
func (s *Session) Connect(circuit *lludp.Circuit) lludp.Handler {
	if s.Circuit() != nil && !s.Region().Post(s.forgetViewer) {
		return nil
	}
	if earlier := s.circuit.Swap(circuit); earlier != nil {
		earlier.Close()
	}
	s.owner.Connected()
	return connection{s, circuit}
}

func (c connection) HandleMessage(id msg.ID, body []byte) (taken bool) {
	// One that panics is taken, or the viewer would send it again.
	return !contain.Do(func() { taken = c.session.receive(id, body) }) || taken
}

func (c connection) HandleClose(reason error) {
	if c.session.Circuit() == c.circuit {
		contain.Do(func() { c.session.owner.Disconnected(reason) })
	}
}

// forgetViewer drops all knowledge of what the viewer has been told.
func (s *Session) forgetViewer(tx *region.Tx) {
	if s.greeting == greeted {
		for _, hook := range s.hub.router.OnParted {
			hook(tx, s)
		}
	}
	s.greeting, s.feeds, s.outlet, s.avatars, s.throttled = ungreeted, nil, Outlet{}, avatarFeed{}, throttleShare{}
}
