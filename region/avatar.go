package region

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/physics"
)

// The heights, in metres, that a viewer may claim for a body.
const minHeight, maxHeight = 0.5, 3

// Aspects name the parts of an avatar that viewers are told of separately.
type Aspects uint8

// The aspects of an avatar.
const (
	AspectMotion Aspects = 1 << iota
	AspectAnimations
	AspectAppearance
	AspectOutline // name, size and seat
)

// An Avatar is an agent's body in one region. The region's goroutine owns all but its Helm.
type Avatar struct {
	agent.Identity
	LocalID uint32
	// Slot is a small number that no other avatar here has at the same time.
	Slot int
	Helm *Helm
	// Exits are the neighbours that it may walk into. Other borders stop it.
	Exits []atlas.Region
	// Puppet marks one that has no viewer, and so never leaves the region.
	Puppet bool
	// Patrons is that of its permission.Actor.
	Patrons map[uuid.UUID]bool
	// DisplayName is empty unless the agent has chosen one.
	DisplayName string
	// Language is that of the agent's viewer, such as "en", or empty if they do not share it.
	Language string

	body       physics.Character
	rotation   mgl32.Quat
	input      Input
	stride     stride
	animations animations
	reins      reins
	thaws      time.Time // until when it is frozen
	autopilot  autopilot
	appearance agent.Appearance
	seat       *Seat // nil unless it sits on an object
	// departing is set while a hand-over is under way. The body then ignores its helm.
	departing bool
	// touching is set while its pointer is down on something whose scripts wanted the touch.
	touching bool

	told    telling
	changes Aspects // since the last tick
}

// Position is the centre of the body, in metres from the region's corner.
func (a *Avatar) Position() mgl32.Vec3 { return a.body.Position }

// Velocity is in metres a second.
func (a *Avatar) Velocity() mgl32.Vec3 { return a.body.Velocity }

// Rotation turns east into the direction that the body faces.
func (a *Avatar) Rotation() mgl32.Quat { return a.rotation }

// Facing is the direction that the body faces.
func (a *Avatar) Facing() mgl32.Vec3 { return a.rotation.Rotate(mgl32.Vec3{1, 0, 0}) }

// Size is the body's box, in metres.
func (a *Avatar) Size() mgl32.Vec3 { return mgl32.Vec3{0.45, 0.6, a.body.Height} }

// Input is what the viewer asked for at the last tick.
func (a *Avatar) Input() Input { return a.input }

// Flying reports whether the avatar flies or hovers.
func (a *Avatar) Flying() bool { return a.input.Controls.Has(ControlFly) }

// Appearance is how the avatar looks and what it wears.
func (a *Avatar) Appearance() agent.Appearance { return a.appearance }

// Changes are the aspects that changed during this tick.
func (a *Avatar) Changes() Aspects { return a.changes }

// SpotOf returns where the avatar stands and which way it faces.
func (tx *Tx) SpotOf(a *Avatar) atlas.Spot {
	return atlas.Spot{Region: tx.Info().ID, Position: tx.Confine(a.Position()), LookAt: a.Facing()}
}

// Dress changes how an avatar looks. Its feet stay where they are.
func (tx *Tx) Dress(a *Avatar, appearance agent.Appearance) {
	a.appearance = appearance
	tx.roster.change(a, AspectAppearance)
	if height := bodyHeight(appearance); height != a.body.Height {
		a.body.Position[2] += (height - a.body.Height) / 2
		a.body.Height = height
		tx.roster.change(a, AspectOutline)
	}
}

// Reaffiliate follows a change to an avatar's groups, which may bring a new title or end its welcome.
func (tx *Tx) Reaffiliate(a *Avatar) {
	tx.roster.change(a, AspectOutline)
	tx.grounds.walkers[a.Slot].admitted = nil
}

func bodyHeight(appearance agent.Appearance) float32 {
	return mgl32.Clamp(appearance.Height, minHeight, maxHeight)
}

// Put stands an avatar at rest, inside the region and clear of the ground.
func (tx *Tx) Put(a *Avatar, position, lookAt mgl32.Vec3) {
	tx.unseat(a)
	tx.refreshBodies()
	a.autopilot = autopilot{}
	a.body.Position, a.body.Velocity = tx.Confine(position), mgl32.Vec3{}
	// Someone a hair above the floor stands on it, and does not fall and land.
	const hair = 0.1
	a.body.Position[2] -= hair
	if tx.physics.Place(&a.body); !a.body.Grounded {
		a.body.Position[2] += hair
	}
	if lookAt[0] != 0 || lookAt[1] != 0 {
		a.rotation = heading(lookAt)
		a.Helm.face(a.rotation)
	}
	tx.roster.change(a, AspectMotion)
}

// heading is the upright rotation that faces along direction.
func heading(direction mgl32.Vec3) mgl32.Quat {
	return mgl32.QuatRotate(float32(math.Atan2(float64(direction[1]), float64(direction[0]))), mgl32.Vec3{0, 0, 1})
}
