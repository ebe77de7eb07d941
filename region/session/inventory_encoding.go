package session

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const (
	// idsPerMessage keeps a list of ids within one datagram.
	idsPerMessage = 64
	// maxTold folders and items are described in one delivery.
	maxTold = 255
)

// itemBlock is an item as the owner's viewer may know it. Viewers do not check the CRC.
func itemBlock(i inventory.Item) msg.FetchInventoryReplyInventoryData {
	p := i.Permissions
	return msg.FetchInventoryReplyInventoryData{
		ItemID: i.ID, FolderID: i.FolderID, CreatorID: p.CreatorID, OwnerID: p.OwnerID, GroupID: p.GroupID,
		BaseMask: uint32(p.Base), OwnerMask: uint32(p.Owner), GroupMask: uint32(p.Group),
		EveryoneMask: uint32(p.Everyone), NextOwnerMask: uint32(p.Next),
		AssetID: i.ShownAssetID(), Type: int8(i.AssetType), InvType: int8(i.Kind), Flags: i.Flags,
		SaleType: i.SaleType, SalePrice: i.SalePrice, Name: i.Name, Description: i.Description, CreationDate: int32(i.Created),
	}
}

// withCallback and inBulk are itemBlock for the messages that order its fields in other ways.
func withCallback(b msg.FetchInventoryReplyInventoryData, callbackID uint32) msg.UpdateCreateInventoryItemInventoryData {
	return msg.UpdateCreateInventoryItemInventoryData{
		CallbackID: callbackID, ItemID: b.ItemID, FolderID: b.FolderID, CreatorID: b.CreatorID, OwnerID: b.OwnerID, GroupID: b.GroupID,
		BaseMask: b.BaseMask, OwnerMask: b.OwnerMask, GroupMask: b.GroupMask, EveryoneMask: b.EveryoneMask, NextOwnerMask: b.NextOwnerMask,
		AssetID: b.AssetID, Type: b.Type, InvType: b.InvType, Flags: b.Flags,
		SaleType: b.SaleType, SalePrice: b.SalePrice, Name: b.Name, Description: b.Description, CreationDate: b.CreationDate,
	}
}

func inBulk(b msg.FetchInventoryReplyInventoryData) msg.BulkUpdateInventoryItemData {
	return msg.BulkUpdateInventoryItemData{
		ItemID: b.ItemID, FolderID: b.FolderID, CreatorID: b.CreatorID, OwnerID: b.OwnerID, GroupID: b.GroupID,
		BaseMask: b.BaseMask, OwnerMask: b.OwnerMask, GroupMask: b.GroupMask, EveryoneMask: b.EveryoneMask, NextOwnerMask: b.NextOwnerMask,
		AssetID: b.AssetID, Type: b.Type, InvType: b.InvType, Flags: b.Flags,
		SaleType: b.SaleType, SalePrice: b.SalePrice, Name: b.Name, Description: b.Description, CreationDate: b.CreationDate,
	}
}

func folderBlock(f inventory.Folder) msg.BulkUpdateInventoryFolderData {
	return msg.BulkUpdateInventoryFolderData{FolderID: f.ID, ParentID: f.ParentID, Type: int8(f.Type), Name: f.Name}
}

// wantedItem is what a viewer would like an item to be. Nothing in it has been checked.
func wantedItem(b msg.UpdateInventoryItemInventoryData) inventory.Item {
	return inventory.Item{
		ID: b.ItemID, AssetType: asset.Type(b.Type), Name: b.Name, Description: b.Description, Flags: b.Flags,
		SaleType: b.SaleType, SalePrice: b.SalePrice,
		Permissions: permission.Set{Masks: permission.Masks{
			Base: permission.Mask(b.BaseMask), Owner: permission.Mask(b.OwnerMask),
			Group: permission.Mask(b.GroupMask), Everyone: permission.Mask(b.EveryoneMask), Next: permission.Mask(b.NextOwnerMask),
		}},
	}
}

// inDatagrams splits folders and items, in that order, into groups that each fit a datagram. There
// is always one group.
func inDatagrams(folders []inventory.Folder, items []inventory.Item) []inventory.Contents {
	const header, folderSize, itemSize = 64, 36, 148 // bytes, without the texts
	groups, room := []inventory.Contents{{}}, lludp.MaxBody-header
	next := func(size int) *inventory.Contents {
		if room -= size; room < 0 {
			groups, room = append(groups, inventory.Contents{}), lludp.MaxBody-header-size
		}
		return &groups[len(groups)-1]
	}
	for _, folder := range folders {
		group := next(folderSize + len(folder.Name))
		group.Folders = append(group.Folders, folder)
	}
	for _, item := range items {
		group := next(itemSize + len(item.Name) + len(item.Description))
		group.Items = append(group.Items, item)
	}
	return groups
}

// SendItem tells the viewer of a new item of its own. The callback id is that of its request, or 0.
func (s *Session) SendItem(item inventory.Item, callbackID uint32) {
	s.Send(&msg.UpdateCreateInventoryItem{
		AgentData:     msg.UpdateCreateInventoryItemAgentData{AgentID: s.Agent.ID, SimApproved: true},
		InventoryData: []msg.UpdateCreateInventoryItemInventoryData{withCallback(itemBlock(item), callbackID)},
	})
}

// answerItem ends a request for a new item either way, since a viewer waits for its callback, and
// a change of outfit with it.
func (s *Session) answerItem(item inventory.Item, callbackID uint32, err error) error {
	if err != nil {
		return s.answerCopy(item, callbackID, err)
	}
	s.SendItem(item, callbackID)
	return nil
}

// answerCopy is answerItem with the message that libraries expect for a copy.
func (s *Session) answerCopy(item inventory.Item, callbackID uint32, err error) error {
	var block msg.BulkUpdateInventoryItemData
	if err == nil {
		block = inBulk(itemBlock(item))
	}
	block.CallbackID = callbackID
	s.Send(&msg.BulkUpdateInventory{
		AgentData: msg.BulkUpdateInventoryAgentData{AgentID: s.Agent.ID}, ItemData: []msg.BulkUpdateInventoryItemData{block},
	})
	return err
}

// SendInventory tells the viewer of new or changed folders, parents first, and items. Of a large
// delivery it tells only the first folder, whose contents the viewer then fetches.
func (s *Session) SendInventory(folders []inventory.Folder, items []inventory.Item) {
	if len(folders) > 0 && len(folders)+len(items) > maxTold {
		folders, items = folders[:1], nil
	}
	// "Wear clothing now" puts on what comes under the next delivery's id.
	delivery := msg.BulkUpdateInventoryAgentData{AgentID: s.Agent.ID, TransactionID: uuid.New()}
	for _, group := range inDatagrams(folders, items) {
		update := &msg.BulkUpdateInventory{AgentData: delivery}
		for _, folder := range group.Folders {
			update.FolderData = append(update.FolderData, folderBlock(folder))
		}
		for _, item := range group.Items {
			update.ItemData = append(update.ItemData, inBulk(itemBlock(item)))
		}
		s.Send(update)
	}
}

// SendItemsGone tells the viewer that items have left its inventory.
func (s *Session) SendItemsGone(ids ...uuid.UUID) {
	for some := range slices.Chunk(ids, idsPerMessage) {
		gone := &msg.RemoveInventoryItem{AgentData: msg.RemoveInventoryItemAgentData{AgentID: s.Agent.ID}}
		for _, id := range some {
			gone.InventoryData = append(gone.InventoryData, msg.RemoveInventoryItemInventoryData{ItemID: id})
		}
		s.Send(gone)
	}
}
