package region_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/terrain"
)

func flagged(flags prim.Flags) func(*prim.Object) { return func(o *prim.Object) { o.Flags |= flags } }

func TestWallsStopWalkersUnlessPhantomHollowOrGone(t *testing.T) {
	tunnel := func(o *prim.Object) {
		o.Root().Scale, o.Root().Shape.ProfileHollow = mgl32.Vec3{4, 4, 1}, 45_000
		o.Rotation = mgl32.QuatRotate(mgl32.DegToRad(90), mgl32.Vec3{0, 1, 0})
	}
	for name, c := range map[string]struct {
		edit   func(*prim.Object)
		passes bool
	}{
		"solid":    {func(*prim.Object) {}, false},
		"phantom":  {flagged(prim.Phantom), true},
		"detector": {flagged(prim.VolumeDetect), true},
		"tree":     {func(o *prim.Object) { o.Root().Shape.Kind = prim.Tree }, true},
		"hollow":   {tunnel, true},
		"hull":     {func(o *prim.Object) { tunnel(o); o.Root().PhysicsShape = prim.CollideAsHull }, false},
	} {
		r := regiontest.New()
		wall, a := crate(r, overMeadow(103, 100, 1.9), mgl32.Vec3{1, 4, 4}, c.edit), r.Enter(uuid.New(), 100, 100)
		pressKeys(r, a, region.ControlForward, 2*time.Second)
		if passed := a.Position()[0] > 104; passed != c.passes {
			t.Errorf("%s: the walker got to %v", name, a.Position())
		}
		r.Do(func(tx *region.Tx) { tx.MoveObject(wall, overMeadow(50, 50, 2), wall.Rotation) })
		if pressKeys(r, a, region.ControlForward, time.Second); a.Position()[0] < 104 {
			t.Errorf("%s: the wall still stops the walker after it has moved", name)
		}
	}
}

// withMeshes is a meadow that reads its meshes and sculpts from a source.
func withMeshes(source region.MeshSource) regiontest.Region {
	return regiontest.Region{Region: region.New(region.Config{Info: regiontest.New().Info(), Terrain: terrain.Island(256, 1), Meshes: source})}
}

func TestAvatarWaitsForTheMeshUnderIt(t *testing.T) {
	read := make(chan struct{})
	r := withMeshes(func(context.Context, uuid.UUID) ([]byte, error) {
		<-read
		return nil, errors.New("lost")
	})
	crate(r, overMeadow(100, 100, 50), mgl32.Vec3{10, 10, 1}, func(o *prim.Object) {
		o.Root().Extra, _ = o.Root().Extra.With(prim.ExtraSculpt, prim.Sculpt{Asset: uuid.New(), Type: prim.SculptMesh}.Bytes())
	})
	a := r.Enter(uuid.New(), 100, 100)
	r.Do(func(tx *region.Tx) { tx.Put(a, overMeadow(100, 100, 52), mgl32.Vec3{}) })
	r.Pass(2 * time.Second)
	wantAt(t, "the waiting avatar", a.Position(), overMeadow(100, 100, 52), 1e-3)
	close(read)
	for deadline := time.Now().Add(time.Minute); a.Floor() == physics.NoFloor && time.Now().Before(deadline); {
		r.Step()
	}
	wantAt(t, "the avatar on the box of a lost mesh", a.Position(), overMeadow(100, 100, 51.4), 0.02)
}

func TestAnAvatarStandsOnASculptsSurface(t *testing.T) {
	ramp := uuid.New()
	r := sculpting(t, ramp)
	crate(r, overMeadow(100, 100, 50), mgl32.Vec3{20, 20, 4}, sculpted(ramp))
	for east, height := range map[float32]float32{92: 48.4, 108: 51.6} { // at corners, which a ball would not reach
		a := r.Enter(uuid.New(), east, 108)
		r.Do(func(tx *region.Tx) { tx.Put(a, overMeadow(east, 108, 53), mgl32.Vec3{}) })
		r.Step()
		for deadline := time.Now().Add(time.Minute); a.Floor() == physics.NoFloor && time.Now().Before(deadline); {
			r.Step()
		}
		wantAt(t, "the avatar on a ramp", a.Position(), overMeadow(east, 108, height+0.9), 0.15)
	}
}

func TestFallIsToldInAFewUpdatesAndRestInNone(t *testing.T) {
	r := regiontest.New()
	o := crate(r, overMeadow(100, 100, 40), metreCube, flagged(prim.Physical))
	var told []region.Motion
	r.Do(func(tx *region.Tx) {
		tx.Events().ObjectChanged.Listen(func(tx *region.Tx, c region.ObjectChange) { told = append(told, tx.MotionOf(c.Prim)) })
	})
	r.Pass(2 * time.Second)
	if len(told) > 2 || told[0].Acceleration[2] != -physics.Gravity {
		t.Fatalf("a free fall was told as %v", told)
	}
	r.Pass(8 * time.Second)
	last := told[len(told)-1]
	wantAt(t, "the last place told", last.Position, o.Position, 0.1)
	wantAt(t, "its place", o.Position, overMeadow(100, 100, 0.5), 0.5)
	wantAt(t, "the last velocity told", last.Velocity.Add(last.Spin).Add(last.Acceleration), mgl32.Vec3{}, 0)
	r.Do(func(tx *region.Tx) {
		wantAt(t, "the stored place", tx.TakeObjectEdits().Changed[0].Position, o.Position, 0)
	})
	told = nil
	r.Pass(time.Minute)
	r.Do(func(tx *region.Tx) {
		if len(told) > 0 || !tx.TakeObjectEdits().Empty() {
			t.Errorf("a resting object was told %d times, or stored", len(told))
		}
	})
}

func TestSelectedObjectHangsAndADraggedOneFollows(t *testing.T) {
	r := regiontest.New()
	o := crate(r, overMeadow(100, 100, 5), metreCube, flagged(prim.Physical))
	owner, stranger := r.Enter(r.Info().Owner, 90, 90), r.Enter(uuid.New(), 90, 92)
	r.Do(func(tx *region.Tx) { tx.HoldStill(o, true) })
	r.Pass(time.Second)
	wantAt(t, "the selected object", o.Position, overMeadow(100, 100, 5), 0)
	r.Do(func(tx *region.Tx) {
		tx.HoldStill(o, false)
		tx.Drag(owner, o.Root(), overMeadow(105, 100, 3))
		tx.Drag(stranger, o.Root(), overMeadow(50, 50, 3))
	})
	r.Pass(2 * time.Second)
	wantAt(t, "the dragged object", o.Position, overMeadow(105, 100, 3), 0.05)
	r.Do(func(tx *region.Tx) { tx.Leave(owner) })
	r.Pass(3 * time.Second)
	wantAt(t, "the object after its holder left", o.Position, overMeadow(105, 100, 0.5), 0.1)
}

func TestKeyframesCarryAStanderAndDoNotDrift(t *testing.T) {
	r := regiontest.New()
	lift := crate(r, overMeadow(100, 100, 0.1), mgl32.Vec3{4, 4, 0.2})
	a := r.Enter(uuid.New(), 100, 100)
	frames := []region.Keyframe{
		{Move: mgl32.Vec3{0, 0, 7}, Turn: mgl32.QuatIdent(), Seconds: 2},
		{Move: mgl32.Vec3{3.3, 0, 0}, Turn: mgl32.QuatRotate(1, mgl32.Vec3{0, 0, 1}), Seconds: 1},
	}
	r.Step()
	r.Do(func(tx *region.Tx) {
		tx.Steer(lift, func(d *region.Dynamics) { d.Keyframes.Play(frames, region.PlayPingPong) })
	})
	r.Pass(3 * time.Second)
	wantAt(t, "the lift", lift.Position, overMeadow(103.3, 100, 7.1), 0.01)
	wantAt(t, "its passenger", a.Position(), overMeadow(103.3, 100, 8.1), 0.05)
	r.Pass(597 * time.Second)
	wantAt(t, "the lift after 100 rounds", lift.Position, overMeadow(100, 100, 0.1), 0.02)
	wantAt(t, "its turn", lift.Rotation.V, mgl32.Vec3{}, 0.01)
}

func TestKeyframesThatAreAgesBehindDoNotHoldTheTick(t *testing.T) {
	r := regiontest.New()
	o := crate(r, overMeadow(100, 100, 1), mgl32.Vec3{1, 1, 1}, func(o *prim.Object) {
		o.Dynamics = `{"Keyframes": {"Frames": [{"Seconds": 1}], "Mode": 1, "Playing": true, "Elapsed": 1e30}}`
	})
	r.Pass(time.Second)
	r.Do(func(tx *region.Tx) {
		if tx.Dynamics(o).Keyframes.Playing {
			t.Error("they play")
		}
	})
}

func TestAVehicleFromOpenSimulatorIsOneUntilItsScriptSaysOtherwise(t *testing.T) {
	objects, err := prim.ReadXML([]byte(`<SceneObjectGroup><SceneObjectPart><Vehicle><TYPE>2</TYPE></Vehicle></SceneObjectPart></SceneObjectGroup>`))
	if err != nil {
		t.Fatal(err)
	}
	o := objects[0]
	for _, want := range []physics.VehicleKind{physics.Car, physics.NoVehicle} {
		regiontest.New().Do(func(tx *region.Tx) {
			if tx.AddObject(o, region.Loaded); tx.Dynamics(o).Drive.Vehicle.Kind != want {
				t.Errorf("it is of kind %d, want %d", tx.Dynamics(o).Drive.Vehicle.Kind, want)
			}
			tx.Steer(o, func(d *region.Dynamics) { d.Drive.Vehicle = physics.Vehicle{} })
			tx.Dynamics(o).Pack(o)
			o = o.Clone()
		})
	}
}

func TestSeatIsNotKeptForEverForARiderOfWhomNothingIsHeard(t *testing.T) {
	r, o := regiontest.New(), prim.NewObject(uuid.New(), prim.Box, overMeadow(1, 100, 1))
	rider := region.Rider{Rotation: mgl32.QuatIdent()}
	rider.ID = uuid.New()
	r.Do(func(tx *region.Tx) { tx.Receive(region.Convoy{Object: o, Riders: []region.Rider{rider}}) })
	for _, want := range []bool{false, true} {
		r.Pass(20 * time.Second)
		r.Do(func(tx *region.Tx) {
			if _, ready := tx.Muster(o, tx.Info()); ready != want {
				t.Errorf("the object may cross again: %v, want %v", ready, want)
			}
		})
	}
}

func TestCollisionsBeginAndEnd(t *testing.T) {
	r := regiontest.New()
	gate := crate(r, overMeadow(103, 100, 1), mgl32.Vec3{1, 4, 2}, flagged(prim.VolumeDetect))
	ball := crate(r, overMeadow(103, 101.2, 6), mgl32.Vec3{0.5, 0.5, 0.5}, flagged(prim.Physical))
	a := r.Enter(uuid.New(), 100, 99)
	names := map[uuid.UUID]string{gate.ID(): "gate", ball.ID(): "ball", a.ID: "avatar", uuid.Nil: "ground"}
	var heard []string
	r.Do(func(tx *region.Tx) {
		tx.WatchCollisions(gate, true)
		tx.WatchCollisions(ball, true)
		tx.Events().Collided.Listen(func(_ *region.Tx, c region.Collisions) {
			for _, contact := range c.Began {
				heard = append(heard, names[c.Object.ID()]+" meets "+names[contact.Other])
			}
			for _, contact := range c.Ended {
				heard = append(heard, names[c.Object.ID()]+" leaves "+names[contact.Other])
			}
		})
	})
	r.Pass(5 * time.Second)
	if heard[0] != "gate meets ball" || heard[len(heard)-1] != "ball meets ground" || slices.Contains(heard, "ball meets gate") {
		t.Errorf("a ball fell into a gate: %q", heard)
	}
	heard = nil
	pressKeys(r, a, region.ControlForward, 2*time.Second)
	if want := []string{"gate meets avatar", "gate leaves avatar"}; !slices.Equal(heard, want) {
		t.Errorf("an avatar walked through it: %q", heard)
	}
}

func TestHeapOfAThousandIsFrozen(t *testing.T) {
	r, frozen := regiontest.New(), 0
	r.Do(func(tx *region.Tx) { tx.Events().Frozen.Listen(func(*region.Tx, *prim.Object) { frozen++ }) })
	for range 1000 {
		crate(r, overMeadow(100, 100, 3), metreCube, flagged(prim.Physical))
	}
	apart := crate(r, overMeadow(150, 100, 3), metreCube, flagged(prim.Physical))
	r.Pass(3 * time.Second)
	if frozen < 900 || !apart.Is(prim.Physical) {
		t.Fatalf("%d were frozen; the one apart is physical: %v", frozen, apart.Is(prim.Physical))
	}
	wantAt(t, "the one apart", apart.Position, overMeadow(150, 100, 0.5), 0.05)
}

func TestPushedAvatarFliesAndComesToRest(t *testing.T) {
	r := regiontest.New()
	a := r.Enter(uuid.New(), 100, 100)
	r.Do(func(tx *region.Tx) { tx.PushAvatar(a, mgl32.Vec3{5, 0, 9.8}.Mul(a.Mass())) })
	r.Pass(time.Second)
	if height := a.Position()[2] - terrain.MeadowHeight - 0.9; mgl32.Abs(height-4.9) > 0.1 {
		t.Errorf("the avatar rose %v m, want 4.9", height)
	}
	r.Pass(5 * time.Second)
	if a.Velocity() != (mgl32.Vec3{}) || a.Position()[0] < 105 {
		t.Errorf("it ended at %v, moving at %v", a.Position(), a.Velocity())
	}
}

func TestIntricatePrimsAreBuiltOverManyTicks(t *testing.T) {
	r := regiontest.New()
	var coils []*prim.Object
	for i := range 100 {
		shape := prim.Shape{Kind: prim.Volume, PathCurve: 0x20, PathScaleX: 100, PathScaleY: 175, ProfileHollow: uint16(20_000 + i), PathTwist: 100, PathRevolutions: 200}
		coils = append(coils, prim.NewObject(uuid.Nil, shape, overMeadow(100, 100, 1)))
	}
	o := crate(r, overMeadow(100, 100, 1), metreCube, func(o *prim.Object) { o.Link(coils) })
	var mass float32
	ticks := 0
	for whole := false; !whole && ticks < 1000; ticks++ {
		r.Step()
		r.Do(func(tx *region.Tx) { whole = tx.Wholly(func() { mass, _ = tx.Mass(o) }) })
	}
	if ticks < 10 || ticks > 101 || mass <= 1000 {
		t.Errorf("it weighed %v kg after %d ticks", mass, ticks)
	}
}

func TestObjectHangsWhileAnyOfItsPrimsIsSelected(t *testing.T) {
	r := regiontest.New()
	o, other := crate(r, overMeadow(100, 100, 9), metreCube, flagged(prim.Physical)), crate(r, overMeadow(102, 100, 9), metreCube)
	owner, root, child := r.Info().Owner, o.Root(), other.Root()
	for _, step := range []struct {
		what   string
		do     func(*region.Tx)
		height float32
	}{
		{"linked", func(tx *region.Tx) {
			tx.Select(owner, root, true)
			tx.Select(owner, child, true)
			if err := tx.Link(owner, []*prim.Object{o, other}); err != nil {
				t.Error(err)
			}
		}, 9},
		{"held by its child", func(tx *region.Tx) { tx.Select(owner, root, false) }, 9},
		{"let go", func(tx *region.Tx) { tx.Select(owner, child, false) }, 0.5},
	} {
		r.Do(step.do)
		r.Pass(5 * time.Second)
		wantAt(t, "the object, "+step.what+",", o.Position, overMeadow(o.Position[0], o.Position[1], step.height), 0.2)
	}
}

func TestAMeshThatCannotBeReadIsAskedForAgain(t *testing.T) {
	var reads atomic.Int32
	r := withMeshes(func(context.Context, uuid.UUID) ([]byte, error) {
		if reads.Add(1) == 1 {
			return nil, errors.New("out of reach")
		}
		return meshtest.Ramp(), nil
	})
	crate(r, overMeadow(100, 100, 50), mgl32.Vec3{10, 10, 10}, func(o *prim.Object) {
		o.Root().Extra, _ = o.Root().Extra.With(prim.ExtraSculpt, prim.Sculpt{Asset: uuid.New(), Type: prim.SculptMesh}.Bytes())
	})
	for deadline, sloped := time.Now().Add(time.Minute), false; !sloped; r.Step() {
		r.Do(func(tx *region.Tx) {
			hits := tx.CastRay(overMeadow(100, 101, 60), overMeadow(100, 101, 40))
			sloped = len(hits) == 1 && hits[0].Distance > 9
		})
		if time.Now().After(deadline) {
			t.Fatalf("it is still a box after %d reads", reads.Load())
		}
	}
}

// sculpting gives the ramp for one texture, has none for the null id, and never answers for another.
func sculpting(t *testing.T, ramp uuid.UUID) regiontest.Region {
	return withMeshes(func(_ context.Context, id uuid.UUID) ([]byte, error) {
		if id == uuid.Nil {
			return nil, errors.New("lost")
		} else if id != ramp {
			<-t.Context().Done()
		}
		return meshtest.SculptedRamp(), nil
	})
}

func sculpted(texture uuid.UUID) func(*prim.Object) {
	const plane = 3
	return func(o *prim.Object) {
		o.Root().Extra, _ = o.Root().Extra.With(prim.ExtraSculpt, prim.Sculpt{Asset: texture, Type: plane}.Bytes())
	}
}

func TestASculptKeepsItsShapeUntilItsNextTextureIsRead(t *testing.T) {
	ramp := uuid.New()
	r := sculpting(t, ramp)
	o := crate(r, overMeadow(100, 100, 50), mgl32.Vec3{20, 20, 4}, sculpted(ramp))
	keepsSolid(t, r, o, 108)
}

// keepsSolid waits until a ray meets a sculpt, so far east and north, and then changes its texture.
func keepsSolid(t *testing.T, r regiontest.Region, o *prim.Object, at float32) {
	t.Helper()
	solid := func() (hit bool) {
		r.Step()
		r.Do(func(tx *region.Tx) { hit = len(tx.CastRay(overMeadow(at, at, 60), overMeadow(at, at, 40))) > 0 })
		return hit
	}
	for deadline := time.Now().Add(time.Minute); !solid() && time.Now().Before(deadline); {
	}
	r.Do(func(tx *region.Tx) {
		sculpted(uuid.New())(o)
		tx.ChangeObject(o, region.PrimShape)
	})
	if !solid() {
		t.Error("a ray passes through it")
	}
}

func TestAPhysicalSculptTakesAPushBeforeItsTextureIsRead(t *testing.T) {
	r := sculpting(t, uuid.New())
	o := crate(r, overMeadow(100, 100, 50), metreCube, func(o *prim.Object) { sculpted(uuid.New())(o); o.Flags |= prim.Physical })
	r.Do(func(tx *region.Tx) { tx.Push(o, mgl32.Vec3{10_000, 0, 0}, mgl32.Vec3{}) })
	if r.Pass(time.Second); o.Position[0] < 101 {
		t.Errorf("it is at %v", o.Position)
	}
}

func TestASculptHasItsMassOnceItNoLongerAwaitsItsTexture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ramp := uuid.New()
		r := sculpting(t, ramp)
		o := crate(r, overMeadow(100, 100, 50), metreCube, sculpted(ramp))
		var mass float32
		for waits := true; waits; r.Step() {
			synctest.Wait() // or the region's clock would outrun the reading
			r.Do(func(tx *region.Tx) {
				waits = tx.AwaitsMesh(o)
				mass, _ = tx.Mass(o)
			})
		}
		if mass == 0 {
			t.Error("it weighs nothing")
		}
	})
}

func TestNoScriptWaitsLongForATextureThatDoesNotCome(t *testing.T) {
	r := sculpting(t, uuid.New())
	o := crate(r, overMeadow(100, 100, 50), metreCube, sculpted(uuid.New()))
	for _, want := range []bool{true, true, false, false} {
		r.Do(func(tx *region.Tx) {
			if waits := tx.AwaitsMesh(o); waits != want {
				t.Errorf("at %v, it waits: %v", tx.Now(), waits)
			}
		})
		r.Pass(6 * time.Second)
	}
}

func TestAWaitThatWasGivenUpLongAgoDoesNotCutTheNextShort(t *testing.T) {
	r := sculpting(t, uuid.New())
	o := crate(r, overMeadow(100, 100, 50), metreCube, sculpted(uuid.New()))
	for range 2 {
		r.Do(func(tx *region.Tx) {
			if !tx.AwaitsMesh(o) {
				t.Errorf("at %v, it does not wait", tx.Now())
			}
		})
		r.Pass(20 * time.Second)
	}
}

func TestASculptThatIsWeighedIsReadBeforeOthers(t *testing.T) {
	ramp := uuid.New()
	read := make(chan uuid.UUID, 200)
	r := withMeshes(func(_ context.Context, id uuid.UUID) ([]byte, error) {
		read <- id
		return meshtest.SculptedRamp(), nil
	})
	o := crate(r, overMeadow(100, 100, 50), metreCube, sculpted(ramp))
	for range 100 {
		crate(r, overMeadow(110, 100, 50), metreCube, sculpted(uuid.New()))
	}
	r.Do(func(tx *region.Tx) {
		tx.CastRay(overMeadow(0, 0, 60), overMeadow(0, 0, 50)) // so that all have been asked for
		tx.AwaitsMesh(o)
	})
	if r.Step(); <-read != ramp {
		t.Error("another was read first")
	}
}

func TestASculptThatWasABallStaysOneUntilItsNextTextureIsRead(t *testing.T) {
	r := sculpting(t, uuid.New())
	o := crate(r, overMeadow(100, 100, 50), mgl32.Vec3{4, 4, 4}, sculpted(uuid.Nil))
	keepsSolid(t, r, o, 100)
}
