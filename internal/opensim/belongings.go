package opensim

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// belongings are one resident's inventory and outfit, while they are being brought.
type belongings struct {
	*importer
	owner agent.Identity
	key   string // the owner's id as the source writes it

	folders map[uuid.UUID]uuid.UUID // the id here of each
	renamed map[uuid.UUID]uuid.UUID // of the items that could not keep theirs
	items   int
}

func (b *belongings) bring(ctx context.Context) error {
	if err := b.bringFolders(ctx); err != nil {
		return err
	}
	b.renamed = map[uuid.UUID]uuid.UUID{}
	for _, which := range []string{"COALESCE(assetType, 0) NOT IN (24, 25)", "assetType IN (24, 25)"} { // links after their targets
		var batch []record
		err := b.holders["inventoryitems"].each(ctx, func(r record) (err error) {
			if batch = append(batch, r); len(batch) == batchRows {
				batch, err = nil, b.bringItems(ctx, batch)
			}
			return err
		}, "inventoryitems", "WHERE avatarID = ? AND "+which, b.key)
		if err == nil {
			err = b.bringItems(ctx, batch)
		}
		if err != nil {
			return err
		}
	}
	return b.dress(ctx)
}

func (b *belongings) bringFolders(ctx context.Context) error {
	var folders []inventory.Folder
	if err := b.holders["inventoryfolders"].each(ctx, func(r record) error {
		if id := r.id("folderid"); id != uuid.Nil {
			folders = append(folders, inventory.Folder{
				ID: id, ParentID: r.id("parentfolderid"), Name: r.text("foldername"),
				Type: inventory.FolderType(r.integer("type")), Version: int32(r.integer("version")),
			})
		}
		return nil
	}, "inventoryfolders", "WHERE agentID = ?", b.key); err != nil {
		return err
	}
	kept, err := b.keptHere(ctx)
	if err != nil {
		return err
	}
	return b.write(ctx, func(tx store.Tx) (err error) {
		if done, err := (mark{"resident", b.owner.ID}).isSet(ctx, tx); done || err != nil {
			return errors.Join(err, errors.New("another import is running"))
		}
		var strays []inventory.Folder
		b.folders, strays, err = inventory.Edit(tx, b.owner.ID).Adopt(ctx, folders)
		for _, f := range strays {
			b.remark("Folders that had no place, and are now in Lost And Found", f.Name)
		}
		for _, item := range kept {
			if err == nil {
				err = b.addStray(ctx, inventory.Edit(tx, b.owner.ID), item)
			}
		}
		return err
	})
}

// keptHere returns what this grid has for the owner and the source lacks, such as what was returned to them as a visitor.
func (b *belongings) keptHere(ctx context.Context) ([]inventory.Item, error) {
	tree, err := store.Get(ctx, b.grid.DB, func(q store.Querier) (inventory.Tree, error) { return inventory.Read(q, b.owner.ID).Tree(ctx) })
	here := slices.DeleteFunc(tree.Items, func(i inventory.Item) bool { return !i.HasAsset() || asset.IsBuiltIn(i.AssetID) })
	if err != nil || len(here) == 0 {
		return nil, err
	}
	inSource := map[uuid.UUID]bool{}
	err = b.holders["inventoryitems"].each(ctx, func(r record) error {
		inSource[r.id("assetid")] = true
		return nil
	}, "inventoryitems", "WHERE avatarID = ?", b.key)
	return slices.DeleteFunc(here, func(i inventory.Item) bool { return inSource[i.AssetID] }), err
}

func (b *belongings) addStray(ctx context.Context, edit inventory.Editor, item inventory.Item) error {
	lost, err := edit.SystemFolder(ctx, inventory.LostAndFound)
	if item.ID, item.FolderID = uuid.Nil, lost.ID; err == nil {
		_, err = edit.AddItem(ctx, item)
	}
	b.remark("Items that this grid was keeping for a visitor, and are now in Lost And Found", item.Name)
	return err
}

func (b *belongings) remark(what, name string) { b.note(what, "%q of %q", name, b.owner.Name()) }

func (b *belongings) itemOf(r record) inventory.Item {
	mask := func(whose string) permission.Mask {
		return permission.Mask(r.integer("inventory" + whose + "permissions"))
	}
	return inventory.Item{
		ID: r.id("inventoryid"), FolderID: b.folders[r.id("parentfolderid")], AssetID: r.id("assetid"),
		AssetType: asset.Type(r.integer("assettype")), Kind: inventory.Kind(r.integer("invtype")),
		Name: r.text("inventoryname"), Description: r.text("inventorydescription"), Flags: uint32(r.integer("flags")),
		Created: r.integer("creationdate"), SaleType: uint8(r.integer("saletype")), SalePrice: max(int32(r.integer("saleprice")), 0),
		Permissions: permission.Set{OwnerID: b.owner.ID, CreatorID: r.id("creatorid"), GroupID: r.id("groupid"), Masks: permission.Masks{
			Base: mask("base"), Owner: mask("current"), Group: mask("group"), Everyone: mask("everyone"), Next: mask("next"),
		}.Normal()},
	}
}

func (b *belongings) bringItems(ctx context.Context, rows []record) error {
	if len(rows) == 0 {
		return nil
	}
	var items []inventory.Item
	makers := map[uuid.UUID]string{}
	if err := b.grid.DB.Read(ctx, func(q store.Querier) error {
		for _, r := range rows {
			item := b.itemOf(r)
			if maker := r.person("creatorid"); maker.Home != "" {
				makers[maker.ID] = creatorData(maker)
			}
			if keep, err := b.vet(ctx, q, &item, makers); err != nil {
				return err
			} else if keep {
				items = append(items, item)
			}
		}
		return nil
	}); err != nil {
		return err
	}
	return b.write(ctx, func(tx store.Tx) error {
		for _, item := range items {
			if err := b.add(ctx, inventory.Edit(tx, b.owner.ID), item); err != nil {
				return err
			}
		}
		return archive.Credit(ctx, tx, makers)
	})
}

// vet settles what an item points at and what it allows. It reports false for a link to nothing.
func (b *belongings) vet(ctx context.Context, q store.Querier, item *inventory.Item, makers map[uuid.UUID]string) (keep bool, err error) {
	view := inventory.Read(q, b.owner.ID)
	switch {
	case item.AssetType == asset.Link:
		item.AssetID = b.itemID(item.AssetID)
		_, err = view.Source(ctx, item.AssetID)
	case item.AssetType == asset.FolderLink:
		item.AssetID = b.folders[item.AssetID]
		_, err = view.Folder(ctx, item.AssetID)
	case item.AssetType == asset.Object:
		var stored asset.Asset
		if stored, err = asset.GetTx(ctx, q, item.AssetID); err != nil {
			break
		} else if objects, _ := prim.ReadXML(stored.Data); objects == nil {
			b.remark("Objects that are damaged, and cannot be rezzed", item.Name)
		} else {
			maps.Copy(makers, prim.Makers(objects...))
			archive.Seal(item, objects)
			for _, what := range archive.Stilled(objects...) {
				b.remark(what, item.Name)
			}
		}
	case item.AssetType != asset.CallingCard && item.AssetID != uuid.Nil:
		_, err = asset.TypeOf(ctx, q, item.AssetID)
	}
	switch {
	case errors.Is(err, inventory.ErrNoItem) || errors.Is(err, inventory.ErrNoFolder):
		b.remark("Links to nothing, which are left out", item.Name)
		return false, nil
	case errors.Is(err, asset.ErrNotFound):
		b.remark("Items whose assets are missing", item.Name)
		return true, nil
	}
	return true, err
}

func (b *belongings) itemID(old uuid.UUID) uuid.UUID {
	if id, renamed := b.renamed[old]; renamed {
		return id
	}
	return old
}

func (b *belongings) add(ctx context.Context, edit inventory.Editor, item inventory.Item) error {
	if item.FolderID == uuid.Nil {
		lost, err := edit.SystemFolder(ctx, inventory.LostAndFound)
		if item.FolderID = lost.ID; err != nil {
			return err
		}
		b.remark("Items that had no folder, and are now in Lost And Found", item.Name)
	}
	id, _, err := edit.RestoreItem(ctx, item, false)
	if errors.Is(err, inventory.ErrFull) { // refused before the item was written
		b.remark("Items beyond an inventory's limit, which are left out", item.Name)
		return nil
	} else if b.items++; id != item.ID {
		b.renamed[item.ID] = id
	}
	if item.ID = id; err == nil {
		err = archive.ActivateGesture(ctx, edit, item)
	}
	return err
}
