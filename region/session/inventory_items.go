package session

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func (v Inventories) routeItems(r *Router) {
	Aside(r, func(ctx context.Context, s *Session, m *msg.CreateInventoryItem) error {
		item, err := v.create(ctx, s, m.InventoryBlock)
		return s.answerItem(item, m.InventoryBlock.CallbackID, err)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.LinkInventoryItem) error {
		b := m.InventoryBlock
		link := inventory.Item{FolderID: b.FolderID, AssetID: b.OldItemID, AssetType: asset.Type(b.Type), Name: b.Name, Description: b.Description}
		link, err := v.add(ctx, s, func(e inventory.Editor) (inventory.Item, error) { return e.Link(ctx, link) })
		return s.answerItem(link, b.CallbackID, err)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.CopyInventoryItem) (first error) {
		for _, b := range m.InventoryData {
			item, err := v.add(ctx, s, func(e inventory.Editor) (inventory.Item, error) {
				return e.CopyItem(ctx, b.OldItemID, b.NewFolderID, b.NewName)
			})
			first = cmp.Or(first, s.answerCopy(item, b.CallbackID, err))
		}
		return first
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.UpdateInventoryItem) (err error) {
		for _, b := range m.InventoryData {
			err = cmp.Or(err, v.update(ctx, s, b))
		}
		return err
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.MoveInventoryItem) error {
		return applyEach(ctx, v, s, m.InventoryData, func(b msg.MoveInventoryItemInventoryData) change {
			return change{b.ItemID, func(e inventory.Editor) error {
				_, err := e.MoveItem(ctx, b.ItemID, b.FolderID, b.NewName)
				return err
			}}
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ChangeInventoryItemFlags) error { // marks a landmark as visited
		return applyEach(ctx, v, s, m.InventoryData, func(b msg.ChangeInventoryItemFlagsInventoryData) change {
			return change{b.ItemID, func(e inventory.Editor) error {
				item, err := e.Item(ctx, b.ItemID)
				if item.Flags = b.Flags; err == nil {
					_, err = e.UpdateItem(ctx, item)
				}
				return unlessGone(err)
			}}
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.RemoveInventoryItem) error {
		return applyEach(ctx, v, s, m.InventoryData, func(b msg.RemoveInventoryItemInventoryData) change {
			return removeItem(ctx, b.ItemID)
		})
	})
}

func (v Inventories) routeGestures(r *Router) {
	Aside(r, func(ctx context.Context, s *Session, m *msg.ActivateGestures) error {
		return applyEach(ctx, v, s, m.Data, func(b msg.ActivateGesturesData) change {
			return switchGesture(ctx, b.ItemID, true)
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.DeactivateGestures) error {
		return applyEach(ctx, v, s, m.Data, func(b msg.DeactivateGesturesData) change {
			return switchGesture(ctx, b.ItemID, false)
		})
	})
}

func switchGesture(ctx context.Context, id uuid.UUID, active bool) change {
	return change{id, func(e inventory.Editor) error { return e.SetGestureActive(ctx, id, active) }}
}

func (v Inventories) add(ctx context.Context, s *Session, work func(inventory.Editor) (inventory.Item, error)) (item inventory.Item, err error) {
	err = v.Service.Edit(ctx, s.Agent.ID, func(e inventory.Editor) (err error) {
		item, err = work(e)
		return err
	})
	return item, err
}

func (v Inventories) create(ctx context.Context, s *Session, b msg.CreateInventoryItemInventoryBlock) (inventory.Item, error) {
	item := inventory.NewItem(s.Agent.ID, asset.Type(b.Type), uuid.Nil, b.Name)
	item.FolderID, item.Description = b.FolderID, b.Description
	item.Kind = inventory.ParseKind(inventory.Kind(b.InvType).String(), item.AssetType)
	item.Permissions = item.Permissions.Grant(permission.ToNext, permission.Mask(b.NextOwnerMask))
	draft, uploaded, err := s.uploads.await(ctx, b.TransactionID, item.AssetType)
	switch {
	case err != nil:
		return item, err
	case uploaded:
		return v.Uploads.Create(ctx, item, draft)
	case item.AssetType == asset.Landmark:
		return v.createLandmark(ctx, s, item)
	}
	return v.Uploads.CreateBlank(ctx, item, b.WearableType)
}

func (v Inventories) createLandmark(ctx context.Context, s *Session, item inventory.Item) (inventory.Item, error) {
	here, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (atlas.Landmark, error) {
		if s.avatar == nil {
			return atlas.Landmark{}, ErrNotHere
		}
		return atlas.Landmark{Spot: tx.SpotOf(s.avatar), Handle: tx.Info().Handle(), Gatekeeper: v.GridURL}, nil
	})
	if err != nil {
		return item, err
	}
	draft, err := v.Uploads.Draft(s.Agent.ID, uuid.New(), asset.Landmark, here.Encode())
	if err != nil {
		return item, err
	}
	return v.Uploads.Create(ctx, item, draft)
}

// update answers only if the item is not now as the viewer has it.
func (v Inventories) update(ctx context.Context, s *Session, b msg.UpdateInventoryItemInventoryData) error {
	want := wantedItem(b)
	replaced, err := v.replaceAsset(ctx, s, b.ItemID, b.TransactionID)
	if err != nil {
		return errors.Join(err, v.correct(ctx, s, b.ItemID))
	}
	var item inventory.Item
	err = v.apply(ctx, s, change{b.ItemID, func(e inventory.Editor) (err error) {
		item, err = e.UpdateItem(ctx, want)
		return err
	}})
	differs := item.Name != want.Name || item.Description != want.Description ||
		(item.Permissions.Next^want.Permissions.Next|item.Permissions.Everyone^want.Permissions.Everyone)&permission.All != 0
	switch {
	case err != nil:
	case b.CallbackID != 0:
		s.SendItem(item, b.CallbackID)
	case replaced || differs:
		s.SendInventory(nil, []inventory.Item{item})
	}
	return err
}

func (v Inventories) replaceAsset(ctx context.Context, s *Session, itemID, transactionID uuid.UUID) (replaced bool, err error) {
	if transactionID == uuid.Nil {
		return false, nil
	}
	item, err := v.Service.Source(ctx, s.Agent.ID, itemID)
	// A viewer goes on naming an item's last upload in every later change to it.
	if err != nil || item.AssetID == s.uploadedAssetID(transactionID) {
		return false, err
	}
	draft, uploaded, err := s.uploads.await(ctx, transactionID, item.AssetType)
	if uploaded && err == nil {
		_, err = v.Uploads.Replace(ctx, itemID, draft)
	}
	return uploaded, err
}

// Extract copies an item out of a notecard, which is in the inventory or, if one is named, in a prim.
func (v Inventories) Extract(ctx context.Context, s *Session, notecard ItemRef, itemID, folderID uuid.UUID, callbackID uint32) error {
	item, err := notecard.Find(ctx, s, v.Service)
	if err == nil {
		item, err = v.Uploads.Embedded(ctx, s.Agent.ID, item, itemID)
	}
	if item.FolderID = folderID; err == nil {
		item, err = v.add(ctx, s, func(e inventory.Editor) (inventory.Item, error) { return e.AddItem(ctx, item) })
	}
	return s.answerCopy(item, callbackID, err)
}
