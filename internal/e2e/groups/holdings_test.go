package groups_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const (
	inSearch, forSale, groupOnly, groupBuilds, groupScripts = 1 << 12, 1 << 2, 1<<8 | 1<<9, 1 << 26, 1 << 25

	canModify, youOwn, canMove, groupOwned = 1 << 2, 1 << 5, 1 << 8, 1 << 18
)

var site = mgl32.Vec3{130, 128, 25}

func isSelection(m *msg.ParcelProperties) bool { return m.ParcelData.SequenceID == -10000 }

// setLand changes the first parcel, and returns it as it then is.
func (u member) setLand(name string, group uuid.UUID, flags uint32) msg.ParcelPropertiesParcelData {
	u.T.Helper()
	viewer.Take[*msg.ParcelProperties](u.Viewer)
	_, err := u.Post(u.Ctx(), "ParcelPropertiesUpdate", llsd.Map{
		"local_id": llsd.Integer(1), "name": llsd.String(name), "landing_type": llsd.Integer(2), "parcel_flags": llsd.U32(flags), "group_id": llsd.UUID(group),
	})
	u.Must(err)
	return e2e.Await(u.User, isSelection).ParcelData
}

func (u member) deedLand(group uuid.UUID) msg.ParcelPropertiesParcelData {
	u.T.Helper()
	return e2e.Ask(u.User, &msg.ParcelDeedToGroup{Data: msg.ParcelDeedToGroupData{GroupID: group, LocalID: 1}}, isSelection).ParcelData
}

func (u member) permit(o viewer.Object, party uint8, mask uint32) {
	u.Send(&msg.ObjectPermissions{ObjectData: []msg.ObjectPermissionsObjectData{{ObjectLocalID: o.ID, Field: party, Set: 1, Mask: mask}}})
}

func (u member) deed(o viewer.Object, group uuid.UUID) {
	u.Send(&msg.ObjectOwner{HeaderData: msg.ObjectOwnerHeaderData{GroupID: group}, ObjectData: []msg.ObjectOwnerObjectData{{ObjectLocalID: o.ID}}})
}

func (u member) offered(o viewer.Object, of, want uint32) viewer.Object {
	u.T.Helper()
	return u.Sees(o.FullID, func(o viewer.Object) bool { return o.UpdateFlags&of == want })
}

func TestLandThatIsSetToAGroupOpensToItsMembers(t *testing.T) {
	e2e.Simulate(t, withPeople(func(t *testing.T, g *e2e.Grid, ann, bob member) {
		group, cat := ann.found("Rowing Club", bob), join(g, "Cat Cedar", "Home&120&120&0")
		ann.setLand("Boathouse", cat.found("Other Club"), 0)
		ann.Alerted("a group that you are in")
		verify.Equal(t, "the parcel's group", ann.setLand("Boathouse", group, groupBuilds).GroupID, group)
		claim := e2e.NewCube(site)
		claim.AgentData.GroupID = group
		cat.Send(claim)
		cat.Alerted("does not allow building")

		bob.GoTo("Home")
		loose := bob.Build(site)
		bob.activate(group)
		kept := bob.Build(site.Add(mgl32.Vec3{2, 0, 0}))
		verify.Equal(t, "the new object's group", bob.Select(kept).GroupID, group)
		parcel := e2e.Ask(ann.User, &msg.ParcelSetOtherCleanTime{ParcelData: msg.ParcelSetOtherCleanTimeParcelData{LocalID: 1, OtherCleanTime: 1}}, isSelection).ParcelData
		verify.Equal(t, "the group's and others' prims", fmt.Sprint(parcel.GroupPrims, parcel.OtherPrims), "1 1")
		time.Sleep(80 * time.Second)
		bob.Loses(loose.FullID)
		bob.Sees(kept.FullID, nil)

		cat.GoTo("Far")
		bob.GoTo("Far")
		ann.setLand("Boathouse", group, groupOnly)
		verify.Equal(t, "an outsider's teleport fails", cat.Teleport(cat.Ctx(), uint64(g.Home.Handle()), site) != nil, true)
		bob.GoTo("Home")
	}))
}

func TestEachPowerCoversItsOwnPartOfDeededLand(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, _ member) {
		cat, dan := join(g, "Cat Cedar", "Home&120&120&0"), join(g, "Dan Elm", "Home&124&120&0")
		group := cat.found("Rowing Club", dan)
		ann.setLand("Boathouse", uuid.Nil, forSale)
		e2e.Ask(cat.User, &msg.ParcelBuy{Data: msg.ParcelBuyData{LocalID: 1}}, isSelection)
		cat.setLand("Boathouse", group, 1<<6)
		verify.Equal(t, "deeded by a plain member", dan.deedLand(group).IsGroupOwned, false)
		parcel := cat.deedLand(group)
		verify.Equal(t, "the owner", fmt.Sprint(parcel.IsGroupOwned, parcel.OwnerID), fmt.Sprint(true, group))

		verify.Equal(t, "the name after a plain member's edit", dan.setLand("Mine", group, 0).Name, "Boathouse")
		cat.empower(group, dan, "Warden", mayNameLand|mayReturnOthers)
		parcel = dan.setLand("Slipway", uuid.Nil, forSale)
		verify.Equal(t, "what a warden changed", fmt.Sprint(parcel.Name, parcel.ParcelFlags, parcel.GroupID), fmt.Sprint("Slipway", 1<<6, group))
		dan.Send(&msg.ParcelRelease{Data: msg.ParcelReleaseData{LocalID: 1}})
		dan.Alerted("do not own that land")

		litter, boat := ann.Build(site), cat.Build(site.Add(mgl32.Vec3{2, 0, 0}))
		dan.Send(e2e.Derezzing(e2e.Return, boat))
		dan.Alerted("not yours")
		dan.Send(e2e.Derezzing(e2e.Return, litter))
		ann.Loses(litter.FullID)

		holdings := &msg.PlacesQuery{AgentData: msg.PlacesQueryAgentData{QueryID: group}, QueryData: msg.PlacesQueryQueryData{QueryFlags: 1 << 8}}
		verify.Equal(t, "the group's land", e2e.Ask[*msg.PlacesReply](dan.User, holdings, nil).QueryData[1].Name, "Slipway")
		dan.leave(group)
		verify.Equal(t, "the rows for an outsider", len(e2e.Ask[*msg.PlacesReply](dan.User, holdings, nil).QueryData), 1)
		verify.Equal(t, "leaving land without members", cat.leave(group), false)
	})
}

func (u member) order(method string, words ...string) {
	m := &msg.EstateOwnerMessage{MethodData: msg.EstateOwnerMessageMethodData{Method: method}}
	for _, word := range words {
		m.ParamList = append(m.ParamList, msg.EstateOwnerMessageParamList{Parameter: msg.TextBytes(word)})
	}
	u.Send(m)
	u.settle()
}

func TestAnEstateAdmitsTheMembersOfAGroup(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		group := ann.found("Rowing Club")
		ann.order("estateaccessdelta", ann.ID.String(), "16", group.String())
		ann.order("estatechangeinfo", "Home", "0", "0")
		verify.Equal(t, "an outsider's teleport fails", bob.Teleport(bob.Ctx(), uint64(g.Home.Handle()), site) != nil, true)
		bob.enter(group)
		bob.GoTo("Home")
		ann.eject(group, bob.ID)
		ann.Loses(bob.ID)
	})
}

func TestObjectsAreSharedAndDeeded(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		const toGroup, toNext, transfer, modify, move = 0x04, 0x10, 1 << 13, 1 << 14, 1 << 19
		cat := join(g, "Cat Cedar", "Home&120&120&0")
		group := ann.found("Rowing Club", bob)
		bob.GoTo("Home")
		boat, there := ann.Build(site), site.Add(mgl32.Vec3{0, 3, 1})
		ann.permit(boat, toGroup, modify|move)
		bob.offered(boat, canModify|canMove|youOwn, canModify|canMove)
		bob.Send(e2e.Moving(boat, there))
		ann.Sees(boat.FullID, func(o viewer.Object) bool { return o.Position == there })
		cat.Send(e2e.Moving(boat, site))
		cat.Alerted("may not move")
		bob.Send(e2e.Derezzing(e2e.Take, boat))
		bob.Alerted("not yours")
		bob.deed(boat, group)
		bob.Alerted("To deed an object")
		ann.Send(&msg.ObjectGroup{AgentData: msg.ObjectGroupAgentData{GroupID: cat.found("Other Club")}, ObjectData: []msg.ObjectGroupObjectData{{ObjectLocalID: boat.ID}}})
		ann.Alerted("a group that you are in")

		ann.permit(boat, toNext, modify|transfer)
		ann.deed(boat, group)
		boat = bob.offered(boat, groupOwned|canModify|youOwn, groupOwned)
		rights := bob.Select(boat)
		verify.Equal(t, "its owner, group and last owner", fmt.Sprint(rights.OwnerID, rights.GroupID, rights.LastOwnerID), fmt.Sprint(uuid.Nil, group, ann.ID))
		ann.empower(group, bob, "Bosun", mayManipulate)
		bob.offered(boat, canModify|youOwn, canModify|youOwn)
		bob.Send(e2e.Derezzing(e2e.TakeCopy, boat))
		bob.Alerted("may not copy")
		verify.Equal(t, "the owner of the taken boat", bob.Derez(e2e.Take, boat).OwnerID, bob.ID)

		oar := ann.Build(site)
		ann.deed(oar, group)
		oar = bob.offered(oar, groupOwned, groupOwned)
		viewer.Take[*msg.UpdateCreateInventoryItem](ann.Viewer)
		bob.Send(e2e.Derezzing(e2e.Delete, oar))
		verify.Equal(t, "who gets back what is deleted", e2e.Await[*msg.UpdateCreateInventoryItem](ann.User, nil).InventoryData[0].OwnerID, ann.ID)
	})
}

func TestNoVisitorComesUnderAGroupsID(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, _ member) {
		claim := agent.Identity{ID: ann.found("Rowing Club"), First: "Sly", Last: "Fox", HomeURL: "http://other.example:8002/"}
		verify.Equal(t, "the answer", g.Grid.Grid.Accounts.Remember(t.Context(), claim), account.ErrIDTaken)
	})
}

func TestAnEjectedMemberLosesTheViewOfAPrivateEstate(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("East", 1, 0, 256)
		ann, bob := member{g.Login(g.Admin, e2e.At("Home&250&128&30"))}, join(g, "Bob Birch", "East&3&128&30")
		group := ann.found("Rowing Club", bob)
		seesHer := func() bool {
			time.Sleep(3 * time.Second)
			_, seen := bob.Object(ann.ID)
			return seen
		}
		ann.order("estateaccessdelta", ann.ID.String(), "16", group.String())
		ann.order("estatechangeinfo", "Home", "0", "0")
		verify.Equal(t, "a member sees her", seesHer(), true)
		ann.eject(group, bob.ID)
		bob.Eventually("his view is gone", func() bool { return !seesHer() })
	})
}
