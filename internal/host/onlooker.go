package host

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// A guest whose avatar is on another machine is an onlooker. That machine says, again and again,
// which regions the viewer is to see, so a word that is lost or late does no lasting harm.

const (
	sightInterval = time.Second
	// lapseLimit ends an onlooker of whom no machine speaks any more. It outlasts any hand-over.
	lapseLimit = 2 * time.Minute
)

// A sight names the regions beside an avatar that its own machine does not run.
type sight struct {
	Agent   agent.Session
	From    origin
	Regions []uuid.UUID
	Outlook session.Outlook
}

// A prospect is one machine's part of a sight.
type prospect struct {
	Offers []travel.Ticket // to regions that the viewer has yet to come to
	Exits  []atlas.Region  // to those that it has
	// Early means that the machine has yet to learn that the avatar has left it.
	Early bool
}

// prepareToLetGo returns what makes the guest an onlooker once its avatar is on another machine, or
// nil if the avatar is not here. That does nothing if the avatar has come back in the meantime.
func (g *guest) prepareToLetGo() func() {
	g.mu.Lock()
	defer g.mu.Unlock()
	left, journey := g.main, g.journey
	if left == nil {
		return nil
	}
	return func() {
		left.call(func(tx *region.Tx) {
			g.mu.Lock()
			gone := g.journey == journey
			if gone {
				g.main, g.journey, g.onlooker = nil, nil, true
			}
			g.mu.Unlock()
			if gone {
				g.lapse.Reset(lapseLimit)
				left.session.Abandon(tx)
			}
		})
	}
}

func (g *guest) isOnlooker() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.onlooker
}

// endIfOnlooker ends the guest's stay on this machine, but not its login.
func (g *guest) endIfOnlooker() {
	if g.isOnlooker() {
		g.end(vanished, "")
	}
}

// show gives a viewer just those regions of a sight that run here.
func (h *Host) show(ctx context.Context, s sight) (p prospect, err error) {
	wanted := slices.DeleteFunc(s.Regions, func(id uuid.UUID) bool {
		_, leased := h.regions.state(id)
		return !leased
	})
	g := h.guest(s.Agent.ID)
	if g == nil && len(wanted) > 0 && h.config.Presence.Verify(ctx, s.Agent) == nil {
		g, _, err = h.guestFor(ctx, travel.Arrival{Agent: s.Agent, Appearance: &agent.Appearance{}}, s.From)
	}
	if g == nil || g.client.Agent.SessionID != s.Agent.SessionID {
		return p, err
	}
	g.arranging.Lock()
	defer g.arranging.Unlock()
	if !g.isOnlooker() {
		return prospect{Early: true}, nil
	}
	g.client.SetOutlook(s.Outlook)
	g.dropAllBut(wanted)
	for _, id := range wanted {
		if g.link(id) == nil {
			if _, err := g.open(ctx, id, g.sparePort); err != nil {
				g.logUnseen(err)
			}
		}
	}
	links, _ := g.allLinks()
	if len(links) > 0 {
		g.lapse.Reset(lapseLimit)
	}
	for _, l := range links {
		switch {
		case !slices.Contains(wanted, l.info.ID): // a teleport's destination
		case l.session.Circuit() == nil:
			p.Offers = append(p.Offers, l.ticket())
		default:
			p.Exits = append(p.Exits, l.info)
		}
	}
	return p, nil
}

// lookAfar has the other machines show just the given neighbours. The arranging lock is held.
func (g *guest) lookAfar(main *link, regions []uuid.UUID) {
	if g.host.config.Cluster.Alone() {
		return
	}
	g.stopLookingAfar()
	ctx, stop := context.WithCancel(g.life)
	g.stopLookingAfar = stop
	contain.Go(func() { g.repeatSight(ctx, main, regions) })
}

func (g *guest) repeatSight(ctx context.Context, main *link, regions []uuid.UUID) {
	offered := map[string]bool{} // by seed URL
	whole := time.Now()          // when every region was last accounted for
	for rounds := time.Tick(sightInterval); g.standsAt(main); {
		prospects, err := g.host.machines.showing.CallOthers(ctx, sight{g.client.Agent, g.asOrigin(), regions, g.client.Outlook()})
		all := merge(prospects)
		if ctx.Err() != nil {
			return
		}
		for _, ticket := range all.Offers {
			if !offered[ticket.SeedURL] {
				offered[ticket.SeedURL] = true
				main.session.OfferNeighbour(ticket)
			}
		}
		g.mu.Lock()
		g.farExits = all.Exits
		g.mu.Unlock()
		g.markExits()
		switch {
		case err == nil && !all.Early && len(regions) == 0:
			return
		case len(all.Offers)+len(all.Exits) == len(regions):
			whole = time.Now()
		case time.Since(whole) > borderRest: // its machine may have died, and the region may start here
			g.lookAround()
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-rounds:
		}
	}
}

func merge(prospects []prospect) (all prospect) {
	for _, p := range prospects {
		all = prospect{append(all.Offers, p.Offers...), append(all.Exits, p.Exits...), all.Early || p.Early}
	}
	return all
}

// endSight tells the other machines that the viewer is to see nothing more.
func (g *guest) endSight() {
	// An onlooker that is not told lapses.
	_, _ = g.host.machines.showing.CallOthers(context.Background(), sight{Agent: g.client.Agent})
}
