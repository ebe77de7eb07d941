package land

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

// MaxSpawnPoints is all that viewers have room for. More would crash them.
const MaxSpawnPoints = 16

// ErrSpawnPoints refuses one more spawn point to a telehub.
const ErrSpawnPoints = agent.Refusal("A telehub has at most 16 spawn points.")

// A Telehub is an object that receives the region's teleports, unless the estate allows direct ones.
type Telehub struct {
	Object uuid.UUID    `json:"object"`
	Spawns []mgl32.Vec3 `json:"spawns"` // where people appear, relative to the object
}

// Diverts reports whether a telehub, if there is one, applies to someone who is bound for a point.
func (l *Land) Diverts(who agent.Identity, to mgl32.Vec3) bool {
	return l.Estate.Flags&AllowDirectTeleport == 0 && !l.Empowers(who, l.At(to), agent.MaySetLanding)
}
