package physics

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// touchDistance is the gap within which things count as touching.
	touchDistance = 4 * skin
	// A character shoves with up to shoveForce newtons, and kicks what is small
	// and lighter than kickMass rather than step onto it.
	shoveForce, kickMass = 4000, 300
)

// A Touch is a meeting of one of a body's parts with something else.
type Touch struct {
	Part             uint32
	Other, OtherPart uint32 // zero for the ground
	Point            mgl32.Vec3
}

// Touches appends what b touched in its last step, or lies against asleep.
// Bodies with no Drive do not touch each other.
func (w *World) Touches(touches []Touch, b *Body) []Touch {
	if w.rigids == 0 {
		return touches
	}
	for _, finder := range w.bodiesWithin(w.bodies.nodes[b.leaf].bounds.unpack().grown(1)) {
		if finder.rigid == nil {
			continue
		}
		for i := range finder.rigid.contacts {
			c := &finder.rigid.contacts[i]
			point := c.points[0].at.narrow()
			switch {
			case !c.sensing && !c.pressed && !slices.ContainsFunc(c.points[:c.count], contactPoint.touches):
			case c.other == b:
				touches = append(touches, Touch{c.theirs.id, finder.id, c.mine.id, point})
			case finder == b && c.other == nil:
				touches = append(touches, Touch{Part: c.mine.id, Point: point})
			case finder == b:
				touches = append(touches, Touch{c.mine.id, c.other.id, c.theirs.id, point})
			}
		}
	}
	return touches
}

func (p contactPoint) touches() bool { return p.gap < touchDistance }

// Brushes appends the parts that c stands on, leans against or, for a sensor,
// is in, among the bodies that are wanted. Part is zero in each.
func (w *World) Brushes(touches []Touch, c *Character, wanted func(id uint32) bool) []Touch {
	k := w.beginWalk(c)
	w.near.gather(k.room(), slices.DeleteFunc(w.bodiesWithin(k.room()), func(b *Body) bool { return b.solidity == Phantom || !wanted(b.id) })...)
	for i := range w.near.obstacles {
		o := &w.near.obstacles[i]
		whole := k.whole()
		g := measure(&whole, &o.convex, vec{})
		if g.distance < touchDistance || o.part == c.floorPart {
			touches = append(touches, Touch{Other: o.body.id, OtherPart: o.part.id, Point: g.point.narrow()})
		}
	}
	return touches
}

// whole is the capsule taken down to the feet.
func (k *walk) whole() convex {
	capsule := k.capsule()
	capsule.points[0].z = k.at.z - k.half + bodyRadius
	return capsule
}

// shove brings the driven bodies that the character walks into up to its speed.
func (k *walk) shove(wanted vec, dt float64) {
	for i := range k.obstacles {
		o := &k.obstacles[i]
		r := o.body.rigid
		if r == nil || !r.weighed {
			continue
		}
		whole := k.whole()
		g := measure(&whole, &o.convex, vec{})
		away := g.normal.neg().flat().unit()
		if lag := wanted.sub(r.velocity).dot(away); g.distance < touchDistance && g.normal.z < steepestFloor && wanted.dot(away) > 0 && lag > 0 {
			r.velocity = r.velocity.along(away, min(lag, shoveForce*dt/r.mass))
			k.world.Wake(o.body)
		}
	}
}
