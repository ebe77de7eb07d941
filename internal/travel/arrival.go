// Package travel moves agents. A login, a teleport and a crossing all end in the same step: a
// destination is told to expect the agent, and answers with a ticket for the viewer.
package travel

import (
	"context"
	"net/netip"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/prim"
)

// Means is the way in which an agent comes to a region.
type Means uint8

// The means of travel.
const (
	ByLogin Means = iota
	ByTeleport
	ByCrossing
)

func (m Means) String() string { return [...]string{"login", "teleport", "crossing"}[m] }

// An Arrival is all that a destination needs to admit an agent.
type Arrival struct {
	Agent agent.Session
	Means Means
	Spot  atlas.Spot
	// From is the region that is left, if that is one of this grid's.
	From uuid.UUID
	// Direct marks a return or an invitation, to which a parcel's landing point does not apply.
	Direct bool
	// Appearance is nil at a login, where the destination takes the stored one.
	Appearance *agent.Appearance
	Velocity   mgl32.Vec3 // metres a second
	Flying     bool
	// Animations are those that the viewer itself has started.
	Animations []uuid.UUID
	// Attachments become the destination's. A resident who comes onto the grid gets the stored ones.
	Attachments []*prim.Object
}

// A Ticket tells a viewer where it is expected.
type Ticket struct {
	Region    atlas.Region
	Simulator netip.AddrPort // IPv4, as this viewer can reach it
	SeedURL   string
	// Precede, if set, gives the destination a head start with the circuit of a viewer that has yet
	// to be sent on. It may be left out. After its error, Await only withdraws the expectation.
	Precede func(ctx context.Context) error
	// Await returns nil on the destination's word that the avatar is there. After an error, as
	// when ctx ends, the destination no longer expects it.
	Await func(ctx context.Context) error
	// Settled, for another grid, is closed once the viewer must know that it is there. Until then it
	// would log out if it lost the region that it has left.
	Settled <-chan struct{}
}

// A Destination can be told to expect an agent.
type Destination interface {
	// Expect prepares a circuit and capabilities, which lapse if the viewer does not come.
	Expect(ctx context.Context, arrival Arrival) (Ticket, error)
}
