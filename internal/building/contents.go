package building

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// ErrNoItem means that a prim does not hold an item.
const ErrNoItem = agent.Refusal("That item is no longer in the object.")

// holder finds a prim whose contents are to be traded.
func holder(tx *region.Tx, primID uuid.UUID) (*prim.Prim, error) {
	p := tx.Prim(primID)
	if p == nil {
		return nil, region.ErrNoObject
	} else if p.Object.Attachment.Worn {
		return p, settled(tx.Wearer(p.Object))
	}
	return p, nil
}

// editContents is the undoing of a change to a prim's contents.
func editContents(primID uuid.UUID, edit func(*prim.Prim)) func(*region.Tx) {
	return func(tx *region.Tx) {
		if p := tx.Prim(primID); p != nil {
			edit(p)
			tx.ChangePrim(p, region.PrimContents)
		}
	}
}

// PutItem puts someone's item into a prim, and uses it up if it cannot be copied. A script runs
// there unless it is to be stopped.
func (s *Service) PutItem(ctx context.Context, r *region.Region, who, primID, itemID uuid.UUID, stopped bool) error {
	item, err := s.source(ctx, who, itemID)
	if err == nil {
		err = s.assets.Secure(ctx, item.AssetID)
	}
	if err != nil {
		return err
	} else if item.AssetType.IsLink() || item.AssetType == asset.CallingCard {
		return agent.Refusal("Folders and calling cards cannot be put in an object.")
	}
	return s.trade(ctx, r, func(t *trade) error {
		if err := t.use(item); err != nil {
			return err
		}
		return t.inWorld(putting(primID, item, stopped).carryOut)
	})
}

// PutNew stores an asset that someone has made, and puts an item for it into a prim.
func (s *Service) PutNew(ctx context.Context, r *region.Region, primID uuid.UUID, item inventory.Item, data []byte, stopped bool) error {
	made := asset.Asset{ID: item.AssetID, Type: item.AssetType, Name: item.Name, CreatorID: item.Permissions.OwnerID, Data: data}
	return s.withAssets(ctx, r, made.CreatorID, putting(primID, item, stopped), made)
}

// putting is the plan of an item's owner to put it into a prim.
func putting(primID uuid.UUID, item inventory.Item, stopped bool) plan {
	who := item.Permissions.OwnerID
	return func(tx *region.Tx) (func() func(*region.Tx), error) {
		p, err := holder(tx, primID)
		if err != nil {
			return nil, err
		}
		inside, owner := AsContents(item), p.Object.Owner()
		inside.Permissions, inside.CreatedAt, inside.Stopped = item.Permissions.PassedTo(owner), tx.Now().Unix(), stopped && inside.IsScript()
		droppable := p.Object.Root().Details().AllowDrop && !inside.IsScript()
		switch err := region.MayModify(tx.Actor(who), p.Object); {
		case err != nil && !droppable:
			return nil, err
		case who != owner && !item.Allows(permission.Transfer):
			return nil, inventory.ErrNoTransfer
		case p.Object.Items() >= prim.MaxContents:
			return nil, prim.ErrFull
		}
		if err := tx.MayStock(item.Permissions, p); err != nil {
			return nil, err
		}
		return func() func(*region.Tx) {
			_ = p.AddItem(inside) // there is room
			tx.ChangePrim(p, region.Stocking(tx.Actor(who), p))
			return editContents(primID, func(p *prim.Prim) { p.RemoveItem(inside.ID) })
		}, nil
	}
}

// GiveContents delivers items of a prim to an inventory, all or none, on behalf of the prim's
// owner, who must be from. Those that cannot be copied leave the prim. They go into the folder
// that has an ID, or a new one if it has only a Name, or else the system folders of their types.
func (s *Service) GiveContents(ctx context.Context, r *region.Region, from, primID uuid.UUID, itemIDs []uuid.UUID, to uuid.UUID, folder inventory.Folder) error {
	return s.trade(ctx, r, giveContents(from, primID, itemIDs, to, folder))
}

func giveContents(from, primID uuid.UUID, itemIDs []uuid.UUID, to uuid.UUID, folder inventory.Folder) func(*trade) error {
	return func(t *trade) error {
		var given []prim.Item
		err := t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			p, err := holder(tx, primID)
			if err != nil {
				return nil, err
			} else if !tx.Actor(from).Owns(p.Permissions) {
				return nil, region.ErrNotOwner
			}
			if given, err = givable(tx, p, itemIDs, to); err != nil {
				return nil, err
			}
			var moved []prim.Item
			for _, item := range given {
				if !item.Permissions.Owner.Has(permission.Copy) && p.RemoveItem(item.ID) {
					moved = append(moved, item)
					tx.ChangePrim(p, region.PrimContents)
				}
			}
			return editContents(primID, func(p *prim.Prim) {
				for _, item := range moved {
					_ = p.AddItem(item) // there was room for it a moment ago
				}
			}), nil
		})
		if err != nil {
			return err
		}
		return t.deliverContents(to, given, folder)
	}
}

func givable(tx *region.Tx, p *prim.Prim, ids []uuid.UUID, to uuid.UUID) (items []prim.Item, _ error) {
	seen := map[uuid.UUID]bool{}
	for _, id := range ids {
		switch item := p.Item(id); {
		case item == nil:
			return nil, ErrNoItem
		case to != p.Object.Owner() && !item.Permissions.Owner.Has(permission.Transfer):
			return nil, inventory.ErrNoTransfer
		case !seen[id]:
			if err := tx.MayShift(item.Permissions, p); err != nil {
				return nil, err
			}
			items, seen[id] = append(items, *item), true
		}
	}
	return items, nil
}

func (t *trade) deliverContents(to uuid.UUID, items []prim.Item, folder inventory.Folder) (err error) {
	if folder.ID == uuid.Nil && folder.Name != "" {
		if folder, err = t.inventory(to).AddFolder(t.ctx, inventory.Folder{Name: folder.Name, Type: inventory.Plain}); err != nil {
			return err
		}
		t.change.Folders = append(t.change.Folders, folder)
	}
	for i := range items {
		item := AsInventory(uuid.Nil, &items[i]).PassedTo(to)
		item.FolderID = folder.ID
		if _, err := t.add(item); err != nil {
			return err
		}
	}
	return nil
}

// Contents lists a prim for someone. Anyone may see the names in an object, but only those who act
// as its owner, or may read along as a friend, the ids of assets, and only those that an inventory would
// show them. A viewer opens a notecard with no asset id as an empty one.
func Contents(who permission.Actor, p *prim.Prim) []inventory.Item {
	items := make([]inventory.Item, len(p.Contents))
	for i := range items {
		item := AsInventory(p.ID, &p.Contents[i])
		if item.AssetID = item.ShownAssetID(); !mayRead(who, p, &p.Contents[i]) {
			item.AssetID = uuid.Nil
		}
		if p.Permissions.GroupOwned() { // otherwise viewers let no member open it
			item.Permissions.OwnerID, item.Permissions.GroupID = uuid.Nil, p.Permissions.GroupID
		}
		items[i] = item
	}
	return items
}

// changeItem edits the contents of a prim that someone may modify.
func changeItem(tx *region.Tx, who, primID, itemID uuid.UUID, edit func(*prim.Prim, prim.Item)) error {
	p, item, err := TendedItem(tx, who, primID, itemID)
	if err != nil {
		return err
	}
	return tx.Modify(who, p, region.PrimContents, func(p *prim.Prim) error {
		edit(p, *item)
		return nil
	})
}

// DeleteItem removes an item from a prim for good.
func DeleteItem(tx *region.Tx, who, primID, itemID uuid.UUID) error {
	return changeItem(tx, who, primID, itemID, func(p *prim.Prim, _ prim.Item) { p.RemoveItem(itemID) })
}

// EditItem takes from want what the owner of an item in a prim may change: see inventory.Item.Edited.
// A friend changes no permissions.
func EditItem(tx *region.Tx, who, primID uuid.UUID, want inventory.Item) error {
	return changeItem(tx, who, primID, want.ID, func(p *prim.Prim, item prim.Item) {
		edited := AsInventory(primID, &item).Edited(want)
		item.Name, item.Description = inventory.CleanText(edited.Name), inventory.CleanText(edited.Description)
		if tx.Actor(who).Owns(p.Permissions) {
			item.Permissions = edited.Permissions
		}
		p.UpdateItem(item)
	})
}

// tends reports whether someone acts as a prim's owner, or may modify it as the owner's friend.
func tends(who permission.Actor, p *prim.Prim) bool {
	return who.Owns(p.Permissions) || who.Patrons[p.Object.Owner()] && region.MayModify(who, p.Object) == nil
}

// mayRead lets a friend read only what the owner could give them, since reading is as good as a copy.
func mayRead(who permission.Actor, p *prim.Prim, item *prim.Item) bool {
	isText := item.IsScript() || item.AssetType == int8(asset.Notecard)
	return who.Owns(p.Permissions) || isText && item.Permissions.Owner.Has(permission.Copy|permission.Transfer) && tends(who, p)
}

// TendedItem finds an item in a prim of someone's, of a group that they act for, or of a friend who lets them edit it.
func TendedItem(tx *region.Tx, who, primID, itemID uuid.UUID) (*prim.Prim, *prim.Item, error) {
	p, err := holder(tx, primID)
	switch {
	case err != nil:
		return nil, nil, err
	case !tends(tx.Actor(who), p):
		return nil, nil, region.ErrNotOwner
	case p.Item(itemID) == nil:
		return nil, nil, ErrNoItem
	}
	return p, p.Item(itemID), nil
}

// OpenItem is TendedItem for one that is to be read or rewritten.
func OpenItem(tx *region.Tx, who, primID, itemID uuid.UUID) (*prim.Prim, *prim.Item, error) {
	p, item, err := TendedItem(tx, who, primID, itemID)
	if err == nil && !mayRead(tx.Actor(who), p, item) {
		return nil, nil, region.ErrNotOwner
	}
	return p, item, err
}

// SaveItem stores a new asset for an item in a prim, which its creator may read and modify. If
// edit is not nil, it makes further changes to the item, on the region's goroutine.
func (s *Service) SaveItem(ctx context.Context, r *region.Region, primID, itemID uuid.UUID, saved asset.Asset, edit func(*prim.Item)) error {
	return s.withAssets(ctx, r, saved.CreatorID, func(tx *region.Tx) (func() func(*region.Tx), error) {
		p, item, err := OpenItem(tx, saved.CreatorID, primID, itemID)
		if err != nil {
			return nil, err
		} else if !item.Permissions.Owner.Has(permission.Modify) || item.AssetType != int8(saved.Type) {
			return nil, inventory.ErrNoModify
		}
		return func() func(*region.Tx) {
			was, now := *item, *item
			if now.AssetID, now.State, now.ForeignState = saved.ID, "", ""; edit != nil {
				edit(&now)
			}
			p.UpdateItem(now)
			tx.ChangePrim(p, region.PrimContents)
			return editContents(primID, func(p *prim.Prim) { p.UpdateItem(was) })
		}, nil
	}, saved)
}
