package physics

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// characterDensity is in kilograms for each metre of height.
	characterDensity = 65
	// The seconds in which the speed from a push falls to 1/e, and the speed at which it is gone.
	groundDrag, airDrag, leastDrift = 0.3, 2, 0.2
)

// Mass is in kilograms.
func (c *Character) Mass() float32 { return characterDensity * c.Height }

// OnGround reports whether c stands on the ground itself.
func (c *Character) OnGround() bool { return c.Grounded && c.floor == nil }

// Push gives c an impulse, which its next move takes up.
func (c *Character) Push(impulse mgl32.Vec3) {
	c.drift = c.drift.along(finite(impulse), 1/float64(c.Mass())).limit(MaxSpeed)
}

// Wear adds to the Drive of an Intent what a character that is turned so gets from another. Forces
// add up, and of the rest the first counts.
func (d *Drive) Wear(other *Drive, rotation mgl32.Quat) {
	force := other.Force
	if other.LocalForce {
		force = rotation.Rotate(force)
	}
	d.Force, d.Lift = d.Force.Add(force), cmp.Or(d.Lift, other.Lift)
	d.Target, d.Hover = cmp.Or(d.Target, other.Target), cmp.Or(d.Hover, other.Hover)
}

// drive makes of an intent what its Drive and the pushes so far have c do.
func (w *World) drive(c *Character, intent *Intent, dt float64) {
	if d := intent.Drive; d != nil {
		at := widen(c.Position)
		c.Push(d.Force.Mul(float32(dt)))
		switch speed, hovers := w.hoverSpeed(d.Hover, at, dt); {
		case d.Target.Timescale > 0:
			intent.Flying, intent.Velocity = true, d.Target.velocity(at, dt).limit(MaxSpeed).narrow()
		case hovers:
			intent.Flying, intent.Velocity[2] = true, float32(speed)
		case !intent.Flying && (!c.Grounded || d.Lift > 1):
			c.drift.z += Gravity * clamp(float64(d.Lift), -100, 100) * dt
		}
	}
	if c.drift == (vec{}) {
		return
	}
	drag := float64(airDrag)
	if !intent.Flying { // gravity takes over what goes up or down
		if c.Grounded && c.drift.z > Gravity*dt {
			intent.JumpSpeed += float32(c.drift.z)
		} else if c.Grounded {
			drag = groundDrag
		} else {
			c.Velocity[2] = min(c.Velocity[2]+float32(c.drift.z), MaxSpeed)
		}
		c.drift.z = 0
	}
	intent.Velocity = intent.Velocity.Add(c.drift.narrow())
	if c.drift = c.drift.scale(1 - closed(1/drag, dt)); c.drift.length() < leastDrift && intent.Drive == nil {
		c.drift = vec{}
	}
}

// Pierce returns where a segment that starts outside c enters it.
func (c *Character) Pierce(from, to mgl32.Vec3) (Hit, bool) {
	start, at := bounded(from), widen(c.Position)
	travel, half := bounded(to).sub(start).limit(maxRay), max(float64(c.Height)/2-bodyRadius, 0)
	if bounds := boxAround(at).grown(half + bodyRadius).pack(); !bounds.crossedBy(start, travel) {
		return Hit{}, false
	}
	fraction, g, hit := approach(&convex{points: []vec{start}}, &convex{[]vec{at.along(up, -half), at.along(up, half)}, bodyRadius}, travel, 0)
	return Hit{Point: start.along(travel, fraction).narrow(), Normal: g.normal.narrow(), Distance: float32(fraction * travel.length())}, hit && (fraction > 0 || g.distance >= 0)
}
