package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// VehicleKind chooses a vehicle's starting parameters. The values are LSL's.
type VehicleKind uint8

// The kinds of vehicle.
const (
	NoVehicle VehicleKind = iota
	Sled
	Car
	Boat
	Aeroplane
	Balloon
)

// VehicleFlags have LSL's values.
type VehicleFlags uint32

// The flags.
const (
	NoDeflectionUp VehicleFlags = 1 << iota
	LimitRollOnly
	HoverWaterOnly
	HoverTerrainOnly
	HoverGlobalHeight
	HoverUpOnly
	LimitMotorUp
	MouselookSteer
	MouselookBank
	CameraDecoupled
)

// A Vehicle is Second Life's vehicle model. In its Frame, x is forward, y left
// and z up. Timescales are in seconds, and efficiencies run from 0 to 1.
type Vehicle struct {
	Kind  VehicleKind
	Flags VehicleFlags
	Frame mgl32.Quat // relative to the body

	LinearFriction, AngularFriction     mgl32.Vec3 // a timescale for each axis
	LinearMotor, AngularMotor           Motor
	MotorOffset                         mgl32.Vec3 // from the centre of mass
	LinearDeflection, AngularDeflection Tendency
	Attraction, Hover                   Tendency
	Banking                             Tendency // a negative efficiency leans out of turns
	BankingMix                          float32  // how much banking needs speed
	HoverHeight, Buoyancy               float32

	// Gaze is where the driver looks in mouselook, and otherwise zero.
	Gaze mgl32.Vec3 `json:"-"`
}

// A Motor pulls a vehicle towards a velocity, with a grip that decays.
type Motor struct {
	Velocity         mgl32.Vec3
	Timescale, Decay float32
	Grip             float32
}

// Start sets the motor's velocity and renews its grip.
func (m *Motor) Start(velocity mgl32.Vec3) { m.Velocity, m.Grip = velocity, 1 }

func (m *Motor) runs() bool { return m.Grip > 0 && m.Velocity != mgl32.Vec3{} }

// A Tendency is how strongly and how soon a behaviour acts.
type Tendency struct{ Efficiency, Timescale float32 }

const (
	// never is the timescale from which hover and attraction are off.
	never = 300
	// The limits of a motor's velocity and decay.
	maxMotorSpeed, maxMotorSpin, maxDecay = 100, 4 * math.Pi, 120
	// fullBankingSpeed is where banking that needs speed has all its effect.
	fullBankingSpeed = 10
)

// NewVehicle returns the documented parameters of a kind. An unknown kind is NoVehicle.
func NewVehicle(kind VehicleKind) Vehicle {
	type v3 = mgl32.Vec3
	off := Tendency{0, 1000}
	motor := func(timescale, decay float32) Motor { return Motor{Timescale: timescale, Decay: decay} }
	var v Vehicle
	switch kind {
	case Sled:
		v = Vehicle{
			Flags: NoDeflectionUp | LimitRollOnly | LimitMotorUp, LinearFriction: v3{30, 1, 1000}, AngularFriction: v3{1000, 1000, 1000},
			LinearMotor: motor(1000, 120), AngularMotor: motor(1000, 120), LinearDeflection: Tendency{1, 1}, AngularDeflection: Tendency{0, 10},
			Attraction: Tendency{1, 1000}, Hover: Tendency{1, 10}, Banking: Tendency{0, 10}, BankingMix: 1,
		}
	case Car:
		v = Vehicle{
			Flags: NoDeflectionUp | LimitRollOnly | LimitMotorUp | HoverUpOnly, LinearFriction: v3{100, 2, 1000}, AngularFriction: v3{1000, 1000, 1000},
			LinearMotor: motor(1, 60), AngularMotor: motor(1, 0.8), LinearDeflection: Tendency{1, 2}, AngularDeflection: Tendency{0, 10},
			Attraction: Tendency{1, 10}, Hover: off, Banking: Tendency{-0.2, 1}, BankingMix: 1,
		}
	case Boat:
		v = Vehicle{
			Flags: NoDeflectionUp | LimitMotorUp | HoverWaterOnly | HoverUpOnly, LinearFriction: v3{10, 3, 2}, AngularFriction: v3{10, 10, 10},
			LinearMotor: motor(5, 60), AngularMotor: motor(4, 4), LinearDeflection: Tendency{0.5, 3}, AngularDeflection: Tendency{0.5, 5},
			Attraction: Tendency{0.5, 5}, Hover: Tendency{0.5, 2}, Banking: Tendency{-0.3, 1}, BankingMix: 0.8, Buoyancy: 1,
		}
	case Aeroplane:
		v = Vehicle{
			Flags: LimitRollOnly, LinearFriction: v3{200, 10, 5}, AngularFriction: v3{20, 20, 20},
			LinearMotor: motor(2, 60), AngularMotor: motor(4, 8), LinearDeflection: Tendency{0.5, 0.5}, AngularDeflection: Tendency{1, 2},
			Attraction: Tendency{0.9, 2}, Hover: Tendency{0.5, 1000}, Banking: Tendency{1, 2}, BankingMix: 0.7,
		}
	case Balloon:
		v = Vehicle{
			LinearFriction: v3{5, 5, 5}, AngularFriction: v3{10, 10, 10},
			LinearMotor: motor(5, 60), AngularMotor: motor(6, 10), LinearDeflection: Tendency{0, 5}, AngularDeflection: Tendency{0, 5},
			Attraction: Tendency{1, 1000}, Hover: Tendency{0.8, 10}, Banking: Tendency{0, 5}, BankingMix: 0.7, HoverHeight: 5, Buoyancy: 1,
		}
	default:
		return v
	}
	v.Kind, v.Frame = kind, mgl32.QuatIdent()
	return v
}

// rateOf is one over a timescale, which is at least a fiftieth of a second.
func rateOf(timescale float32) float64 { return 1 / clamp(float64(timescale), 0.02, farthest) }

func (t Tendency) efficiency() float64 { return clamp(float64(t.Efficiency), 0, 1) }
func (t Tendency) rate() float64       { return t.efficiency() * rateOf(t.Timescale) }

// rate returns how hard the motor pulls now, and lets its grip decay by dt.
func (m *Motor) rate(dt float64) float64 {
	grip := clamp(float64(m.Grip), 0, 1)
	if grip < 0.01 || m.Timescale >= 1000 {
		m.Grip = 0
		return 0
	}
	m.Grip = float32(grip * (1 - closed(rateOf(min(m.Decay, maxDecay)), dt)))
	return grip * rateOf(m.Timescale)
}

// rubbed returns v after dt of friction with a timescale for each axis.
func rubbed(v vec, timescales mgl32.Vec3, dt float64) vec {
	return v.sub(v.times(vec{closed(rateOf(timescales[0]), dt), closed(rateOf(timescales[1]), dt), closed(rateOf(timescales[2]), dt)}))
}

// sprung returns a speed after dt of a damped spring, stable at any stiffness.
func sprung(speed, stretch, stiffness, damping, dt float64) float64 {
	return (speed - stiffness*stretch*dt) / (1 + damping*dt + stiffness*dt*dt)
}

func (w *World) applyVehicle(b *Body, inverseInertia *matrix, dt float64) {
	r, v := b.rigid, &b.rigid.drive.Vehicle
	axes := b.rotation.mul(widenQuat(v.Frame)).matrix()
	back := axes.transposed()
	r.seeking = v.LinearMotor.runs() || v.AngularMotor.runs()

	if rate := v.LinearMotor.rate(dt); rate > 0 {
		thrust := axes.apply(bounded(v.LinearMotor.Velocity).limit(maxMotorSpeed)).sub(r.velocity).scale(closed(rate, dt))
		if v.Flags&LimitMotorUp != 0 {
			thrust.z = 0
		}
		arm := b.rotation.rotate(bounded(v.MotorOffset).limit(100))
		r.velocity = r.velocity.add(thrust)
		r.spin = r.spin.add(inverseInertia.apply(arm.cross(thrust).scale(r.mass)))
		r.grip = 0 // as on wheels: the friction timescales stand in for the road
	}
	turn := axes.x.scale(math.Copysign(r.velocity.length(), r.velocity.dot(axes.x))).sub(r.velocity)
	if v.Flags&NoDeflectionUp != 0 {
		turn.z = 0
	}
	velocity := rubbed(back.apply(r.velocity.along(turn, closed(v.LinearDeflection.rate(), dt))), v.LinearFriction, dt)
	r.velocity = axes.apply(velocity)
	w.hoverVehicle(b, dt)

	spin := back.apply(r.spin)
	spin = v.steered(spin, back.apply(bounded(v.Gaze)), dt)
	spin = spin.along(deflection(velocity), v.AngularDeflection.rate()*dt)
	spin = v.righted(rubbed(spin, v.AngularFriction, dt), back.z, velocity.x, dt)
	r.spin = axes.apply(spin)
}

// hoverVehicle also applies buoyancy, which a vehicle that hovers only upwards
// loses above its height.
func (w *World) hoverVehicle(b *Body, dt float64) {
	r, v := b.rigid, &b.rigid.drive.Vehicle
	if v.Hover.Timescale < never {
		ground, water := w.groundHeight(b.position), float64(w.WaterHeight)
		goal := clamp(float64(v.HoverHeight), -farthest, farthest)
		switch {
		case v.Flags&HoverGlobalHeight != 0:
			goal = max(goal, ground)
		case v.Flags&HoverWaterOnly != 0:
			goal += water
		case v.Flags&HoverTerrainOnly != 0:
			goal += ground
		default:
			goal += max(ground, water)
		}
		above := b.position.z - goal
		if v.Flags&HoverUpOnly != 0 && above > 0.1 {
			return
		}
		// At full efficiency the error just decays on the timescale; at none it bounces.
		damping := 50 * v.Hover.efficiency()
		r.velocity.z = sprung(r.velocity.z, above, (1+damping)*rateOf(v.Hover.Timescale), damping, dt)
	}
	r.acceleration.z += r.drive.gravity() * clamp(float64(v.Buoyancy), -1, 1)
}

// steered applies the angular motor. With a mouselook flag, its velocity is
// instead a gain on the angle between the nose and the gaze.
func (v *Vehicle) steered(spin, gaze vec, dt float64) vec {
	goal, rate := bounded(v.AngularMotor.Velocity).limit(maxMotorSpin), v.AngularMotor.rate(dt)
	if v.Flags&(MouselookSteer|MouselookBank) != 0 {
		yaw, pitch := math.Atan2(gaze.y, gaze.x), -math.Atan2(gaze.z, math.Hypot(gaze.x, gaze.y))
		angles := vec{0, pitch, yaw}
		if v.Flags&MouselookBank != 0 {
			angles = vec{-yaw, pitch, 0}
		}
		goal, rate = goal.times(angles).limit(maxMotorSpin), rateOf(v.AngularMotor.Timescale)
	}
	return spin.lerp(goal, closed(rate, dt))
}

// deflection is the turn that would line the nose, or the tail, up with velocity.
func deflection(velocity vec) vec {
	if velocity.squared() < 0.01 {
		return vec{}
	}
	ahead := velocity.scale(math.Copysign(1, velocity.x))
	return vec{0, -math.Atan2(ahead.z, ahead.x), math.Atan2(ahead.y, ahead.x)}
}

// righted applies the vertical attractor, a spring whose period is the
// timescale, and banking, which turns its roll into a turn about sky.
func (v *Vehicle) righted(spin, sky vec, speed, dt float64) vec {
	if !(v.Attraction.Timescale < never) {
		return spin
	}
	frequency := 2 * math.Pi * rateOf(v.Attraction.Timescale)
	stiffness, damping := frequency*frequency, 2*frequency*v.Attraction.efficiency()
	roll := math.Atan2(sky.y, sky.z) * math.Hypot(sky.y, sky.z) // fades out as the nose points up
	turning := spin.dot(sky)
	spin = spin.without(sky)
	spin.x = sprung(spin.x, roll, stiffness, damping, dt)
	if v.Flags&LimitRollOnly == 0 {
		spin.y = sprung(spin.y, -math.Asin(clamp(sky.x, -1, 1)), stiffness, damping, dt)
	}
	if math.Abs(roll) > 0.01 {
		efficiency := clamp(float64(v.Banking.Efficiency), -1, 1)
		bank := -roll * math.Copysign(1, efficiency) * lerp(1, clamp(speed/fullBankingSpeed, -1, 1), clamp(float64(v.BankingMix), 0, 1))
		turning = lerp(turning, bank, closed(math.Abs(efficiency)*rateOf(v.Banking.Timescale), dt))
	}
	return spin.along(sky, turning)
}
