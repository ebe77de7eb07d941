package physics

import (
	"math"
	"testing"
)

func vehicle(kind VehicleKind, height float32) (*World, *Body, *Vehicle) {
	w := NewWorld(incline(0))
	w.WaterHeight = 30
	b := loose(w, Sweep{}, v3{0, 0, height}, v3{3, 1.5, 0.5}, func(s *BodySpec) { s.Drive.Vehicle = NewVehicle(kind) })
	return w, b, &b.rigid.drive.Vehicle
}

// drive holds the keys down, as a script does by setting the motors each tick.
func drive(w *World, b *Body, linear, angular v3, seconds float32) {
	for range int(seconds / tick) {
		v := &b.rigid.drive.Vehicle
		v.LinearMotor.Start(linear)
		v.AngularMotor.Start(angular)
		w.Wake(b)
		w.Step(tick)
	}
}

func TestMotorAndFrictionBalanceByTheirTimescales(t *testing.T) {
	for kind, want := range map[VehicleKind]struct {
		height float32
		speed  float64
	}{Car: {20.3, 10 / (1 + 1.0/100)}, Boat: {30, 10 / (1 + 5.0/10)}, Balloon: {35, 10 / (1 + 5.0/5)}} {
		w, b, _ := vehicle(kind, want.height)
		drive(w, b, v3{10, 0, 0}, v3{}, 30)
		within2Percent(t, "speed", velocity(b)[0], want.speed)
		near(t, "height", place(b)[2], want.height, 0.2)
	}
}

func TestCarTurnsLeftThenRollsToAStop(t *testing.T) {
	w, b, v := vehicle(Car, 20.3)
	drive(w, b, v3{10, 0, 0}, v3{0, 0, 0.5}, 6)
	within2Percent(t, "turning", float32(b.rigid.spin.z), 0.5)
	v.LinearMotor.Decay = 0.2
	if run(w, 10); len(w.awake) > 0 {
		t.Errorf("still going at %v", velocity(b))
	}
}

func TestAeroplaneBanksIntoATurnAndLevelsOut(t *testing.T) {
	w, b, v := vehicle(Aeroplane, 500)
	v.Buoyancy = 1
	drive(w, b, v3{20, 0, 0}, v3{6, 0, 0}, 8)
	if b.rigid.spin.z > -0.05 || place(b)[1] > -5 {
		t.Errorf("right wing down gave spin %v and place %v", b.rigid.spin, place(b))
	}
	drive(w, b, v3{20, 0, 0}, v3{}, 8)
	near(t, "wing tip", float32(b.rotation.rotate(vec{y: 1}).z), 0, 0.01)
}

func TestCapsizedBoatRightsItselfAndFloats(t *testing.T) {
	w, b, _ := vehicle(Boat, 35)
	w.Move(b, place(b), turned(150, v3{1, 0, 0}))
	run(w, 40)
	near(t, "mast", float32(b.rotation.rotate(up).z), 1, 0.01)
	near(t, "height", place(b)[2], 30, 0.15)
}

func TestSledSlidesOnlyForwards(t *testing.T) {
	w, b, v := vehicle(Sled, 100)
	v.Hover.Timescale, v.Buoyancy = 1000, 1
	w.SetMotion(b, v3{5, 5, 0}, v3{})
	if run(w, 4); velocity(b)[0] < 4.5 || velocity(b)[1] > 0.05 {
		t.Errorf("velocity = %v", velocity(b))
	}
}

func TestMouselookSteersAndTheFrameTurnsTheNose(t *testing.T) {
	w, b, v := vehicle(Balloon, 35)
	v.Flags, v.Gaze, v.Frame, v.AngularMotor.Timescale = MouselookSteer, v3{-1, 0, 0}, turned(90, v3{0, 0, 1}), 0.1
	drive(w, b, v3{}, v3{0, 2, 2}, 6)
	near(t, "body's y axis", float32(b.rotation.rotate(vec{y: 1}).x), -1, 0.01)
}

func TestDrives(t *testing.T) {
	start, goal := v3{0, 0, 50}, turned(90, v3{0, 0, 1})
	for name, trial := range map[string]struct {
		drive Drive
		want  v3 // after two seconds
	}{
		"lift":   {Drive{Lift: 1.5}, v3{0, 0, 50 + Gravity}},
		"force":  {Drive{Lift: 1, Force: v3{1000, 0, 0}}, v3{2, 0, 50}},
		"target": {Drive{Target: Target{v3{10, 0, 50}, 2}}, v3{10 * (1 - 1/math.E), 0, 50}},
		"hover":  {Drive{Hover: Hover{Height: 5, Timescale: 0.1}}, v3{0, 0, 25}},
	} {
		w := NewWorld(incline(0))
		b := loose(w, Sweep{}, start, unit, func(s *BodySpec) { *s.Drive = trial.drive })
		run(w, 2)
		near(t, name, place(b).Sub(trial.want).Len(), 0, 0.02)
	}
	w := NewWorld(incline(0))
	aimed := loose(w, Sweep{}, start, unit, func(s *BodySpec) { *s.Drive = Drive{Lift: 1, Aim: Aim{goal, 0.2}} })
	locked := loose(w, Sweep{}, v3{9, 0, 50}, unit, func(s *BodySpec) { *s.Drive = Drive{Lift: 1, Torque: v3{99, 99, 99}, Locked: [3]bool{true, true}} })
	run(w, 2)
	near(t, "aim", aimed.rotation.narrow().Dot(goal), 1, 1e-4)
	if spin := locked.rigid.spin; spin.flat() != (vec{}) || spin.z < 1 {
		t.Errorf("locked spin = %v", spin)
	}
}

func TestFullBuoyancyFloatsAVehicleWhateverItsGravity(t *testing.T) {
	for _, lift := range []float32{-1, 0, 0.5, 1} {
		w, b, v := vehicle(Aeroplane, 50)
		v.Buoyancy, b.rigid.drive.Lift = 1, lift
		run(w, 2)
		near(t, "height", place(b)[2], 50, 0.01)
	}
}
