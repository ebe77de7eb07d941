package host

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	// findLimit is the time allowed for working out where a teleport leads.
	findLimit = 30 * time.Second
	// borderRest is how long the borders stay shut to someone who was turned back at one.
	borderRest = 3 * time.Second

	errCancelled = agent.Refusal("The teleport was cancelled.")
)

// A journey is one teleport or crossing, and the travel.Traveller of its hand-over.
type journey struct {
	from   *link
	flags  session.TeleportFlags
	abroad bool
	// sentAbroad means that the viewer may be on another grid by now. The guest's mu guards it.
	sentAbroad bool
	settled    <-chan struct{} // the ticket's
	cancel     context.CancelFunc
}

// Teleport starts to move an agent, if it is here. The viewer is told how that goes.
func (h *Host) Teleport(agentID uuid.UUID, flags session.TeleportFlags, find travel.Finder) {
	g := h.guest(agentID)
	if g == nil {
		return
	}
	// A viewer that asks again while it is on its way is answered by the end of that journey.
	if ctx, j := g.setOut(flags); j != nil {
		j.from.session.BeginTeleport(flags)
		contain.Go(func() { j.teleport(ctx, find) })
	}
}

// CancelTeleport stops a teleport, unless it is forced or the viewer has been sent on already.
func (h *Host) CancelTeleport(agentID uuid.UUID) {
	if g := h.guest(agentID); g != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		if j := g.journey; j != nil && j.flags != 0 && j.flags&session.Forced == 0 {
			j.cancel()
		}
	}
}

// Crossing hands the avatar over to a neighbour.
func (l *link) Crossing(to atlas.Region) {
	ctx, j := l.guest.setOut(0)
	contain.Go(func() {
		if j == nil {
			l.turnBack()
			return
		}
		err := contain.Call(func() error { return l.guest.host.mover.HandOver(ctx, j, l.goalOver(to), travel.ByCrossing) })
		j.finish(err)
		l.session.Fail(err)
	})
}

func (l *link) goalOver(neighbour atlas.Region) travel.Goal {
	return travel.Goal{Name: neighbour.Name, Spot: atlas.Spot{Region: neighbour.ID, Position: neighbour.OffsetOf(l.info)}}
}

// setOut returns no journey if the avatar is on one, or is nowhere.
func (g *guest) setOut(flags session.TeleportFlags) (context.Context, *journey) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.journey != nil || g.main == nil {
		return nil, nil
	}
	ctx, cancel := context.WithCancel(g.life)
	g.journey = &journey{from: g.main, flags: flags, cancel: cancel}
	return ctx, g.journey
}

func (j *journey) teleport(ctx context.Context, find travel.Finder) {
	err := contain.Call(func() error { return j.travel(ctx, find) })
	if err != nil && ctx.Err() != nil {
		err = errCancelled
	}
	j.finish(err)
	if err != nil {
		j.from.session.FailTeleport(err)
	}
}

func (j *journey) travel(ctx context.Context, find travel.Finder) error {
	s := j.from.session
	finding, cancel := context.WithTimeout(ctx, findLimit)
	defer cancel()
	goal, err := find(finding, s.Agent)
	j.abroad = goal.Abroad != nil
	switch {
	case err != nil:
	case !j.abroad && goal.Spot.Region == j.from.info.ID:
		err = s.Region().Call(ctx, func(tx *region.Tx) error {
			j.close() // before the viewer can hear of it and ask for the next
			return s.TeleportWithin(tx, goal.Spot, j.flags)
		})
	default:
		err = j.from.guest.host.mover.HandOver(ctx, j, goal, travel.ByTeleport)
	}
	return err
}

// close makes way for the next journey, and reports whether the avatar is left with no circuit.
func (j *journey) close() (stranded bool) {
	g := j.from.guest
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.journey == j {
		g.journey = nil
	}
	return g.journey == nil && g.main != nil && g.main.severed
}

func (j *journey) finish(err error) {
	j.cancel()
	if g := j.from.guest; j.close() {
		g.end(vanished, "")
	} else if err != nil {
		contain.AfterFunc(borderRest, g.lookAround) // which also lets go of the destination
	}
}

func (j *journey) Depart(ctx context.Context, means travel.Means) (travel.Arrival, error) {
	s := j.from.session
	arrival, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (travel.Arrival, error) { return s.Depart(tx, means) })
	arrival.Direct = j.flags.Direct()
	if len(arrival.Attachments) > 0 { // from here on, only the destination stores them
		err = s.Region().Save(ctx)
	}
	return arrival, err
}

func (j *journey) Introduce(ticket travel.Ticket) { j.from.session.OfferNeighbour(ticket) }

func (j *journey) Redirect(ticket travel.Ticket, arrival travel.Arrival) {
	j.from.guest.mu.Lock()
	j.sentAbroad, j.settled = j.abroad, ticket.Settled
	j.from.guest.mu.Unlock()
	j.from.session.Redirect(ticket, arrival, j.flags)
}

// Release has work only abroad: here, an arrival takes the avatar out of its previous region.
func (j *journey) Release() {
	if g := j.from.guest; j.abroad {
		g.mu.Lock()
		g.settledAbroad = j.settled
		g.mu.Unlock()
		g.end(wentAbroad, "")
	}
}

func (j *journey) Stay() { j.from.turnBack() }

// turnBack keeps the avatar here, with the borders shut until the next look around.
func (l *link) turnBack() {
	l.call(func(tx *region.Tx) {
		if a := l.session.Avatar(tx); a != nil {
			a.Exits = nil
			tx.Stay(a)
		}
	})
	contain.AfterFunc(borderRest, l.guest.markExits)
}
