package prim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
)

// A Prim is one shape of an object. What few prims use is kept apart, in Details.
type Prim struct {
	Object  *Object
	ID      uuid.UUID
	LocalID uint32 // names it to viewers; the region gives it, and it lasts through restarts

	Name, Description string
	Permissions       permission.Set
	CreatorData       string // for a creator on another grid: "home URL;name"
	CreatedAt         int64  // Unix seconds

	// Offset and Rotation are relative to the root, whose own are zero and the identity.
	Offset   mgl32.Vec3
	Rotation mgl32.Quat
	Scale    mgl32.Vec3 // metres
	Spin     mgl32.Vec3 // radians a second; only viewers turn a prim that is not physical

	Shape        Shape
	Material     Material
	PhysicsShape PhysicsShape
	ClickAction  uint8
	// Handles is set by the prim's running scripts, and is not stored.
	Handles Handles
	Texture TextureEntry
	Extra   ExtraParams

	Contents       []Item // sorted by name; change them with AddItem, UpdateItem and RemoveItem
	ContentsSerial uint16 // rises with each change, so that viewers fetch the list again

	details *Details // nil for the defaults; shared between clones, so never written to
	update  string   // what Update last returned
}

// Material decides a prim's collision sounds, and its first friction and restitution.
type Material uint8

// Wood is what new prims are made of.
const Wood Material = 3

// The friction and restitution of stone, metal, glass, wood, flesh, plastic, rubber and light.
var materials = [...][2]float32{{0.8, 0.4}, {0.3, 0.4}, {0.2, 0.7}, {0.6, 0.5}, {0.9, 0.3}, {0.4, 0.7}, {0.9, 0.95}, {0, 0}}

// SetMaterial also sets the friction and restitution, and reports whether anything changed. An
// unknown material changes nothing.
func (p *Prim) SetMaterial(m Material) bool {
	if d := p.Details(); int(m) >= len(materials) || m == p.Material && materials[m] == [2]float32{d.Friction, d.Restitution} {
		return false
	}
	p.Material = m
	p.EditDetails(func(d *Details) { d.Friction, d.Restitution = materials[m][0], materials[m][1] })
	return true
}

// PhysicsShape says how a prim collides.
type PhysicsShape uint8

// The ways to collide.
const (
	CollideAsPrim PhysicsShape = iota
	CollideNever
	CollideAsHull
)

// Handles are the things that a prim's scripts listen for, with the bits that viewers use.
type Handles uint16

// What scripts listen for.
const (
	HandlesTouch Handles = 1 << 7
	HandlesMoney Handles = 1 << 9
)

// IsRoot reports whether the prim is its object's first.
func (p *Prim) IsRoot() bool { return p == p.Object.Root() }

// ShowsTo is false for a part of someone else's HUD, and for nil, so that it can take the result of a lookup.
func (p *Prim) ShowsTo(who uuid.UUID) bool { return p != nil && p.Object.ShowsTo(who) }

// LinkNumber is 0 for a lone prim; in a link set the root is 1.
func (p *Prim) LinkNumber() int {
	if len(p.Object.Prims) == 1 {
		return 0
	}
	return slices.Index(p.Object.Prims, p) + 1
}

// Details are the properties that most prims leave alone.
type Details struct {
	Text      string   // floats above the prim
	TextColor [4]uint8 // red, green, blue, opacity

	SitName, TouchName   string
	SitPosition          mgl32.Vec3 // there is a sit target if this is not zero or SitRotation not the identity
	SitRotation          mgl32.Quat
	CameraEye, CameraAt  mgl32.Vec3
	ForceMouselook       bool   // of whoever sits
	SitFlags             uint8  // those of scripts' SIT_FLAG_ bits that differ from a new prim's
	TextureAnimation     string // packed as on the wire
	Particles            string // packed as on the wire
	MediaURL             string // the version of its media, and who made that
	Overrides            Overrides
	Sound                Sound // the one that loops
	CollisionSound       uuid.UUID
	CollisionSoundVolume float32

	Density, Friction, Restitution, Gravity float32 // kg/m³; two ratios; a multiplier
	Buoyancy                                float32
	Force, Torque                           mgl32.Vec3
	AxisLocks                               uint8

	PassTouches, PassCollisions bool
	AllowDrop                   bool // anyone may put in items other than scripts
	ScriptPin                   int32
	Category                    uint32
	PayPrices                   [5]int32

	// ScriptData is whatever the script engine keeps with the prim, such as link set data.
	ScriptData string

	media                   string // in OpenSimulator's form
	unknown, unknownInShape string // XML elements that this version does not understand
}

// SitScriptedOnly, in SitFlags, lets only a script seat someone on the prim.
const SitScriptedOnly = 0x4

// A Sound is played from a prim.
type Sound struct {
	ID           uuid.UUID
	Gain, Radius float32
	Flags        uint8
	Queueing     bool
}

var defaultDetails = Details{
	TextColor: [4]uint8{3: 255}, SitRotation: mgl32.QuatIdent(),
	Density: 1000, Friction: 0.6, Restitution: 0.5, Gravity: 1,
	PayPrices: [5]int32{-2, -2, -2, -2, -2},
}

// Details returns the prim's details, to read only.
func (p *Prim) Details() *Details {
	if p.details == nil {
		return &defaultDetails
	}
	return p.details
}

// EditDetails changes the prim's details.
func (p *Prim) EditDetails(edit func(*Details)) {
	details := *p.Details()
	edit(&details)
	p.setDetails(details)
}

func (p *Prim) setDetails(details Details) {
	if p.details = nil; details != defaultDetails {
		p.details = new(details)
	}
}

// HasSitTarget reports whether a script has said where an avatar sits.
func (d *Details) HasSitTarget() bool {
	return d.SitPosition != mgl32.Vec3{} || d.SitRotation != mgl32.QuatIdent()
}
