package viewer

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const scriptAsset = 10

// Write makes a script or a notecard that anyone may change and pass on, and saves it through a
// capability, as a viewer's editors do.
func (v *Viewer) Write(ctx context.Context, name string, assetType int8, capability string, data []byte) (item, asset uuid.UUID, err error) {
	const allPermissions = 0x8e000
	made, err := Ask(ctx, v, &msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
		FolderID: v.Login.Folder(int(assetType)), NextOwnerMask: allPermissions, Type: assetType, InvType: assetType, Name: name,
	}}, func(m *msg.UpdateCreateInventoryItem) bool { return m.InventoryData[0].Name == name })
	if err != nil {
		return item, asset, err
	}
	item = made.InventoryData[0].ItemID
	reply, err := v.Upload(ctx, capability, llsd.Map{"item_id": llsd.UUID(item), "target": llsd.String("mono")}, data)
	if faults := reply.Array("errors"); len(faults) > 0 {
		err = fmt.Errorf("%s: %v", name, faults)
	}
	return item, reply.UUID("new_asset"), err
}

// DropScript puts a script from the inventory into a prim, to run there.
func (v *Viewer) DropScript(o Object, item uuid.UUID, name string) {
	v.Send(&msg.RezScript{
		UpdateBlock:    msg.RezScriptUpdateBlock{ObjectLocalID: o.ID, Enabled: true},
		InventoryBlock: msg.RezScriptInventoryBlock{ItemID: item, OwnerID: v.ID, Type: scriptAsset, InvType: scriptAsset, Name: name},
	})
}

// Touch clicks a prim.
func (v *Viewer) Touch(o Object) {
	v.Send(&msg.ObjectGrab{ObjectData: msg.ObjectGrabObjectData{LocalID: o.ID}})
	v.Send(&msg.ObjectDeGrab{ObjectData: msg.ObjectDeGrabObjectData{LocalID: o.ID}})
}
