package machines_test

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAReturnShowsInTheInventoryOfAnOwnerOnAnotherMachine(t *testing.T) {
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	ann, bo := g.machines[0].Login(g.machines[0].Admin), g.machines[0].Join("Bo Birch", e2e.At("Far&128&128&0"))
	litter := prim.NewObject(bo.ID, prim.Box, site)
	id := litter.ID()
	g.machines[0].InRegion(g.home, func(tx *region.Tx) error {
		tx.AddObject(litter, region.Rezzed)
		return nil
	})
	ann.Send(e2e.Derezzing(e2e.Return, ann.Sees(id, nil)))
	verify.Equal(t, "the item", e2e.Await[*msg.UpdateCreateInventoryItem](bo, nil).InventoryData[0].Name, "Object")
}

func TestTheMapShowsPeopleOnAnotherMachineToThoseWhomTheirRegionAdmits(t *testing.T) {
	const people = 6
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	far := e2e.At("Far&128&128&0")
	member, stranger := g.machines[0].Join("Bo Birch", far), g.machines[0].Join("Cy Cedar", far)
	g.reserveEast(t, g.club(t, member))
	g.machines[0].Login(g.machines[0].Admin, e2e.At("East&100&140&0"))
	for u, want := range map[*e2e.User]int32{member: 1, stranger: 0} {
		request := &msg.MapItemRequest{RequestData: msg.MapItemRequestRequestData{ItemType: people, RegionHandle: uint64(g.east.Handle())}}
		verify.Equal(t, "those whom "+u.Login.FirstName+" sees", e2e.Ask[*msg.MapItemReply](u, request, nil).Data[0].Extra, want)
	}
}
