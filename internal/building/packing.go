package building

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// severalObjects, in an item's flags, has viewers show it as a bundle.
	severalObjects = 0x200000

	errNotAnObject = agent.Refusal("That item is not an object.")
)

// pack stores objects of one owner as a new asset, and returns an item for it with no id or folder.
func (t *trade) pack(objects ...*prim.Object) (inventory.Item, error) {
	item, packed := itemFor(objects...)
	payer, err := quota.PayerFor(t.ctx, t.tx, item.Permissions.OwnerID)
	if err != nil {
		return item, err
	} else if t.copies == nil {
		return item, payer.Keep(t.ctx, t.tx, packed)
	} else if err := spendCopy(t.copies, item.Permissions.OwnerID, packed); err != nil {
		return item, err
	}
	return item, payer.Put(t.ctx, t.tx, packed)
}

func spendCopy(copies *upload.Allowance, owner uuid.UUID, packed asset.Asset) error {
	if copies.Spend(owner, len(packed.Data)) != nil {
		return agent.Refusal("You may take at most 1 GiB of copies an hour. Please try again in a few minutes.")
	}
	return nil
}

// itemFor is pack with nothing stored.
func itemFor(objects ...*prim.Object) (inventory.Item, asset.Asset) {
	first := objects[0]
	item := inventory.Item{
		AssetID: uuid.New(), AssetType: asset.Object, Kind: inventory.KindObject,
		Name: first.Root().Name, Description: first.Root().Description, Flags: uint32(first.Attachment.Point),
		SaleType: uint8(first.Sale.Kind), SalePrice: first.Sale.Price,
	}
	if len(objects) > 1 {
		item.Flags = severalObjects
	}
	rights, denied := prim.WholeOf(objects...).Seal()
	item.Permissions, item.Flags = rights, item.Flags|uint32(denied)
	return item, asset.Asset{ID: item.AssetID, Type: asset.Object, Name: item.Name, CreatorID: rights.CreatorID, Data: assetOf(objects)}
}

// assetOf gives up scripts' states rather than leave objects that nobody can take or return.
func assetOf(objects []*prim.Object) []byte {
	if data := prim.WriteXML(objects...); len(data) <= asset.MaxSize {
		return data
	}
	stateless := make([]*prim.Object, len(objects))
	for i, o := range objects {
		stateless[i] = o.Clone()
		for _, p := range stateless[i].Prims {
			for j := range p.Contents {
				p.Contents[j].State, p.Contents[j].ForeignState = "", ""
			}
		}
	}
	return prim.WriteXML(stateless...)
}

// Unpack returns the objects of an item as its owner gets them: new, not worn, and not yet placed.
func (s *Service) Unpack(ctx context.Context, item inventory.Item) ([]*prim.Object, error) {
	if item.AssetType != asset.Object {
		return nil, errNotAnObject
	}
	stored, err := s.assets.Get(ctx, item.AssetID)
	if err != nil {
		return nil, err
	}
	return unpack(item, stored)
}

func unpack(item inventory.Item, stored asset.Asset) ([]*prim.Object, error) {
	if stored.Type != asset.Object { // nobody has looked at what such bytes claim to hold
		return nil, errNotAnObject
	}
	objects, err := prim.ReadXML(stored.Data)
	if err != nil {
		return nil, agent.Refusef("%q cannot be rezzed: %v.", item.Name, err)
	}
	item.Unfold(prim.WholeOf(objects...))
	for _, o := range objects {
		o.Renew()
		o.Attachment.Worn, o.Velocity = false, mgl32.Vec3{}
		o.FromItem, o.FromFolder, o.RezzerID, o.Sale = item.ID, item.FolderID, item.Permissions.OwnerID, prim.Sale{}
	}
	if o := objects[0]; len(objects) == 1 {
		o.Root().Name, o.Root().Description = item.Name, item.Description
		o.Sale = prim.Sale{Kind: prim.SaleKind(item.SaleType), Price: item.SalePrice}
	}
	return objects, nil
}

// source reads an item that someone may use: their own, one that a link of theirs points at, or
// their copy of the library's.
func (s *Service) source(ctx context.Context, who, id uuid.UUID) (inventory.Item, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (inventory.Item, error) {
		view := inventory.Read(q, who)
		item, err := view.Source(ctx, id)
		if err == nil && item.AssetType == asset.Link {
			item, err = view.Source(ctx, item.AssetID)
		}
		if err == nil && item.Permissions.OwnerID != who {
			item = item.PassedTo(who)
		}
		return item, err
	})
}

// use spends an item that cannot be copied.
func (t *trade) use(item inventory.Item) error {
	if item.Allows(permission.Copy) {
		return nil
	}
	return t.spend(item)
}

// AsInventory describes an item inside a prim as an inventory does. Its folder is the prim.
func AsInventory(primID uuid.UUID, item *prim.Item) inventory.Item {
	return inventory.Item{
		ID: item.ID, FolderID: primID, AssetID: item.AssetID, AssetType: asset.Type(item.AssetType), Kind: inventory.Kind(item.InventoryType),
		Name: item.Name, Description: item.Description, Flags: item.Flags, Created: item.CreatedAt, Permissions: item.Permissions,
	}
}

// AsContents describes an item as a prim holds it, under a new id.
func AsContents(item inventory.Item) prim.Item {
	return prim.Item{
		ID: uuid.New(), AssetID: item.AssetID, AssetType: int8(item.AssetType), InventoryType: int8(item.Kind),
		Name: item.Name, Description: item.Description, Flags: item.Flags, CreatedAt: item.Created, Permissions: item.Permissions,
	}
}
