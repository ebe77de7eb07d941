// Package things_test tries inventory, assets and appearance through the strict viewer.
package things_test

import (
	"context"
	"crypto/md5"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// An owner does what Firestorm does with an inventory. Methods that take a context return their
// errors, for the tests that expect some; the others fail the test.
type owner struct{ *e2e.User }

type wireItem = msg.UpdateCreateInventoryItemInventoryData

var lastCallback atomic.Uint32

func (o owner) system(t inventory.FolderType) uuid.UUID { return o.Login.Folder(int(t)) }

func (o owner) tryFolder(ctx context.Context, parent uuid.UUID, name string, t inventory.FolderType) (uuid.UUID, error) {
	reply, err := o.Post(ctx, "CreateInventoryCategory", llsd.Map{
		"folder_id": llsd.UUID(uuid.New()), "parent_id": llsd.UUID(parent), "name": llsd.String(name), "type": llsd.Integer(t),
	})
	return reply.UUID("folder_id"), err
}

func (o owner) folder(parent uuid.UUID, name string, t inventory.FolderType) uuid.UUID {
	o.T.Helper()
	return verify.Must(o.tryFolder(o.Ctx(), parent, name, t))(o.T)
}

func (o owner) listRequest(folders []uuid.UUID) llsd.Map {
	var wanted llsd.Array
	for _, id := range folders {
		wanted = append(wanted, llsd.Map{
			"folder_id": llsd.UUID(id), "owner_id": llsd.UUID(o.ID), "fetch_folders": llsd.Boolean(true), "fetch_items": llsd.Boolean(true),
		})
	}
	return llsd.Map{"folders": wanted}
}

func (o owner) tryList(ctx context.Context, folders ...uuid.UUID) (llsd.Array, error) {
	reply, err := o.Post(ctx, "FetchInventoryDescendents2", o.listRequest(folders))
	return reply.Array("folders"), err
}

// list waits until the server has dealt with all that was sent before.
func (o owner) list(folder uuid.UUID) llsd.Map {
	o.T.Helper()
	o.settle()
	return llsd.AsMap(verify.Must(o.tryList(o.Ctx(), folder))(o.T).At(0))
}

func (o owner) settle() {
	o.T.Helper()
	e2e.Ask[*msg.FetchInventoryReply](o.User, &msg.FetchInventory{}, nil)
}

// names are the sorted names of a folder's "items" or "categories".
func (o owner) names(folder uuid.UUID, of string) string {
	o.T.Helper()
	var names []string
	for _, entry := range o.list(folder).Array(of) {
		names = append(names, llsd.AsMap(entry).Text("name"))
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

// item is nil for one that the owner does not have.
func (o owner) item(id uuid.UUID) llsd.Map {
	o.T.Helper()
	o.settle()
	reply := verify.Must(o.Post(o.Ctx(), "FetchInventory2", llsd.Map{"items": llsd.Array{llsd.Map{"item_id": llsd.UUID(id)}}}))(o.T)
	return llsd.AsMap(reply.Array("items").At(0))
}

func (o owner) awaitCallback(ctx context.Context, id uint32) (wireItem, error) {
	reply, err := viewer.Await(ctx, o.Viewer, func(m *msg.UpdateCreateInventoryItem) bool { return m.InventoryData[0].CallbackID == id })
	if err != nil {
		return wireItem{}, err
	}
	return reply.InventoryData[0], nil
}

func (o owner) awaitCopy(ctx context.Context, id uint32) (msg.BulkUpdateInventoryItemData, error) {
	reply, err := viewer.Await(ctx, o.Viewer, func(m *msg.BulkUpdateInventory) bool {
		return len(m.ItemData) == 1 && m.ItemData[0].CallbackID == id
	})
	if err != nil {
		return msg.BulkUpdateInventoryItemData{}, err
	}
	return reply.ItemData[0], nil
}

func (o owner) sendCreate(b msg.CreateInventoryItemInventoryBlock) (callback uint32) {
	b.CallbackID = lastCallback.Add(1)
	o.Send(&msg.CreateInventoryItem{InventoryBlock: b})
	return b.CallbackID
}

func (o owner) create(t asset.Type, name string, next permission.Mask) wireItem {
	o.T.Helper()
	callback := o.sendCreate(msg.CreateInventoryItemInventoryBlock{
		FolderID: o.system(inventory.FolderFor(t)), Type: int8(t), InvType: int8(inventory.KindOf(t)), Name: name, NextOwnerMask: uint32(next),
	})
	return verify.Must(o.awaitCallback(o.Ctx(), callback))(o.T)
}

func (o owner) sendLink(folder, target uuid.UUID, name string) (callback uint32) {
	callback = lastCallback.Add(1)
	o.Send(&msg.LinkInventoryItem{InventoryBlock: msg.LinkInventoryItemInventoryBlock{
		CallbackID: callback, FolderID: folder, OldItemID: target, Type: int8(asset.Link), Name: name,
	}})
	return callback
}

func (o owner) sendCopy(item, folder uuid.UUID, name string) (callback uint32) {
	callback = lastCallback.Add(1)
	o.Send(&msg.CopyInventoryItem{InventoryData: []msg.CopyInventoryItemInventoryData{
		{CallbackID: callback, OldAgentID: o.ID, OldItemID: item, NewFolderID: folder, NewName: name},
	}})
	return callback
}

func (o owner) move(item, folder uuid.UUID) {
	o.Send(&msg.MoveInventoryItem{InventoryData: []msg.MoveInventoryItemInventoryData{{ItemID: item, FolderID: folder}}})
}

func (o owner) remove(item uuid.UUID) {
	o.Send(&msg.RemoveInventoryItem{InventoryData: []msg.RemoveInventoryItemInventoryData{{ItemID: item}}})
}

func (o owner) update(b msg.UpdateInventoryItemInventoryData) {
	o.Send(&msg.UpdateInventoryItem{InventoryData: []msg.UpdateInventoryItemInventoryData{b}})
}

// failed waits for the empty answer that ends a viewer's wait for a new item.
func (o owner) failed(callback uint32, words string) {
	o.T.Helper()
	e2e.Await(o.User, func(m *msg.BulkUpdateInventory) bool {
		return len(m.ItemData) == 1 && m.ItemData[0] == msg.BulkUpdateInventoryItemData{CallbackID: callback}
	})
	o.Alerted(words)
}

func newFile(t asset.Type, name string, next permission.Mask) llsd.Map {
	return llsd.Map{
		"asset_type": llsd.String(t.String()), "inventory_type": llsd.String(inventory.KindOf(t).String()),
		"name": llsd.String(name), "next_owner_mask": llsd.Integer(next),
	}
}

func (o owner) upload(t asset.Type, name string, next permission.Mask, data []byte) (itemID, assetID uuid.UUID) {
	o.T.Helper()
	reply := verify.Must(o.Upload(o.Ctx(), "NewFileAgentInventory", newFile(t, name, next), data))(o.T)
	return reply.UUID("new_inventory_item"), reply.UUID("new_asset")
}

func (o owner) saveNotecard(ctx context.Context, item uuid.UUID, data []byte) (llsd.Map, error) {
	return o.Upload(ctx, "UpdateNotecardAgentInventory", llsd.Map{"item_id": llsd.UUID(item)}, data)
}

// sendAsset uploads over the circuit, by Xfer if the asset does not fit a datagram.
func (o owner) sendAsset(transaction uuid.UUID, t asset.Type, data []byte) (assetID uuid.UUID, stored bool) {
	o.T.Helper()
	assetID = md5.Sum(append(transaction[:], o.SecureSessionID[:]...))
	request := msg.AssetUploadRequestAssetBlock{TransactionID: transaction, Type: int8(t)}
	if len(data) < 1100 {
		request.AssetData = data
	}
	if o.Send(&msg.AssetUploadRequest{AssetBlock: request}); request.AssetData == nil {
		id := e2e.Await(o.User, func(m *msg.RequestXfer) bool { return m.XferID.VFileID == assetID }).XferID.ID
		chunks := slices.Collect(slices.Chunk(append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), data...), 1000))
		for i, chunk := range chunks {
			packet := &msg.SendXferPacket{XferID: msg.SendXferPacketXferID{ID: id, Packet: uint32(i)}}
			if packet.DataPacket.Data = chunk; i == len(chunks)-1 {
				packet.XferID.Packet |= 1 << 31
			}
			e2e.Ask(o.User, packet, func(m *msg.ConfirmXferPacket) bool { return m.XferID.Packet == uint32(i) })
		}
	}
	return assetID, e2e.Await(o.User, func(m *msg.AssetUploadComplete) bool { return m.AssetBlock.UUID == assetID }).AssetBlock.Success
}

var (
	errNotFound  = errors.New("status -2")
	errForbidden = errors.New("status -3")
)

func (o owner) transfer(source int32, params []byte) (data []byte, err error) {
	o.T.Helper()
	id := uuid.New()
	o.Send(&msg.TransferRequest{TransferInfo: msg.TransferRequestTransferInfo{TransferID: id, ChannelType: 2, SourceType: source, Params: params}})
	info := e2e.Await(o.User, func(m *msg.TransferInfo) bool { return m.TransferInfo.TransferID == id }).TransferInfo
	if known := map[int32]error{-2: errNotFound, -3: errForbidden}[info.Status]; known != nil {
		return nil, known
	} else if info.Status != 0 {
		return nil, fmt.Errorf("status %d", info.Status)
	}
	for number, done := int32(0), false; !done; number++ {
		packet := e2e.Await(o.User, func(m *msg.TransferPacket) bool {
			return m.TransferData.TransferID == id && m.TransferData.Packet == number
		}).TransferData
		data, done = append(data, packet.Data...), packet.Status == 1
	}
	if len(data) != int(info.Size) {
		o.T.Errorf("%d bytes came of %d", len(data), info.Size)
	}
	return data, nil
}

// open reads an item of the inventory or, if one is given, of a prim.
func (o owner) open(prim, item uuid.UUID) ([]byte, error) {
	o.T.Helper()
	return o.transfer(3, slices.Concat(o.ID[:], o.SessionID[:], o.ID[:], prim[:], item[:], make([]byte, 20)))
}

func (o owner) offer(to uuid.UUID, t asset.Type, id uuid.UUID) {
	o.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{
		ToAgentID: to, Dialog: 4, ID: uuid.New(), FromAgentName: "Someone Else", BinaryBucket: append([]byte{byte(t)}, id[:]...),
	}})
}

func (o owner) awaitDialog(dialog uint8) msg.ImprovedInstantMessageMessageBlock {
	o.T.Helper()
	return e2e.Await(o.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == dialog }).MessageBlock
}

// give returns the id of what the recipient gets.
func (o owner) give(to owner, t asset.Type, id uuid.UUID) uuid.UUID {
	o.T.Helper()
	o.offer(to.ID, t, id)
	return uuid.UUID(to.awaitDialog(4).BinaryBucket[1:])
}

func ownerMask(item llsd.Map) permission.Mask {
	return permission.Mask(item.Map("permissions").U32("owner_mask")) & permission.Full
}
