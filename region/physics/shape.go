package physics

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// maxHullPoints is the most points that a convex piece is left with.
const maxHullPoints = 300

// piece is a convex part of a shape.
type piece struct {
	points  []vec
	outside []face // see faces
}

// Shape is a solid within about a unit cube, which each part that uses it
// stretches to its own size. Once given to a World it belongs to that world.
type Shape struct {
	bounds  box
	pieces  []*piece
	index   tree[*piece]
	hull    *Shape   // built on first use
	volume  *moments // the same
	surface bool     // triangles, which enclose nothing

	// A prim's shape is shared by equal prims and built on first use.
	sweep   Sweep
	pending bool
	users   int
}

// NewHulls returns the union of the convex hulls of some sets of points, or
// nil if there are none. It may take a second, and needs no World.
func NewHulls(hulls [][]mgl32.Vec3) *Shape {
	var pieces []*piece
	for _, hull := range hulls {
		if len(hull) > 0 {
			pieces = append(pieces, &piece{points: outermost(inUnitCube(hull))})
		}
	}
	s := indexed(pieces)
	if s != nil {
		s.moments()
	}
	return s
}

// NewSurface returns a shape of two-sided triangles, given by three corners
// each, or nil if none has any area. It may take a second, and needs no World.
func NewSurface(corners []mgl32.Vec3) *Shape {
	var pieces []*piece
	for points := range slices.Chunk(inUnitCube(corners), 3) {
		if firstNormal(points) != (vec{}) {
			pieces = append(pieces, &piece{points: points})
		}
	}
	s := indexed(pieces)
	if s != nil {
		s.surface = true
		s.convex().moments()
	}
	return s
}

func inUnitCube(points []mgl32.Vec3) []vec {
	inside := make([]vec, len(points))
	for i, p := range points {
		v := widen(p)
		inside[i] = vec{clamp(v.x, -0.5, 0.5), clamp(v.y, -0.5, 0.5), clamp(v.z, -0.5, 0.5)}
	}
	return inside
}

func indexed(pieces []*piece) *Shape {
	if len(pieces) == 0 {
		return nil
	}
	s := &Shape{pieces: pieces}
	for _, p := range pieces {
		s.index.insert(p.bounds(), p)
	}
	s.bounds = s.index.nodes[s.index.root].bounds.unpack()
	return s
}

func (p *piece) bounds() packedBox { return boxAround(p.points...).pack() }

// built returns s with its pieces made.
func (s *Shape) built() *Shape {
	if s.pending {
		s.pending, s.pieces = false, s.sweep.pieces()
		if s.sweep == Ellipsoid {
			s.pieces = []*piece{wrap(s.pieces)}
		}
		s.index.fill(s.pieces, (*piece).bounds)
	}
	return s
}

// convex returns the hull of s.
func (s *Shape) convex() *Shape {
	if len(s.built().pieces) == 1 && !s.surface {
		return s
	}
	if s.hull == nil {
		s.hull = indexed([]*piece{wrap(s.pieces)})
	}
	return s.hull
}

func wrap(pieces []*piece) *piece {
	var points []vec
	for _, p := range pieces {
		points = append(points, p.points...)
	}
	return &piece{points: outermost(points)}
}

// outermost drops repeated points and, if too many remain, keeps those that
// stand out furthest in directions spread evenly over a sphere.
func outermost(points []vec) []vec {
	seen := make(map[vec]bool)
	points = slices.DeleteFunc(points, func(p vec) bool {
		key := onGrid(p)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	if len(points) <= maxHullPoints {
		return slices.Clone(points)
	}
	const directions = 128
	var kept []vec
	for i := range directions {
		z := 1 - (2*float64(i)+1)/directions
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		if p := points[support(points, vec{cos, sin, 0}.scale(math.Sqrt(1-z*z)).along(up, z))]; !slices.Contains(kept, p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// onGrid scales a point of a shape to whole numbers.
func onGrid(p vec) vec {
	const steps = 1 << 15
	return vec{math.Round(p.x * steps), math.Round(p.y * steps), math.Round(p.z * steps)}
}

// sweeps shares shapes between equal prims.
type sweeps map[Sweep]*Shape

func (c sweeps) acquire(sweep Sweep) *Shape {
	sweep = sweep.clamped()
	s := c[sweep]
	if s == nil {
		s = &Shape{sweep: sweep, bounds: sweep.bounds(), pending: true}
		c[sweep] = s
	}
	s.users++
	return s
}

func (c sweeps) release(s *Shape) {
	if s.users == 0 { // a mesh
		return
	}
	if s.users--; s.users == 0 {
		delete(c, s.sweep)
	}
}
