package viewer

import (
	"context"
	"encoding/binary"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// NewCube asks for a half-metre cube that rests on a point.
func NewCube(on mgl32.Vec3) *msg.ObjectAdd {
	const volume, wood, selected, line, square = 9, 3, 0x2, 0x10, 1
	return &msg.ObjectAdd{ObjectData: msg.ObjectAddObjectData{
		PCode: volume, Material: wood, AddFlags: selected, PathCurve: line, ProfileCurve: square, PathScaleX: 100, PathScaleY: 100,
		BypassRaycast: 1, RayStart: on, RayEnd: on, Scale: mgl32.Vec3{0.5, 0.5, 0.5}, Rotation: mgl32.QuatIdent(),
	}}
}

// Moving asks for a whole object to be moved.
func Moving(o Object, to mgl32.Vec3) *msg.MultipleObjectUpdate {
	const wholePosition = 0x9
	data, _ := binary.Append(nil, binary.LittleEndian, to) // a vector has a fixed size
	return &msg.MultipleObjectUpdate{ObjectData: []msg.MultipleObjectUpdateObjectData{{ObjectLocalID: o.ID, Type: wholePosition, Data: data}}}
}

// Linking asks for objects to be joined into the first of them.
func Linking(objects []Object) *msg.ObjectLink {
	var m msg.ObjectLink
	for _, o := range objects {
		m.ObjectData = append(m.ObjectData, msg.ObjectLinkObjectData{ObjectLocalID: o.ID})
	}
	return &m
}

// Rezzing asks for an item to be brought into the world, to rest on a point.
func Rezzing(item uuid.UUID, on mgl32.Vec3) *msg.RezObject {
	return &msg.RezObject{
		RezData:       msg.RezObjectRezData{BypassRaycast: 1, RayStart: on, RayEnd: on},
		InventoryData: msg.RezObjectInventoryData{ItemID: item},
	}
}

// Wearing asks for an item to be put on at an attachment point.
func (v *Viewer) Wearing(item uuid.UUID, point uint8) *msg.RezSingleAttachmentFromInv {
	return &msg.RezSingleAttachmentFromInv{ObjectData: msg.RezSingleAttachmentFromInvObjectData{ItemID: item, OwnerID: v.ID, AttachmentPt: point}}
}

// Where Derezzing sends objects.
const (
	ToCopy      uint8 = 1
	ToInventory uint8 = 4
	ToTrash     uint8 = 6
	ToOwner     uint8 = 9
)

// TakeObject sends an object to the user's Objects folder, and returns its item.
func (v *Viewer) TakeObject(ctx context.Context, o Object) (item msg.UpdateCreateInventoryItemInventoryData, err error) {
	const object = 6 // as the type of an asset and of its folder
	request := Derezzing(ToInventory, o)
	request.AgentBlock.DestinationID = v.Login.Folder(object)
	taken, err := Ask(ctx, v, request, func(m *msg.UpdateCreateInventoryItem) bool { return m.InventoryData[0].Type == object })
	if err != nil {
		return item, err
	}
	return taken.InventoryData[0], nil
}

// Derezzing asks for objects to be taken, deleted or returned.
func Derezzing(destination uint8, objects ...Object) *msg.DeRezObject {
	m := &msg.DeRezObject{AgentBlock: msg.DeRezObjectAgentBlock{Destination: destination, TransactionID: uuid.New(), PacketCount: 1}}
	for _, o := range objects {
		m.ObjectData = append(m.ObjectData, msg.DeRezObjectObjectData{ObjectLocalID: o.ID})
	}
	return m
}
