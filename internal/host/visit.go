package host

import (
	"context"
	"errors"
	"log/slog"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
)

var errLeft = errors.New("the viewer has left")

// A visit is one expected arrival at a link.
type visit struct {
	means   travel.Means
	arrived chan struct{}
	settled <-chan struct{}
}

func (l *link) expect(ctx context.Context, arrival travel.Arrival) (travel.Ticket, error) {
	v := &visit{means: arrival.Means, arrived: make(chan struct{})}
	err := l.session.Region().Call(ctx, func(tx *region.Tx) (err error) {
		if v.settled, err = l.session.Expect(tx, arrival); err == nil {
			l.setVisit(v)
		}
		return err
	})
	ticket := l.ticket()
	ticket.Await = func(ctx context.Context) error { return l.await(ctx, v) }
	return ticket, err
}

// setVisit runs on the region's goroutine, in step with the session's own expectation.
func (l *link) setVisit(v *visit) {
	l.guest.mu.Lock()
	defer l.guest.mu.Unlock()
	l.visit = v
}

func (l *link) await(ctx context.Context, v *visit) error {
	select {
	case <-v.arrived:
		return nil
	case <-l.closed:
	case <-ctx.Done():
	}
	l.call(func(tx *region.Tx) {
		if l.visit == v {
			l.session.Withdraw(tx)
			l.setVisit(nil)
		}
	})
	if isClosed(v.arrived) {
		return nil
	}
	return errors.Join(errLeft, ctx.Err())
}

// Arrived makes this the link that the avatar is at.
func (l *link) Arrived(spot atlas.Spot) {
	g := l.guest
	g.mu.Lock()
	defer g.mu.Unlock()
	v, previous := l.visit, g.main
	g.main, g.journey, l.visit, l.settled = l, nil, nil, false
	g.onlooker, g.farExits = false, nil
	l.unwelcome.Store(false)
	close(v.arrived)
	if previous == nil && g.escort != nil {
		g.escort.Arrived()
	}
	contain.Go(func() { l.settle(v, previous, spot) })
}

// settle follows an arrival. The old region is not taken from the viewer before it knows the new
// one, since losing the region that it believes itself in would log it out.
func (l *link) settle(v *visit, previous *link, spot atlas.Spot) {
	g := l.guest
	if previous != nil && previous != l {
		previous.call(func(tx *region.Tx) {
			if g.client.Main() != previous.session {
				previous.session.Leave(tx)
			}
		})
	}
	if v.means != travel.ByLogin {
		l.session.Later(func(ctx context.Context) error {
			if err := g.recordMove(ctx, spot); err != nil {
				slog.Error("a move could not be stored", "agent", g.client.Agent.ID, "error", err)
			}
			return nil
		})
	}
	select {
	case <-v.settled:
		if previous == nil && g.escort != nil {
			g.escort.Settled()
		}
	case <-l.closed:
	}
	if v.means != travel.ByLogin {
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
