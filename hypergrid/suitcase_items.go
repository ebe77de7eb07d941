package hypergrid

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
)

// putItem adds an item, or changes one that is packed as far as its owner could.
func (r repacking) putItem(ctx context.Context, form url.Values) error {
	item, creatorData, err := wire.ParseItem(form)
	if err != nil || item.Permissions.OwnerID != r.owner {
		return errNotAllowed
	}
	folder, err := r.insideOr(ctx, item.FolderID, inventory.Trash, inventory.CurrentOutfit)
	switch {
	case err != nil:
		return err
	case folder.Type == inventory.CurrentOutfit && item.AssetType.IsLink():
		return nil // a viewer cannot change clothes without this, but the change lasts only for the journey
	case folder.Type == inventory.CurrentOutfit:
		return errNotAllowed
	}
	old, err := r.movableItem(ctx, item.ID)
	switch {
	case err == nil:
		err = r.replace(ctx, old, item)
	case errors.Is(err, inventory.ErrNoItem):
		err = r.add(ctx, item)
	}
	if err != nil {
		return err
	}
	return errors.Join(r.noteMove(ctx, item.ID, folder), r.from.markUnproven(ctx, r.tx, item.ID, r.unproven),
		r.service.noteCreator(ctx, r.tx, item.Permissions.CreatorID, creatorData))
}

// assetOf says what the asset id of an item from abroad means here.
func (r repacking) assetOf(ctx context.Context, item inventory.Item) (uuid.UUID, error) {
	if !item.HasAsset() {
		return item.AssetID, nil
	}
	r.claimed.add(item.AssetID, item.AssetType)
	renamed, err := r.service.admitFrom(ctx, r.tx, r.from, r.claimed)
	return renamed.of(item.AssetID), err
}

func (r repacking) add(ctx context.Context, item inventory.Item) (err error) {
	if item.AssetID, err = r.assetOf(ctx, item); err != nil {
		return err
	}
	if taken, err := inventory.ItemExists(ctx, r.tx, item.ID); err != nil {
		return err
	} else if taken {
		return errNotAllowed
	}
	// It has been abroad, and must not vanish from sight there for want of the right to go.
	if passes, err := r.passes(ctx, item); err != nil {
		return err
	} else if !passes {
		item.Permissions.Base |= permission.Export
		item.Permissions.Owner |= permission.Export
	}
	_, err = r.edit.AddItem(ctx, item)
	return err
}

// refuseWorn leaves what is worn as it is: that is the stored outfit.
func (r repacking) refuseWorn(ctx context.Context, id uuid.UUID) error {
	worn, err := r.view.CurrentOutfit(ctx)
	if slices.ContainsFunc(worn, func(item inventory.Item) bool { return item.ID == id }) {
		return errNotAllowed
	}
	return err
}

func (r repacking) replace(ctx context.Context, old, item inventory.Item) error {
	err := r.refuseWorn(ctx, old.ID)
	edited := old.Edited(item)
	edited.FolderID, item.AssetType = item.FolderID, old.AssetType
	if err == nil && old.AssetID != item.AssetID && old.HasAsset() && old.Allows(permission.Modify) {
		edited.Flags = item.Flags
		edited.AssetID, err = r.assetOf(ctx, item)
	}
	if err == nil && edited.AssetID != old.AssetID {
		if p := &edited.Permissions; old.AssetType == asset.Object { // its rights are those of what it now holds
			p.Base, p.Owner = p.Base&^permission.Full|item.Permissions.Base&permission.Full, p.Owner&^permission.Full|item.Permissions.Owner&permission.Full
			p.Masks = p.Normal()
		}
		err = r.keepEarlier(ctx, old)
	}
	if err == nil {
		_, err = r.edit.SetItem(ctx, edited)
	}
	return err
}

// keepEarlier keeps an item as it was, in case the visited grid has spoilt it.
func (r repacking) keepEarlier(ctx context.Context, old inventory.Item) error {
	if isUnique(old) {
		return r.forfeit(ctx, old)
	}
	trash, err := r.folderFor(ctx, inventory.Trash)
	if old.ID, old.FolderID = uuid.Nil, trash.ID; err == nil {
		_, err = r.edit.AddItem(ctx, old)
	}
	return err
}
