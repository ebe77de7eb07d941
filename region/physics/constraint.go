package physics

import "math"

// A row is one direction in which two movers are held.
type row struct {
	along        vec // zero for a twist
	leverA       vec // how each spin moves the point along it
	leverB       vec
	yieldA       vec // how a unit of impulse changes each spin
	yieldB       vec
	mass         float64
	impulse      float64
	gap, bounce  float64 // the speed at which to part after an impact
	twistingArm  float64
	everPressing bool
}

// A constraint is a contact made ready for solving.
type constraint struct {
	a, b     *mover
	contact  *contact
	rows     []row // one for each point, two for sliding and one for twisting
	friction float64
	// rounds is more than one for an impact, which has no earlier impulses to
	// start from and would otherwise spin off its first point.
	rounds int
}

// immovable is the rigid state of the mover in slot 0.
var immovable = rigid{grip: 1}

func (k *constraint) prepare(warmth float64) {
	c, a, b := k.contact, k.a.body.rigid, &immovable
	if k.b.body != nil {
		b = k.b.body.rigid
	}
	theirs := groundMaterial
	if c.theirs != nil {
		theirs = c.theirs.Material
	}
	k.friction = math.Sqrt(float64(c.mine.Friction*theirs.Friction)) * a.grip * b.grip
	restitution := float64(c.mine.Restitution * theirs.Restitution)
	fill := func(r *row, along, leverA, leverB vec, impulse float64) {
		*r = row{along: along, leverA: leverA, leverB: leverB, impulse: impulse * warmth}
		r.yieldA, r.yieldB = a.inverseInertia.apply(leverA), b.inverseInertia.apply(leverB)
		if give := (k.a.inverseMass+k.b.inverseMass)*along.squared() + leverA.dot(r.yieldA) + leverB.dot(r.yieldB); give > 0 {
			r.mass = 1 / give
		}
	}
	at := func(r *row, point, along vec, impulse float64) {
		fill(r, along, point.sub(a.centre).cross(along), point.sub(b.centre).cross(along), impulse)
	}
	// Friction acts at the middle of the points that touch.
	var middle vec
	var weights float64
	for i := range c.count {
		p, r := &c.points[i], &k.rows[i]
		at(r, p.at, p.normal, p.impulse)
		r.gap = p.gap - skin
		if speed := k.speed(r); speed < -leastBounce {
			gained := -2 * a.acceleration.sub(b.acceleration).dot(p.normal) * max(r.gap, 0)
			r.bounce, k.rounds = restitution*math.Sqrt(max(0, speed*speed+gained)), c.count
		}
		weight := clamp(1-r.gap/margin, 1e-6, 1)
		middle, weights = middle.along(p.at, weight), weights+weight
	}
	middle = middle.scale(1 / weights)
	for i := range c.count {
		k.rows[i].twistingArm = c.points[i].at.sub(middle).length()
	}
	u := c.normal.perpendicular()
	v := c.normal.cross(u)
	at(&k.rows[c.count], middle, u, c.slideImpulse.dot(u))
	at(&k.rows[c.count+1], middle, v, c.slideImpulse.dot(v))
	fill(&k.rows[c.count+2], vec{}, c.normal, c.normal, c.twistImpulse)
}

func (k *constraint) speed(r *row) float64 {
	return k.a.velocity.sub(k.b.velocity).dot(r.along) + k.a.spin.dot(r.leverA) - k.b.spin.dot(r.leverB)
}

func (k *constraint) apply(r *row, impulse float64) {
	if impulse == 0 {
		return
	}
	a, b := k.a, k.b
	a.velocity, a.spin = a.velocity.along(r.along, impulse*a.inverseMass), a.spin.along(r.yieldA, impulse)
	b.velocity, b.spin = b.velocity.along(r.along, -impulse*b.inverseMass), b.spin.along(r.yieldB, -impulse)
}

// set changes a row's impulse to total.
func (k *constraint) set(r *row, total float64) {
	k.apply(r, total-r.impulse)
	r.impulse = total
}

func (k *constraint) warmUp() {
	for i := range k.rows {
		k.apply(&k.rows[i], k.rows[i].impulse)
	}
}

// spring holds what the contacts' softness comes to at one length of substep.
type spring struct{ perSubstep, pushRate, firmness float64 }

// press keeps the points from closing by more than their gaps, and if pushing
// also undoes overlap. It returns the load, and its moment about the middle.
func (k *constraint) press(s *spring, pushing bool) (load, moment float64) {
	shift := k.a.shift.sub(k.b.shift)
	for i := range k.rows[:len(k.rows)-3] {
		r := &k.rows[i]
		gap := r.gap + shift.dot(r.along) + k.a.turn.dot(r.leverA) - k.b.turn.dot(r.leverB)
		speed, firmness := k.speed(r), 1.0
		switch {
		case !pushing && gap > 0 && (gap > skin/5 || r.impulse == 0): // the gap is the next substep's business
			speed = 0
		case !pushing: // points that land together stop together, whatever rounding left
		case gap > 0:
			speed += gap * s.perSubstep
		default:
			speed, firmness = speed+max(gap*s.pushRate, -maxPushSpeed), s.firmness
		}
		total := firmness * (r.impulse - r.mass*speed)
		if total > 0 {
			r.everPressing = true
			load, moment = load+total, moment+total*r.twistingArm
		} else {
			total = 0
		}
		k.set(r, total)
	}
	return load, moment
}

func (k *constraint) rub(load, moment float64) {
	rows := k.rows[len(k.rows)-3:]
	u, v, twist := &rows[0], &rows[1], &rows[2]
	k.set(twist, clamp(twist.impulse-twist.mass*k.speed(twist), -k.friction*moment, k.friction*moment))
	// One mass for both directions keeps friction exactly against the slide.
	mass := min(u.mass, v.mass)
	total := vec{u.impulse - mass*k.speed(u), v.impulse - mass*k.speed(v), 0}.limit(k.friction * load)
	k.set(u, total.x)
	k.set(v, total.y)
}

// conclude keeps the impulses for the next step, and then bounces.
func (k *constraint) conclude() {
	c := k.contact
	for i := range c.count {
		if k.rounds == 1 { // an impact is no guide to what follows
			c.points[i].impulse = k.rows[i].impulse
		} else {
			c.points[i].impulse = 0
		}
		c.pressed = c.pressed || k.rows[i].everPressing
	}
	u, v := &k.rows[c.count], &k.rows[c.count+1]
	c.slideImpulse, c.twistImpulse = u.along.scale(u.impulse).along(v.along, v.impulse), k.rows[c.count+2].impulse
	if !c.pressed {
		return
	}
	k.a.pressed, k.b.pressed = true, true
	for range 2 * k.rounds {
		for i := range c.count {
			if r := &k.rows[i]; r.bounce > 0 && r.everPressing {
				k.set(r, max(0, r.impulse+r.mass*(r.bounce-k.speed(r))))
			}
		}
	}
}
