package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	// skin is the gap that is kept between things that touch.
	skin = 0.005
	// A character is a capsule from the knees up, which walls stop, over a
	// narrower flat sole, which finds the floor. Steps pass under the capsule.
	bodyRadius = 0.25
	soleRadius = 0.2
	kneeHeight = 0.7 // where the sole just reaches a ledge of stepHeight
	// steepestFloor is the least z of the normal of a prim that can be stood on.
	steepestFloor = 0.49
)

// walk is the working state of one move of one character.
type walk struct {
	world        *World
	at, velocity vec
	half         float64 // of the height
	knee         float64 // above the feet
	obstacles    []obstacle
	points       [8]vec
}

// footing is what a character stands on.
type footing struct {
	found         bool
	height        float64 // of the feet
	point, normal vec
	on            *obstacle // nil for the ground
}

func (w *World) beginWalk(c *Character) *walk {
	k := &w.walk
	k.world, k.at, k.half, k.obstacles = w, widen(c.Position), float64(c.Height)/2, nil
	k.knee = min(kneeHeight, k.half)
	return k
}

func (k *walk) finish(c *Character, under footing) {
	c.Position, c.Grounded, c.Floor, c.floor, c.floorPart = k.at.narrow(), under.found, NoFloor, nil, nil
	c.ended, c.seen = c.Position.Vec4(c.Height), k.world.changes
	if !under.found {
		return
	}
	n := under.normal
	c.Floor = mgl32.Vec4{float32(n.x), float32(n.y), float32(n.z), float32(n.dot(under.point))}
	if under.on != nil {
		c.floor, c.floorPart = under.on.body, under.on.part
		c.onFloor = c.floor.toLocal(widen(c.Position))
	}
}

// room is the space that the character fills.
func (k *walk) room() box {
	reach := vec{bodyRadius + 4*skin, bodyRadius + 4*skin, k.half + 4*skin}
	return box{k.at.sub(reach), k.at.add(reach)}
}

// look gathers what is solid on the way, and a step above and reach below it.
func (k *walk) look(travel vec, reach float64) {
	w := k.world
	if k.obstacles = nil; w.bodies.root == 0 {
		return
	}
	bounds := k.room().swept(travel)
	bounds.low.z -= reach
	bounds.high.z += k.knee
	w.near.gather(bounds, slices.DeleteFunc(w.bodiesWithin(bounds), func(b *Body) bool { return b.solidity != Solid })...)
	k.obstacles = w.near.obstacles
}

// capsule and sole are each valid until the next call of either.
func (k *walk) capsule() convex {
	knee := k.at.along(up, k.knee-k.half)
	k.points[0], k.points[1] = knee, vec{knee.x, knee.y, max(knee.z, k.at.z+k.half-bodyRadius)}
	return convex{k.points[:2], bodyRadius}
}

func (k *walk) sole() convex {
	const r, d = soleRadius, soleRadius / math.Sqrt2
	knee := k.at.along(up, k.knee-k.half)
	for i, p := range [...]vec{{r, 0, 0}, {d, d, 0}, {0, r, 0}, {-d, d, 0}, {-r, 0, 0}, {-d, -d, 0}, {0, -r, 0}, {d, -d, 0}} {
		k.points[i] = knee.add(p)
	}
	return convex{points: k.points[:]}
}

// advance moves by travel as far as things allow, and onto any floor within
// reach below the feet.
func (k *walk) advance(travel vec, reach float64, walking bool) footing {
	k.look(travel, reach)
	if k.pushOut(math.Inf(1)) {
		k.look(travel, reach)
	}
	start := k.at
	k.slide(travel, walking)
	under := k.findFloor(reach)
	if !under.found {
		return under
	}
	rise := under.height + k.half - k.at.z
	if walking && rise > skin && k.at != start {
		if _, _, ceiling := k.firstHit(vec{z: rise}); ceiling != nil {
			k.at, k.velocity = start, vec{}
			return k.findFloor(reach)
		}
	}
	k.at.z += rise
	// Something on its way up clears a ledge without landing on it.
	under.found = k.velocity.z <= 0 || under.normal.dot(k.velocity) <= 0
	return under
}

// pushOut leaves by the shortest way whatever the capsule is in by less than
// deepest, and tells whether it moved.
func (k *walk) pushOut(deepest float64) (moved bool) {
	for i := range k.obstacles {
		capsule := k.capsule()
		if g := measure(&capsule, &k.obstacles[i].convex, vec{}); g.distance < 0 && g.distance > -deepest {
			k.at, moved = k.at.along(g.normal, min(skin-g.distance, 1)), true
		}
	}
	return moved
}

// climbOut steps aside from what the character grazes, and rises to the top of
// what it is buried in.
func (k *walk) climbOut() {
	for range 64 {
		k.look(vec{}, skin)
		k.pushOut(bodyRadius)
		capsule, lift := k.capsule(), 0.0
		for i := range k.obstacles {
			o := &k.obstacles[i]
			if measure(&capsule, &o.convex, vec{}).distance < -skin {
				lift = max(lift, k.liftAbove(o))
				capsule = k.capsule()
			}
		}
		if lift == 0 {
			return
		}
		k.at.z += lift
	}
}

// liftAbove returns how far up the capsule must go to be clear of o.
func (k *walk) liftAbove(o *obstacle) float64 {
	drop := o.points[support(o.points, up)].z + o.radius + 1 - (k.at.z - k.half)
	k.at.z += drop
	capsule := k.capsule()
	k.at.z -= drop
	fraction, _, _ := approach(&capsule, &o.convex, vec{z: -drop}, skin)
	return drop * (1 - fraction)
}

func (k *walk) firstHit(travel vec) (first float64, at gap, hit *obstacle) {
	capsule := k.capsule()
	first = 1
	for i := range k.obstacles {
		if fraction, g, touched := approach(&capsule, &k.obstacles[i].convex, travel, skin); touched && fraction < first {
			first, at, hit = fraction, g, &k.obstacles[i]
		}
	}
	return first, at, hit
}

// slide moves by travel, along whatever is in the way. A walker takes every
// obstacle as an upright wall, and so is never wedged up or down.
func (k *walk) slide(travel vec, walking bool) {
	if len(k.obstacles) == 0 {
		k.at = k.at.add(travel)
		return
	}
	var previous vec
	for range 4 {
		if travel == (vec{}) {
			return
		}
		fraction, g, hit := k.firstHit(travel)
		k.at = k.at.along(travel, fraction)
		if hit == nil {
			return
		}
		wall := g.normal
		if walking {
			wall = wall.flat().unit()
		}
		travel = deflect(travel.scale(1-fraction), wall, previous)
		k.velocity = deflect(k.velocity, wall, previous)
		previous = wall
	}
	k.velocity = vec{}
}

// deflect turns v along a wall, or along its crease with the previous one.
func deflect(v, wall, previous vec) vec {
	turned := v.along(wall, -min(0, v.dot(wall)))
	if turned.dot(previous) < -1e-9 {
		crease := wall.cross(previous).unit()
		turned = crease.scale(v.dot(crease))
	}
	if turned.squared() < 1e-6*v.squared() {
		return vec{}
	}
	return turned
}

// findFloor returns the highest floor between the knees and reach below the
// feet. The ground counts at any slope, and however far above them.
func (k *walk) findFloor(reach float64) (best footing) {
	feet := k.at.z - k.half
	if height := k.world.groundHeight(k.at); height >= feet-reach {
		best = footing{true, height, vec{k.at.x, k.at.y, height}, k.world.groundNormal(k.at), nil}
	}
	if len(k.obstacles) == 0 {
		return best
	}
	sole, drop := k.sole(), k.knee+reach
	for i := range k.obstacles {
		o := &k.obstacles[i]
		fraction, g, hit := approach(&sole, &o.convex, vec{z: -drop}, 0)
		if !hit || g.distance < 0 || g.normal.z < steepestFloor {
			continue
		}
		height := feet + k.knee - fraction*drop - g.distance/g.normal.z
		if r := o.body.rigid; r != nil && r.mass < kickMass && r.reach < 0.6 && height > feet+0.1 {
			continue
		}
		if !best.found || height > best.height {
			best = footing{true, height, g.point, g.normal, o}
		}
	}
	return best
}
