// Package host runs regions in this process and admits viewers to them. It wakes a region when it is
// needed and lets it sleep, gives each viewer's circuits their ports, and carries out travel.
package host

import (
	"context"
	"errors"
	"net/netip"
	"sync"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/wardrobe"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	errClosing  = agent.Refusal("The server of that region is shutting down.")
	errArriving = agent.Refusal("You are arriving already.")
)

// Config is what a Host works with.
type Config struct {
	Atlas    *atlas.Directory
	Accounts *account.Service
	Presence *presence.Service
	Wardrobe *wardrobe.Service
	Building *building.Service
	Cluster  *cluster.Cluster
	Caps     *caps.Server
	Router   *session.Router
	Border   travel.Border
	// Affiliation reads someone's groups.
	Affiliation func(ctx context.Context, agentID uuid.UUID) (agent.Affiliation, error)

	// Sockets are the viewers' UDP ports. The host closes them.
	Sockets []lludp.Socket
	// Reach returns this server's IPv4 address and base URL, as a viewer at an address can use them.
	Reach func(viewer netip.Addr) (ip netip.Addr, baseURL string)
	// Load builds a region, which does not run yet, from what is stored of it.
	Load func(ctx context.Context, info atlas.Region) (*region.Region, error)
}

// A Host is safe for concurrent use.
type Host struct {
	config   Config
	regions  *regions
	ports    *ports
	mover    *travel.Mover
	machines machines
	convoys  convoys

	mu      sync.Mutex
	guests  map[uuid.UUID]*guest
	closing bool
}

// New starts to listen on the sockets. The router must be complete before the first Expect or Hold.
func New(config Config, registerer prometheus.Registerer) *Host {
	h := &Host{
		config: config, guests: map[uuid.UUID]*guest{},
		regions: newRegions(config, registerer), ports: newPorts(config.Sockets, registerer),
	}
	config.Router.OnRegion = append(config.Router.OnRegion, h.ports.catchUp)
	h.mover = travel.NewMover(h, registerer)
	h.defineMethods(config.Cluster)
	h.defineConvoys(config.Cluster)
	return h
}

func (h *Host) guest(agentID uuid.UUID) *guest {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.guests[agentID]
}

// Session returns an agent's session with the region that its avatar is in, or nil.
func (h *Host) Session(agentID uuid.UUID) *session.Session {
	if g := h.guest(agentID); g != nil && g.life.Err() == nil {
		return g.client.Main()
	}
	return nil
}

// Client returns an agent's login if it is on this machine, or looks in from another, and otherwise nil.
func (h *Host) Client(agentID uuid.UUID) *session.Client {
	if g := h.guest(agentID); g != nil {
		return g.client
	}
	return nil
}

// SessionIn returns an agent's session with a region, which it may only be looking into, or nil.
func (h *Host) SessionIn(agentID, regionID uuid.UUID) *session.Session {
	if g := h.guest(agentID); g != nil {
		if l := g.link(regionID); l != nil {
			return l.session
		}
	}
	return nil
}

// Close tells every viewer why it is logged out, saves everything, and closes the sockets.
func (h *Host) Close(ctx context.Context, reason string) error {
	h.mu.Lock()
	h.closing = true
	var endings []<-chan struct{}
	for _, g := range h.guests {
		endings = append(endings, g.end(kicked, reason))
	}
	h.mu.Unlock()
	for _, ended := range endings {
		select {
		case <-ended:
		case <-ctx.Done():
		}
	}
	return errors.Join(ctx.Err(), h.regions.close(context.WithoutCancel(ctx)), h.ports.close())
}
