package physics

import "math"

// margin is how near two things must be for the solver to mind them.
const margin = 0.03

var groundMaterial = Material{Friction: 0.6, Restitution: 0.5}

// A contact is where a piece of a driven body meets, or is about to meet, a
// piece of another body or the ground.
type contact struct {
	pairing
	normal vec // towards the driven body
	points [4]contactPoint
	count  int
	// sensing means that the two overlap but one lets things through.
	sensing bool
	pressed bool // the solver had to push

	// The friction of the last substep, from which the next step starts.
	slideImpulse vec
	twistImpulse float64
}

// A pairing names a contact from one step to the next.
type pairing struct {
	other         *Body // nil for the ground
	mine, theirs  *part
	piece, facing *piece
}

type contactPoint struct {
	at, normal vec
	gap        float64
	impulse    float64 // of the last substep
}

// collide finds b's contacts with the ground and with every body that has not
// had its own turn, and hands b to the solver, unless the budget runs out.
func (w *World) collide(b *Body, dt float64) {
	r := b.rigid
	if w.begin(b, dt); r.begun != w.steps {
		return
	}
	r.contacts, r.previous = r.previous[:0], r.contacts
	for i := range r.layout.obstacles {
		w.meetGround(b, &r.layout.obstacles[i], dt)
	}
	if b.solidity != Phantom {
		for _, other := range w.bodiesWithin(r.room) {
			if w.spend(r, 1); other != b && other.solidity != Phantom && (b.solidity == Solid || other.solidity == Solid) {
				w.meetBody(b, other, dt)
			}
		}
	}
	if w.work < maxWork {
		r.collided = w.steps
		w.solver.add(b)
	}
}

func (w *World) meetBody(b, other *Body, dt float64) {
	r, theirs := b.rigid, other.rigid
	travel, slack := r.velocity.scale(dt), r.slack
	var obstacles []obstacle
	switch {
	case w.work >= maxWork:
		return
	case theirs == nil:
		w.near.gather(r.room, other)
		obstacles = w.near.obstacles
		for i := range obstacles {
			obstacles[i].measureBounds()
		}
		w.spend(r, len(w.near.points))
	case theirs.collided == w.steps:
		return
	case theirs.awake:
		if w.begin(other, dt); theirs.begun != w.steps || !theirs.room.overlaps(r.room) {
			return
		}
		travel = travel.along(theirs.velocity, -dt)
		slack += theirs.slack - margin - (r.acceleration.length()+theirs.acceleration.length()-r.acceleration.sub(theirs.acceleration).length())*dt*dt
		fallthrough
	default:
		obstacles = other.laidOut()
	}
	for i := 0; i < len(r.layout.obstacles) && w.work < maxWork; i++ {
		mine := &r.layout.obstacles[i]
		room := mine.bounds.swept(travel).grown(slack)
		w.spend(r, len(obstacles)/8)
		for j := range obstacles {
			if room.overlaps(obstacles[j].bounds) {
				w.meetPiece(mine, &obstacles[j], travel, slack, dt)
			}
		}
	}
}

// meetPiece takes the normal from where the two will meet, or pass, and not
// from where they are: otherwise a body that skims a floor would be stopped by
// the edge of the next tile.
func (w *World) meetPiece(a, b *obstacle, travel vec, slack, dt float64) {
	r := a.body.rigid
	w.spend(r, (len(a.points)+len(b.points))/2)
	fraction, g, hit := approach(&a.convex, &b.convex, travel, skin/2)
	shift := travel.scale(fraction)
	if !hit && g.distance+min(0, travel.sub(shift).dot(g.normal)) > slack {
		return
	}
	c := contact{pairing: pairing{b.body, a.part, b.part, a.piece, b.piece}, normal: g.normal}
	if a.body.solidity == Sensor || b.body.solidity == Sensor {
		if c.sensing, c.points[0].at = true, g.point; hit || g.distance < 0 {
			r.contacts = append(r.contacts, c)
		}
		return
	}
	w.spend(r, 24)
	c.keep(w.patch.between(a, b, shift, g, slack))
	if !hit && travel.dot(g.normal) < -skin { // a near miss may use the clearance that it was judged by
		for i := range c.count {
			c.points[i].gap += skin / 2
		}
	}
	r.addContact(&c)
	// A sleeper that is not about to be pressed sleeps on, as if fixed.
	if theirs := b.body.rigid; theirs != nil && !theirs.awake {
		closing := r.spin.length()*r.reach*dt - travel.dot(g.normal) - r.acceleration.dot(g.normal)*dt*dt
		if g.distance-shift.dot(g.normal)-closing < 0.8*skin {
			w.rouse(b.body)
		}
	}
}

// meetGround tests a piece's points, and the ground's own under a wide face.
func (w *World) meetGround(b *Body, o *obstacle, dt float64) {
	// Ground steeper than this may be met a step late.
	const steepest = 4
	r := b.rigid
	travel := r.velocity.scale(dt)
	room := o.bounds.swept(travel).grown(r.slack)
	if room.low.z > w.groundHeight(room.centre())+steepest*room.size().flat().length()/2 {
		return
	}
	w.spend(r, len(o.points)/2)
	points := w.patch.points[:0]
	try := func(p vec) {
		under := vec{p.x, p.y, w.groundHeight(p)}
		if p.z-under.z > steepest*(o.radius+r.slack+travel.length()) {
			return
		}
		normal := w.groundNormal(p)
		if ahead := p.add(travel); travel.squared() > 0.1 { // a fast point may meet a slope that begins ahead
			there, slope := vec{ahead.x, ahead.y, w.groundHeight(ahead)}, w.groundNormal(ahead)
			if p.sub(there).dot(slope) > o.radius && ahead.sub(there).dot(slope) < min(o.radius, ahead.sub(under).dot(normal)) {
				under, normal = there, slope
			}
		}
		if gap := p.sub(under).dot(normal) - o.radius; gap+min(0, travel.dot(normal)) < r.slack {
			points = append(points, contactPoint{at: p.along(normal, -o.radius), normal: normal, gap: gap})
		}
	}
	for _, p := range o.points {
		try(p)
	}
	if size := o.bounds.size(); size.x > 2 || size.y > 2 {
		w.spend(r, 40)
		w.patch.underside(o, try)
	}
	if w.patch.points = points; len(points) == 0 {
		return
	}
	w.spend(r, 24)
	c := contact{pairing: pairing{mine: o.part, piece: o.piece}}
	for _, p := range points {
		c.normal = c.normal.add(p.normal)
	}
	c.normal = c.normal.unit()
	c.keep(points)
	r.addContact(&c)
}

// keep takes the deepest point and three that span the most area with it.
func (c *contact) keep(points []contactPoint) {
	if len(points) <= len(c.points) {
		c.count = copy(c.points[:], points)
		return
	}
	deepest := math.Inf(1)
	for i := range points {
		deepest = min(deepest, points[i].gap)
	}
	// Among much the same spread, the deeper point is the better.
	take := func(spread func(from vec) float64) {
		best, most := 0, math.Inf(-1)
		for i := range points {
			if s := spread(points[i].at.sub(c.points[0].at)) / (1 + (points[i].gap-deepest)/margin); s > most {
				best, most = i, s
			}
		}
		c.points[c.count], points[best] = points[best], points[len(points)-1]
		c.count, points = c.count+1, points[:len(points)-1]
	}
	take(func(vec) float64 { return 1 })
	take(vec.length)
	across := c.points[1].at.sub(c.points[0].at).cross(c.normal)
	take(across.dot)
	take(across.neg().dot)
}

// addContact starts c from the impulses that held the same pieces last step.
func (r *rigid) addContact(c *contact) {
	// Contacts come in much the same order each step, so the search starts there.
	for n := range r.previous {
		old := &r.previous[(len(r.contacts)+n)%len(r.previous)]
		if old.pairing != c.pairing {
			continue
		}
		c.slideImpulse, c.twistImpulse = old.slideImpulse, old.twistImpulse
		for _, was := range old.points[:old.count] {
			nearest := &c.points[0]
			for i := 1; i < c.count; i++ {
				if c.points[i].at.sub(was.at).squared() < nearest.at.sub(was.at).squared() {
					nearest = &c.points[i]
				}
			}
			nearest.impulse += was.impulse
		}
		break
	}
	r.contacts = append(r.contacts, *c)
}
