package e2e

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// Where a viewer asks for objects to be sent.
const TakeCopy, Take, Delete, Return = viewer.ToCopy, viewer.ToInventory, viewer.ToTrash, viewer.ToOwner

// The requests that tests make most.
var NewCube, Moving, Derezzing = viewer.NewCube, viewer.Moving, viewer.Derezzing

// Build makes a cube that rests on a point.
func (u *User) Build(on mgl32.Vec3) viewer.Object {
	u.T.Helper()
	return u.Makes(NewCube(on))
}

// Makes sends a request, and waits for the new object of the user's own that it brings.
func (u *User) Makes(request msg.Message) (made viewer.Object) {
	u.T.Helper()
	const youOwn = 0x20
	before := map[uint32]bool{}
	for _, o := range u.Region().Prims() {
		before[o.ID] = true
	}
	u.Send(request)
	u.Eventually(request.MessageID().String()+" brings an object", func() bool {
		for _, made = range u.Region().Prims() {
			if !before[made.ID] && made.UpdateFlags&youOwn != 0 && (made.ParentID == 0 || made.ParentID == u.Self().ID) {
				return true
			}
		}
		return false
	})
	return made
}

// Rez brings an item into the world, to rest on a point, and returns its root.
func (u *User) Rez(item uuid.UUID, on mgl32.Vec3) viewer.Object {
	u.T.Helper()
	return u.Makes(viewer.Rezzing(item, on))
}

// Wear puts an item on at an attachment point, and returns its root.
func (u *User) Wear(item uuid.UUID, point uint8) viewer.Object {
	u.T.Helper()
	return u.Makes(u.Wearing(item, point))
}

// Derez sends objects to the user's own inventory, and returns their item.
func (u *User) Derez(destination uint8, objects ...viewer.Object) msg.UpdateCreateInventoryItemInventoryData {
	u.T.Helper()
	return Ask[*msg.UpdateCreateInventoryItem](u, Derezzing(destination, objects...), nil).InventoryData[0]
}

// Link joins objects into the first of them.
func (u *User) Link(root viewer.Object, others ...viewer.Object) {
	u.T.Helper()
	u.Send(viewer.Linking(append([]viewer.Object{root}, others...)))
	for _, o := range others {
		u.Sees(o.FullID, func(o viewer.Object) bool { return o.ParentID == root.ID })
	}
}

// Select takes hold of a prim, and returns its properties.
func (u *User) Select(o viewer.Object) (properties msg.ObjectPropertiesObjectData) {
	u.T.Helper()
	Ask(u, &msg.ObjectSelect{ObjectData: []msg.ObjectSelectObjectData{{ObjectLocalID: o.ID}}}, func(m *msg.ObjectProperties) bool {
		for _, properties = range m.ObjectData {
			if properties.ObjectID == o.FullID {
				return true
			}
		}
		return false
	})
	return properties
}

// Loses waits until the user no longer sees a prim or an avatar.
func (u *User) Loses(id uuid.UUID) {
	u.T.Helper()
	u.Eventually(id.String()+" is gone", func() bool {
		_, found := u.Object(id)
		return !found
	})
}
