package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Drive is all that acts on a body besides what it touches. The zero Drive
// just falls. The caller owns it, and calls Wake after changing it.
type Drive struct {
	// Lift is the part of gravity that is cancelled: at 1 the body floats.
	Lift float32 `json:"-"`
	// Force and Torque are steady, in the body's own axes if local.
	Force, Torque           mgl32.Vec3 `json:"-"`
	LocalForce, LocalTorque bool       `json:",omitzero"`
	// Locked forbids turning about each of the body's own axes.
	Locked [3]bool `json:"-"`

	// Each of these is off while its Timescale is zero.
	Target Target `json:",omitzero"`
	Aim    Aim    `json:",omitzero"`
	Hover  Hover  `json:",omitzero"`
	// Grab overrules Target and Hover, and stills the body's spin.
	Grab Target `json:"-"`

	Vehicle Vehicle `json:",omitzero"`
}

// A Target draws a body's origin to a point. A Timescale is the seconds in
// which the way still to go falls to 1/e.
type Target struct {
	Position  mgl32.Vec3
	Timescale float32
}

// An Aim turns a body to a rotation.
type Aim struct {
	Rotation  mgl32.Quat
	Timescale float32
}

// A Hover holds a body at a height above the ground, or the water if higher.
type Hover struct {
	Height, Timescale float32
	OverWater         bool
	OnlyUp            bool // above the height, it falls
}

// gravity is what Lift leaves of it, in m/s².
func (d *Drive) gravity() float64 { return Gravity * (1 - clamp(float64(d.Lift), -100, 100)) }

func (d *Drive) freeAxes() vec {
	free := func(axis int) float64 {
		if d.Locked[axis] {
			return 0
		}
		return 1
	}
	return vec{free(0), free(1), free(2)}
}

// closed returns the part of a gap that closes in dt at a rate, per second.
func closed(rate, dt float64) float64 { return -math.Expm1(-rate * dt) }

// closingSpeed turns a gap into the speed that closes it on a timescale.
func closingSpeed(timescale float32, dt float64) float64 {
	return closed(1/float64(timescale), dt) / dt
}

func (t Target) velocity(from vec, dt float64) vec {
	return bounded(t.Position).sub(from).scale(closingSpeed(t.Timescale, dt))
}

func (w *World) hoverSpeed(h Hover, at vec, dt float64) (speed float64, hovers bool) {
	if !(h.Timescale > 0) {
		return 0, false
	}
	floor := w.groundHeight(at)
	if h.OverWater {
		floor = max(floor, float64(w.WaterHeight))
	}
	below := floor + clamp(float64(h.Height), -farthest, farthest) - at.z
	return clamp(below*closingSpeed(h.Timescale, dt), -MaxSpeed, MaxSpeed), !h.OnlyUp || below > -margin
}

// applyDrive sets b's velocity and acceleration for a step of dt.
func (w *World) applyDrive(b *Body, inverseInertia *matrix, dt float64) {
	r, d := b.rigid, b.rigid.drive
	force, torque := finite(d.Force), finite(d.Torque)
	if d.LocalForce {
		force = b.rotation.rotate(force)
	}
	if d.LocalTorque {
		torque = b.rotation.rotate(torque)
	}
	r.acceleration = vec{z: -d.gravity()}.along(force, 1/r.mass).limit(MaxSpeed / dt)
	r.torque = inverseInertia.apply(torque).limit(MaxSpin / dt)
	r.grip, r.seeking = 1, false
	before := r.velocity
	if d.Vehicle.Kind != NoVehicle {
		w.applyVehicle(b, inverseInertia, dt)
	}
	target := d.Target
	if d.Grab.Timescale > 0 {
		target, r.spin = d.Grab, r.spin.scale(1-closed(5, dt))
	}
	const arrived = 0.001 // metres or radians a second
	if target.Timescale > 0 {
		r.velocity, r.acceleration = target.velocity(b.position, dt), vec{}
		r.seeking = r.seeking || r.velocity.length() > arrived
	} else if speed, hovers := w.hoverSpeed(d.Hover, b.position, dt); hovers {
		r.velocity.z, r.acceleration.z = speed, 0
		r.seeking = r.seeking || math.Abs(speed) > arrived
	}
	if d.Aim.Timescale > 0 {
		r.spin = b.rotation.turnTo(widenQuat(d.Aim.Rotation)).scale(closingSpeed(d.Aim.Timescale, dt))
	}
	if d.Locked != [3]bool{} {
		r.spin = b.rotation.rotate(b.rotation.inverse().rotate(r.spin).times(d.freeAxes()))
	}
	r.seeking = r.seeking || d.Aim.Timescale > 0 && r.spin.length() > arrived
	r.velocity, r.spin = r.velocity.limit(MaxSpeed), r.spin.limit(MaxSpin)
	r.coasting = r.velocity == before && r.velocity.squared() < 0.99*MaxSpeed*MaxSpeed
}
