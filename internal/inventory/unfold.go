package inventory

import (
	"slices"

	"github.com/skerry-grid/skerry/internal/permission"
)

// OpenSimulator's flags on an object's item say what has happened to it since its asset was made.
const (
	// Given may be the only sign of a gift, since loading an archive there rewrites the owners in assets.
	Given = 0x100
	// With these, the object is rezzed with that mask of its item.
	EveryoneEdited, NextEdited = 0x80000, 0x100000
)

// Unfold brings the objects of the item's asset into line with it.
func (i Item) Unfold(w permission.Whole) {
	if i.Flags&Given == 0 {
		w.Unfold(i.Permissions)
		return
	}
	closing := w.Contents
	if i.Flags&NextEdited != 0 && !w.ChangedHands(i.Permissions) { // viewers set Given with that edit, so it may be no gift
		closing = slices.DeleteFunc(slices.Clone(closing), func(inside *permission.Set) bool { return inside.CreatorID == i.Permissions.OwnerID })
	}
	w.UnfoldGift(i.Permissions, closing)
}
