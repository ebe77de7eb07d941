package inventory

import "github.com/skerry-grid/skerry/internal/permission"

// Given is OpenSimulator's flag on an object's item that has changed hands since its asset was made.
// It may be the only sign of that, since loading an archive there rewrites the owners in assets.
const Given = 0x100

// Unfold brings the objects of the item's asset into line with it.
func (i Item) Unfold(w permission.Whole) {
	if i.Flags&Given != 0 {
		w.UnfoldGift(i.Permissions)
	} else {
		w.Unfold(i.Permissions)
	}
}
