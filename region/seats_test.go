package region_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/terrain"
)

// overMeadow is a point so many metres over the level ground.
func overMeadow(x, y, z float32) mgl32.Vec3 { return mgl32.Vec3{x, y, terrain.MeadowHeight + z} }

// crate adds a box that the region's owner owns.
func crate(r regiontest.Region, at, size mgl32.Vec3, edits ...func(*prim.Object)) *prim.Object {
	o := prim.NewObject(r.Info().Owner, prim.Box, at)
	o.Root().Scale = size
	for _, edit := range edits {
		edit(o)
	}
	r.Do(func(tx *region.Tx) { tx.AddObject(o, region.Rezzed) })
	return o
}

var metreCube = mgl32.Vec3{1, 1, 1}

func withSitTarget(o *prim.Object) {
	o.Root().EditDetails(func(d *prim.Details) { d.SitPosition = mgl32.Vec3{0, 0, 0.5} })
}

func wantAt(t *testing.T, what string, got, want mgl32.Vec3, within float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func sitOn(r regiontest.Region, a *region.Avatar, p *prim.Prim, offset mgl32.Vec3) (err error) {
	r.Do(func(tx *region.Tx) { err = tx.Sit(a, p, offset) })
	return err
}

func mustSit(t *testing.T, r regiontest.Region, a *region.Avatar, o *prim.Object) {
	t.Helper()
	if err := sitOn(r, a, o.Root(), mgl32.Vec3{}); err != nil {
		t.Fatal(err)
	}
}

func pressKeys(r regiontest.Region, a *region.Avatar, controls region.Controls, span time.Duration) {
	a.Helm.Steer(controls, mgl32.QuatIdent())
	r.Pass(span)
	a.Helm.Steer(0, mgl32.QuatIdent())
	r.Step()
}

func TestSitterGoesWithItsTargetAndStandsUp(t *testing.T) {
	r := regiontest.New()
	chair, a := crate(r, overMeadow(100, 100, 0.5), metreCube, withSitTarget), r.Enter(uuid.New(), 150, 150)
	mustSit(t, r, a, chair)
	r.Step()
	wantAt(t, "the sitter", a.Position(), overMeadow(100, 100, 1.35), 1e-3)
	wantAt(t, "what viewers are told", a.Motion().Position, mgl32.Vec3{0, 0, 0.85}, 1e-3)

	r.Do(func(tx *region.Tx) {
		tx.MoveObject(chair, overMeadow(120, 100, 0.5), mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1}))
	})
	pressKeys(r, a, region.ControlForward, time.Second)
	wantAt(t, "the carried sitter", a.Position(), overMeadow(120, 100, 1.35), 1e-3)
	wantAt(t, "its facing", a.Facing(), mgl32.Vec3{0, 1, 0}, 1e-3)

	pressKeys(r, a, region.ControlStandUp, 2*time.Second)
	if a.Seat() != nil || a.Gait() != region.Standing || a.Position()[1] <= 100 {
		t.Fatalf("after standing up: seat %v, gait %v, at %v", a.Seat(), a.Gait(), a.Position())
	}
}

func TestSitterWhoFacesAWallStandsUpOnItsOwnSide(t *testing.T) {
	for _, thickness := range []float32{0.02, 0.5} {
		r := regiontest.New()
		stool, a := crate(r, overMeadow(100, 100, 0.1), mgl32.Vec3{0.2, 0.2, 0.2}, withSitTarget), r.Enter(uuid.New(), 98, 100)
		crate(r, overMeadow(100.4+thickness/2, 100, 2), mgl32.Vec3{thickness, 6, 4})
		mustSit(t, r, a, stool)
		pressKeys(r, a, region.ControlStandUp, 2*time.Second)
		wantAt(t, "the avatar", a.Position(), overMeadow(100, 100, 1), 0.2)
	}
}

func TestSitterWithNoTargetTakesTheNearEdge(t *testing.T) {
	r := regiontest.New()
	bench, a := crate(r, overMeadow(100, 100, 0.25), mgl32.Vec3{0.6, 2, 0.5}), r.Enter(uuid.New(), 97, 100)
	if err := sitOn(r, a, bench.Root(), mgl32.Vec3{-0.3, 0.5, 0}); err != nil { // a click on its side
		t.Fatal(err)
	}
	wantAt(t, "the sitter", a.Position(), overMeadow(99.53, 100.5, 1.15), 0.08)
	wantAt(t, "its facing", a.Facing(), mgl32.Vec3{-1, 0, 0}, 1e-3)

	if err := sitOn(r, r.Enter(uuid.New(), 97, 100), bench.Root(), mgl32.Vec3{-0.3, 0.5, 0}); !errors.Is(err, region.ErrNoSeat) {
		t.Errorf("a second sitter in the same place: %v", err)
	}
	if err := sitOn(r, r.Enter(uuid.New(), 150, 100), bench.Root(), mgl32.Vec3{}); !errors.Is(err, region.ErrSeatTooFar) {
		t.Errorf("a sitter from afar: %v", err)
	}
}

func TestSeatsLastThroughLinkingButNotDeleting(t *testing.T) {
	r := regiontest.New()
	chair, table := crate(r, overMeadow(100, 100, 0.5), metreCube, withSitTarget), crate(r, overMeadow(102, 100, 0.5), metreCube, withSitTarget)
	first, second := r.Enter(uuid.New(), 98, 100), r.Enter(uuid.New(), 98, 101)
	mustSit(t, r, first, chair)
	seat := chair.Root()
	r.Do(func(tx *region.Tx) {
		tx.Relink([]*prim.Object{table, chair}, func() []*prim.Object {
			table.Link([]*prim.Object{chair})
			return []*prim.Object{table}
		})
	})
	wantAt(t, "the seat from the new root", first.Motion().Position, mgl32.Vec3{-2, 0, 0.85}, 1e-3)
	if err := sitOn(r, second, seat, mgl32.Vec3{}); err != nil || second.Seat().Prim != table.Root() {
		t.Fatalf("the second sitter did not get the free target: %v", err)
	}
	r.Do(func(tx *region.Tx) { tx.RemoveObject(table, region.Derezzed) })
	r.Pass(2 * time.Second)
	for _, a := range []*region.Avatar{first, second} {
		if a.Seat() != nil || a.Position()[2] > terrain.MeadowHeight+1 {
			t.Errorf("a sitter of a deleted object is at %v on %v", a.Position(), a.Seat())
		}
	}
}

func TestGroundSitterIgnoresKeysUntilItStands(t *testing.T) {
	r := regiontest.New()
	a := r.Enter(uuid.New(), 100, 100)
	start := a.Position()
	pressKeys(r, a, region.ControlSitOnGround, region.TickInterval)
	pressKeys(r, a, region.ControlForward, time.Second)
	if a.Gait() != region.SittingOnGround || a.Position() != start {
		t.Fatalf("gait %v at %v", a.Gait(), a.Position())
	}
	pressKeys(r, a, region.ControlStandUp, region.TickInterval)
	if a.Gait() != region.Standing {
		t.Fatalf("gait %v", a.Gait())
	}
}
