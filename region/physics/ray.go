package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Hit is a place where a ray enters a part or the ground.
type Hit struct {
	Body, Part    uint32 // both zero for the ground
	Point, Normal mgl32.Vec3
	Distance      float32
}

const (
	// maxRay is the length past which a ray is cut short, in metres.
	maxRay = 8192
	// Once a ray has tried maxPierced pieces, it tries only leastPierced of each further part.
	maxPierced, leastPierced = 32_768, 16
)

// CastRay returns, nearest first, where the segment first enters each part,
// phantom or not, and the ground. A part that it starts in is left out.
func (w *World) CastRay(from, to mgl32.Vec3) []Hit {
	start := bounded(from)
	travel := bounded(to).sub(start).limit(maxRay)
	var hits []Hit
	record := func(body, part uint32, fraction float64, normal vec) {
		hits = append(hits, Hit{body, part, start.along(travel, fraction).narrow(), normal.narrow(), float32(fraction * travel.length())})
	}
	w.found, w.near.pierced = w.bodies.crossed(w.found[:0], w.bodies.root, start, travel, math.MaxInt), 0
	for _, b := range w.found {
		for i := range b.parts {
			if fraction, normal, hit := w.near.pierce(b, &b.parts[i], start, travel, maxPierced); hit {
				record(b.id, b.parts[i].id, fraction, normal)
			}
		}
	}
	if fraction, hit := w.pierceGround(start, travel); hit {
		record(0, 0, fraction, w.groundNormal(start.along(travel, fraction)))
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	return hits
}

// pierce counts the pieces that it tries in n.pierced, and tries few once that is past a limit.
func (n *neighbourhood) pierce(b *Body, p *part, start, travel vec, limit int) (first float64, normal vec, hit bool) {
	if !p.bounds.crossedBy(start, travel) || !n.afford(p, false) {
		return 0, vec{}, false
	}
	f, index := b.frameOf(p), &p.solid().index
	inverse := f.inverse()
	n.pieces = index.crossed(n.pieces[:0], index.root, inverse.point(start), inverse.apply(travel), max(limit-n.pierced, leastPierced))
	n.pierced += len(n.pieces)
	tip := convex{points: []vec{start}}
	for _, piece := range n.pieces {
		n.reset()
		fraction, g, touched := approach(&tip, &n.add(b, p, piece, &f).convex, travel, 0)
		if fraction == 0 && g.distance < 0 {
			return 0, vec{}, false
		}
		if touched && (!hit || fraction < first) {
			first, normal, hit = fraction, g.normal, true
		}
	}
	return first, normal, hit
}

// pierceGround walks the segment in half metres, then narrows the crossing.
func (w *World) pierceGround(start, travel vec) (fraction float64, hit bool) {
	under := func(t float64) bool {
		p := start.along(travel, t)
		return p.z < w.groundHeight(p)
	}
	if under(0) {
		return 0, false
	}
	steps := math.Floor(2*travel.flat().length()) + 1
	for i := 0.0; i < steps; i++ {
		above, below := i/steps, (i+1)/steps
		if !under(below) {
			continue
		}
		for range 24 {
			if middle := (above + below) / 2; under(middle) {
				below = middle
			} else {
				above = middle
			}
		}
		return above, true
	}
	return 0, false
}
