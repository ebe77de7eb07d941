package region

import (
	"sync/atomic"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

// bodies keeps a physics body in step with each object that is not worn. A body's id is one more
// than its object's Slot, and a part's is its prim's local id.
type bodies struct {
	slots []bodySlot
	stale []int32 // slots that may be out of date
	// announcing is the object whose change comes from its own body.
	announcing *prim.Object
	parts      []physics.Part // scratch

	movers
	meshes     meshes
	collisions collisions
}

type bodySlot struct {
	body  *physics.Body // nil if nothing of the object collides
	mover *mover        // nil unless it has moved by itself or been given Dynamics
	stale PrimAspects   // PrimMotion for its place, PrimShape for the rest
	// shapeless means that it waits for a mesh.
	shapeless bool
	// awaitedSince is when AwaitsMesh began to find it unread, or zero, and awaitedLast when it last did.
	awaitedSince, awaitedLast time.Time
}

// A Hit is a place where a ray enters a prim or, if Prim is nil, the ground.
type Hit struct {
	Prim          *prim.Prim
	Point, Normal mgl32.Vec3
	Distance      float32
}

func (tx *Tx) embody(meshes MeshSource) {
	tx.seats.sitters = map[*prim.Object][]*Avatar{}
	tx.bodies.meshes.source, tx.bodies.meshes.triangles = meshes, new(atomic.Int64)
	tx.events.ObjectAdded.Listen((*Tx).addBody)
	tx.events.ObjectAdded.Listen((*Tx).restoreSeats)
	tx.events.ObjectRemoved.Listen((*Tx).clearSeats)
	tx.events.ObjectChanged.Listen((*Tx).changeBody)
	tx.events.ObjectSaving.Listen((*Tx).packDynamics)
	tx.events.ObjectCopying.Listen((*Tx).packDynamics)
	tx.events.Resting.Listen((*Tx).saveMovers)
	tx.events.Entered.Listen((*Tx).rejoin)
	tx.events.Left.Listen((*Tx).Release)
}

func (tx *Tx) slotOf(o *prim.Object) *bodySlot { return &tx.bodies.slots[o.Slot] }

func (tx *Tx) objectOf(bodyID uint32) *prim.Object { return tx.ObjectInSlot(int32(bodyID) - 1) }

func (tx *Tx) addBody(e ObjectEvent) {
	for len(tx.bodies.slots) <= int(e.Object.Slot) {
		tx.bodies.slots = append(tx.bodies.slots, bodySlot{})
	}
	tx.unpackDynamics(e.Object, e.Cause)
	if e.Cause == Relinked {
		tx.HoldStill(e.Object, tx.beingEdited(e.Object))
	}
	tx.outdate(e.Object, PrimShape)
	if e.Cause == Loaded { // now, and not in the first tick
		tx.refreshBodies()
		tx.bodies.meshes.warming = len(tx.bodies.meshes.waiting) > 0
	}
}

// removeBody follows the listeners of an object's leaving, which may yet change it.
func (tx *Tx) removeBody(o *prim.Object) {
	tx.packDynamics(o)
	slot := tx.slotOf(o)
	if slot.body != nil {
		tx.physics.Remove(slot.body)
	}
	tx.forgetMover(slot.mover)
	*slot = bodySlot{}
	delete(tx.bodies.collisions.watched, o)
}

func (tx *Tx) changeBody(change ObjectChange) {
	o, aspects := change.Object, change.Aspects&(PrimMotion|PrimShape)
	if aspects == 0 || o == tx.bodies.announcing || !tx.Holds(o) {
		return
	}
	if len(o.Prims) > 1 && change.Prim != o.Root() {
		aspects = PrimShape
	}
	tx.outdate(o, aspects)
	tx.noteEdit(o)
	tx.carrySitters(o)
}

func (tx *Tx) outdate(o *prim.Object, aspects PrimAspects) {
	if slot := tx.slotOf(o); !o.Attachment.Worn {
		if slot.stale == 0 {
			tx.bodies.stale = append(tx.bodies.stale, o.Slot)
		}
		slot.stale |= aspects
	}
}

// refreshBodies comes before any question to physics, so that many edits cost one rebuilding.
func (tx *Tx) refreshBodies() {
	for _, index := range tx.bodies.stale {
		if o := tx.ObjectInSlot(index); o != nil {
			tx.refreshBody(o)
		}
	}
	tx.bodies.stale = tx.bodies.stale[:0]
}

// refreshBody returns the object's body, which may be nil.
func (tx *Tx) refreshBody(o *prim.Object) *physics.Body {
	slot := tx.slotOf(o)
	stale := slot.stale
	slot.stale = 0
	if stale&PrimShape != 0 {
		tx.reshape(o, slot)
	} else if stale != 0 && slot.body != nil {
		tx.physics.Move(slot.body, o.Position, o.Rotation)
	}
	if stale != 0 && slot.body != nil {
		tx.physics.SetMotion(slot.body, o.Velocity, o.Root().Spin)
	}
	return slot.body
}

func (tx *Tx) reshape(o *prim.Object, slot *bodySlot) {
	spec := physics.BodySpec{ID: uint32(o.Slot) + 1, Position: o.Position, Rotation: o.Rotation, Solidity: solidityOf(o)}
	spec.Parts, slot.shapeless = tx.partsOf(o)
	if o.Is(prim.Physical) {
		if m := tx.moverOf(o); !slot.shapeless && !m.held() {
			spec.Drive = m.drive()
		}
	}
	switch {
	case len(spec.Parts) > 0 && slot.body == nil:
		slot.body = tx.physics.Add(spec)
	case len(spec.Parts) > 0:
		tx.physics.Reshape(slot.body, spec)
	case slot.body != nil:
		tx.physics.Remove(slot.body)
		slot.body = nil
	}
}

// Wholly runs a question about rays or mass, and reports false if the answer leaves out prims whose
// shapes have yet to be built. Asking again in each tick gets further.
func (tx *Tx) Wholly(ask func()) bool {
	before := tx.physics.Deferred()
	ask()
	return tx.physics.Deferred() == before
}

// CastRay returns, nearest first, where a segment enters each prim, phantom or not, and the ground.
func (tx *Tx) CastRay(from, to mgl32.Vec3) []Hit {
	tx.refreshBodies()
	var hits []Hit
	for _, hit := range tx.physics.CastRay(from, to) {
		hits = append(hits, Hit{tx.PrimByLocalID(hit.Part), hit.Point, hit.Normal, hit.Distance})
	}
	return hits
}
