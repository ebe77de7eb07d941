package crowd_test

import (
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// slowLine is filled by twenty dancers, as 300 kbit/s is by a thousand walkers.
func slowLine(o *viewer.Options) { o.Bandwidth = 30e3 }

func TestDistantMotionLeavesASlowViewerRoomForWhatIsNear(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		c := &crowd{Grid: g, watcher: g.Login(g.Admin, e2e.At("Home&128&128&26"), slowLine)}
		var dancing sync.WaitGroup
		t.Cleanup(dancing.Wait)
		var dancer uuid.UUID
		for i, user := range c.enrol(20) {
			v := verify.Must(c.arrive(t.Context(), user, mgl32.Vec3{60, float32(2 * i), 0}))(t)
			dancer = v.ID
			dancing.Go(func() {
				defer v.Close()
				for angle := 0.0; t.Context().Err() == nil; angle++ {
					v.Face(direction(angle))
					time.Sleep(100 * time.Millisecond)
				}
			})
		}
		time.Sleep(20 * time.Second)

		ann := g.Join("Ann Ash", e2e.At("Home&130&128&26"))
		bakes := verify.Must(ann.Dress(t.Context()))(t)
		c.watcher.Send(e2e.NewCube(mgl32.Vec3{132, 128, 26}))
		time.Sleep(10 * time.Second)
		seen, _ := c.watcher.Object(ann.ID)
		if prims := c.watcher.Region().PrimCount(); seen.Bakes() != [3]uuid.UUID(bakes) || prims != 1 {
			t.Errorf("a neighbour has the bakes %v, and %d prims are seen", seen.Bakes(), prims)
		}
		if seen, _ := c.watcher.Object(dancer); time.Since(seen.Heard) > 3*time.Second {
			t.Errorf("a dancer was last heard of at %v", seen.Heard)
		}
	})
}

func TestDistantObjectsInMotionLeaveASlowViewerRoomForNewOnes(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		builder := g.Login(g.Admin, e2e.At("Home&150&128&26"))
		watcher := g.Join("Ann Ash", e2e.At("Home&128&128&26"), slowLine)
		var cubes []viewer.Object
		for i := range 40 {
			cubes = append(cubes, builder.Build(mgl32.Vec3{180, float32(108 + i), 26}))
		}
		var moving sync.WaitGroup
		t.Cleanup(moving.Wait)
		moving.Go(func() {
			for angle := 0.0; t.Context().Err() == nil; angle++ {
				var move msg.MultipleObjectUpdate
				for _, o := range cubes {
					move.ObjectData = append(move.ObjectData, e2e.Moving(o, o.Position.Add(direction(angle))).ObjectData...)
				}
				builder.Send(&move)
				time.Sleep(200 * time.Millisecond)
			}
		})
		time.Sleep(20 * time.Second)

		cube := builder.Build(mgl32.Vec3{132, 128, 26})
		time.Sleep(5 * time.Second)
		if _, seen := watcher.Object(cube.FullID); !seen {
			t.Error("a new cube nearby is not seen")
		}
		if seen, _ := watcher.Object(cubes[0].FullID); time.Since(seen.Heard) > 5*time.Second {
			t.Errorf("a distant cube was last heard of at %v", seen.Heard)
		}
	})
}
