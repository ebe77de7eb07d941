package host

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region/session"
)

// A guest is one login for as long as it is on this host, with its links to regions.
type guest struct {
	host   *Host
	client *session.Client
	escort travel.Escort // nil unless the login came from another grid
	// life ends when the guest begins to leave, and ended is closed once it is gone.
	life    context.Context
	endLife context.CancelFunc
	ending  sync.Once
	ended   chan struct{}

	// arranging is held while links are opened and closed, which waits for regions.
	arranging       sync.Mutex
	seed            string             // for the link that is being opened, if another grid has chosen it
	stopLookingAfar context.CancelFunc // guarded by arranging
	lapse           *time.Timer

	// mu is never held while waiting. It also guards the fields of the links that change.
	mu            sync.Mutex
	links         map[uuid.UUID]*link
	main          *link           // where the avatar is; nil before it first arrives
	journey       *journey        // nil unless a teleport or crossing is under way
	settledAbroad <-chan struct{} // the ticket's, once another grid has the avatar
	viewer        netip.Addr      // where the first circuit came from
	// onlooker means that the avatar is on another machine.
	onlooker bool
	farExits []atlas.Region // the neighbours that other machines show
	// shortOfPorts means that some neighbour is not shown until a port is free.
	shortOfPorts bool

	// nextPort has ports used in turn, so that a viewer has as long as possible to forget each one's
	// last region. The ports' mu guards it.
	nextPort int
}

// An origin is what is known of a guest before it comes. Only the exported fields pass between machines.
type origin struct {
	escort travel.Escort
	// Onlooker means that the avatar is on another machine, which has seen its viewer at Viewer.
	Onlooker bool
	Viewer   netip.Addr
	Habits   session.Habits // only with a hand-over
}

// asOrigin describes the guest to another machine.
func (g *guest) asOrigin() origin {
	g.mu.Lock()
	defer g.mu.Unlock()
	return origin{Onlooker: true, Viewer: g.viewer}
}

func newGuest(h *Host, client *session.Client, from origin) *guest {
	g := &guest{host: h, client: client, ended: make(chan struct{}), links: map[uuid.UUID]*link{}}
	g.escort, g.onlooker, g.viewer = from.escort, from.Onlooker, from.Viewer
	g.stopLookingAfar, g.lapse = func() {}, contain.AfterFunc(lapseLimit, g.endIfOnlooker)
	g.life, g.endLife = context.WithCancel(context.Background())
	return g
}

func (g *guest) link(regionID uuid.UUID) *link {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.links[regionID]
}

func (g *guest) allLinks() (all []*link, main *link) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.links)), g.main
}
