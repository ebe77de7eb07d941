package region_test

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify/property"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/terrain"
)

const standingHeight = terrain.MeadowHeight + regiontest.AvatarHeight/2

// A walker is an avatar alone in a region.
type walker struct {
	regiontest.Region
	*region.Avatar
	gaits []region.Gait // each that it has had, in order
}

func newWalker(x, y float32) *walker {
	r := regiontest.New()
	return &walker{Region: r, Avatar: r.Enter(uuid.New(), x, y)}
}

// hold keeps keys down as a viewer does, by repeating them.
func (w *walker) hold(controls region.Controls, span time.Duration) {
	for range span / region.TickInterval {
		w.Helm.Steer(controls, w.Rotation())
		w.Step()
		w.gaits = slices.Compact(append(w.gaits, w.Gait()))
	}
}

func TestEachWayOfMovingHasItsSpeedAndAnimation(t *testing.T) {
	for name, want := range map[string]struct {
		controls region.Controls
		run      bool
		velocity mgl32.Vec3
		gait     region.Gait
	}{
		"stand":       {0, false, mgl32.Vec3{}, region.Standing},
		"walk":        {region.ControlForward, false, mgl32.Vec3{3.2, 0, 0}, region.Walking},
		"back up":     {region.ControlBack, false, mgl32.Vec3{-3.2, 0, 0}, region.Walking},
		"sidestep":    {region.ControlLeft, false, mgl32.Vec3{0, 3.2, 0}, region.Walking},
		"run":         {region.ControlForward, true, mgl32.Vec3{5.13, 0, 0}, region.Running},
		"crouch":      {region.ControlDown, false, mgl32.Vec3{}, region.Crouching},
		"creep":       {region.ControlDown | region.ControlForward, false, mgl32.Vec3{2, 0, 0}, region.CrouchWalking},
		"turn":        {region.ControlTurnLeft, false, mgl32.Vec3{}, region.TurningLeft},
		"hover":       {region.ControlFly, false, mgl32.Vec3{}, region.Hovering},
		"rise":        {region.ControlFly | region.ControlUp, false, mgl32.Vec3{0, 0, 10}, region.HoveringUp},
		"fly upwards": {region.ControlFly | region.ControlUp | region.ControlForward, false, mgl32.Vec3{16, 0, 10}, region.Flying},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWalker(100, 128)
			w.Helm.SetAlwaysRun(want.run)
			w.hold(want.controls, 4*time.Second)
			if w.Velocity().Sub(want.velocity).Len() > 0.1 || w.Gait() != want.gait || w.Animations()[0].ID != want.gait.Animation() {
				t.Errorf("velocity %v in gait %d, want %v in gait %d", w.Velocity(), w.Gait(), want.velocity, want.gait)
			}
		})
	}
}

func TestAJumpLandsAndEndsInAStand(t *testing.T) {
	w := newWalker(128, 128)
	w.hold(region.ControlUp, region.TickInterval)
	w.hold(0, 4*time.Second)
	if want := []region.Gait{region.PreJumping, region.Jumping, region.Landing, region.Standing}; !slices.Equal(w.gaits, want) {
		t.Errorf("gaits %v, want %v", w.gaits, want)
	}
	if z := w.Position().Z(); mgl32.Abs(z-standingHeight) > 0.01 {
		t.Errorf("stands at %v, want %v", z, standingHeight)
	}
}

func TestAFlierWhoLetsGoFallsAndGetsUp(t *testing.T) {
	w := newWalker(128, 128)
	w.hold(region.ControlFly|region.ControlUp, 6*time.Second)
	w.hold(0, 12*time.Second)
	if want := []region.Gait{region.HoveringUp, region.Falling, region.StandingUp, region.Standing}; !slices.Equal(w.gaits, want) {
		t.Errorf("gaits %v, want %v", w.gaits, want)
	}
}

func TestASilentViewerStopsWalking(t *testing.T) {
	w := newWalker(100, 128)
	w.hold(region.ControlForward, time.Second)
	w.Pass(7 * time.Second)
	if w.Velocity() != (mgl32.Vec3{}) {
		t.Errorf("still moves at %v", w.Velocity())
	}
}

func TestASteadyWalkIsToldOnceAndAStopTwice(t *testing.T) {
	w, told := newWalker(100, 128), 0
	w.Do(func(tx *region.Tx) {
		tx.Events().Publish.Listen(func(*region.Tx, time.Time) { told += int(w.Changes() & region.AspectMotion) })
	})
	w.hold(region.ControlForward, 2*time.Second)
	told = 0
	if w.hold(region.ControlForward, 5*time.Second); told != 0 {
		t.Errorf("a steady walk was told %d more times", told)
	}
	for w.Velocity() != (mgl32.Vec3{}) {
		told = 0
		w.hold(0, region.TickInterval)
	}
	if w.hold(0, time.Minute); told != 2 {
		t.Errorf("the stop was told %d times", told)
	}
}

func TestOnlyAnExitLeadsOverTheBorder(t *testing.T) {
	w := newWalker(250, 128)
	var crossings []region.Crossing
	w.Do(func(tx *region.Tx) {
		tx.Events().Crossing.Listen(func(_ *region.Tx, c region.Crossing) { crossings = append(crossings, c) })
	})
	north := atlas.Region{Name: "North", Cell: atlas.Cell{X: 1000, Y: 1001}, Size: 256}
	east := atlas.Region{Name: "East", Cell: atlas.Cell{X: 1001, Y: 999}, Size: 512}
	w.Exits = []atlas.Region{north}
	if w.hold(region.ControlForward, 5*time.Second); len(crossings) > 0 || w.Position().X() >= 256 || w.Velocity().X() != 0 {
		t.Fatalf("at %v moving %v after %v", w.Position(), w.Velocity(), crossings)
	}
	w.Exits = []atlas.Region{north, east}
	if w.hold(region.ControlForward, time.Second); len(crossings) != 1 || crossings[0].To != east {
		t.Fatalf("crossings %v", crossings)
	}
	w.Do(func(tx *region.Tx) { tx.Stay(w.Avatar) })
	if w.Departing() || w.Position().X() >= 256 {
		t.Errorf("turned back to %v", w.Position())
	}
}

// Whatever keys are pressed, the avatar stays in the world, and a viewer that carries on the last
// motion that it was told has it within a hand's breadth of the truth.
func TestViewersCanFollowAnyWalk(t *testing.T) {
	const keys = region.ControlForward | region.ControlBack | region.ControlLeft | region.ControlRight |
		region.ControlUp | region.ControlDown | region.ControlFly | region.ControlStop
	property.Check(t, func(t *rapid.T) {
		w := newWalker(rapid.Float32Range(1, 255).Draw(t, "x"), rapid.Float32Range(1, 255).Draw(t, "y"))
		var told region.Motion
		var age, worstGuess, deepest float32
		w.Do(func(tx *region.Tx) {
			tx.Events().Publish.Listen(func(tx *region.Tx, _ time.Time) {
				if age += float32(region.TickInterval.Seconds()); w.Changes()&region.AspectMotion != 0 {
					told, age = w.Motion(), 0
				}
				at := w.Position()
				guess := told.Position.Add(told.Velocity.Mul(age)).Add(told.Acceleration.Mul(age * age / 2))
				worstGuess = max(worstGuess, guess.Sub(at).Len())
				deepest = max(deepest, tx.Terrain().Height(at[0], at[1])-at[2], tx.Confine(at).Sub(at).Len())
			})
		})
		for range 10 {
			w.Helm.Steer(0, mgl32.QuatRotate(rapid.Float32Range(0, 7).Draw(t, "heading"), mgl32.Vec3{0, 0, 1}))
			w.Step()
			w.hold(region.Controls(rapid.Uint32().Draw(t, "keys"))&keys, time.Duration(rapid.IntRange(1, 60).Draw(t, "ticks"))*region.TickInterval)
		}
		if !(worstGuess < 0.11) || deepest != 0 {
			t.Fatalf("a viewer was wrong by %v m, and the avatar %v m outside the world", worstGuess, deepest)
		}
	})
}

// A viewer ends Stop Avatar Animations by starting the animation of standing, and never stops it.
func TestAViewersOwnStandEndsWithTheGait(t *testing.T) {
	for _, meanwhile := range []region.Controls{0, region.ControlFly} {
		w := newWalker(100, 100)
		w.hold(meanwhile, time.Second)
		before := w.Animations()[0].Sequence
		w.Do(func(tx *region.Tx) { tx.StartAnimation(w.Avatar, region.Standing.Animation(), uuid.Nil) })
		if all := w.Animations(); all[len(all)-1].ID != region.Standing.Animation() || all[len(all)-1].Sequence == before {
			t.Errorf("standing has not begun again: %v", all)
		}
		w.hold(0, 5*time.Second)
		w.hold(region.ControlForward, time.Second)
		if all := w.Animations(); len(all) != 1 || all[0].ID != region.Walking.Animation() {
			t.Errorf("a walker plays %v", all)
		}
	}
}
