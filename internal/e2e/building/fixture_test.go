package building

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// site is in the air near where everyone arrives.
var site = mgl32.Vec3{130, 130, 60}

func near(a, b mgl32.Vec3) bool { return a.Sub(b).Len() < 0.01 }

func at(position mgl32.Vec3) func(viewer.Object) bool {
	return func(o viewer.Object) bool { return near(o.Position, position) }
}

// openLand lets everyone build in Home.
func openLand(t testing.TB, g *e2e.Grid) {
	t.Helper()
	hub, release, err := g.Host.Hold(t.Context(), g.Home.ID)
	verify.OK(t, err)
	defer release()
	_, err = g.Grid.Grid.Estates.Apply(t.Context(), hub.Region(), agent.Identity{ID: g.Admin.ID}, func(d land.Draft) error {
		return d.SetOptions(1, func(o *land.Options) { o.Flags |= land.AllowBuilding })
	})
	verify.OK(t, err)
}

func belongings(g *e2e.Grid, u *e2e.User) inventorytest.Owner {
	return inventorytest.Owner{ID: u.ID, T: u.T, DB: g.Grid.Grid.DB}
}

// isTold waits for a notice that holds some words.
func isTold(u *e2e.User, words string) {
	u.T.Helper()
	if text := e2e.Await[*msg.AlertMessage](u, nil).AlertData.Message; !strings.Contains(text, words) {
		u.T.Errorf("the notice is %q, and does not say %q", text, words)
	}
}

func refused(u *e2e.User, request msg.Message, words string) {
	u.T.Helper()
	u.Send(request)
	isTold(u, words)
}

// world is the stored form of every object in Home, by id.
func world(g *e2e.Grid) map[uuid.UUID]string {
	all := map[uuid.UUID]string{}
	g.InRegion(g.Home, func(tx *region.Tx) error {
		for o := range tx.Objects() {
			all[o.ID()] = string(o.Marshal())
		}
		return nil
	})
	return all
}

// place puts objects into Home behind the viewers' backs.
func place(g *e2e.Grid, objects ...*prim.Object) {
	g.InRegion(g.Home, func(tx *region.Tx) error {
		for _, o := range objects {
			tx.AddObject(o, region.Rezzed)
		}
		return nil
	})
}

// boughtCube is a cube that its owner got from its maker with only some rights.
func boughtCube(owner uuid.UUID, rights permission.Mask) *prim.Object {
	o := prim.NewObject(uuid.New(), prim.Box, site)
	o.Root().Permissions = o.Root().Permissions.Grant(permission.ToNext, rights).PassedTo(owner)
	return o
}

func granting(o viewer.Object, to permission.Party, rights permission.Mask, on bool) *msg.ObjectPermissions {
	block := msg.ObjectPermissionsObjectData{ObjectLocalID: o.ID, Field: uint8(to), Mask: uint32(rights)}
	if on {
		block.Set = 1
	}
	return &msg.ObjectPermissions{ObjectData: []msg.ObjectPermissionsObjectData{block}}
}

func putting(o viewer.Object, item uuid.UUID) *msg.UpdateTaskInventory {
	return &msg.UpdateTaskInventory{UpdateData: msg.UpdateTaskInventoryUpdateData{LocalID: o.ID}, InventoryData: msg.UpdateTaskInventoryInventoryData{ItemID: item}}
}

// contents fetches a prim's list of items, as a viewer does.
func contents(u *e2e.User, o viewer.Object) []inventory.Item {
	u.T.Helper()
	request := &msg.RequestTaskInventory{InventoryData: msg.RequestTaskInventoryInventoryData{LocalID: o.ID}}
	reply := e2e.Ask(u, request, func(m *msg.ReplyTaskInventory) bool { return m.InventoryData.TaskID == o.FullID })
	return listed(u, reply.InventoryData.Filename)
}

// listed fetches a list of items that has been offered as a file.
func listed(u *e2e.User, filename string) []inventory.Item {
	u.T.Helper()
	const sizePrefix, lastPacket = 4, 1 << 31
	if filename == "" {
		return nil
	}
	id := uint64(uuid.New().ID())
	u.Send(&msg.RequestXfer{XferID: msg.RequestXferXferID{ID: id, Filename: filename}})
	var file []byte
	for n := uint32(0); ; n++ {
		packet := e2e.Await(u, func(m *msg.SendXferPacket) bool { return m.XferID.ID == id && m.XferID.Packet&^lastPacket == n })
		u.Send(&msg.ConfirmXferPacket{XferID: msg.ConfirmXferPacketXferID{ID: id, Packet: n}})
		if file = append(file, packet.DataPacket.Data...); packet.XferID.Packet&lastPacket != 0 {
			return format.ParseItems(string(file[sizePrefix:]))
		}
	}
}
