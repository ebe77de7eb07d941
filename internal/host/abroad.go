package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"time"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
)

const (
	// gatePort is the port that other grids send viewers to, which they ask for before any agent comes.
	gatePort = 0
	// gateLimit is how long a viewer that comes straight back has to acknowledge the farewell of that
	// port's last region. It allows for four resends.
	gateLimit = 2 * time.Second
	// gateQuiet lets the last of them land, or it would take the next region from the viewer.
	gateQuiet = 100 * time.Millisecond
	// returnLimit is how long such a viewer may be ahead of the word that it had left.
	returnLimit, returnPoll = 5 * time.Second, 10 * time.Millisecond
)

// Gate returns the UDP port on which Receive expects viewers.
func (h *Host) Gate() uint16 { return h.ports.number(door{port: gatePort}) }

// Receive is Expect for an agent who comes from another grid. That grid has chosen the seed. If the
// ticket's Await fails, the agent is forgotten.
func (h *Host) Receive(ctx context.Context, arrival travel.Arrival, seed string, escort travel.Escort) (travel.Ticket, error) {
	if err := h.makeWayFor(ctx, arrival.Agent); err != nil {
		return travel.Ticket{}, err
	}
	g, isNew, err := h.guestFor(ctx, arrival, origin{escort: escort})
	if err != nil {
		return travel.Ticket{}, err
	} else if !isNew {
		return travel.Ticket{}, errArriving
	}
	ticket, err := g.receive(ctx, arrival, seed)
	if err != nil {
		<-g.end(vanished, "")
		return travel.Ticket{}, err
	}
	await := ticket.Await
	ticket.Await = func(ctx context.Context) error {
		err := await(ctx)
		if err != nil {
			g.end(vanished, "") // a kick would log the viewer out of the grid that it is still on
		}
		return err
	}
	contain.Go(func() { g.awaitFirstArrival(ticket) })
	return ticket, nil
}

// makeWayFor ends another login of the agent, or an earlier try of this one to come here. If it is
// here still, on whichever machine, it is given time to have left.
func (h *Host) makeWayFor(ctx context.Context, who agent.Session) error {
	ctx, cancel := context.WithTimeoutCause(ctx, returnLimit, agent.Refusal("You are on this grid already."))
	defer cancel()
	for {
		g := h.guest(who.ID)
		lingers := g != nil && g.client.Agent.SessionID == who.SessionID
		if lingers {
			if _, main := g.allLinks(); main == nil {
				g.end(vanished, "")
			}
		}
		switch at, err := h.config.Presence.Of(ctx, who.ID); {
		case err == nil && at.SessionID != who.SessionID:
			return h.Evict(ctx, who.ID, replaced)
		case errors.Is(err, presence.ErrNotFound) && !lingers:
			return nil
		case err != nil && !errors.Is(err, presence.ErrNotFound):
			return cmp.Or(context.Cause(ctx), err)
		}
		time.Sleep(returnPoll)
	}
}

func (g *guest) receive(ctx context.Context, arrival travel.Arrival, seed string) (travel.Ticket, error) {
	g.arranging.Lock()
	defer g.arranging.Unlock()
	if err := g.host.config.Presence.Begin(ctx, arrival.Agent, arrival.Spot.Region); err != nil {
		return travel.Ticket{}, err
	}
	g.seed = seed
	l, err := g.open(ctx, arrival.Spot.Region, g.host.ports.lendGate)
	if g.seed = ""; err != nil {
		return travel.Ticket{}, err
	}
	return l.expect(ctx, arrival)
}

// lendGate takes the gate from the link that had it before the agent left, if need be.
func (p *ports) lendGate(_ context.Context, l *link) error {
	gate := door{l.guest.client.Agent.ID, gatePort}
	p.mu.Lock()
	defer p.mu.Unlock()
	if earlier := p.doors[gate]; earlier != nil {
		p.mu.Unlock()
		earlier.vacate()
		p.mu.Lock()
	}
	l.door, p.doors[gate], l.guest.nextPort = gate, l, gatePort+1
	return nil
}

// vacate ends the circuit of a closed link as soon as its farewell has arrived, or has had time to.
func (l *link) vacate() {
	if l.hungUp.Load() == nil {
		l.dismiss()
	}
	hungUp, circuit := l.hungUp.Load(), l.session.Circuit()
	if hungUp == nil {
		return
	}
	if farewell := l.farewell.Load(); farewell != nil {
		select {
		case <-farewell.Done():
		case <-time.After(gateLimit - time.Since(*hungUp)):
		}
	}
	circuit.CloseWithin(0)
	time.Sleep(gateQuiet - circuit.Quiet())
}

// knows reports whether a circuit may be opened from an address: the first that knocks, and from then
// on only that. A login that has tried to go abroad has given its secrets away. The guest's mu is held.
func (g *guest) knows(viewer netip.Addr) (known, first bool) {
	if first = !g.viewer.IsValid(); first {
		g.viewer = viewer
	}
	return g.viewer == viewer, first
}

// prove holds back a viewer from another grid until it has been vouched for and its avatar has come.
func (l *link) prove(viewer netip.Addr) {
	g := l.guest
	g.client.Prove(func(ctx context.Context) bool {
		ctx, cancel := context.WithCancel(ctx)
		defer context.AfterFunc(g.life, cancel)()
		defer cancel()
		err := l.complete(ctx, viewer)
		if err != nil && !errors.Is(err, context.Canceled) {
			slog.Info("a viewer from another grid was turned away", "agent", g.client.Agent.ID, "error", err)
			g.end(vanished, "")
		}
		return err == nil
	})
}

func (l *link) complete(ctx context.Context, viewer netip.Addr) error {
	escort := l.guest.escort
	if err := escort.Vouch(ctx, viewer); err != nil {
		return err
	}
	arrival, err := escort.Complete(ctx)
	if err != nil {
		return err
	}
	return l.session.Region().Call(ctx, func(tx *region.Tx) error { return l.session.Amend(tx, arrival) })
}
