package host

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// firstArrivalLimit allows for a viewer that is slow to start after its login was answered.
const firstArrivalLimit = 2 * time.Minute

var errLeft = errors.New("the viewer has left")

// Expect prepares a region, on whichever machine runs it, for an agent whose presence is stored.
// It trusts the arrival, which only a login or a region of this grid may have made: see Receive.
func (h *Host) Expect(ctx context.Context, arrival travel.Arrival) (ticket travel.Ticket, err error) {
	if err := h.config.Border.Admit(ctx, arrival.Agent.Identity, arrival.Spot.Region); err != nil {
		return travel.Ticket{}, err
	}
	err = h.onMachineOf(ctx, arrival.Spot.Region, func(machine cluster.Machine) (err error) {
		if machine == h.config.Cluster.Self {
			ticket, err = h.expectHere(ctx, arrival, origin{})
		} else {
			ticket, err = h.expectOn(ctx, machine, arrival)
		}
		return err
	})
	return ticket, err
}

func (h *Host) expectHere(ctx context.Context, arrival travel.Arrival, from origin) (travel.Ticket, error) {
	if err := h.config.Presence.Verify(ctx, arrival.Agent); err != nil {
		return travel.Ticket{}, err
	}
	g, isNew, err := h.guestFor(ctx, arrival, from)
	if err != nil {
		return travel.Ticket{}, err
	}
	if arrival.Means == travel.ByLogin {
		arrival.Attachments, err = h.config.Building.Attachments(ctx, arrival.Agent.ID)
	}
	if from.Onlooker {
		g.client.SetHabits(from.Habits)
	}
	var ticket travel.Ticket
	if err == nil {
		ticket, err = g.expect(ctx, arrival)
	}
	if isNew && err != nil {
		<-g.end(turnedAway, "")
	} else if from.Onlooker {
		g.lapse.Reset(lapseLimit)
	} else if isNew {
		contain.Go(func() { g.awaitFirstArrival(ticket) })
	}
	return ticket, err
}

func (h *Host) guestFor(ctx context.Context, arrival travel.Arrival, from origin) (g *guest, isNew bool, err error) {
	if g = h.guest(arrival.Agent.ID); g != nil {
		if g.client.Agent.SessionID == arrival.Agent.SessionID && g.life.Err() == nil {
			return g, false, nil
		}
		if err := h.evictHere(ctx, arrival.Agent.ID, replaced); err != nil {
			return nil, false, err
		}
	}
	if arrival.Appearance == nil {
		stored, err := h.config.Wardrobe.Load(ctx, arrival.Agent.ID)
		if err != nil {
			return nil, false, err
		}
		arrival.Appearance = &stored
	}
	groups, err := h.config.Affiliation(ctx, arrival.Agent.ID)
	if err != nil {
		return nil, false, err
	}
	arrival.Agent.Identity = arrival.Agent.Affiliated(groups)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closing {
		return nil, false, errClosing
	}
	if g = h.guests[arrival.Agent.ID]; g != nil { // as when a look over the border has been quicker
		if g.client.Agent.SessionID == arrival.Agent.SessionID && g.life.Err() == nil {
			return g, false, nil
		}
		return nil, false, errArriving
	}
	g = newGuest(h, session.NewClient(arrival.Agent, *arrival.Appearance), from)
	h.guests[arrival.Agent.ID] = g
	return g, true, nil
}

func (g *guest) expect(ctx context.Context, arrival travel.Arrival) (travel.Ticket, error) {
	g.arranging.Lock()
	defer g.arranging.Unlock()
	l := g.link(arrival.Spot.Region)
	if l == nil {
		var err error
		if l, err = g.open(ctx, arrival.Spot.Region, g.host.ports.await); err != nil {
			return travel.Ticket{}, err
		}
	}
	return l.expect(ctx, arrival)
}

func (g *guest) awaitFirstArrival(ticket travel.Ticket) {
	ctx, cancel := context.WithTimeout(g.life, firstArrivalLimit)
	defer cancel()
	if ticket.Await(ctx) != nil {
		g.end(kicked, "Your viewer did not reach the region.")
	}
}

// An expectation is one arrival that a link waits for.
type expectation struct {
	means   travel.Means
	arrived chan struct{}
	settled <-chan struct{}
}

func (l *link) expect(ctx context.Context, arrival travel.Arrival) (travel.Ticket, error) {
	e := &expectation{means: arrival.Means, arrived: make(chan struct{})}
	err := l.session.Region().Call(ctx, func(tx *region.Tx) (err error) {
		if e.settled, err = l.session.Expect(tx, arrival); err == nil {
			l.setExpected(e)
		}
		return err
	})
	ticket := l.ticket()
	ticket.Await = func(ctx context.Context) error { return l.await(ctx, e) }
	return ticket, err
}

// setExpected runs on the region's goroutine, in step with the session's own expectation.
func (l *link) setExpected(e *expectation) {
	l.guest.mu.Lock()
	defer l.guest.mu.Unlock()
	l.expected = e
}

func (l *link) await(ctx context.Context, e *expectation) error {
	select {
	case <-e.arrived:
		return nil
	case <-l.closed:
	case <-ctx.Done():
	}
	l.call(func(tx *region.Tx) {
		if l.expected == e {
			l.session.Withdraw(tx)
			l.setExpected(nil)
		}
	})
	if isClosed(e.arrived) {
		return nil
	}
	return errors.Join(errLeft, ctx.Err())
}

// Arrived makes this the link that the avatar is at.
func (l *link) Arrived(spot atlas.Spot) {
	g := l.guest
	g.mu.Lock()
	defer g.mu.Unlock()
	e, previous := l.expected, g.main
	g.main, g.journey, l.expected, l.settled = l, nil, nil, false
	g.onlooker, g.farExits = false, nil
	l.unwelcome.Store(false)
	if previous == nil && g.escort != nil { // first, since the other grid may ask as soon as it is answered
		g.escort.Arrived()
	}
	close(e.arrived)
	contain.Go(func() { l.settle(e, previous, spot) })
}

// settle follows an arrival. The old region is not taken from the viewer before it knows the new
// one, since losing the region that it believes itself in would log it out.
func (l *link) settle(e *expectation, previous *link, spot atlas.Spot) {
	g := l.guest
	if previous != nil && previous != l {
		previous.call(func(tx *region.Tx) {
			if g.client.Main() != previous.session {
				previous.session.Leave(tx)
			}
		})
	}
	if e.means != travel.ByLogin {
		l.session.Later(func(ctx context.Context) error {
			if err := g.recordMove(ctx, spot); err != nil {
				slog.Error("a move could not be stored", "agent", g.client.Agent.ID, "error", err)
			}
			return nil
		})
	}
	select {
	case <-e.settled:
		if previous == nil && g.escort != nil {
			g.escort.Settled()
		}
	case <-l.closed:
	}
	if e.means != travel.ByLogin {
		contain.AfterFunc(strayLimit, l.reintroduce)
	}
	g.mu.Lock()
	l.settled = true
	g.mu.Unlock()
	g.lookAround()
}

// reintroduce mends what a late update from the old region does: viewers pull the avatar back there.
func (l *link) reintroduce() {
	l.call(func(tx *region.Tx) {
		if a := l.session.Avatar(tx); a != nil {
			tx.Reintroduce(a)
		}
	})
}

func (g *guest) recordMove(ctx context.Context, spot atlas.Spot) error {
	if isClosed(g.life.Done()) { // the ending stores a later place
		return nil
	}
	return errors.Join(g.host.config.Presence.Move(ctx, g.client.Agent.SessionID, spot.Region), g.recordLast(ctx, spot))
}

func (g *guest) recordLast(ctx context.Context, spot atlas.Spot) error {
	if g.client.Agent.IsVisitor() {
		return nil
	}
	return g.host.config.Accounts.SetLast(ctx, g.client.Agent.ID, spot)
}
