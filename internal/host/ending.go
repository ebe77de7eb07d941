package host

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region"
)

const (
	storeLimit = 30 * time.Second
	// farewellDelay lets a viewer learn that it is on another grid before it is told to forget this one.
	farewellDelay = 3 * time.Second
)

// An exit is the way in which a guest leaves the host.
type exit uint8

const (
	loggedOut exit = iota
	kicked
	vanished   // the circuit ended
	wentAbroad // the login goes on, on another grid
	turnedAway // the first region refused it, and the caller may try another
)

// end starts the guest's leaving, unless that has begun. The channel is closed once it is gone.
func (g *guest) end(how exit, reason string) <-chan struct{} {
	g.ending.Do(func() {
		g.mu.Lock()
		if how == kicked && g.journey != nil && g.journey.sentAbroad { // a viewer obeys a kick from any region
			how = wentAbroad
		}
		g.mu.Unlock()
		g.endLife()
		contain.Go(func() { g.leave(how, reason) })
	})
	return g.ended
}

// leave takes the avatar out, finishes the guest's work, and only then tells the viewer.
func (g *guest) leave(how exit, reason string) {
	defer close(g.ended)
	g.arranging.Lock()
	defer g.arranging.Unlock()

	links, _ := g.allLinks()
	last, wornIn := g.closeLinks(links)
	g.client.Finish()
	g.lapse.Stop()
	onlooker := g.isOnlooker()
	if how != turnedAway && !onlooker {
		if !g.host.config.Cluster.Alone() {
			g.onceSettledAbroad(g.endSightUnlessBack)
		}
		if err := contain.Call(func() error { return g.recordExit(last, wornIn) }); err != nil {
			slog.Error("a logout could not be stored", "agent", g.client.Agent.ID, "error", err)
		}
		contain.Do(func() { g.host.config.Border.Left(g.client.Agent, how == wentAbroad) })
	}
	g.host.mu.Lock()
	delete(g.host.guests, g.client.Agent.ID)
	g.host.mu.Unlock()

	g.bidFarewell(links, how, reason, onlooker)
}

// closeLinks returns where the avatar stood, and its region if it wore anything. Either may be nil.
func (g *guest) closeLinks(links []*link) (last *atlas.Spot, wornIn *region.Region) {
	for _, l := range links {
		l.call(func(tx *region.Tx) {
			l.session.Withdraw(tx)
			if a := l.session.Avatar(tx); a != nil && (last == nil || g.client.Main() == l.session) {
				if last = new(tx.SpotOf(a)); len(tx.Attachments(a)) > 0 {
					wornIn = tx.Region()
				}
			}
		})
		l.close()
	}
	return last, wornIn
}

// bidFarewell lets go of the regions, and tells the viewer by each circuit what it needs to know.
func (g *guest) bidFarewell(links []*link, how exit, reason string, onlooker bool) {
	_, main := g.allLinks()
	for _, l := range links {
		l.release()
		switch {
		case onlooker, how == vanished && main == nil && g.escort != nil && l.session.Circuit() != nil: // the viewer stays elsewhere
			l.dismiss()
			continue
		case how == wentAbroad:
			g.onceSettledAbroad(l.dismiss)
			continue
		case main != nil && l != main:
		case how == loggedOut:
			l.session.ConfirmLogout()
		case how == kicked:
			l.session.Kick(reason)
		}
		l.hangUp()
	}
}

// onceSettledAbroad goes by the clock for a login that has ended before the other grid's word came.
func (g *guest) onceSettledAbroad(farewell func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if settled := g.settledAbroad; settled == nil {
		contain.AfterFunc(farewellDelay, farewell)
	} else {
		contain.Go(func() {
			<-settled
			farewell()
		})
	}
}

// endSightUnlessBack spares the sight of a login that has returned before the other grid's word came.
func (g *guest) endSightUnlessBack() {
	ctx, cancel := context.WithTimeout(context.Background(), storeLimit)
	defer cancel()
	if at, err := g.host.config.Presence.Of(ctx, g.client.Agent.ID); err != nil || at.SessionID != g.client.Agent.SessionID {
		g.endSight()
	}
}

func (g *guest) recordExit(last *atlas.Spot, wornIn *region.Region) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), storeLimit)
	defer cancel()
	if last != nil {
		err = g.recordLast(ctx, *last)
	}
	if wornIn != nil { // the next login reads the attachments
		err = errors.Join(err, wornIn.Save(ctx))
	}
	return errors.Join(err, g.host.config.Presence.End(ctx, g.client.Agent.SessionID))
}
