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
)

// Twenty dancers do to this line what a thousand walkers do to 300 kbit/s.
func TestDistantMotionLeavesASlowViewerRoomForWhatIsNear(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		c := &crowd{Grid: g, watcher: g.Login(g.Admin, e2e.At("Home&128&128&26"), func(o *viewer.Options) { o.Bandwidth = 30e3 })}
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
