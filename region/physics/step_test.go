package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

var unit = v3{1, 1, 1}

func loose(w *World, sweep Sweep, at, size v3, edits ...func(*BodySpec)) *Body {
	spec := prim(sweep, at, size)
	spec.Drive = &Drive{}
	for _, edit := range edits {
		edit(&spec)
	}
	return w.Add(spec)
}

func weightless(s *BodySpec) { s.Drive.Lift = 1 }

func bouncy(restitution float32) func(*BodySpec) {
	return func(s *BodySpec) { s.Parts[0].Restitution = restitution }
}

func run(w *World, seconds float32) {
	for range int(seconds/tick + 0.5) {
		w.Replenish()
		w.Step(tick)
	}
}

func place(b *Body) v3    { return b.position.narrow() }
func velocity(b *Body) v3 { return b.rigid.velocity.narrow() }

func within2Percent(t *testing.T, what string, got float32, want float64) {
	t.Helper()
	t.Logf("%s: off by %.2f%%", what, 100*(float64(got)/want-1))
	near(t, what, got, float32(want), 0.02*float32(math.Abs(want)))
}

func TestFreeFall(t *testing.T) {
	w := NewWorld(incline(0))
	b := loose(w, Sweep{}, v3{0, 0, 100}, unit)
	run(w, 2)
	within2Percent(t, "drop", 100-place(b)[2], Gravity*2*2/2)
	if _, acceleration, _ := b.Motion(); acceleration != (v3{0, 0, -Gravity}) {
		t.Errorf("acceleration = %v", acceleration)
	}
}

func TestBounceReachesRestitutionSquared(t *testing.T) {
	for _, sweep := range []Sweep{Ellipsoid, {}} {
		for _, height := range []float32{3, 5, 7.7, 20} {
			w := NewWorld(incline(0))
			floor := prim(Sweep{}, v3{0, 0, 29.5}, v3{10, 10, 1})
			floor.Parts[0].Restitution = 1
			w.Add(floor)
			b := loose(w, sweep, v3{0, 0, 30.5 + height}, unit, bouncy(0.8))
			for velocity(b)[2] <= 0 {
				w.Step(tick)
			}
			for velocity(b)[2] > 0 {
				w.Step(tick)
			}
			within2Percent(t, "bounce", place(b)[2]-30.5, 0.64*float64(height))
		}
	}
}

func TestSlopes(t *testing.T) {
	for _, degrees := range []float64{25, 40, 55} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		for _, onPrim := range []bool{false, true} {
			ground := incline(-sin / cos)
			w, top, tilt := NewWorld(ground), v3{0, 0, 20}, turned(float32(degrees), v3{0, 1, 0})
			if onPrim {
				top[2] = 100
				slab := prim(Sweep{}, top.Sub(ground.Normal(0, 0).Mul(0.5)), v3{60, 10, 1})
				slab.Rotation = tilt
				w.Add(slab)
			}
			start := top.Add(ground.Normal(0, 0).Mul(0.25 + skin))
			b := loose(w, Sweep{}, start, v3{1, 1, 0.5}, func(s *BodySpec) { s.Rotation = tilt })
			run(w, 2)
			if slid, pull := place(b).Sub(start).Len(), Gravity*(sin-0.6*cos); pull > 0 {
				within2Percent(t, "slide", slid, pull*2*2/2)
			} else {
				near(t, "creep", slid, 0, 0.01)
			}
		}
	}
}

func TestHeadOnCollisions(t *testing.T) {
	for _, sweep := range []Sweep{Ellipsoid, {}} {
		for _, e := range []float64{0, 0.5, 1} {
			w := NewWorld(incline(0))
			a := loose(w, sweep, v3{0, 0, 50}, unit, weightless, bouncy(1))
			b := loose(w, sweep, v3{5, 0, 50}, unit, weightless, bouncy(float32(e)), func(s *BodySpec) { s.Parts[0].Density = 4000 })
			run(w, 1) // both fall asleep
			w.SetMotion(a, v3{10, 0, 0}, v3{})
			run(w, 1)
			within2Percent(t, "light one", velocity(a)[0], 10*(1-4*e)/5)
			within2Percent(t, "heavy one", velocity(b)[0], 10*(1+e)/5)
		}
	}
}

func TestMassOfPrims(t *testing.T) {
	torus := Sweep{Outline: Circle, Revolved: true, Shrink: [2]float32{0, 0.75}}
	for sweep, volume := range map[Sweep]float64{
		{}: 1, {Hollow: 0.5}: 0.75, {Outline: Circle}: math.Pi / 4, {Shrink: [2]float32{1, 1}}: 1.0 / 3,
		Ellipsoid: math.Pi / 6, torus: 2 * math.Pi * 0.375 * math.Pi * 0.5 * 0.125 * 0.98, // less its flats
	} {
		w := NewWorld(incline(0))
		mass, _ := w.Mass(w.Add(prim(sweep, v3{}, v3{1, 2, 3})))
		within2Percent(t, "mass", mass, 6000*volume)
	}
	w := NewWorld(incline(0))
	b := loose(w, Sweep{}, v3{0, 0, 50}, v3{1, 2, 3})
	w.Push(b, v3{}, v3{0, 0, 2500})
	within2Percent(t, "spin", float32(b.rigid.spin.z), 2500/(6000*(1+4)/12.0))
}

func TestStackOfTenStandsForAnHour(t *testing.T) {
	w := NewWorld(incline(0))
	var top *Body
	for i := float32(0); i < 10; i++ {
		top = loose(w, Sweep{}, v3{0.02 * float32(int(i)%3), 0, 20.25 + 0.51*i}, unit.Mul(0.5), bouncy(0.5))
	}
	for range 60 * 30 { // a minute without the help of sleep
		w.Wake(top)
		w.Step(tick)
	}
	run(w, 3600)
	near(t, "distance from its place", place(top).Sub(v3{0, 0, 24.75 + 10*skin}).Len(), 0, 0.05)
	if moved, _ := w.Step(tick); len(moved) > 0 {
		t.Errorf("%d bodies still move", len(moved))
	}
}

func TestSleepersFallWhenTheirShelfGoes(t *testing.T) {
	w := NewWorld(incline(0))
	shelf := block(w, v3{0, 0, 30}, v3{4, 4, 1})
	loose(w, Sweep{}, v3{0, 0, 31}, unit)
	upper := loose(w, Sweep{}, v3{0, 0, 32}, unit)
	if run(w, 3); len(w.awake) > 0 {
		t.Fatal("not asleep")
	}
	if touches := w.Touches(nil, shelf); len(touches) != 1 {
		t.Errorf("the shelf touches %v", touches)
	}
	w.Remove(shelf)
	if run(w, 5); place(upper)[2] > 22 {
		t.Errorf("still at %v", place(upper))
	}
}

func TestNothingTunnels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		w := NewWorld(incline(0))
		block(w, v3{10, 0, 50}, v3{0.01, 600, 600})
		b := loose(w, []Sweep{{}, Ellipsoid, {Outline: Circle}}[i%3], v3{random.Float32() * 4, 0, 50}, unit.Mul(0.1+random.Float32()), bouncy(1))
		struck := loose(w, Ellipsoid, v3{9, 0, 50}, unit.Mul(0.1), weightless)
		if i%2 == 0 {
			w.Move(struck, v3{0, 50, 50}, mgl32.QuatIdent())
		}
		w.SetMotion(b, v3{MaxSpeed, 0, 0}, v3{random.Float32(), random.Float32(), 0}.Mul(20))
		if run(w, 0.5); place(b)[0] > 10 || place(struck)[0] > 10.1 {
			t.Errorf("trial %d: through the wall to %v and %v", i, place(b), place(struck))
		}
	}
}

func TestSeamsDoNotTripASlider(t *testing.T) {
	w := NewWorld(incline(0))
	for x := float32(0); x < 100; x += 2 {
		block(w, v3{x, 0, 29.5}, v3{2, 10, 1})
	}
	b := loose(w, Sweep{}, v3{0, 0, 30.26}, v3{2, 1, 0.5}, func(s *BodySpec) { s.Parts[0].Friction = 0 })
	run(w, 0.3)
	w.SetMotion(b, v3{20, 0, 0}, v3{})
	run(w, 4)
	within2Percent(t, "speed", velocity(b)[0], 20)
	near(t, "height", place(b)[2], 30.25, 0.02)
}

type ridge struct{}

func (ridge) Height(x, _ float32) float32 { return 20 - mgl32.Abs(x)/4 }
func (ridge) Normal(x, _ float32) v3      { return incline(-math.Copysign(0.25, float64(x))).Normal(0, 0) }

func TestPlankLiesOnARidge(t *testing.T) {
	w := NewWorld(ridge{})
	b := loose(w, Sweep{}, v3{0, 0, 21}, v3{8, 2, 0.2})
	run(w, 3)
	near(t, "height", place(b)[2], 20.1, 0.1)
}

func TestEveryShapeComesToRestOnTheGround(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	restless := 0
	for range 40 {
		w := NewWorld(incline(0))
		sweep := randomSweep(random)
		b := loose(w, sweep, v3{0, 0, 22}, v3{1, 1.5, 2})
		run(w, 12)
		if b.rigid == nil {
			t.Fatalf("frozen: %+v", sweep)
		}
		b.laidOut()
		near(t, "lowest point", float32(b.rigid.bounds.low.z), 20, 0.03)
		restless += len(w.awake)
	}
	if restless > 8 { // round ones may still rock
		t.Errorf("%d of 40 still move", restless)
	}
}

func TestPhantomsAndSensorsStopNothing(t *testing.T) {
	w := NewWorld(incline(0))
	gate := prim(Sweep{}, v3{0, 0, 30}, v3{4, 4, 0.1})
	gate.Solidity = Sensor
	sensor := w.Add(gate)
	block(w, v3{10, 0, 30}, v3{4, 4, 1})
	solid := loose(w, Sweep{}, v3{0, 0, 60}, unit)
	phantom := loose(w, Sweep{}, v3{10, 0, 60}, unit, func(s *BodySpec) { s.Solidity = Phantom })
	sensed := 0
	for range 150 {
		w.Step(tick)
		sensed += len(w.Touches(nil, sensor))
	}
	if sensed == 0 || sensed > 4 || place(solid)[2] > 21 || place(phantom)[2] > 21 {
		t.Errorf("sensed %d times; ended at %v and %v", sensed, place(solid), place(phantom))
	}
}

func TestWalkerKicksABall(t *testing.T) {
	w := NewWorld(incline(0))
	ball, c := loose(w, Ellipsoid, v3{2, 0, 20.2}, unit.Mul(0.4)), placed(w, 0, 0, 0)
	for range 60 {
		move(w, c, east, 1)
		w.Step(tick)
	}
	if place(ball)[0] < c.Position[0] || c.Position[0] < 5 {
		t.Errorf("ball at %v, walker at %v", place(ball), c.Position)
	}
}

func TestHeapInOnePlaceIsFrozenAndOthersGoOn(t *testing.T) {
	w := NewWorld(incline(0))
	for range 1000 {
		loose(w, Sweep{}, v3{0, 0, 30}, unit)
	}
	bystander := loose(w, Sweep{}, v3{10, 0, 30}, unit)
	if _, frozen := w.Step(tick); len(frozen) != 1000 || w.work > maxWork*11/10 {
		t.Fatalf("froze %d after %d units of work", len(frozen), w.work)
	}
	run(w, 3)
	near(t, "bystander's height", place(bystander)[2], 20.5, 0.02)
}

func TestNonsenseInADriveStaysFinite(t *testing.T) {
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1)), -math.MaxFloat32, 1e-40} {
		v, q, pair := v3{bad, bad, bad}, mgl32.Quat{W: bad}, Tendency{bad, bad}
		motor := Motor{v, bad, bad, bad}
		for _, drive := range []Drive{
			{Lift: bad, Force: v, Torque: v}, {Target: Target{v, bad}, Aim: Aim{q, bad}}, {Hover: Hover{bad, 1, true, false}},
			{Vehicle: Vehicle{Car, MouselookBank, q, v, v, motor, motor, v, pair, pair, pair, pair, pair, bad, bad, bad, v}},
		} {
			w := NewWorld(incline(0))
			b := loose(w, Sweep{}, v3{0, 0, 21}, v, func(s *BodySpec) { s.Drive = &drive })
			w.Push(b, v, v)
			if run(w, 1); !b.position.finite() || !b.rigid.velocity.add(b.rigid.spin).finite() {
				t.Errorf("%+v: at %v", drive, b.position)
			}
		}
	}
}

// shower drops n half-metre cubes, tumbled, in layers of 100 a metre apart.
func shower(n int) *World {
	w, random := NewWorld(incline(0)), rand.New(rand.NewPCG(9, 9))
	for i := range n {
		at := v3{float32(i%10) + 20*float32(i/1000), float32(i / 10 % 10), 22 + float32(i/100%10)}
		loose(w, Sweep{}, at, unit.Mul(0.5), bouncy(0.5), func(s *BodySpec) {
			s.Rotation = turned(360*random.Float32(), v3{random.Float32(), random.Float32(), 0.5}.Normalize())
		})
	}
	return w
}

func TestStepsAreRepeatable(t *testing.T) {
	a, b := shower(200), shower(200)
	run(a, 2)
	run(b, 2)
	for i, body := range a.awake {
		if body.position != b.awake[i].position {
			t.Fatalf("body %d is at %v and at %v", i, body.position, b.awake[i].position)
		}
	}
}

func BenchmarkThousandBodiesSettle(b *testing.B) {
	for b.Loop() {
		w, ticks, most := shower(1000), 0, 0
		for ; len(w.awake) > 0; ticks++ {
			if _, frozen := w.Step(tick); len(frozen) > 0 || ticks > 1800 {
				b.Fatalf("%d frozen and %d awake after %d ticks", len(frozen), len(w.awake), ticks)
			}
			most = max(most, w.work)
		}
		b.ReportMetric(float64(ticks)/30, "s-to-rest")
		b.ReportMetric(100*float64(most)/maxWork, "%-of-budget")
	}
}

// hollowTorus has 576 pieces. No two with different hollows share a shape.
func hollowTorus(hollow float32) Sweep {
	return Sweep{Outline: Circle, Hole: Circle, Revolved: true, Shrink: [2]float32{0, 0.75}, Hollow: hollow}
}

func TestIntricatePrimsAreNotFrozenForBeingWeighed(t *testing.T) {
	w := NewWorld(incline(0))
	w.Add(prim(Sweep{OutlineCut: [2]float32{0.01, 0}}, v3{9, 0, 29.99}, v3{4, 4, 0.02}))
	car := loose(w, Sweep{}, v3{0, 0, 22}, v3{3, 2, 1}, func(s *BodySpec) {
		for i := range 20 {
			s.Parts = append(s.Parts, Part{Sweep: hollowTorus(0.5 + float32(i)/100), Offset: v3{0, 0, 1}, Scale: unit, Material: s.Parts[0].Material})
		}
	})
	shelved := loose(w, Sweep{}, v3{9, 0, 30.05}, v3{0.1, 0.1, 0.1})
	if run(w, 2); car.rigid == nil {
		t.Fatal("it was frozen")
	}
	near(t, "height", place(car)[2], 20.5, 0.02)
	near(t, "the height of what lay on a shelf meanwhile", place(shelved)[2], 30.05, 0.02)
}

func TestSlowDrivesDoNotFallAsleepOnTheWay(t *testing.T) {
	quarter := turned(90, v3{0, 0, 1})
	for name, c := range map[string]struct {
		drive Drive
		short func(*Body) float32
	}{
		"target": {Drive{Target: Target{v3{0, 0, 31}, 5}}, func(b *Body) float32 { return 31 - place(b)[2] }},
		"hover":  {Drive{Hover: Hover{Height: 11, Timescale: 5}}, func(b *Body) float32 { return 31 - place(b)[2] }},
		"aim":    {Drive{Lift: 1, Aim: Aim{quarter, 5}}, func(b *Body) float32 { return float32(b.rotation.turnTo(widenQuat(quarter)).length()) }},
	} {
		w := NewWorld(incline(0))
		b := loose(w, Sweep{}, v3{0, 0, 30}, unit, func(s *BodySpec) { s.Drive = &c.drive })
		run(w, 60)
		if near(t, name+": the way left", c.short(b), 0, 0.01); b.rigid.awake {
			t.Errorf("%s: it does not sleep once it is there", name)
		}
	}
	w, balloon, v := vehicle(Balloon, 35)
	v.LinearMotor.Start(v3{0.2, 0, 0})
	run(w, 15)
	near(t, "the speed from a gentle motor", velocity(balloon)[0], 0.087, 0.02)
}
