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

func (v View) outfitLinks(ctx context.Context) ([]Item, error) {
	folder, err := v.SystemFolder(ctx, CurrentOutfit)
	if err != nil {
		return nil, err
	}
	items, err := v.itemsIn(ctx, folder.ID)
	return slices.DeleteFunc(items, func(item Item) bool { return item.AssetType != asset.Link }), err
}

// CurrentOutfit is the items that the current outfit folder links to, with layers of one type of
// clothing in the order in which they are worn. Broken links are left out.
func (v View) CurrentOutfit(ctx context.Context) (outfit []Item, err error) {
	links, err := v.outfitLinks(ctx)
	if err != nil {
		return nil, err
	}
	// A viewer writes the layer into the link's description: "@400", "@401".
	slices.SortStableFunc(links, func(a, b Item) int { return cmp.Compare(a.Description, b.Description) })
	for _, link := range links {
		if item, err := v.Source(ctx, link.AssetID); err == nil {
			outfit = append(outfit, item)
		} else if !errors.Is(err, ErrNoItem) {
			return nil, err
		}
	}
	return outfit, nil
}

// Wears reports whether an item is in the current outfit, or stored as an attachment.
func (v View) Wears(ctx context.Context, id uuid.UUID) (bool, error) {
	links, err := v.outfitLinksTo(ctx, id)
	wears := len(links) > 0
	if err == nil && !wears {
		err = v.q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM attachments WHERE owner_id = $1 AND item_id = $2)`, v.owner, id).Scan(&wears)
	}
	return wears, err
}

func (v View) outfitLinksTo(ctx context.Context, id uuid.UUID) ([]Item, error) {
	links, err := v.outfitLinks(ctx)
	return slices.DeleteFunc(links, func(link Item) bool { return link.AssetID != id }), err
}

// LeaveOutOfOutfit removes the current outfit's links to an item.
func (e Editor) LeaveOutOfOutfit(ctx context.Context, id uuid.UUID) error {
	links, err := e.outfitLinksTo(ctx, id)
	for _, link := range links {
		if err == nil {
			_, err = e.RemoveItem(ctx, link.ID)
		}
	}
	return err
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
