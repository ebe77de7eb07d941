package region

import (
	"iter"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/region/prim"
)

// A Cause says why an object came or went.
type Cause uint8

// The causes. Relinked and Reworn come in pairs: the same prims leave, and are back at once.
const (
	Loaded    Cause = iota // from the region's own storage
	Rezzed                 // built, duplicated, rezzed or put on from inventory
	Derezzed               // taken, deleted, returned, taken off or expired
	Travelled              // with its wearer, or over a border
	Relinked               // by a link or an unlink
	Reworn                 // from the ground onto an avatar, or back
)

// An ObjectEvent is an object's coming or going.
type ObjectEvent struct {
	Object *prim.Object
	Cause  Cause
}

// scene holds a region's objects, worn ones too.
type scene struct {
	slots     []*prim.Object // by Slot, with gaps
	freeSlots []int32
	byID      map[uuid.UUID]*prim.Prim
	byLocalID map[uint32]*prim.Prim
	// lastLocalID is the latest given to an object that is not worn.
	lastLocalID uint32

	index   prim.Index            // of those that are not worn
	unfiled map[*prim.Object]bool // their places in the index are out of date
	worn    map[uuid.UUID][]*prim.Object
	owned   map[uuid.UUID]int // prims that are not worn, by owner

	unsaved   unsaved
	clearing  int64
	temporary map[*prim.Object]time.Time // when each expires
	rezzing   allowance.Table[uuid.UUID]
	benches   map[uuid.UUID]*workbench
}

func newScene() scene {
	return scene{
		byID: map[uuid.UUID]*prim.Prim{}, byLocalID: map[uint32]*prim.Prim{}, unfiled: map[*prim.Object]bool{},
		worn: map[uuid.UUID][]*prim.Object{}, owned: map[uuid.UUID]int{}, temporary: map[*prim.Object]time.Time{},
		benches: map[uuid.UUID]*workbench{},
	}
}

// AddObject puts an object into the region, whoever may build. Ids that are taken are replaced.
// One that is marked as worn by someone who is not here, as archives have some, stands loose.
func (tx *Tx) AddObject(o *prim.Object, cause Cause) {
	s := &tx.scene
	o.Attachment.Worn = cause != Loaded && tx.Wearer(o) != nil
	if cause == Rezzed {
		o.PlacedAt = tx.now.Unix()
	}
	for _, p := range o.Prims {
		tx.register(p, cause)
	}
	if last := len(s.freeSlots) - 1; last >= 0 {
		o.Slot, s.freeSlots = s.freeSlots[last], s.freeSlots[:last]
		s.slots[o.Slot] = o
	} else {
		o.Slot, s.slots = int32(len(s.slots)), append(s.slots, o)
	}
	if o.Attachment.Worn {
		s.worn[o.Owner()] = append(s.worn[o.Owner()], o)
	} else {
		s.index.Put(o)
		s.owned[o.Owner()] += len(o.Prims)
		tx.mindTemporary(o)
	}
	if cause != Loaded {
		s.unsaved.note(o, PrimState)
	}
	tx.events.ObjectAdded.raise(tx, ObjectEvent{o, cause})
}

func (tx *Tx) register(p *prim.Prim, cause Cause) {
	s := &tx.scene
	if s.byID[p.ID] != nil || tx.Avatar(p.ID) != nil {
		p.ID = uuid.New()
	}
	keeps := cause == Loaded || cause == Relinked
	switch {
	case p.Object.Attachment.Worn:
		p.LocalID = tx.NewPassingID()
	case keeps && p.LocalID != 0 && s.byLocalID[p.LocalID] == nil:
		s.lastLocalID = max(s.lastLocalID, p.LocalID)
	default:
		for taken := true; taken; taken = s.byLocalID[s.lastLocalID] != nil {
			s.lastLocalID = s.lastLocalID%(firstPassingID-1) + 1
		}
		p.LocalID = s.lastLocalID
	}
	s.byID[p.ID], s.byLocalID[p.LocalID] = p, p
	p.Touch()
}

// RemoveObject takes an object out of the region and its storage, if it is here. Listeners hear
// of it first, while it can still be found.
func (tx *Tx) RemoveObject(o *prim.Object, cause Cause) {
	s := &tx.scene
	if !tx.Holds(o) {
		return
	}
	tx.events.ObjectRemoved.raise(tx, ObjectEvent{o, cause})
	if !tx.Holds(o) { // a listener removed it
		return
	}
	tx.removeBody(o)
	for _, p := range o.Prims {
		delete(s.byID, p.ID)
		delete(s.byLocalID, p.LocalID)
	}
	if cause != Relinked {
		s.deselect(o)
	}
	s.slots[o.Slot], s.freeSlots = nil, append(s.freeSlots, o.Slot)
	if owner := o.Owner(); o.Attachment.Worn {
		if s.worn[owner] = slices.DeleteFunc(slices.Clone(s.worn[owner]), func(other *prim.Object) bool { return other == o }); len(s.worn[owner]) == 0 {
			delete(s.worn, owner)
		}
		delete(s.unsaved.worn, o) // whoever takes it off stores it
		return
	} else if s.owned[owner] -= len(o.Prims); s.owned[owner] == 0 {
		delete(s.owned, owner)
	}
	s.index.Remove(o)
	delete(s.unfiled, o)
	delete(s.temporary, o)
	s.unsaved.note(o, PrimState)
}

// Holds reports whether the object is in the region. One that was kept from an earlier call may not be.
func (tx *Tx) Holds(o *prim.Object) bool { return tx.ObjectInSlot(o.Slot) == o }

// ObjectInSlot returns the object that has a Slot, or nil.
func (tx *Tx) ObjectInSlot(slot int32) *prim.Object {
	if int(slot) >= len(tx.scene.slots) {
		return nil
	}
	return tx.scene.slots[slot]
}

// Prim returns the prim that has an id, or nil.
func (tx *Tx) Prim(id uuid.UUID) *prim.Prim { return tx.scene.byID[id] }

// PrimByLocalID returns the prim that viewers know by a number, or nil.
func (tx *Tx) PrimByLocalID(id uint32) *prim.Prim { return tx.scene.byLocalID[id] }

// Objects yields every object that is not worn. Objects may be removed meanwhile.
func (tx *Tx) Objects() iter.Seq[*prim.Object] {
	return func(yield func(*prim.Object) bool) {
		for slot := range tx.scene.slots {
			if o := tx.scene.slots[slot]; o != nil && !o.Attachment.Worn && !yield(o) {
				return
			}
		}
	}
}

// ObjectCount counts the objects, worn ones too.
func (tx *Tx) ObjectCount() int { return len(tx.scene.slots) - len(tx.scene.freeSlots) }

// ObjectsWithin yields the objects, not worn, whose bounds overlap an area. No object may come,
// go or move meanwhile.
func (tx *Tx) ObjectsWithin(area prim.Bounds) iter.Seq2[*prim.Object, prim.Bounds] {
	if s := &tx.scene; len(s.unfiled) > 0 {
		for o := range s.unfiled {
			s.index.Put(o)
		}
		clear(s.unfiled)
	}
	return tx.scene.index.Within(area)
}

// PrimsOwnedBy counts someone's prims that are not worn.
func (tx *Tx) PrimsOwnedBy(owner uuid.UUID) int { return tx.scene.owned[owner] }
