package inventory

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

// CurrentOutfit is the items that the current outfit folder links to, with layers of one type of
// clothing in the order in which they are worn. Broken links are left out.
func (v View) CurrentOutfit(ctx context.Context) (outfit []Item, err error) {
	folder, err := v.SystemFolder(ctx, CurrentOutfit)
	if err != nil {
		return nil, err
	}
	links, err := v.itemsIn(ctx, folder.ID)
	if err != nil {
		return nil, err
	}
	// A viewer writes the layer into the link's description: "@400", "@401".
	slices.SortStableFunc(links, func(a, b Item) int { return cmp.Compare(a.Description, b.Description) })
	for _, link := range links {
		if link.AssetType != asset.Link {
			continue
		}
		if item, err := v.Source(ctx, link.AssetID); err == nil {
			outfit = append(outfit, item)
		} else if !errors.Is(err, ErrNoItem) {
			return nil, err
		}
	}
	return outfit, nil
}

// Worn is the body parts and clothes of the current outfit.
func (v View) Worn(ctx context.Context) (worn []agent.Wearable, err error) {
	outfit, err := v.CurrentOutfit(ctx)
	for _, item := range outfit {
		if item.AssetType.IsWearable() {
			worn = append(worn, agent.Wearable{Type: uint8(item.Flags), Item: item.ID, Asset: item.AssetID})
		}
	}
	return worn, err
}

// ActiveGestures are the gestures that a viewer listens for from login on.
func (v View) ActiveGestures(ctx context.Context) ([]Item, error) {
	return store.All(ctx, v.q, scanItem, `SELECT `+itemColumns+` FROM inventory_items
		WHERE id IN (SELECT item_id FROM active_gestures WHERE owner_id = $1)`, v.owner)
}

// SetGestureActive does nothing for an id that is not one of the owner's gestures.
func (e Editor) SetGestureActive(ctx context.Context, id uuid.UUID, active bool) (err error) {
	if active {
		_, err = e.tx.Change(ctx, `INSERT INTO active_gestures (item_id, owner_id)
			SELECT id, owner_id FROM inventory_items WHERE id = $1 AND owner_id = $2 AND asset_type = $3
			ON CONFLICT DO NOTHING`, id, e.owner, asset.Gesture)
	} else {
		_, err = e.tx.Change(ctx, `DELETE FROM active_gestures WHERE item_id = $1 AND owner_id = $2`, id, e.owner)
	}
	return err
}
