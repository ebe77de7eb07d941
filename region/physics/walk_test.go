package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

type v3 = mgl32.Vec3

var east = Intent{Velocity: v3{3.2, 0, 0}}

func turned(degrees float32, axis v3) mgl32.Quat {
	return mgl32.QuatRotate(mgl32.DegToRad(degrees), axis)
}

func prim(sweep Sweep, at, size v3) BodySpec {
	return BodySpec{ID: 1, Position: at, Parts: []Part{{ID: 1, Sweep: sweep, Scale: size, Material: Material{Density: 1000, Friction: 0.6}}}}
}

func block(w *World, at, size v3) *Body { return w.Add(prim(Sweep{}, at, size)) }

func TestWallStopsAWalkerDeadOrLetsItSlide(t *testing.T) {
	w := NewWorld(incline(0))
	for y := float32(-20); y <= 20; y += 2 { // the seams must not catch
		block(w, v3{5, y, 22}, v3{0.01, 2, 4})
	}
	c := placed(w, 0, 0, 0)
	if move(w, c, east, 90); c.Velocity != (v3{}) {
		t.Errorf("velocity against the wall = %v", c.Velocity)
	}
	near(t, "x", c.Position[0], 5-bodyRadius, 0.02)
	for range 90 {
		move(w, c, Intent{Velocity: v3{2, 2, 0}}, 1)
		near(t, "error in sliding", c.Velocity.Sub(v3{0, 2, 0}).Len(), 0, 1e-3)
	}
	near(t, "y", c.Position[1], 6, 0.01)
}

func TestLedgesUpToAStepAreClimbed(t *testing.T) {
	for height, climbs := range map[float32]bool{0.1: true, 0.3: true, 0.5: true, 0.65: false, 1: false} {
		w := NewWorld(incline(0))
		block(w, v3{7, 0, 20 + height/2}, v3{10, 10, height})
		c := placed(w, 0, 0, 0)
		if move(w, c, east, 60); (c.Position[0] > 5) != climbs {
			t.Errorf("ledge of %v m: ended at %v", height, c.Position)
		}
	}
}

func TestStairsAreWalkedUpAndDownWithoutFalling(t *testing.T) {
	w := NewWorld(incline(0))
	for i := float32(0); i < 12; i++ {
		block(w, v3{2 + 0.3*i, 0, 20.2 + 0.25*i}, v3{0.3, 2, 0.1})
	}
	block(w, v3{10.45, 0, 22.95}, v3{10, 2, 0.1})
	c := placed(w, 0, 0, 0)
	for _, leg := range []struct{ speed, feet float32 }{{3.2, 23}, {-3.2, 20}} {
		for range 75 {
			if move(w, c, Intent{Velocity: v3{leg.speed, 0, 0}}, 1); !c.Grounded {
				t.Fatalf("in the air at %v", c.Position)
			}
		}
		near(t, "feet", c.feet(), leg.feet, 1e-3)
	}
}

func TestRampsAreClimbedSteadilyUnlessTooSteep(t *testing.T) {
	for degrees, climbs := range map[float32]bool{10: true, 45: true, 58: true, 70: false} {
		w := NewWorld(incline(0))
		ramp := prim(Sweep{}, v3{2, 0, 20}, v3{60, 4, 0.1})
		ramp.Rotation = turned(-degrees, v3{0, 1, 0})
		w.Add(ramp)
		c := placed(w, 0, 0, 0)
		move(w, c, east, 60)
		want := float32(0)
		if climbs {
			want = 3.2 * float32(math.Tan(float64(mgl32.DegToRad(degrees))))
		}
		if near(t, "climb", c.Velocity[2], want, 1e-3); (c.feet() > 20.5) != climbs {
			t.Errorf("ramp of %v°: ended at %v", degrees, c.Position)
		}
	}
}

func TestDoorwayOfAHollowPrim(t *testing.T) {
	for _, trial := range []struct {
		name           string
		y, height      float32
		convex, passes bool
	}{
		{"middle", 0, 3, false, true},
		{"jamb", 0.9, 3, false, false},
		{"low lintel", 0, 1.9, false, false},
		{"as a hull", 0, 3, true, false},
	} {
		w := NewWorld(incline(0))
		door := prim(Sweep{Hollow: 0.8}, v3{3, 0, 20 + trial.height/2}, v3{trial.height, 2, 0.5})
		door.Rotation, door.Parts[0].Convex = turned(90, v3{0, 1, 0}), trial.convex
		w.Add(door)
		c := placed(w, 0, trial.y, 0)
		if move(w, c, east, 60); (c.Position[0] > 4) != trial.passes {
			t.Errorf("%s: ended at %v", trial.name, c.Position)
		}
	}
}

func TestAFallAtTopSpeedLandsOnOneTriangle(t *testing.T) {
	w := NewWorld(incline(0))
	sheet := prim(Sweep{}, v3{0, 0, 100}, v3{10, 10, 1})
	sheet.Parts[0].Mesh = NewSurface([]v3{{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0, 0.5, 0}})
	w.Add(sheet)
	c := placed(w, 0, 0, 500)
	move(w, c, Intent{}, 400)
	near(t, "feet", c.feet(), 100, 1e-3)
}

func TestRiderGoesWithItsFloorAndFallsWhenItIsRemoved(t *testing.T) {
	w := NewWorld(incline(0))
	lift := block(w, v3{0, 0, 30}, v3{4, 4, 0.5})
	c := placed(w, 1, 0, 31)
	move(w, c, Intent{}, 5)
	for i := float32(0); i <= 90; i++ {
		w.Move(lift, v3{i / 10, 0, 30 + i/30}, turned(i, v3{0, 0, 1}))
		move(w, c, Intent{}, 1)
	}
	near(t, "distance from its spot", c.Position.Sub(v3{9, 1, 34.15}).Len(), 0, 0.01)
	if move(w, c, Intent{}, 3); c.Velocity != (v3{}) {
		t.Errorf("velocity on a stopped floor = %v", c.Velocity)
	}
	w.Remove(lift)
	move(w, c, Intent{}, 90)
	near(t, "feet", c.feet(), 20, 1e-3)
	if len(w.sweeps) != 0 {
		t.Errorf("%d shapes outlive their prims", len(w.sweeps))
	}
}

func TestHoveringCharacterFallsWhenItStopsFlying(t *testing.T) {
	w := NewWorld(incline(0))
	c := placed(w, 0, 0, 25)
	move(w, c, Intent{Flying: true}, 5)
	move(w, c, Intent{}, 60)
	near(t, "feet", c.feet(), 20, 1e-3)
}

func TestPlaceLiftsOutOfPrimsButNotOutOfRooms(t *testing.T) {
	w := NewWorld(incline(0))
	block(w, v3{0, 0, 22}, v3{4, 4, 4})
	block(w, v3{0, 0, 26}, v3{4, 4, 3})
	block(w, v3{0, 0, 32}, v3{10, 10, 1})
	near(t, "feet when buried", placed(w, 0, 0, 21).feet(), 27.5, 1e-3)
	near(t, "feet when grazing a wall", placed(w, 2.1, 0, 0).feet(), 20, 1e-3)
}

func TestWanderersStayOutOfClutter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spread := func(size float32) float32 { return (random.Float32() - 0.5) * size }
	w := NewWorld(incline(0))
	for range 60 {
		spec := prim(randomSweep(random), v3{spread(20), spread(20), 21 + spread(3)}, v3{3 + spread(4), 3 + spread(4), 3 + spread(4)})
		spec.Rotation = turned(spread(360), v3{spread(1), spread(1), spread(1)}.Normalize())
		w.Add(spec)
	}
	c, inside := placed(w, 0, 0, 0), 0
	const legs, ticks = 150, 20
	for range legs {
		intent := Intent{Velocity: v3{spread(10), spread(10), spread(6)}.Sub(c.Position.Sub(v3{0, 0, 21}).Mul(0.3)), Flying: random.IntN(4) == 0}
		for range ticks {
			move(w, c, intent, 1)
			k := w.beginWalk(c)
			k.look(vec{}, 0)
			before := k.at
			if k.pushOut(math.Inf(1)); k.at.sub(before).length() > 0.1 {
				inside++
			}
		}
	}
	if inside > legs*ticks/100 {
		t.Errorf("inside a prim after %d of %d moves", inside, legs*ticks)
	}
}

// town is a world of n prims, three in ten of them tortured, strewn over a region up to 100 m.
func town(n int) *World {
	random := rand.New(rand.NewPCG(3, 4))
	kinds := make([]Sweep, 1000)
	for i := range 300 {
		kinds[i] = randomSweep(random)
	}
	w := NewWorld(incline(0))
	for range n {
		at := v3{256 * random.Float32(), 256 * random.Float32(), 20 + 100*random.Float32()}
		w.Add(prim(kinds[random.IntN(len(kinds))], at, v3{2, 1, 0.5}))
	}
	return w
}

func BenchmarkLoad100000Prims(b *testing.B) {
	for b.Loop() {
		town(100_000)
	}
}

func BenchmarkThousandWalkersAmong100000Prims(b *testing.B) { benchmarkWalkers(b, town(100_000)) }

func TestIntricateThingsDoNotHideTheFloor(t *testing.T) {
	floor, lamp := prim(Sweep{}, v3{0, 0, 99.95}, v3{10, 10, 0.1}), prim(hollowTorus(0.5), v3{0, 0, 102.2}, v3{0.05, 0.2, 0.2})
	inlaid := floor
	inlaid.Parts = []Part{lamp.Parts[0], floor.Parts[0]}
	inlaid.Parts[0].Offset = v3{0, 0, 0.06}
	for name, specs := range map[string][]BodySpec{"before": {lamp, floor}, "after": {floor, lamp}, "linked": {inlaid}} {
		w := NewWorld(incline(0))
		for _, spec := range specs {
			w.Add(spec)
		}
		c := placed(w, -2, 0, 100.9)
		move(w, c, Intent{Velocity: v3{2, 0, 0}}, 30)
		move(w, c, Intent{}, 30)
		if near(t, name+": the walker's feet", c.feet(), 100.1, 0.15); !c.Grounded {
			t.Errorf("%s: the walker has no floor", name)
		}
		crate := loose(w, Sweep{}, v3{0.45, 0, 100.8}, unit)
		run(w, 1)
		near(t, name+": the crate's height", place(crate)[2], 100.6, 0.2)
	}
}
