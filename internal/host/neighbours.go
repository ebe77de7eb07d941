package host

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
)

// lookAround shows the viewer the regions beside the one that its avatar is in, and no others.
func (g *guest) lookAround() {
	g.arranging.Lock()
	defer g.arranging.Unlock()
	_, main := g.allLinks()
	if !g.standsAt(main) {
		return
	}
	neighbours, err := g.host.config.Atlas.Neighbours(g.life, main.info)
	if err != nil {
		g.logUnseen(err)
		return
	}
	var wanted, afar []uuid.UUID
	for _, neighbour := range neighbours {
		wanted = append(wanted, neighbour.ID)
	}
	g.dropAllBut(wanted)
	for _, id := range wanted {
		if g.link(id) != nil || !g.standsAt(main) {
			continue
		}
		if l, err := g.open(g.life, id, g.sparePort); errors.Is(err, errElsewhere) {
			afar = append(afar, id)
		} else if err != nil {
			g.logUnseen(err)
		} else {
			main.session.OfferNeighbour(l.ticket())
		}
	}
	g.lookAfar(main, afar)
	g.markExits()
}

// dropAllBut closes the idle links to other regions than those, and to any that will no longer have
// the guest. The arranging lock is held.
func (g *guest) dropAllBut(regions []uuid.UUID) {
	links, _ := g.allLinks()
	for _, l := range links {
		if !slices.Contains(regions, l.info.ID) || l.unwelcome.Load() {
			g.dropIdle(l)
		}
	}
}

// standsAt reports whether the avatar is at a link, and its viewer knows that.
func (g *guest) standsAt(l *link) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return l != nil && g.main == l && l.settled && g.life.Err() == nil
}

// sparePort lends a port to a neighbour, but keeps one for the next teleport.
func (g *guest) sparePort(_ context.Context, l *link) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.host.ports.lend(l, 1) != nil {
		g.shortOfPorts = true
		return errNoPort
	}
	return nil
}

func (g *guest) logUnseen(err error) {
	if _, refused := agent.Explain(err); !refused && !errors.Is(err, errNoPort) && !errors.Is(err, context.Canceled) && g.life.Err() == nil {
		slog.Error("a neighbouring region cannot be shown", "agent", g.client.Agent.ID, "error", err)
	}
}

// drop closes the link of a neighbour whose circuit has ended.
func (g *guest) drop(l *link) {
	g.arranging.Lock()
	defer g.arranging.Unlock()
	g.dropIdle(l)
	g.markExits()
}

// dropIdle closes a link unless the avatar is there or on its way. The arranging lock is held.
func (g *guest) dropIdle(l *link) {
	g.mu.Lock()
	idle := l != g.main && l.expected == nil
	g.mu.Unlock()
	if idle && l.close() {
		l.dismiss()
		l.release()
	}
}

// markExits lets the avatar walk into the neighbours that its viewer has a circuit to.
func (g *guest) markExits() {
	_, main := g.allLinks()
	if !g.standsAt(main) {
		return
	}
	main.call(func(tx *region.Tx) {
		a := main.session.Avatar(tx)
		if a == nil {
			return
		}
		links, _ := g.allLinks()
		g.mu.Lock()
		a.Exits = slices.Clone(g.farExits)
		g.mu.Unlock()
		for _, l := range links {
			if l != main && l.session.Circuit() != nil {
				a.Exits = append(a.Exits, l.info)
			}
		}
	})
}
