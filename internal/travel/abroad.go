package travel

import (
	"context"
	"net/netip"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
)

// Abroad finds places on other grids. Place and Address return atlas.ErrNotFound for what names none.
type Abroad interface {
	Place(ctx context.Context, who agent.Session, cell atlas.Cell, position, lookAt mgl32.Vec3) (Goal, error)
	Address(ctx context.Context, who agent.Session, typed string, position mgl32.Vec3) (Goal, error)
	Landmark(ctx context.Context, who agent.Session, landmark atlas.Landmark) (Goal, error)
	Home(ctx context.Context, visitor agent.Session) (Goal, error)
}

// A Border is told of everyone's movements, for the sake of those who come from other grids.
type Border interface {
	// Admit may refuse someone a region.
	Admit(ctx context.Context, who agent.Identity, region uuid.UUID) error
	// Left says that a login is no longer on this grid.
	Left(who agent.Session, wentAbroad bool)
}

// An Escort sees in one login that comes from another grid.
// Other grids know that login's secrets, so only its viewer's address tells who is knocking.
type Escort interface {
	// Vouch returns nil if the agent's own viewer is at an address.
	Vouch(ctx context.Context, viewer netip.Addr) error
	// Complete waits for the rest of the arrival, which another grid sends after the viewer.
	Complete(ctx context.Context) (Arrival, error)

	// Each of these is called at most once, in this order, and does not wait.
	Arrived()
	Settled() // the viewer knows that it is here
}
