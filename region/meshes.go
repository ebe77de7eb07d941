package region

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
	"weak"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/mesh"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// meshBatch is how many meshes are read between two looks at which are wanted most.
	meshBatch = 16
	// spareMeshes that no prim has may be remembered, beside as many as are in use.
	spareMeshes = 1024
	// meshPatience is how long an object's scripts wait for its shape.
	meshPatience = 10 * time.Second
	// regionTriangles bounds the shapes of a region's meshes, at about 230 bytes each. One mesh gets
	// at most 1/meshShare of what is left, so that large ones leave room for small ones.
	regionTriangles, meshShare = 1 << 22, 8
)

// A MeshSource returns the bytes of a mesh, or of a sculpt's texture. It is called off the region's goroutine.
type MeshSource func(ctx context.Context, id uuid.UUID) ([]byte, error)

type meshKey struct {
	prim.Sculpt
	hull bool
}

func (k meshKey) read(data []byte) (mesh.Collision, error) {
	if k.IsMesh() {
		return mesh.ReadCollision(data)
	}
	return mesh.ReadSculpt(data, k.Type)
}

// meshes reads the physics shapes of meshes and sculpts in the background, one batch at a time.
type meshes struct {
	source MeshSource
	// shapes last as long as some body uses them. A nil pointer marks a mesh that cannot be used.
	shapes  map[meshKey]*weak.Pointer[physics.Shape]
	waiting map[meshKey][]*prim.Object
	queue   []meshKey // may hold some that are no longer waited for
	busy    bool
	used    int // how many different ones the prims had at the last count
	// unread are those that the source has failed to give, which are boxes meanwhile.
	unread Retries[meshKey]
	// triangles counts what shapes hold. It lies apart, or their cleanups would keep the region alive.
	triangles *atomic.Int64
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
	if len(m.shapes)+len(m.waiting) > 2*m.used+spareMeshes {
		tx.forgetUnusedMeshes()
	}
	if m.busy {
		return
	}
	for key := range m.unread.Due(tx.now) {
		m.queue, m.waiting[key] = append(m.queue, key), []*prim.Object{}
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
	r, source, triangles := tx.region, m.source, m.triangles
	contain.Go(func() {
		shapes, failures := make([]*physics.Shape, len(batch)), make([]error, len(batch))
		for i, key := range batch {
			contain.Do(func() {
				var data []byte
				if data, failures[i] = source(context.Background(), key.Asset); failures[i] == nil {
					shapes[i] = readShape(data, key, triangles)
				}
			})
		}
		_ = r.Call(context.Background(), func(tx *Tx) error { // which fails only if the region has stopped
			tx.takeShapes(batch, shapes, failures)
			return nil
		})
	})
}

// forgetUnusedMeshes is needed because a script can name new textures without end.
func (tx *Tx) forgetUnusedMeshes() {
	m, used := &tx.bodies.meshes, map[meshKey]bool{}
	for o := range tx.Objects() {
		for _, p := range o.Prims {
			used[meshKeyOf(p)] = true
		}
	}
	for key := range m.shapes {
		if !used[key] {
			delete(m.shapes, key)
			m.unread.Forget(key)
		}
	}
	maps.DeleteFunc(m.waiting, func(key meshKey, _ []*prim.Object) bool { return !used[key] })
	m.queue, m.used = slices.DeleteFunc(m.queue, func(key meshKey) bool { return !used[key] }), len(used)
}

func (tx *Tx) takeShapes(keys []meshKey, shapes []*physics.Shape, failures []error) {
	m := &tx.bodies.meshes
	for i, key := range keys {
		if failures[i] != nil {
			slog.Debug("a mesh collides as its box until it can be read", "asset", key.Asset, "error", failures[i])
			m.unread.Fail(key, tx.now)
		} else if m.unread.Forget(key) {
			m.waiting[key] = tx.objectsWith(key)
		}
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

func meshKeyOf(p *prim.Prim) meshKey {
	sculpt, _ := p.Extra.Sculpt()
	if sculpt.IsMesh() {
		sculpt.Type = prim.SculptMesh // its other bits make no difference
	}
	return meshKey{sculpt, p.PhysicsShape == prim.CollideAsHull}
}

func (tx *Tx) objectsWith(key meshKey) (objects []*prim.Object) {
	for o := range tx.Objects() {
		if slices.ContainsFunc(o.Prims, func(p *prim.Prim) bool { return meshKeyOf(p) == key }) {
			objects = append(objects, o)
		}
	}
	return objects
}

// readShape counts a shape in held for as long as it lasts. One for which there is no room is a hull.
func readShape(data []byte, key meshKey, held *atomic.Int64) *physics.Shape {
	collision, err := key.read(data)
	if err != nil {
		slog.Debug("a mesh collides as its box, or a sculpt as a ball", "asset", key.Asset, "error", err)
		return nil
	}
	var shape *physics.Shape
	switch size := trianglesIn(collision); {
	case key.hull:
	case size > (regionTriangles-held.Load())/meshShare:
		slog.Warn("a mesh collides as its hull, since its region's meshes hold too many triangles", "asset", key.Asset)
	default:
		if shape = physics.NewHulls(collision.Hulls); shape == nil {
			shape = physics.NewSurface(collision.Triangles)
		}
		if shape != nil {
			held.Add(size)
			runtime.AddCleanup(shape, func(size int64) { held.Add(-size) }, size)
		}
	}
	if shape == nil {
		shape = physics.NewHulls([][]mgl32.Vec3{collision.Hull})
	}
	return shape
}

// trianglesIn counts convex pieces as the triangles that take as much memory.
func trianglesIn(c mesh.Collision) (n int64) {
	const pointsPerTriangle = 10
	for _, hull := range c.Hulls {
		n += 1 + int64(len(hull))/pointsPerTriangle
	}
	return cmp.Or(n, int64(len(c.Triangles))/3)
}

// AwaitsMesh reports whether an object's shape, and so its mass, has yet to be read, and has it read
// next. After meshPatience it says no, since a source may be silent, or a texture never stop changing.
func (tx *Tx) AwaitsMesh(o *prim.Object) bool {
	tx.refreshBody(o)
	m, slot := &tx.bodies.meshes, tx.slotOf(o)
	if len(m.waiting) == 0 || !slices.ContainsFunc(o.Prims, func(p *prim.Prim) bool { return slices.Contains(m.waiting[meshKeyOf(p)], o) }) {
		slot.awaitedSince = time.Time{}
		return false
	}
	if slot.awaitedSince.IsZero() || tx.now.Sub(slot.awaitedLast) > meshPatience {
		slot.awaitedSince = tx.now
	}
	slot.awaitedLast = tx.now
	m.hurry(o)
	return tx.now.Sub(slot.awaitedSince) < meshPatience
}

// hurry has an object's meshes read next.
func (m *meshes) hurry(o *prim.Object) {
	for _, p := range o.Prims {
		if key := meshKeyOf(p); m.waiting[key] != nil && len(m.queue) < 2*len(m.waiting)+meshBatch {
			m.queue = append(m.queue, key)
		}
	}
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
		m.hurry(o)
	}
	return waits
}
