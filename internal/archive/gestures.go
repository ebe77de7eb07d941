package archive

import (
	"context"
	"errors"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// OpenSimulator keeps in an item's flags what Skerry keeps elsewhere, or works out.
const (
	activeGesture = 1
	// These say that an object is rezzed with that mask of its item.
	everyoneEdited, nextEdited = 0x80000, 0x100000
)

// Activate turns on a gesture that has just been added, if its flags say that it was on.
func Activate(ctx context.Context, edit inventory.Editor, added inventory.Item) error {
	if added.AssetType != asset.Gesture || added.Flags&activeGesture == 0 {
		return nil
	}
	return edit.SetGestureActive(ctx, added.ID, true)
}

// flagObject tells what has happened to an item since its asset was made. OpenSimulator would
// otherwise rez a gift with its giver's rights.
func (f *itemFile) flagObject(ctx context.Context, q store.Querier, item inventory.Item) error {
	stored, err := asset.GetTx(ctx, q, item.AssetID)
	if err != nil && !errors.Is(err, asset.ErrNotFound) {
		return err
	}
	objects, _ := prim.ReadXML(stored.Data)
	if objects == nil { // it cannot be rezzed
		return nil
	}
	whole, p := prim.WholeOf(objects...), item.Permissions
	if item.Flags&inventory.Given != 0 || whole.ChangedHands(p) {
		const foldShift = 13 // its prims get the rights that the lowest bits repeat
		f.Flags |= inventory.Given
		f.BasePermissions |= int64(p.Base & permission.Full &^ permission.Move >> foldShift)
		return nil
	}
	folded := whole.Fold()
	if p.Everyone != folded.Everyone {
		f.Flags |= everyoneEdited
	}
	if p.Next != folded.Next {
		f.Flags |= nextEdited
	}
	return nil
}
