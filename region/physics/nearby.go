package physics

import "math"

// maxObstacles bounds the work of one move, or of one body against another.
const maxObstacles = 512

// obstacle is one piece of a body, laid out in the world.
type obstacle struct {
	convex
	body   *Body
	part   *part
	piece  *piece
	bounds box // see measureBounds
}

func (o *obstacle) measureBounds() { o.bounds = boxAround(o.points...).grown(o.radius) }

// neighbourhood lays out the pieces in some small space. It is reused from one
// question to the next, so that asking allocates nothing.
type neighbourhood struct {
	obstacles []obstacle
	points    []vec
	pieces    []*piece
	pierced   int // by the ray under way
	builder
}

func (n *neighbourhood) reset() { n.obstacles, n.points = n.obstacles[:0], n.points[:0] }

// gather lays out the pieces of bodies that may reach into bounds. Of more than
// maxObstacles it keeps the broad ones and an even sample of the rest, so that
// no ornament hides a floor or a wall.
func (n *neighbourhood) gather(bounds box, bodies ...*Body) {
	for _, grain := range [...]float64{0, 0.005, 0.02, 0.08, 0.3, 1.2, 5} {
		n.reset()
		for _, b := range bodies {
			n.sample(b, bounds, grain)
		}
		if len(n.obstacles) < maxObstacles {
			return
		}
	}
}

// sample lets one piece stand for all in a box whose area is under grain, in m², and leaves out
// parts that are far smaller than that.
func (n *neighbourhood) sample(b *Body, bounds box, grain float64) {
	packed := bounds.pack()
	for i := range b.parts {
		p := &b.parts[i]
		if len(n.obstacles) >= maxObstacles || !p.bounds.overlaps(&packed) || float64(p.bounds.area()) < grain/8 || !n.afford(p, false) {
			continue
		}
		f, shape := b.frameOf(p), p.solid()
		pieces := shape.pieces
		if len(pieces) > 1 {
			inverse := f.inverse()
			local := inverse.bounds(bounds).pack()
			n.pieces = shape.index.within(n.pieces[:0], &local, maxObstacles-len(n.obstacles), func(some *packedBox) bool {
				size := some.unpack().size().times(widen(p.scale))
				return size.x*size.y+size.y*size.z+size.z*size.x < grain
			})
			pieces = n.pieces
		}
		for _, piece := range pieces {
			n.add(b, p, piece, &f)
		}
	}
}

func (n *neighbourhood) add(b *Body, p *part, piece *piece, f *frame) *obstacle {
	start, radius := len(n.points), p.radius()
	if radius > 0 {
		n.points = append(n.points, f.origin)
	} else {
		for _, point := range piece.points {
			n.points = append(n.points, f.point(point))
		}
	}
	n.obstacles = append(n.obstacles, obstacle{convex: convex{n.points[start:], radius}, body: b, part: p, piece: piece})
	return &n.obstacles[len(n.obstacles)-1]
}

// bodiesWithin returns the bodies that may reach into bounds, until the next call.
func (w *World) bodiesWithin(bounds box) []*Body {
	packed := bounds.pack()
	w.found = w.bodies.within(w.found[:0], &packed, math.MaxInt, nil)
	return w.found
}
