package physics

import (
	"slices"
	"testing"
)

func TestAMeshOfManyTrianglesIsStillHollowAndItsFloorHolds(t *testing.T) {
	const side = 130
	corners := []v3{{-0.5, -0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0.5, 0.5}} // the roof
	for i := range side * side {
		at := func(x, y int) v3 { return v3{float32(i%side+x)/side - 0.5, float32(i/side+y)/side - 0.5, -0.5} }
		corners = append(corners, at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1))
	}
	shape := NewSurface(corners)
	for _, width := range []float32{2, 5, 30} {
		w, hall := NewWorld(incline(0)), prim(Sweep{}, v3{0, 0, 35}, v3{width, width, 10})
		hall.Parts[0].Mesh = shape
		w.Add(hall)
		c := placed(w, -0.5, 0, 31)
		move(w, c, Intent{Velocity: v3{1, 0, 0}}, 30)
		near(t, "the feet of someone indoors", c.feet(), 30, 0.02)
		crate := loose(w, Sweep{}, v3{0, 0, 31}, unit)
		run(w, 2)
		near(t, "how far a crate is from its place", place(crate).Sub(v3{0, 0, 30.5}).Len(), 0, 0.05)
	}
}

func TestARayThroughAHeapOfTrianglesDoesBoundedWorkAndSeesWhatIsBehind(t *testing.T) {
	heap := prim(Sweep{}, v3{0, 0, 35}, unit)
	heap.Parts[0].Mesh = NewSurface(slices.Repeat([]v3{{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0, 0.5, 0}}, 40_000))
	heap.Parts = slices.Repeat(heap.Parts, 4)
	w := NewWorld(incline(0))
	w.Add(prim(Sweep{}, v3{0, 0, 30}, unit))
	w.Add(heap)
	w.Add(prim(Sweep{}, v3{0, 0, 32}, unit))
	if hits := w.CastRay(v3{0, 0, 40}, v3{0, 0, 29}); len(hits) != 6 || w.near.pierced > maxPierced+6*leastPierced {
		t.Errorf("it tried %d pieces, and had %d hits", w.near.pierced, len(hits))
	}
}
