package estate

import (
	"context"
	"errors"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/terrain"
)

var owner = agent.Identity{ID: uuid.New(), First: "Olive", Last: "Owner"}

func newStore(t testing.TB, size uint32) (*Store, atlas.Region) {
	db := storetest.Open(t)
	return NewStore(db), verify.Sure(atlas.NewDirectory(db).Add(t.Context(), atlas.Region{Name: "Home", Size: size, Owner: owner.ID}))
}

func run(t *testing.T, s *Store, info atlas.Region) *region.Region {
	r := verify.Sure(s.Wake(t.Context(), region.Config{Info: info}))
	var running sync.WaitGroup
	running.Go(func() { r.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return r
}

func inRegion(t *testing.T, r *region.Region, work func(*region.Tx)) {
	t.Helper()
	if err := errors.Join(r.Call(t.Context(), func(tx *region.Tx) error { work(tx); return nil }), r.Save(t.Context())); err != nil {
		t.Fatal(err)
	}
}

func TestLandComesBackAsItWasLeft(t *testing.T) {
	s, info := newStore(t, 512)
	l := verify.Sure(s.Land(t.Context(), info))
	for _, change := range []func(land.Draft) error{
		func(d land.Draft) error { return d.Divide(d.Select(8, 8, 64, 40)) },
		func(d land.Draft) error { return d.Divide(d.Select(300, 300, 400, 512)) },
		func(d land.Draft) error { return d.Join(d.Select(0, 0, 20, 20)) },
		func(d land.Draft) error { return d.Enrol(land.Banned, uuid.New(), true) },
		func(d land.Draft) error { return d.SetList(3, true, []land.Entry{{Agent: uuid.New()}}) },
		func(d land.Draft) error {
			return d.SetOptions(3, func(o *land.Options) {
				*o = land.Options{Name: `Größe "1"`, Point: mgl32.Vec3{310, 310, 25.3}, MusicURL: "https://example.org/a?b&c"}
			})
		},
		func(d land.Draft) error { return d.Configure(func(e *land.Estate) { e.Maturity = land.Adult }) },
		func(d land.Draft) error {
			return d.SetEnvironment(3, func(e *environment.Environment) (err error) {
				e.Day, err = environment.NewDay(content.DefaultDay())
				return err
			})
		},
	} {
		l = verify.Sure(s.Edit(t.Context(), l, owner, change))
		if stored := verify.Sure(s.Land(t.Context(), info)); stored.Revision != l.Revision || !reflect.DeepEqual(stored.Estate, l.Estate) ||
			!reflect.DeepEqual(stored.Plots(), l.Plots()) || !reflect.DeepEqual(stored.Within(l.Select(0, 0, 512, 512)), l.Within(l.Select(0, 0, 512, 512))) {
			t.Fatalf("revision %d came back as %+v", l.Revision, stored)
		}
	}
	if got := verify.Sure(s.Maturity(t.Context(), info)); got != land.Adult {
		t.Errorf("maturity %d", got)
	}
}

func TestEditsFromOneRevisionAreAllKept(t *testing.T) {
	s, info := newStore(t, 256)
	fresh := verify.Sure(s.Land(t.Context(), info))
	var editors sync.WaitGroup
	for range 8 {
		editors.Go(func() {
			verify.Sure(s.Edit(t.Context(), fresh, owner, func(d land.Draft) error { return d.Enrol(land.Banned, uuid.New(), true) }))
		})
	}
	editors.Wait()
	if got := len(verify.Sure(s.Land(t.Context(), info)).Estate.Banned); got != 8 {
		t.Errorf("%d of 8 bans were kept", got)
	}
}

func TestAFailedWriteChangesNothingInTheRegion(t *testing.T) {
	s, info := newStore(t, 256)
	r := run(t, s, info)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := s.Apply(ctx, r, owner, func(d land.Draft) error {
		cancel()
		return d.Divide(d.Select(0, 0, 16, 16))
	})
	inRegion(t, r, func(tx *region.Tx) {
		if err == nil || tx.Land().Parcel(2) != nil {
			t.Errorf("error %v, parcel %v", err, tx.Land().Parcel(2))
		}
	})
}

func TestTerraformingAndItsBakeAreStored(t *testing.T) {
	s, info := newStore(t, 256)
	r, anywhere := run(t, s, info), func(_, _ int) bool { return true }
	brush := terrain.Brush{Action: terrain.Raise, West: 100, South: 100, East: 140, North: 140, Strength: 1, Raise: 100, Lower: -100}
	revert := brush
	revert.Action = terrain.Revert
	for _, step := range []struct {
		work             func(*terrain.Terrain)
		height, reverted float32
	}{
		{func(ground *terrain.Terrain) { ground.Apply(brush, anywhere, terrain.Stroke{}) }, 29, 25},
		{(*terrain.Terrain).Bake, 29, 29},
	} {
		inRegion(t, r, func(tx *region.Tx) { step.work(tx.Terrain()) })
		stored := verify.Sure(s.Terrain(t.Context(), info))
		height := stored.At(101, 120)
		if stored.Apply(revert, anywhere, terrain.Stroke{}); height != step.height || stored.At(101, 120) != step.reverted {
			t.Errorf("stored at %v, reverting to %v; want %v and %v", height, stored.At(101, 120), step.height, step.reverted)
		}
	}
}

func wholeGround(info atlas.Region, heights *terrain.Heights) (patches []terrain.Edit) {
	side := int(info.Size) / terrain.PatchSize
	for i := range side * side {
		patches = append(patches, terrain.Edit{X: i % side, Y: i / side, Heights: heights})
	}
	return patches
}

func TestARunningRegionFollowsChangesMadeElsewhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, info := newStore(t, 256)
		r := run(t, s, info)
		if err := s.LoadTerrain(t.Context(), info, wholeGround(info, terrain.Level(40))); err != nil {
			t.Fatal(err)
		}
		inRegion(t, r, func(tx *region.Tx) { tx.Terrain().SetPatch(0, 0, terrain.Level(5)) }) // on the ground that was replaced
		verify.Sure(s.Edit(t.Context(), land.New(info), owner, func(d land.Draft) error { return d.SetAutoReturn(1, 5) }))
		time.Sleep(3 * time.Second)
		inRegion(t, r, func(*region.Tx) {})
		inRegion(t, r, func(tx *region.Tx) {
			if height, minutes := tx.Terrain().At(3, 3), tx.Land().Parcel(1).AutoReturn; height != 40 || minutes != 5 {
				t.Errorf("the region has ground at %v m and auto-return after %d minutes", height, minutes)
			}
		})
		if height := verify.Sure(s.Terrain(t.Context(), info)).At(3, 3); height != 40 {
			t.Errorf("the stored ground is at %v m", height)
		}
	})
}

func FuzzUnpackPlots(f *testing.F) {
	f.Add(packPlots([]uint16{1, 1, 300, 2}))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if plots := unpackPlots(packed); len(plots) > 0 && !reflect.DeepEqual(unpackPlots(packPlots(plots)), plots) {
			t.Errorf("%x does not survive packing", packed)
		}
	})
}

func BenchmarkWakeLargestRegion(b *testing.B) {
	rough := terrain.Level(30)
	rough[7] = 31
	for name, heights := range map[string]*terrain.Heights{"fresh": nil, "all edited": rough} {
		b.Run(name, func(b *testing.B) {
			s, info := newStore(b, atlas.MaxSize)
			if heights != nil {
				if err := s.LoadTerrain(b.Context(), info, wholeGround(info, heights)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportAllocs()
			for b.Loop() {
				verify.Sure(s.Wake(b.Context(), region.Config{Info: info}))
			}
		})
	}
}

func TestAnUpgradeUnlistsTheEstatesThatWerePrivateAlready(t *testing.T) {
	s, _ := newStore(t, 256)
	for name, public := range map[string]bool{"Open": true, "Shut": false} {
		info := verify.Sure(atlas.NewDirectory(s.db).Add(t.Context(), atlas.Region{Name: name, Size: 256, Owner: owner.ID}))
		verify.Sure(s.Edit(t.Context(), land.New(info), owner, func(d land.Draft) error {
			return d.Configure(func(e *land.Estate) { e.Flags.Set(land.Public, public) })
		}))
	}
	migration := verify.Sure(os.ReadFile("../store/migrations/060_private_listings.sql"))
	for _, statement := range []string{
		`UPDATE parcel_listings SET in_search = TRUE, on_sale = TRUE`,
		`UPDATE estates SET settings = replace(settings, '{"name":"', '{"name":"\u0000\\u\"flags\":0')`,
		string(migration),
	} {
		verify.OK(t, s.db.Write(t.Context(), func(tx store.Tx) error {
			_, err := tx.ExecContext(t.Context(), statement)
			return err
		}))
	}
	listed := verify.Sure(store.GetAll(t.Context(), s.db, store.One[string],
		`SELECT regions.name FROM parcel_listings JOIN regions ON id = region_id WHERE in_search OR on_sale`))
	verify.Equal(t, "the regions that are listed", strings.Join(listed, " "), "Open")
}
