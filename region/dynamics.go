package region

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

// MassUnit is the kilograms in the unit that scripts and prims' details reckon mass and force by.
const MassUnit = 100

// The bits of a prim's AxisLocks.
const (
	LockX uint8 = 2 << iota
	LockY
	LockZ
)

// Dynamics is how an object moves by itself, beside its root's Details. It is stored with the object.
type Dynamics struct {
	// Drive's Lift, Force, Torque and Locked follow from the root's Details.
	Drive     physics.Drive `json:",omitzero"`
	Keyframes Keyframes     `json:",omitzero"`
	// BlockGrab forbids dragging by the root, and BlockAllGrabs by any prim.
	BlockGrab, BlockAllGrabs bool `json:",omitzero"`
	// DieAtEdge deletes the object where it would stop at the edge of the world, unless it is ridden.
	DieAtEdge bool `json:",omitzero"`
}

var noDynamics Dynamics

// Dynamics returns an object's dynamics, to read only.
func (tx *Tx) Dynamics(o *prim.Object) *Dynamics {
	if m := tx.slotOf(o).mover; m != nil {
		return &m.Dynamics
	}
	return &noDynamics
}

// Steer changes an object's dynamics, or its root's Buoyancy, Force, Torque or AxisLocks. Every
// number that edit sets must be finite. A worn object's drive acts on its wearer.
func (tx *Tx) Steer(o *prim.Object, edit func(*Dynamics)) {
	m := tx.moverOf(o)
	edit(&m.Dynamics)
	m.drive()
	if body := tx.slotOf(o).body; body != nil {
		tx.physics.Wake(body)
	}
	tx.enlist(m)
	tx.saveSometime(m)
}

// drive returns the mover's drive, with what follows from its root's details.
func (m *mover) drive() *physics.Drive {
	d, details := &m.Drive, m.object.Root().Details()
	d.Lift = 1 - details.Gravity*(1-details.Buoyancy)
	d.Force, d.Torque = details.Force.Mul(MassUnit), details.Torque.Mul(MassUnit)
	d.Locked = [3]bool{details.AxisLocks&LockX != 0, details.AxisLocks&LockY != 0, details.AxisLocks&LockZ != 0}
	return d
}

func (tx *Tx) packDynamics(o *prim.Object) {
	if tx.Holds(o) && tx.slotOf(o).mover != nil {
		tx.Dynamics(o).Pack(o)
	}
}

// Pack stores dynamics in an object.
func (d *Dynamics) Pack(o *prim.Object) {
	if packed, err := json.Marshal(d); err == nil {
		// Without its own, an object would become the vehicle that it was in OpenSimulator again.
		if o.Dynamics = string(packed); o.Dynamics == "{}" && o.ForeignVehicle().Kind == physics.NoVehicle {
			o.Dynamics = ""
		}
	}
}

// PackedDynamics returns the dynamics that are stored in an object, and whether it has any. It drops
// what cannot be read, which only an archive or another grid can have brought.
func PackedDynamics(o *prim.Object) (Dynamics, bool) {
	if o.Dynamics == "" {
		vehicle := o.ForeignVehicle()
		return Dynamics{Drive: physics.Drive{Vehicle: vehicle}}, vehicle.Kind != physics.NoVehicle
	}
	var d Dynamics
	if json.Unmarshal([]byte(o.Dynamics), &d) != nil || !d.Keyframes.valid() {
		return Dynamics{}, false
	}
	return d, true
}

func (tx *Tx) unpackDynamics(o *prim.Object, cause Cause) {
	d, has := PackedDynamics(o)
	if !has && (!o.Attachment.Worn || o.Root().Details().Buoyancy == 0) {
		return
	}
	if cause == Rezzed || cause == Reworn || o.Attachment.Worn { // its goals were somewhere else
		d.Drive.Target, d.Drive.Aim = physics.Target{}, physics.Aim{}
		d.Drive.Vehicle.LinearMotor.Grip, d.Drive.Vehicle.AngularMotor.Grip = 0, 0
	}
	m := tx.moverOf(o)
	m.Dynamics = d
	m.drive()
	tx.enlist(m)
}

// Mass returns what an object weighs, in kilograms, and where its centre of mass is.
func (tx *Tx) Mass(o *prim.Object) (float32, mgl32.Vec3) {
	if wearer := tx.Wearer(o); wearer != nil {
		return wearer.Mass(), wearer.Position()
	}
	if body := tx.refreshBody(o); body != nil {
		return tx.physics.Mass(body)
	}
	return 0, o.Position
}

// Mass is in kilograms.
func (a *Avatar) Mass() float32 { return a.body.Mass() }

// Push gives a physical object, or the wearer of a worn one, an impulse and an angular impulse,
// in kilograms and along the region's axes.
func (tx *Tx) Push(o *prim.Object, impulse, angular mgl32.Vec3) {
	if wearer := tx.Wearer(o); wearer != nil {
		tx.PushAvatar(wearer, impulse)
	} else if body := tx.refreshBody(o); body != nil && o.Is(prim.Physical) && !tx.moverOf(o).held() {
		tx.physics.Push(body, impulse, angular)
		o.Velocity, _, o.Root().Spin = body.Motion()
	}
}

// Launch gives a physical object a finite velocity and spin.
func (tx *Tx) Launch(o *prim.Object, velocity, spin mgl32.Vec3) {
	if o.Is(prim.Physical) && !o.Attachment.Worn && !tx.moverOf(o).held() {
		o.Velocity, o.Root().Spin = velocity, spin
		tx.outdate(o, PrimMotion)
	}
}

// PushAvatar gives an impulse to an avatar that does not sit.
func (tx *Tx) PushAvatar(a *Avatar, impulse mgl32.Vec3) {
	if a.seat == nil && !a.SitsOnGround() && !a.departing {
		a.body.Push(impulse)
	}
}

// wornDrive returns what an avatar's attachments do to it, until the next call, or nil.
func (tx *Tx) wornDrive(a *Avatar) *physics.Drive {
	if tx.bodies.wornMovers == 0 {
		return nil
	}
	all := &tx.bodies.wornDrive
	*all = physics.Drive{}
	for _, o := range tx.Attachments(a) {
		if m := tx.slotOf(o).mover; m != nil {
			all.Wear(&m.Drive, a.rotation)
		}
	}
	if *all == (physics.Drive{}) {
		return nil
	}
	return all
}
