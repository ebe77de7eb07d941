package groups_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

const mayDeedLand, mayDeedObjects, allowDeed = 1 << 12, 1 << 36, 1 << 13

func TestLandIsBoughtForAGroupOnlyWithThePower(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		cat := join(g, "Cat Cedar", "Home&120&120&0")
		group := bob.found("Rowing Club", cat)
		buy := &msg.ParcelBuy{Data: msg.ParcelBuyData{LocalID: 1, GroupID: group, IsGroupOwned: true}}
		ann.setLand("Boathouse", uuid.Nil, forSale)
		verify.Equal(t, "the owner after a plain member's try", e2e.Ask(cat.User, buy, isSelection).ParcelData.OwnerID, ann.ID)
		bob.empower(group, cat, "Agent", mayDeedLand)
		parcel := e2e.Ask(cat.User, buy, isSelection).ParcelData
		verify.Equal(t, "the owner and the sale", fmt.Sprint(parcel.IsGroupOwned, parcel.OwnerID, parcel.ParcelFlags&forSale), fmt.Sprint(true, group, 0))
	})
}

func TestAnothersLandIsDeededOnlyWithTheirLeave(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, _ member) {
		cat, dan := join(g, "Cat Cedar", "Home&120&120&0"), join(g, "Dan Elm", "Home&124&120&0")
		group, other := cat.found("Rowing Club", ann, dan), dan.found("Other Club")
		ann.setLand("Boathouse", group, 0)
		verify.Equal(t, "deeded without her leave", cat.deedLand(group).IsGroupOwned, false)
		ann.setLand("Boathouse", group, allowDeed)
		verify.Equal(t, "deeded without the power", dan.deedLand(group).IsGroupOwned, false)
		verify.Equal(t, "deeded to another group", dan.deedLand(other).IsGroupOwned, false)
		verify.Equal(t, "the owner", cat.deedLand(group).OwnerID, group)
	})
}

func TestDeedingGivesNoWayRoundTheRightToTransfer(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, _ member) {
		const toNext, modify = 0x10, 1 << 14
		cat := join(g, "Cat Cedar", "Home&120&120&0")
		group := ann.found("Rowing Club", cat)
		cat.activate(group)
		ann.setLand("Boathouse", group, groupBuilds)
		chest, poster := ann.Build(site), ann.upload()
		ann.permit(chest, toNext, modify)
		ann.Send(&msg.UpdateTaskInventory{
			UpdateData: msg.UpdateTaskInventoryUpdateData{LocalID: chest.ID}, InventoryData: msg.UpdateTaskInventoryInventoryData{ItemID: poster.item, OwnerID: ann.ID},
		})
		ann.settle()
		ann.deed(chest, group)
		chest = cat.offered(chest, groupOwned, groupOwned)
		inside, err := region.Ask(t.Context(), g.Host.Session(ann.ID).Region(), func(tx *region.Tx) (uuid.UUID, error) { return tx.Prim(chest.FullID).Contents[0].ID, nil })
		ann.Must(err)

		unpack := &msg.MoveTaskInventory{InventoryData: msg.MoveTaskInventoryInventoryData{LocalID: chest.ID, ItemID: inside}}
		cat.Send(unpack)
		cat.Alerted("not yours")
		ann.empower(group, cat, "Bosun", mayManipulate|mayDeedObjects)
		cat.offered(chest, youOwn, youOwn)
		cat.Send(unpack)
		cat.Alerted("may not give that item away")
		cat.Send(e2e.Derezzing(e2e.Take, chest))
		cat.Alerted("cannot change hands")

		hook := cat.Build(site.Add(mgl32.Vec3{1, 0, 0}))
		cat.permit(hook, toNext, modify)
		cat.deed(hook, group)
		hook = cat.offered(hook, groupOwned, groupOwned)
		cat.Send(&msg.ObjectLink{ObjectData: []msg.ObjectLinkObjectData{{ObjectLocalID: hook.ID}, {ObjectLocalID: chest.ID}}})
		cat.Alerted("cannot change hands")

		viewer.Take[*msg.UpdateCreateInventoryItem](ann.Viewer)
		cat.Send(e2e.Derezzing(e2e.Delete, chest))
		verify.Equal(t, "who gets it back", e2e.Await[*msg.UpdateCreateInventoryItem](ann.User, nil).InventoryData[0].OwnerID, ann.ID)
	})
}
