package inventory

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
)

// MoveItem puts an item into a folder and, if a name is given and the item may be modified, renames it.
func (e Editor) MoveItem(ctx context.Context, id, folder uuid.UUID, name string) (Item, error) {
	item, err := e.Item(ctx, id)
	if err != nil {
		return Item{}, err
	}
	if item.FolderID = folder; name != "" && item.Allows(permission.Modify) {
		item.Name = name
	}
	return e.SetItem(ctx, item)
}

// CopyItem copies one of the owner's items, or the library's, into a folder. It renames as MoveItem does.
func (e Editor) CopyItem(ctx context.Context, id, folder uuid.UUID, name string) (Item, error) {
	item, err := e.Source(ctx, id)
	if err != nil {
		return Item{}, err
	} else if !item.Allows(permission.Copy) {
		return Item{}, ErrNoCopy
	}
	item = item.PassedTo(e.owner)
	if item.FolderID = folder; name != "" && item.Allows(permission.Modify) {
		item.Name = name
	}
	return e.AddItem(ctx, item)
}

// PassedTo is the new item that someone gets from this one, with no id, folder or date yet. The
// caller has checked that it may be copied or change hands.
func (i Item) PassedTo(owner uuid.UUID) Item {
	if owner != i.Permissions.OwnerID {
		i.SaleType, i.SalePrice = 0, 0
	}
	i.ID, i.FolderID, i.Created, i.Permissions = uuid.Nil, uuid.Nil, 0, i.Permissions.PassedTo(owner)
	return i
}

// Link adds a link with the given folder, name, description, asset type and target. A link to a
// link points at that link's target.
func (e Editor) Link(ctx context.Context, want Item) (Item, error) {
	target := Item{AssetID: want.AssetID, AssetType: asset.FolderLink, Kind: KindFolder}
	_, err := e.Folder(ctx, want.FolderID)
	if errors.Is(err, ErrNoFolder) {
		err = e.addStandIn(ctx, want.FolderID)
	}
	if err == nil && want.AssetType == asset.FolderLink {
		_, err = e.Folder(ctx, want.AssetID)
	} else if err == nil {
		target, err = e.Source(ctx, want.AssetID)
	}
	if err != nil {
		return Item{}, err
	}
	link := target.linkIn(want.FolderID, e.owner)
	link.Name, link.Description = want.Name, want.Description
	return e.AddItem(ctx, link)
}

func (i Item) linkIn(folder, owner uuid.UUID) Item {
	link := NewItem(owner, asset.Link, i.ID, i.Name)
	if i.AssetType.IsLink() {
		link.AssetType, link.AssetID = i.AssetType, i.AssetID
	}
	link.FolderID, link.Kind, link.Flags = folder, i.Kind, i.Flags
	return link
}

// UpdateItem takes from want what an owner may change, and leaves the rest: see Item.Edited and givesUpTransfer.
func (e Editor) UpdateItem(ctx context.Context, want Item) (Item, error) {
	item, err := e.Item(ctx, want.ID)
	if err != nil {
		return Item{}, err
	}
	if item.givesUpTransfer(want.Permissions.Masks) {
		item.Permissions.Owner &^= permission.Transfer | permission.Export
		item.Permissions.Masks = item.Permissions.Normal()
	}
	return e.SetItem(ctx, item.Edited(want))
}

// givesUpTransfer recognises a viewer's Save As of a setting or material that may not be transferred.
// It cannot be undone, so both masks must be the item's own less that one right: blank ones are not.
func (i Item) givesUpTransfer(want permission.Masks) bool {
	rest := i.Permissions.Owner & permission.Full &^ permission.Transfer
	return (i.AssetType == asset.Settings || i.AssetType == asset.Material) && i.Allows(permission.Copy|permission.Transfer) &&
		want.Base&permission.Full == rest && want.Owner&permission.Full == rest
}

// Edited is the item after its owner has asked for it to be want. Its asset, its folder, its
// makers and the owner's own rights never change this way.
func (i Item) Edited(want Item) Item {
	if i.Allows(permission.Modify) {
		i.Name, i.Description = want.Name, want.Description
	}
	if i.AssetType.IsLink() {
		return i
	}
	if i.AssetType == asset.Landmark { // "visited"
		i.Flags = want.Flags
	}
	if i.Allows(permission.Transfer) {
		i.SaleType, i.SalePrice = want.SaleType, max(want.SalePrice, 0)
	}
	i.Permissions = i.Permissions.GrantAll(want.Permissions.Group, want.Permissions.Everyone, want.Permissions.Next)
	if i.AssetType == asset.Object {
		i.Permissions.Next &^= permission.Mask(i.Flags) & (permission.Copy | permission.Transfer)
	}
	return i
}
