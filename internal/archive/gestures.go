package archive

import (
	"context"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
)

// activeGesture is OpenSimulator's flag on the item of a gesture that is on.
const activeGesture = 1

// ActivateGesture turns on a gesture that has just been added, if its flags say that it was on.
func ActivateGesture(ctx context.Context, edit inventory.Editor, added inventory.Item) error {
	if added.AssetType != asset.Gesture || added.Flags&activeGesture == 0 {
		return nil
	}
	return edit.SetGestureActive(ctx, added.ID, true)
}
