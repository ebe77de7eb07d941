package region

import (
	"slices"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region/prim"
)

// Attachments returns what an avatar wears. The caller must not change the slice.
func (tx *Tx) Attachments(a *Avatar) []*prim.Object { return tx.scene.worn[a.ID] }

// Wearer returns the avatar that wears an object, or nil.
func (tx *Tx) Wearer(o *prim.Object) *Avatar {
	if !o.Attachment.Worn {
		return nil
	}
	return tx.Avatar(o.Owner())
}

// MayShift refuses to move an item that cannot be copied into or out of what a visitor wears. Their
// home keeps their outfit as it was, so the item would be lost or doubled.
func (tx *Tx) MayShift(item permission.Set, holder *prim.Prim) error {
	if a := tx.Wearer(holder.Object); a != nil && a.IsVisitor() && !item.Owner.Has(permission.Copy) {
		return agent.Refusal("Away from home, what cannot be copied cannot go into or out of something that you wear. Rez that on the ground first.")
	}
	return nil
}

// MayStock is MayShift for an item that goes in.
func (tx *Tx) MayStock(item permission.Set, holder *prim.Prim) error {
	if holder.Object.IsWornForNow() && !item.Owner.Has(permission.Copy) {
		return agent.Refusal("What cannot be copied cannot go into a temporary attachment, with which it would be lost.")
	}
	return tx.MayShift(item, holder)
}

// PackAttachments returns copies of what a departing avatar wears, and has the next save store
// them. Later changes are stored only if the avatar stays, so they cannot overtake those that the
// next region makes.
func (tx *Tx) PackAttachments(a *Avatar) (packed []*prim.Object) {
	for _, o := range tx.Attachments(a) {
		snapshot := tx.Snapshot(o)
		packed = append(packed, snapshot)
		tx.scene.unsaved.part(o, snapshot.Clone())
	}
	return packed
}

// UnpackAttachments takes over what an avatar has come wearing, as far as anyone could wear it.
func (tx *Tx) UnpackAttachments(a *Avatar, objects []*prim.Object) {
	for _, o := range objects {
		point := o.Attachment.Point
		if o.Owner() != a.ID || point == 0 || point > prim.LastPoint || len(o.Prims) > prim.MaxLinked ||
			len(tx.Attachments(a)) >= prim.MaxAttachments || slices.Contains(tx.Attachments(a), o) {
			continue
		}
		o.Attachment.Worn = true
		o.Position = tx.confineObject(o, o.Attachment.Offset)
		o.Set(prim.Physical|prim.Temporary, false)
		tx.AddObject(o, Travelled)
	}
}

// shedAttachments comes before an avatar leaves.
func (tx *Tx) shedAttachments(a *Avatar) {
	if !a.Departing() {
		tx.PackAttachments(a)
	}
	for _, o := range tx.Attachments(a) {
		tx.RemoveObject(o, Travelled)
	}
}

// Detach lets an attachment's scripts act on its being taken off, and then removes it. It returns
// its last state.
func (tx *Tx) Detach(o *prim.Object) *prim.Object {
	tx.events.Detaching.raise(tx, o)
	defer tx.RemoveObject(o, Derezzed)
	return tx.snapshot(o, &tx.events.ObjectSaving) // which leaves idle scripts as they were, so that it needs no new asset
}
