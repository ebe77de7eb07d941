package machines_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestNoObjectIsLostOrCopiedByACrashAtABorder(t *testing.T) {
	t.Parallel()
	const shuttles, crashes = 40, 5
	g := e2e.Start(t, func(c *config.Config) { c.Database = "" })
	east, admin := g.AddRegion("East", 1, 0, 256), g.Options(g.Admin)
	g.InRegion(g.Home, func(tx *region.Tx) error {
		for i := range shuttles {
			o := prim.NewObject(g.Admin.ID, prim.Box, mgl32.Vec3{255, float32(20 + 5*i), 60})
			tx.AddObject(o, region.Rezzed)
			tx.Steer(o, func(d *region.Dynamics) {
				d.Keyframes.Play([]region.Keyframe{{Move: mgl32.Vec3{4, 0, 0}, Turn: mgl32.QuatIdent(), Seconds: 0.2 + float32(i)/100}}, region.PlayPingPong)
			})
		}
		return nil
	})
	g.Stop()
	db, err := store.Open(t.Context(), g.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	census := func() (inEast int) {
		rows, ids := 0, map[uuid.UUID]bool{}
		err := db.Read(t.Context(), func(q store.Querier) error {
			return building.EachID(t.Context(), q, func(regionID, id uuid.UUID) {
				if rows, ids[id] = rows+1, true; regionID == east.ID {
					inEast++
				}
			})
		})
		if err != nil || rows != shuttles || len(ids) != shuttles {
			t.Fatalf("%d objects are stored, with %d ids, %v", rows, len(ids), err)
		}
		return inEast
	}
	for range crashes {
		server := servertest.StartProcess(t, g.Dir)
		admin.LoginURL = server.URL
		u := e2e.Login(t, admin)
		for changes, before, ctx := 0, census(), e2e.Context(t); changes < 10; time.Sleep(time.Millisecond) {
			if now := census(); now != before {
				changes, before = changes+1, now
			} else if ctx.Err() != nil {
				t.Fatal("nothing crosses")
			}
		}
		server.Kill()
		u.Close()
		census()
	}
}
