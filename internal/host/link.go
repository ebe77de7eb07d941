package host

import (
	"context"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	// knockLimit covers a viewer's tries to open a circuit that it has been offered.
	knockLimit = 20 * time.Second
	// shortFarewell is the least time for which a farewell is repeated, unless it is acknowledged.
	shortFarewell = 5 * time.Second
	// strayLimit is how long a datagram may still be on its way after it was sent.
	strayLimit = time.Second
)

// A link is all that joins a guest to one region: a hold on it, a port, capabilities and a session.
type link struct {
	guest   *guest
	info    atlas.Region
	release func()
	door    door
	grant   *caps.Grant
	session *session.Session
	closed  chan struct{}
	hungUp  atomic.Pointer[time.Time]
	// farewell is nil until the viewer has been told to forget the region.
	farewell atomic.Pointer[lludp.Receipt]
	// unwelcome means that the link is to be dropped, though its region is a neighbour.
	unwelcome atomic.Bool

	// Guarded by the guest's mu.
	open     bool         // from the session's start until its end
	severed  bool         // the circuit has ended
	settled  bool         // the viewer knows that its avatar is here
	expected *expectation // nil unless the avatar is expected
}

// open makes a link. The guest's arranging lock is held.
func (g *guest) open(ctx context.Context, regionID uuid.UUID, getPort func(context.Context, *link) error) (*link, error) {
	if g.life.Err() != nil {
		return nil, errLeft
	}
	h := g.host
	hub, release, err := h.Hold(ctx, regionID)
	if err != nil {
		return nil, err
	}
	l := &link{guest: g, info: hub.Region().Info(), release: release, closed: make(chan struct{})}
	_, baseURL := h.config.Reach(g.client.Agent.ClientIP)
	if g.seed == "" {
		l.grant = h.config.Caps.Grant(baseURL, g.client.Agent, regionID)
	} else {
		l.grant = h.config.Caps.GrantWithSeed(baseURL, g.client.Agent, regionID, g.seed, g.escort.Vouch)
	}
	if err = getPort(ctx, l); err == nil {
		l.session, err = hub.Open(ctx, g.client, l.grant, l)
	}
	if err != nil {
		h.ports.reclaim(l)
		l.grant.Revoke()
		release()
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	l.open, g.links[regionID] = true, l
	return l, nil
}

func (l *link) ticket() travel.Ticket {
	h := l.guest.host
	ip, _ := h.config.Reach(l.guest.client.Agent.ClientIP)
	return travel.Ticket{Region: l.info, Simulator: netip.AddrPortFrom(ip, h.ports.number(l.door)), SeedURL: l.grant.SeedURL()}
}

func (l *link) call(work func(*region.Tx)) { l.session.Region().Try(context.Background(), work) }

// admit decides on a UseCircuitCode, on the socket's goroutine.
func (l *link) admit(from netip.AddrPort, hello msg.UseCircuitCodeCircuitCode, circuit *lludp.Circuit) lludp.Handler {
	g, who := l.guest, l.guest.client.Agent
	if hello.Code != who.CircuitCode || hello.SessionID != who.SessionID || g.life.Err() != nil {
		return nil
	}
	g.mu.Lock()
	vacant := g.links[l.info.ID] == l && l.expected != nil || l.wasOpened() && l.session.Circuit() == nil
	known, first := false, false
	if vacant {
		known, first = g.knows(from.Addr())
	}
	g.mu.Unlock()
	if !known {
		return nil
	}
	if first && g.escort != nil {
		l.prove(from.Addr())
	}
	return l.session.Connect(circuit)
}

// wasOpened reports whether the link has, or has had, a session.
func (l *link) wasOpened() bool { return l.open || isClosed(l.closed) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Connected greets a viewer that looks in from next door. One that arrives is greeted as it does.
func (l *link) Connected() {
	l.guest.mu.Lock()
	open, expected := l.open, l.expected != nil
	l.severed = false
	l.guest.mu.Unlock()
	if !open {
		l.dismiss()
	} else if !expected {
		contain.Go(func() {
			l.call(l.session.Greet)
			l.guest.markExits()
		})
	}
}

// Unwelcome has the link dropped once the viewer knows that its avatar is elsewhere.
func (l *link) Unwelcome() {
	l.unwelcome.Store(true)
	contain.Go(l.guest.lookAround)
}

// LoggedOut ends the login.
func (l *link) LoggedOut() { l.guest.end(loggedOut, "") }

// Disconnected ends the login if the avatar is here, and otherwise the link. Some clients close the
// old circuit as a teleport begins, so the end of a journey decides in that case.
func (l *link) Disconnected(error) {
	g := l.guest
	g.mu.Lock()
	l.severed = true
	open, isMain, travelling := l.open, g.main == l || g.main == nil && !g.onlooker, g.journey != nil
	g.mu.Unlock()
	switch {
	case !open: // a stray farewell would be taken for that of the port's next region
		contain.AfterFunc(strayLimit, l.givePortBack)
	case !isMain:
		contain.Go(func() { g.drop(l) })
	case !travelling:
		g.end(vanished, "")
	}
}

// close ends the session and the capabilities, and reports false if that has been done. The circuit
// is left for a farewell. The guest's arranging lock is held.
func (l *link) close() bool {
	g := l.guest
	g.mu.Lock()
	open := l.open
	if open {
		l.open = false
		delete(g.links, l.info.ID)
		close(l.closed)
	}
	g.mu.Unlock()
	if open {
		l.call(l.session.Close)
		l.grant.Revoke()
	}
	return open
}

// dismiss has the viewer forget the region of a closed link. A viewer that has yet to come is told
// when it does, for it would take the port's next region to be this one.
func (l *link) dismiss() {
	if l.session.Circuit() == nil {
		contain.AfterFunc(knockLimit, l.hangUp)
		return
	}
	farewell := l.session.Disable()
	l.farewell.Store(farewell)
	l.hangUp()
	contain.Go(func() {
		if farewell.Acknowledged() { // nothing else is of use to it now
			l.session.Circuit().CloseWithin(0)
		}
	})
}

// hangUp ends the circuit of a closed link, and frees its port as soon as that is safe. The farewell
// is repeated for long enough to outlast an outage, unless the port is wanted.
func (l *link) hangUp() {
	l.guest.mu.Lock()
	severed := l.severed
	l.guest.mu.Unlock()
	if circuit := l.session.Circuit(); circuit != nil && !severed {
		circuit.CloseWithin(lludp.Timeout) // Disconnected follows
		l.hungUp.Store(new(time.Now()))
	} else {
		l.givePortBack()
	}
}

// hurry cuts a farewell short. It does nothing to a link that has not hung up.
func (l *link) hurry() {
	if hungUp := l.hungUp.Load(); hungUp != nil {
		l.session.Circuit().CloseWithin(shortFarewell - time.Since(*hungUp))
	}
}

func (l *link) givePortBack() {
	g := l.guest
	g.host.ports.reclaim(l)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shortOfPorts {
		g.shortOfPorts = false
		contain.Go(g.lookAround)
	}
}
