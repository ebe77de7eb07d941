package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// maxImpulse is in scripts' units of mass, times metres a second.
	maxImpulse = 20_000
	// maxForce keeps forces finite when they are turned into newtons.
	maxForce = 1e12
	// leastTimescale is two of Second Life's frames, in seconds.
	leastTimescale = 2.0 / 45
	// pushReach is where a push starts to fade, in metres.
	pushReach = 17
)

func defineForces(l functions) {
	steady := func(name string, edit func(call, *prim.Details, *physics.Drive)) {
		defineSteering(l, name, func(c call, d *region.Dynamics) {
			c.object().Root().EditDetails(func(details *prim.Details) { edit(c, details, &d.Drive) })
		})
	}
	steady("llSetBuoyancy", func(c call, d *prim.Details, _ *physics.Drive) { d.Buoyancy = mgl32.Clamp(c.Float(0), -100, 100) })
	steady("llSetForce", func(c call, d *prim.Details, drive *physics.Drive) {
		d.Force, drive.LocalForce = atMost(c.Vector(0), maxForce), c.Bool(1)
	})
	steady("llSetTorque", func(c call, d *prim.Details, drive *physics.Drive) {
		d.Torque, drive.LocalTorque = atMost(c.Vector(0), maxForce), c.Bool(1)
	})
	steady("llSetForceAndTorque", func(c call, d *prim.Details, drive *physics.Drive) {
		d.Force, d.Torque = atMost(c.Vector(0), maxForce), atMost(c.Vector(1), maxForce)
		drive.LocalForce, drive.LocalTorque = c.Bool(2), c.Bool(2)
	})
	l.Vector("llGetForce", func(c call) mgl32.Vec3 { return c.object().Root().Details().Force })
	l.Vector("llGetTorque", func(c call) mgl32.Vec3 { return c.object().Root().Details().Torque })
	l.Vector("llGetAccel", func(c call) mgl32.Vec3 { return c.tx.MotionOf(c.object().Root()).Acceleration })
	l.Float("llGetEnergy", func(call) float32 { return 1 }) // nothing here uses it up
	defineImpulses(l)
	defineGuidance(l)
	defineMass(l)
}

// finiteArguments reports whether no argument holds NaN or an infinity, and complains if one does.
func (c call) finiteArguments() bool {
	for i := range c.Count() {
		var numbers mgl32.Vec4
		switch c.Type(i) {
		case lsl.TypeFloat:
			numbers[0] = c.Float(i)
		case lsl.TypeVector:
			numbers = c.Vector(i).Vec4(0)
		case lsl.TypeRotation:
			numbers = c.Rotation(i).V.Vec4(c.Rotation(i).W)
		}
		if !prim.Finite(numbers[:]...) {
			c.Complain(c.Function().Name + " was given a number that is not finite, and did nothing.")
			return false
		}
	}
	return true
}

func defineFinite(l functions, name string, f func(call)) {
	l.Void(name, func(c call) {
		if c.finiteArguments() {
			f(c)
		}
	})
}

// defineSteering defines a function that changes its object's dynamics.
func defineSteering(l functions, name string, edit func(call, *region.Dynamics)) {
	defineFinite(l, name, func(c call) { c.tx.Steer(c.object(), func(d *region.Dynamics) { edit(c, d) }) })
}

func atMost(v mgl32.Vec3, length float64) mgl32.Vec3 {
	if actual := math.Hypot(math.Hypot(float64(v[0]), float64(v[1])), float64(v[2])); actual > length {
		return v.Mul(float32(length / actual))
	}
	return v
}

// inRegionAxes reads the first argument, which the second says is along the object's own axes.
func (c call) inRegionAxes(limit float64) mgl32.Vec3 {
	v := atMost(c.Vector(0), limit)
	if _, rotation := c.pose(c.object().Root()); c.Bool(1) {
		return rotation.Rotate(v)
	}
	return v
}

func defineImpulses(l functions) {
	defineFinite(l, "llApplyImpulse", func(c call) {
		c.tx.Push(c.object(), c.inRegionAxes(maxImpulse).Mul(region.MassUnit), mgl32.Vec3{})
	})
	defineFinite(l, "llApplyRotationalImpulse", func(c call) {
		c.tx.Push(c.object(), mgl32.Vec3{}, c.inRegionAxes(maxForce).Mul(region.MassUnit))
	})
	defineFinite(l, "llSetVelocity", func(c call) {
		o, velocity := c.object(), c.inRegionAxes(physics.MaxSpeed)
		if wearer := c.tx.Wearer(o); wearer != nil {
			c.tx.PushAvatar(wearer, velocity.Sub(wearer.Velocity()).Mul(wearer.Mass()))
		} else {
			c.tx.Launch(o, velocity, o.Root().Spin)
		}
	})
	defineFinite(l, "llSetAngularVelocity", func(c call) { c.tx.Launch(c.object(), c.object().Velocity, c.inRegionAxes(physics.MaxSpin)) })
	defineFinite(l, "llPushObject", pushObject)
}

func pushObject(c call) {
	a, p := c.tx.Avatar(c.ID(0)), c.tx.Prim(c.ID(0))
	var at mgl32.Vec3
	var turn mgl32.Quat
	var owner = c.ID(0)
	switch {
	case a != nil:
		at, turn = a.Position(), a.Rotation()
	case p != nil && !p.Object.Attachment.Worn:
		at, turn, owner = p.Object.Position, p.Object.Rotation, p.Object.Owner()
	default:
		return
	}
	if owner != c.owner() && !c.tx.Land().MayPush(c.tx.Identify(c.owner()), at) {
		return
	}
	if !c.Bool(3) {
		turn = mgl32.QuatIdent()
	}
	fade := min(1, pushReach/at.Sub(c.rootPosition()).Len())
	scaled := func(i int) mgl32.Vec3 {
		return turn.Rotate(atMost(c.Vector(i), maxImpulse)).Mul(region.MassUnit * fade * fade * fade)
	}
	if a != nil {
		c.tx.PushAvatar(a, scaled(1))
	} else {
		c.tx.Push(p.Object, scaled(1), scaled(2))
	}
}

func defineGuidance(l functions) {
	defineSteering(l, "llMoveToTarget", func(c call, d *region.Dynamics) {
		if d.Drive.Target = (physics.Target{}); c.Float(1) > 0 {
			d.Drive.Target = physics.Target{Position: c.Vector(0), Timescale: max(c.Float(1), leastTimescale)}
		}
	})
	defineSteering(l, "llStopMoveToTarget", func(_ call, d *region.Dynamics) { d.Drive.Target = physics.Target{} })
	for name, onlyUp := range map[string]bool{"llSetHoverHeight": false, "llGroundRepel": true} {
		defineSteering(l, name, func(c call, d *region.Dynamics) {
			if d.Drive.Hover = (physics.Hover{}); c.Float(0) != 0 {
				d.Drive.Hover = physics.Hover{Height: c.Float(0), OverWater: c.Bool(1), Timescale: max(c.Float(2), leastTimescale), OnlyUp: onlyUp}
			}
		})
	}
	defineSteering(l, "llStopHover", func(_ call, d *region.Dynamics) { d.Drive.Hover = physics.Hover{} })
	defineFinite(l, "llRotLookAt", func(c call) { c.aim(prim.Unit(c.Rotation(0))) })
	defineFinite(l, "llLookAt", func(c call) {
		// The z axis points at the target, with the x axis below the horizon.
		way := atMost(c.Vector(0).Sub(c.position(c.prim)), 1)
		x, y, z := float64(way[0]), float64(way[1]), float64(way[2])
		c.aim(mgl32.QuatRotate(float32(math.Atan2(y, x)), mgl32.Vec3{0, 0, 1}).Mul(mgl32.QuatRotate(float32(math.Atan2(math.Hypot(x, y), z)), mgl32.Vec3{0, 1, 0})))
	})
	defineSteering(l, "llStopLookAt", func(_ call, d *region.Dynamics) { d.Drive.Aim = physics.Aim{} })
}

// aim turns a physical object in its own time. In any other it is llSetLocalRot.
func (c call) aim(rotation mgl32.Quat) {
	if !c.object().Is(prim.Physical) {
		c.setRotation(c.prim, rotation)
		return
	}
	c.tx.Steer(c.object(), func(d *region.Dynamics) {
		d.Drive.Aim = physics.Aim{Rotation: rotation, Timescale: max(c.Float(2), leastTimescale)}
	})
}

// patiently has the call made again in the next tick if physics could not answer it whole.
func (c call) patiently(ask func()) {
	if !c.tx.Wholly(ask) {
		c.askAgain()
	}
}

func (c call) askAgain() {
	c.script.Sleep(region.TickInterval)
	c.Again()
}

func defineMass(l functions) {
	weigh := func(c call, o *prim.Object) (mass float32, centre mgl32.Vec3) {
		c.Burn(100 * len(o.Prims))
		if o == c.object() && c.tx.AwaitsMesh(o) { // another's object could hold it up
			c.askAgain()
			return 0, o.Position
		}
		c.patiently(func() { mass, centre = c.tx.Mass(o) })
		return mass, centre
	}
	kilograms := func(c call, o *prim.Object) float32 {
		mass, _ := weigh(c, o)
		return mass
	}
	l.Float("llGetMassMKS", func(c call) float32 { return kilograms(c, c.object()) })
	l.Float("llGetMass", func(c call) float32 { return kilograms(c, c.object()) / region.MassUnit })
	l.Float("llGetObjectMass", func(c call) float32 {
		if a := c.tx.Avatar(c.ID(0)); a != nil {
			return a.Mass() / region.MassUnit
		} else if p := c.tx.Prim(c.ID(0)); p != nil {
			return kilograms(c, p.Object) / region.MassUnit
		}
		return 0
	})
	l.Vector("llGetCenterOfMass", func(c call) mgl32.Vec3 {
		_, centre := weigh(c, c.object())
		return centre
	})
}
