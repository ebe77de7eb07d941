package physics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomSweep(random *rand.Rand) Sweep {
	sometimes := func(low, high float32) float32 {
		if random.IntN(3) > 0 {
			return 0
		}
		return low + (high-low)*random.Float32()
	}
	pair := func(low, high float32) [2]float32 { return [2]float32{sometimes(low, high), sometimes(low, high)} }
	return Sweep{
		Outline: Outline(random.IntN(4)), Hole: Outline(random.IntN(3)), Revolved: random.IntN(2) == 0,
		OutlineCut: pair(0, 0.6), PathCut: pair(0, 0.6), Hollow: sometimes(0, 1),
		Shrink: pair(-1, 1), Shear: pair(-0.5, 0.5), Twist: pair(-1, 1), Taper: pair(-1, 1),
		RadiusOffset: sometimes(-1, 1), Skew: sometimes(-1, 1), ExtraTurns: sometimes(0, 3),
	}
}

// The expected points are worked out by hand from how viewers draw each prim.
func TestRaysMeetPrimsWhereViewersDrawThem(t *testing.T) {
	const miss = 99
	x, y, z := v3{1, 0, 0}, v3{0, 1, 0}, v3{0, 0, 1}
	torus := Sweep{Outline: Circle, Revolved: true, Shrink: [2]float32{0, 0.75}}
	halfTorus, tube := torus, torus
	halfTorus.PathCut, tube.Outline = [2]float32{0, 0.5}, Square
	dimpled := Ellipsoid
	dimpled.OutlineCut = [2]float32{0.5, 0}
	for _, trial := range []struct {
		name          string
		sweep         Sweep
		through, axis v3 // the ray comes down the axis from its positive end
		want          float32
	}{
		{"box", Sweep{}, v3{0.4, 0.4, 0}, z, 0.5},
		{"cylinder's corner", Sweep{Outline: Circle}, v3{0.4, 0.4, 0}, z, miss},
		{"prism's point", Sweep{Outline: Triangle}, v3{}, x, 0.5},
		{"prism's side", Sweep{Outline: Triangle}, v3{-0.249, 0, 0}, y, 0.433},
		{"box cut starts at -x -y", Sweep{OutlineCut: [2]float32{0.25, 0}}, v3{0, -0.3, 0}, z, miss},
		{"rest of the cut box", Sweep{OutlineCut: [2]float32{0.25, 0}}, v3{-0.3, 0, 0}, z, 0.5},
		{"cylinder cut starts at +x", Sweep{Outline: Circle, OutlineCut: [2]float32{0.25, 0}}, v3{0.2, 0, 0}, y, 0},
		{"square hole", Sweep{Hollow: 0.5}, v3{0.24, 0.24, 0}, z, miss},
		{"round hole", Sweep{Hollow: 0.5, Hole: Circle}, v3{0.24, 0.24, 0}, z, 0.5},
		{"prism's hole is half size", Sweep{Outline: Triangle, Hollow: 0.8, Hole: Circle}, v3{0.22, 0, 0}, z, 0.5},
		{"pyramid", Sweep{Shrink: [2]float32{1, 1}}, v3{0, 0, 0.25}, x, 0.125},
		{"upturned pyramid", Sweep{Shrink: [2]float32{-1, -1}}, v3{0, 0, 0.25}, x, 0.375},
		{"shear", Sweep{Shear: [2]float32{0.5, 0}}, v3{0, 0, 0.25}, x, 0.875},
		{"slice", Sweep{PathCut: [2]float32{0, 0.25}}, v3{}, z, 0.25},
		{"twist", Sweep{Twist: [2]float32{0, 0.5}}, v3{}, x, 0.707},
		{"twist is anticlockwise", Sweep{Outline: Triangle, Twist: [2]float32{0.5, 0.5}}, v3{}, y, 0.5},
		{"sphere", Ellipsoid, v3{0.3, 0, 0}, z, 0.4},
		{"dimple starts at +x", dimpled, v3{0, 0.1, 0}, x, 0},
		{"torus's hole", torus, v3{0, 0.2, 0}, x, miss},
		{"torus's ring", torus, v3{0, 0.375, 0}, x, 0.5},
		{"torus keeps +z first", halfTorus, v3{0, 0, 0.375}, x, 0.5},
		{"torus loses -z", halfTorus, v3{0, 0, -0.375}, x, miss},
		{"tube", tube, v3{0.45, 0, 0}, z, 0.5},
	} {
		w := NewWorld(incline(0))
		centre := v3{0, 0, 100}
		w.Add(prim(trial.sweep, centre, v3{10, 10, 10}))
		through := centre.Add(trial.through.Mul(10))
		got := float32(miss)
		if hits := w.CastRay(through.Add(trial.axis.Mul(20)), through.Sub(trial.axis.Mul(20))); len(hits) > 0 {
			got = hits[0].Point.Sub(centre).Dot(trial.axis) / 10
		}
		near(t, trial.name, got, trial.want, 0.015)
	}
}

func TestEveryPrimStaysInItsBoundsAndItsBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	nan := float32(math.NaN())
	all := []Sweep{{Hollow: nan, Twist: [2]float32{nan, 9}, PathCut: [2]float32{1, 1}, ExtraTurns: 1e9, Revolved: true}}
	for range 500 {
		all = append(all, randomSweep(random))
	}
	for _, sweep := range all {
		sweep = sweep.clamped()
		pieces, bounds := sweep.pieces(), sweep.bounds().grown(0.005).pack()
		if len(pieces) == 0 || len(pieces) > 2*maxSweepPieces {
			t.Fatalf("%d pieces in %+v", len(pieces), sweep)
		}
		for _, p := range pieces {
			if own := p.bounds(); !bounds.contains(&own) {
				t.Fatalf("%+v reaches %v, outside %v", sweep, own, bounds)
			}
		}
	}
}

func TestRayListsPartsNearestFirstThenTheGround(t *testing.T) {
	w := NewWorld(incline(0.5))
	spec := prim(Sweep{}, v3{0, 0, 30}, v3{1, 1, 1})
	spec.Parts = append(spec.Parts, Part{ID: 2, Offset: v3{0, 0, 5}, Scale: v3{1, 1, 1}}, Part{ID: 3, Offset: v3{0, 0, 10}, Scale: v3{1, 1, 1}})
	w.Add(spec)
	hits := w.CastRay(v3{0, 0, 40}, v3{})
	if len(hits) != 3 || hits[0].Part != 2 || hits[1].Part != 1 || hits[2].Part != 0 {
		t.Fatalf("hits = %+v", hits)
	}
	near(t, "normal", hits[0].Normal[2], 1, 1e-6)
	near(t, "ground", hits[2].Distance, 20, 1e-3)
}

func TestTreeAgreesWithASearchOfEveryBox(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	somewhere := func() packedBox {
		return boxAround(vec{float64(random.IntN(20)), float64(random.IntN(20)), 0}).grown(float64(random.IntN(3))).pack()
	}
	var index tree[int]
	boxes, leaves := make([]packedBox, 1000), make([]int32, 1000)
	for round := range 5000 {
		i := round % len(boxes)
		if leaves[i] != 0 {
			index.remove(leaves[i])
		}
		boxes[i] = somewhere()
		leaves[i] = index.insert(boxes[i], i)
		query := somewhere()
		var want []int
		for j := range boxes {
			if leaves[j] != 0 && boxes[j].overlaps(&query) {
				want = append(want, j)
			}
		}
		got := index.within(nil, &query, len(boxes), nil)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("found %v, want %v", got, want)
		}
	}
	if height := index.nodes[index.root].height; height > 25 {
		t.Errorf("height = %d", height)
	}
}
