package region

import (
	"context"
	"log/slog"
	"runtime"
	"slices"
	"weak"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/mesh"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

// meshBatch is how many meshes are read between two looks at which are wanted most.
const meshBatch = 16

// A MeshSource returns the bytes of a mesh asset. It is called off the region's goroutine.
type MeshSource func(ctx context.Context, id uuid.UUID) ([]byte, error)

type meshKey struct {
	asset uuid.UUID
	hull  bool
}

// meshes reads physics shapes in the background, one batch at a time.
type meshes struct {
	source MeshSource
	// shapes last as long as some body uses them. A nil pointer marks a mesh that cannot be used.
	shapes  map[meshKey]*weak.Pointer[physics.Shape]
	waiting map[meshKey][]*prim.Object
	queue   []meshKey // may hold some that are no longer waited for
	busy    bool
	// warming holds all bodies still until the floors that the region woke with are there.
	warming bool
}

// meshShape returns nil for a mesh that cannot be used. If it is not ready, o is reshaped once it is.
func (tx *Tx) meshShape(o *prim.Object, key meshKey) (shape *physics.Shape, ready bool) {
	m := &tx.bodies.meshes
	kept, known := m.shapes[key]
	if m.source == nil || known && kept == nil {
		return nil, true
	}
	if known {
		if shape = kept.Value(); shape != nil {
			return shape, true
		}
	}
	if m.waiting == nil {
		m.shapes, m.waiting = map[meshKey]*weak.Pointer[physics.Shape]{}, map[meshKey][]*prim.Object{}
	}
	waiters := m.waiting[key]
	if len(waiters) == 0 {
		m.queue = append(m.queue, key)
	}
	if len(waiters) == 0 || waiters[len(waiters)-1] != o {
		m.waiting[key] = append(waiters, o)
	}
	return nil, false
}

// readMeshes starts on the next batch, the latest asked for first, unless one is under way.
func (tx *Tx) readMeshes() {
	m := &tx.bodies.meshes
	if m.busy {
		return
	}
	var batch []meshKey
	for len(m.queue) > 0 && len(batch) < meshBatch {
		key := m.queue[len(m.queue)-1]
		if m.queue = m.queue[:len(m.queue)-1]; m.waiting[key] != nil && !slices.Contains(batch, key) {
			batch = append(batch, key)
		}
	}
	if m.busy = len(batch) > 0; !m.busy {
		m.warming = false
		return
	}
	r, source := tx.region, m.source
	contain.Go(func() {
		shapes := make([]*physics.Shape, len(batch))
		for i, key := range batch {
			contain.Do(func() { shapes[i] = readShape(source, key) })
		}
		_ = r.Call(context.Background(), func(tx *Tx) error { // which fails only if the region has stopped
			tx.takeShapes(batch, shapes)
			return nil
		})
	})
}

func (tx *Tx) takeShapes(keys []meshKey, shapes []*physics.Shape) {
	m := &tx.bodies.meshes
	for i, key := range keys {
		if m.shapes[key] = nil; shapes[i] != nil {
			m.shapes[key] = new(weak.Make(shapes[i]))
		}
		for _, o := range m.waiting[key] {
			if tx.Holds(o) {
				tx.outdate(o, PrimShape)
			}
		}
		delete(m.waiting, key)
	}
	tx.refreshBodies()
	runtime.KeepAlive(shapes)
	m.busy = false
	tx.readMeshes()
}

func readShape(source MeshSource, key meshKey) *physics.Shape {
	var collision mesh.Collision
	data, err := source(context.Background(), key.asset)
	if err == nil {
		collision, err = mesh.ReadCollision(data)
	}
	if err != nil {
		slog.Debug("a mesh collides as its box", "asset", key.asset, "error", err)
		return nil
	}
	var shape *physics.Shape
	if !key.hull {
		if shape = physics.NewHulls(collision.Hulls); shape == nil {
			shape = physics.NewSurface(collision.Triangles)
		}
	}
	if shape == nil {
		shape = physics.NewHulls([][]mgl32.Vec3{collision.Hull})
	}
	return shape
}

// awaitsFloor reports whether an avatar in the air is at a mesh that has yet to be read, and has
// that mesh read next.
func (tx *Tx) awaitsFloor(a *Avatar) (waits bool) {
	m := &tx.bodies.meshes
	if len(m.waiting) == 0 || a.body.Grounded || a.Flying() {
		return false
	}
	for o := range tx.ObjectsWithin(prim.Around(a.Position(), maxHeight)) {
		if !tx.slotOf(o).shapeless || o.Is(prim.Physical|prim.Phantom) {
			continue
		}
		waits = true
		for _, p := range o.Prims {
			sculpt, _ := p.Extra.Sculpt()
			if key := (meshKey{sculpt.Asset, p.PhysicsShape == prim.CollideAsHull}); m.waiting[key] != nil && len(m.queue) < 2*len(m.waiting)+meshBatch {
				m.queue = append(m.queue, key)
			}
		}
	}
	return waits
}
