package region

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
)

// ObjectEdits bring storage up to one moment of the region. They must be stored all or not at all,
// since a link moves prims between objects. The objects are copies.
type ObjectEdits struct {
	Changed []*prim.Object
	Gone    []uuid.UUID
	Worn    []WornEdit
	// Clearing is what the latest ClearObjects was given.
	Clearing int64
}

// A WornEdit is the state of an attachment.
type WornEdit struct {
	Object *prim.Object
	// Aspects are all that changed since the last edit.
	Aspects PrimAspects
}

// Empty reports whether there is nothing to store.
func (e ObjectEdits) Empty() bool { return len(e.Changed)+len(e.Gone)+len(e.Worn) == 0 }

// unsaved is what changed since edits were last taken.
type unsaved struct {
	roots  map[uuid.UUID]bool // ids that are, or were, those of objects that are not worn
	worn   map[*prim.Object]PrimAspects
	parted []WornEdit // of attachments whose wearers have left
}

func (u *unsaved) note(o *prim.Object, aspects PrimAspects) {
	if !o.Attachment.Worn {
		u.noteRoot(o.ID())
		return
	}
	if u.worn == nil {
		u.worn = map[*prim.Object]PrimAspects{}
	}
	u.worn[o] |= aspects
}

func (u *unsaved) noteRoot(id uuid.UUID) {
	if u.roots == nil {
		u.roots = map[uuid.UUID]bool{}
	}
	u.roots[id] = true
}

// part has the last state of an attachment stored, which is about to leave with its wearer.
func (u *unsaved) part(o, snapshot *prim.Object) {
	u.parted = append(u.parted, WornEdit{snapshot, u.worn[o]})
	delete(u.worn, o)
}

// Snapshot returns a copy of an object, with its scripts' states, that any goroutine may have.
func (tx *Tx) Snapshot(o *prim.Object) *prim.Object { return tx.snapshot(o, &tx.events.ObjectCopying) }

func (tx *Tx) snapshot(o *prim.Object, purpose *Signal[*prim.Object]) *prim.Object {
	purpose.raise(tx, o)
	if o.Attachment.Worn {
		o.Attachment.Offset = o.Position
	}
	return o.Clone()
}

// TakeObjectEdits returns what changed since the last call.
func (tx *Tx) TakeObjectEdits() ObjectEdits {
	was := tx.scene.unsaved
	tx.scene.unsaved = unsaved{}
	edits := ObjectEdits{Worn: was.parted, Clearing: tx.scene.clearing}
	for id := range was.roots {
		if p := tx.Prim(id); p != nil && p.IsRoot() && !p.Object.Attachment.Worn && !p.Object.Is(prim.Temporary) {
			edits.Changed = append(edits.Changed, tx.snapshot(p.Object, &tx.events.ObjectSaving))
		} else {
			edits.Gone = append(edits.Gone, id)
		}
	}
	for o, aspects := range was.worn {
		// What left its contents may be in this very save, so that change cannot wait.
		if tx.Wearer(o).Departing() && aspects&PrimContents == 0 {
			tx.scene.unsaved.note(o, aspects)
		} else {
			edits.Worn = append(edits.Worn, WornEdit{tx.snapshot(o, &tx.events.ObjectSaving), aspects})
		}
	}
	return edits
}

// ClearObjects removes every object that is not worn, as storage has done already, unless it has
// done so for this clearing.
func (tx *Tx) ClearObjects(clearing int64) {
	if tx.scene.clearing == clearing {
		return
	}
	for o := range tx.Objects() {
		tx.RemoveObject(o, Derezzed)
	}
	tx.scene.clearing, tx.scene.unsaved.roots = clearing, nil
}

// ReturnObjectEdits has the objects of edits that were not stored taken again, as they are then.
func (tx *Tx) ReturnObjectEdits(edits ObjectEdits) {
	u := &tx.scene.unsaved
	for _, o := range edits.Changed {
		u.noteRoot(o.ID())
	}
	for _, id := range edits.Gone {
		u.noteRoot(id)
	}
	var parted []WornEdit
	for _, edit := range edits.Worn {
		if p := tx.Prim(edit.Object.ID()); p != nil && p.Object.Attachment.Worn && !tx.Wearer(p.Object).Departing() {
			u.note(p.Object, edit.Aspects)
		} else {
			parted = append(parted, edit)
		}
	}
	u.parted = append(parted, u.parted...)
}
