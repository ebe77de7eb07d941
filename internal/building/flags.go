package building

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// RightsIn returns the rights in an object's asset, and holds on to nothing else of it. One that is
// missing or damaged has no prims.
func RightsIn(ctx context.Context, q store.Querier, assetID uuid.UUID) (permission.Whole, error) {
	stored, err := asset.GetTx(ctx, q, assetID)
	if err != nil && !errors.Is(err, asset.ErrNotFound) {
		return permission.Whole{}, err
	}
	objects, _ := prim.ReadXML(stored.Data)
	whole := prim.WholeOf(objects...)
	for _, sets := range [][]*permission.Set{whole.Prims, whole.Contents} {
		for i, set := range sets {
			sets[i] = new(*set)
		}
	}
	return whole, nil
}

// Flagged is an object's item as OpenSimulator needs it, given the RightsIn its asset. That would
// otherwise ignore edits of the item's masks, and could rez a gift with its giver's rights.
func Flagged(item inventory.Item, whole permission.Whole) inventory.Item {
	const edited = inventory.EveryoneEdited | inventory.NextEdited
	p, unknown := &item.Permissions, len(whole.Prims) == 0
	if !unknown && whole.ChangedHands(*p) {
		item.Flags = item.Flags&^edited | inventory.Given
	}
	switch {
	case item.Flags&inventory.Given != 0:
		const foldShift = 13 // its prims get the rights that the lowest bits repeat
		p.Base |= p.Base & permission.Full &^ permission.Move >> foldShift
	case !unknown:
		folded := whole.Fold()
		if p.Everyone != folded.Everyone {
			item.Flags |= inventory.EveryoneEdited
		}
		if p.Next != folded.Next {
			item.Flags |= inventory.NextEdited
		}
	case item.Flags&severalObjects == 0: // its masks are what its owner has seen, but a bundle's are not each object's
		item.Flags |= edited
	}
	return item
}
