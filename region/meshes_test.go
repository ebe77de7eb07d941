package region

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/terrain"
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

func TestTexturesThatNoSculptHasAnyMoreAreForgotten(t *testing.T) {
	r := New(Config{
		Info: atlas.Region{Size: 256}, Terrain: terrain.Island(256, 1),
		Meshes: func(context.Context, uuid.UUID) ([]byte, error) { return nil, errors.New("lost") },
	})
	r.Do(func(tx *Tx) {
		m, o := &tx.bodies.meshes, prim.NewObject(uuid.New(), prim.Box, mgl32.Vec3{100, 100, 50})
		tx.AddObject(o, Rezzed)
		m.busy = true // the test is the reader, and falls behind
		for i := range 10_000 {
			o.Root().Extra, _ = o.Root().Extra.With(prim.ExtraSculpt, prim.Sculpt{Asset: uuid.New(), Type: 1}.Bytes())
			tx.ChangeObject(o, PrimShape)
			tx.refreshBodies()
			key := meshKeyOf(o.Root())
			if i%2 == 0 {
				delete(m.waiting, key)
				m.shapes[key] = nil
				m.unread.Fail(key, tx.now)
			}
			if tx.readMeshes(); i%2 == 1 && m.waiting[key] == nil {
				t.Fatal("the texture in use was forgotten")
			}
		}
		if most := max(len(m.shapes), len(m.waiting), len(m.queue), len(m.unread.failed)); most > 2000 {
			t.Errorf("%d are remembered", most)
		}
	})
}
