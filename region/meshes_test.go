package region

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAMeshTakesOnlyItsShareOfTheRoomThatIsLeftAndGivesItBack(t *testing.T) {
	corners := []mgl32.Vec3{{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0, 0.5, 0}}
	var held atomic.Int64
	read := func(triangles int, want int64) *physics.Shape {
		t.Helper()
		faces := llsd.Array{meshtest.Face(slices.Repeat(corners, triangles)...)}
		data := meshtest.Asset(llsd.Map{"high_lod": faces, "physics_mesh": faces})
		before := held.Load()
		shape := readShape(data, meshKey{Sculpt: prim.Sculpt{Type: prim.SculptMesh}}, &held)
		if took := held.Load() - before; shape == nil || took != want {
			t.Errorf("%d triangles took room for %d, want %d", triangles, took, want)
		}
		return shape
	}
	held.Store(regionTriangles - 800)
	runtime.KeepAlive([]*physics.Shape{read(100, 100), read(100, 0), read(80, 80)})
	for deadline := time.Now().Add(time.Minute); held.Load() != regionTriangles-800; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("shapes that have gone still take room")
		}
	}
}
