// Package upload takes in what residents make. It checks the bytes, and stores an asset together
// with its item, so that a refused upload leaves nothing behind.
package upload

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
)

// ErrWrongType refuses bytes for an item of another type.
const ErrWrongType = agent.Refusal("That upload is of another type than its item.")

// A Service is safe for concurrent use.
type Service struct {
	db        *store.DB
	assets    *asset.Store
	allowance Allowance
}

// NewService uses the database for as long as it is open.
func NewService(db *store.DB, assets *asset.Store) *Service { return &Service{db: db, assets: assets} }

// A Draft is an upload that has passed its checks and is not yet stored.
type Draft struct {
	asset.Asset
	subtype uint8
}

// Draft checks bytes, and counts them against their author's allowance.
func (s *Service) Draft(author, id uuid.UUID, t asset.Type, data []byte) (Draft, error) {
	if err := s.allowance.Spend(author, len(data)); err != nil {
		return Draft{}, err
	}
	subtype, err := format.Check(t, data)
	return Draft{asset.Asset{ID: id, Type: t, CreatorID: author, Data: data}, subtype}, err
}

// following is the draft as an item's next asset.
func (d Draft) following(ctx context.Context, q store.Querier, item inventory.Item) (_ asset.Asset, err error) {
	if d.Type != item.AssetType {
		return asset.Asset{}, ErrWrongType
	}
	if d.Name = inventory.CleanText(item.Name); d.Type == asset.Notecard {
		d.Data, err = vouchForEmbedded(ctx, q, d.CreatorID, item, d.Data)
	}
	return d.Asset, err
}

// NextAsset is what to store for an item that no inventory holds, such as one in a prim.
func (s *Service) NextAsset(ctx context.Context, item inventory.Item, d Draft) (asset.Asset, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (asset.Asset, error) { return d.following(ctx, q, item) })
}

// storeFor stores the draft as an item's next asset, and returns the item as it must then be.
func (d Draft) storeFor(ctx context.Context, tx store.Tx, item inventory.Item) (inventory.Item, error) {
	next, err := d.following(ctx, tx, item)
	if err != nil {
		return item, err
	}
	if item.AssetID = d.ID; d.Type.IsWearable() || d.Type == asset.Settings {
		item.Flags = item.Flags&^0xff | uint32(d.subtype)
	}
	return item, quota.PutFor(ctx, tx, d.CreatorID, next)
}

// Create stores a draft and a new item of its author's, which inventory.NewItem has described.
func (s *Service) Create(ctx context.Context, item inventory.Item, d Draft) (inventory.Item, error) {
	return store.Put(ctx, s.db, func(tx store.Tx) (inventory.Item, error) {
		item, err := d.storeFor(ctx, tx, item)
		if err != nil {
			return item, err
		}
		return inventory.Edit(tx, d.CreatorID).AddItem(ctx, item)
	})
}

// Replace gives one of its author's items the draft as its asset. Other copies keep the old one.
func (s *Service) Replace(ctx context.Context, itemID uuid.UUID, d Draft) (inventory.Item, error) {
	return store.Put(ctx, s.db, func(tx store.Tx) (inventory.Item, error) {
		e := inventory.Edit(tx, d.CreatorID)
		item, err := e.Item(ctx, itemID)
		if err != nil {
			return item, err
		} else if !item.Allows(permission.Modify) {
			return item, inventory.ErrNoModify
		}
		if item, err = d.storeFor(ctx, tx, item); err != nil {
			return item, err
		}
		return e.SetItem(ctx, item)
	})
}

// Keep stores a draft that no item names yet.
func (s *Service) Keep(ctx context.Context, d Draft) error {
	return s.db.Write(ctx, func(tx store.Tx) error {
		if _, err := inventory.Read(tx, d.CreatorID).SystemFolder(ctx, inventory.Root); err != nil {
			return err
		}
		_, err := d.storeFor(ctx, tx, inventory.Item{AssetType: d.Type})
		return err
	})
}

// Bake stores a baked texture, which has no item and lasts while it is worn.
func (s *Service) Bake(ctx context.Context, d Draft) error {
	if d.Type != asset.Texture {
		return ErrWrongType
	}
	return s.assets.PutBake(ctx, d.CreatorID, d.ID, d.Data)
}
