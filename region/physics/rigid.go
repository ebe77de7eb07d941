package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxSpeed and MaxSpin, in metres and radians a second, are within what a
// viewer's shortest update can carry.
const MaxSpeed, MaxSpin = 120, 60

// rigid is the state of a body that moves by itself.
type rigid struct {
	drive          *Drive
	velocity, spin vec // of the centre of mass
	// acceleration is steady over a step; torque is per unit of inertia.
	acceleration, torque vec
	coasting             bool    // nothing but acceleration acted in the last step
	seeking              bool    // a motor runs, or a goal is still being neared
	grip                 float64 // the part of friction that counts

	// Worked out from the parts when first needed.
	weighed      bool
	mass, reach  float64 // reach is from the centre to the furthest point
	localCentre  vec
	localInertia matrix

	// Follow the body's place.
	laidOut bool
	centre  vec
	layout  neighbourhood
	bounds  box

	// Set as a step begins.
	inverseInertia matrix
	slack          float64 // how far off its straight course any point may get
	room           box

	contacts, previous []contact // those that this body found; the other does not list them
	begun, collided    uint64    // World.steps when each last happened
	reported           uint64    // the same
	slot               int32     // in the solver, if collided is this step
	work               int       // in this step
	substep            float64   // that the contacts' impulses are for

	awake        bool
	bedfellows   []*Body // asleep and waking together
	restFor      float64 // seconds near restAt
	restAt       vec
	restRotation quat
}

// ID is that of the body's spec.
func (b *Body) ID() uint32 { return b.id }

// Pose is where the body's origin is, and how it is turned.
func (b *Body) Pose() (mgl32.Vec3, mgl32.Quat) { return b.position.narrow(), b.rotation.narrow() }

// Motion returns the velocity of the body's centre of mass, its acceleration
// if that is steady, and its spin.
func (b *Body) Motion() (velocity, acceleration, spin mgl32.Vec3) {
	r := b.rigid
	if r == nil {
		return
	}
	if r.coasting && r.awake {
		acceleration = r.acceleration.narrow()
	}
	return r.velocity.narrow(), acceleration, r.spin.narrow()
}

// SetMotion gives a driven body a velocity and a spin.
func (w *World) SetMotion(b *Body, velocity, spin mgl32.Vec3) {
	if r := b.rigid; r != nil {
		r.velocity, r.spin = bounded(velocity).limit(MaxSpeed), bounded(spin).limit(MaxSpin)
		w.Wake(b)
	}
}

// Push gives a driven body an impulse through its centre, and an angular one.
func (w *World) Push(b *Body, impulse, angular mgl32.Vec3) {
	if r := b.rigid; r != nil && (r.weighed || w.near.affordWeighing(b)) {
		b.weighOnce()
		inverse := b.inverseInertia()
		w.SetMotion(b, r.velocity.along(finite(impulse), 1/r.mass).limit(MaxSpeed).narrow(), r.spin.add(inverse.apply(finite(angular))).limit(MaxSpin).narrow())
	}
}

// Restrain takes back the part of b's last step that led past position, as a
// wall would, and leaves it free to fall asleep there.
func (w *World) Restrain(b *Body, position mgl32.Vec3) {
	back := bounded(position).sub(b.position)
	b.position = bounded(position)
	if r := b.rigid; r != nil {
		wall := back.unit()
		r.velocity, r.laidOut, r.coasting = r.velocity.along(wall, -min(0, r.velocity.dot(wall))), false, false
	}
	w.refile(b, b.fitParts())
}

// Wake must follow a change to b's Drive.
func (w *World) Wake(b *Body) {
	if r := b.rigid; r != nil {
		r.restFor = 0
		w.rouse(b)
	}
}

// WakeAll must follow a change to the ground.
func (w *World) WakeAll() {
	for _, b := range w.bodies.values {
		if b != nil {
			w.Wake(b)
		}
	}
}

// rouse wakes b and all that fell asleep with it.
func (w *World) rouse(b *Body) {
	for _, fellow := range b.rigid.bedfellows {
		if r := fellow.rigid; r != nil && !r.awake {
			r.awake, r.bedfellows = true, nil
			w.awake = append(w.awake, fellow)
		}
	}
}

// wakeAround wakes whatever may lean on b.
func (w *World) wakeAround(b *Body) {
	if w.rigids > 0 && b.leaf != 0 {
		for _, other := range w.bodiesWithin(w.bodies.nodes[b.leaf].bounds.unpack().grown(margin)) {
			w.Wake(other)
		}
	}
}

// setDrive makes b move by itself, or with nil stay where it is put.
func (w *World) setDrive(b *Body, drive *Drive) {
	switch old := b.rigid; {
	case old != nil && drive != nil:
		old.drive, old.weighed = drive, false
	case drive != nil:
		b.rigid = &rigid{drive: drive, awake: true}
		w.awake = append(w.awake, b)
		w.rigids++
	case old != nil:
		w.rouse(b)
		w.awake = slices.DeleteFunc(w.awake, func(other *Body) bool { return other == b })
		b.rigid = nil
		w.rigids--
	}
}

func (b *Body) weighOnce() {
	if r := b.rigid; !r.weighed {
		r.mass, r.localCentre, r.localInertia = b.weigh()
		r.weighed, r.laidOut = true, false
		r.reach = 0
		for _, o := range b.laidOut() {
			for _, p := range o.points {
				r.reach = max(r.reach, p.sub(r.centre).length()+o.radius)
			}
		}
	}
}

// inverseInertia is in the world's axes, and allows no turn about a locked one.
func (b *Body) inverseInertia() (inverse matrix) {
	free := diagonal(b.rigid.drive.freeAxes())
	local, turn := b.rigid.localInertia.inverse(), b.rotation.matrix()
	axes := matrix{turn.apply(free.x), turn.apply(free.y), turn.apply(free.z)}
	inverse.addWithin(&axes, &local, 1)
	return inverse
}

// laidOut returns all the pieces of a weighed body, in the world.
func (b *Body) laidOut() []obstacle {
	r := b.rigid
	if !r.laidOut {
		r.laidOut, r.centre = true, b.toWorld(r.localCentre)
		r.layout.reset()
		r.bounds = box{r.centre, r.centre}
		for i := range b.parts {
			p := &b.parts[i]
			f := b.frameOf(p)
			for _, piece := range p.enclosed().pieces {
				o := r.layout.add(b, p, piece, &f)
				o.measureBounds()
				r.bounds = r.bounds.union(o.bounds)
			}
		}
	}
	return r.layout.obstacles
}

// turned returns q after a turn by a vector of radians.
func (q quat) turned(by vec) quat {
	angle := by.length()
	if angle < 1e-12 {
		return q
	}
	sin, cos := math.Sincos(angle / 2)
	return quat{by.scale(sin / angle), cos}.mul(q).unit()
}

// turnTo returns the shortest turn from q to goal, as a vector of radians.
func (q quat) turnTo(goal quat) vec {
	d := goal.mul(q.inverse())
	return d.v.unit().scale(2 * math.Atan2(d.v.length(), math.Abs(d.w)) * math.Copysign(1, d.w))
}
