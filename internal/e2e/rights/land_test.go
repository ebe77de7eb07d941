package rights_test

import (
	"net/http"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/land"
)

// usualParcel lets only the owner build.
const usualParcel = land.AllowFly | land.AllowScripts | land.AllowObjectEntry

// setParcel changes the options of the first parcel, until the end of the row.
func (s *scene) setParcel(options send) {
	options["LocalID"], options["Name"], options["LandingType"] = 1, "Meadow", land.LandingAnywhere
	s.does(s.owner, "ParcelPropertiesUpdate", options)
	s.afterwards(func() {
		s.owner.Send(s.message("ParcelPropertiesUpdate", send{"LocalID": 1, "Name": "Meadow", "LandingType": land.LandingAnywhere, "ParcelFlags": usualParcel}))
	})
}

func corner(side int) send { return send{"West": 0, "South": 0, "East": side, "North": side} }

var (
	// plot is a second parcel, which is the owner's again after the row and is then joined to the first.
	plot = fresh(func(s *scene) int32 {
		s.does(s.owner, "ParcelDivide", corner(16))
		id := e2e.Ask(s.owner.User, s.message("ParcelPropertiesRequest", corner(4)), func(m *msg.ParcelProperties) bool { return m.ParcelData.Area == 256 }).ParcelData.LocalID
		s.afterwards(func() {
			s.does(s.owner, "ParcelReclaim", send{"LocalID": id})
			s.does(s.owner, "ParcelJoin", corner(32))
		})
		return id
	})
	plotOnSale = fresh(func(s *scene) int32 {
		s.does(s.owner, "ParcelPropertiesUpdate", send{"LocalID": plot, "ParcelFlags": usualParcel | land.ForSale, "AuthBuyerID": s.resident.ID})
		return plot(s)
	})
	clubsPlot = fresh(func(s *scene) int32 {
		s.does(s.owner, "ParcelPropertiesUpdate", send{"LocalID": plot, "GroupID": club, "ParcelFlags": land.AllowDeed})
		return plot(s)
	})
	deeded = fresh(func(s *scene) int32 {
		s.does(s.owner, "ParcelDeedToGroup", send{"LocalID": clubsPlot, "GroupID": club})
		return plot(s)
	})
	outlaw = fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "ParcelAccessListUpdate", send{"Data.Flags": 2, "LocalID": 1, "Sections": 1, "ID": newcomerID})
		s.orders("estateaccessdelta", ownerID, 1<<6, newcomerID)
		return newcomerID(s)
	})
	raising  = send{"Action": 1, "Seconds": 1, "West": 50, "East": 50, "South": 50, "North": 50, "ModifyBlock.BrushSize": 1}
	raised   = staged(func(s *scene) { s.does(s.owner, "ModifyLand", raising) })
	listed   = staged(func(s *scene) { s.setParcel(send{"ParcelFlags": usualParcel | land.InSearch}) })
	newCube  = custom(func(s *scene) func() { return func() { s.deliver(e2e.NewCube(elsewhere)) } })
	rules    = fresh(func(s *scene) uuid.UUID { return s.create(s.owner, folder(s), notecardType, "Rules").ItemID })
	covenant = fresh(func(s *scene) uuid.UUID {
		return s.save("UpdateNotecardAgentInventory", rules(s), notecardOf("", "Be kind"))
	})
)

func place(s *scene) uuid.UUID { return land.PlaceID(s.grid.Home, elsewhere) }

var parcelRows = []row{
	{"ObjectAdd", owner, newCube, changed},
	{"ObjectAdd", users, given(openLand, newCube), changed},
	{"ModifyLand", owner, raising, changed},
	{"UndoLand", owner, given(raised, send{}), changed},
	{"ParcelPropertiesUpdate", owner, send{"LocalID": plot, "Name": "Mine"}, changed},
	{"capability ParcelPropertiesUpdate", owner, post{"local_id": func(s *scene) int { return int(plot(s)) }, "name": "Mine"}, changed},
	{"capability ExtEnvironment", owner, call(http.MethodPut, "?parcelid=1", post{"environment": post{"day_length": 20000}}), changed},
	{"ParcelSetOtherCleanTime", owner, send{"LocalID": plot, "OtherCleanTime": 5}, changed},
	{"ParcelAccessListUpdate", owner, send{"Data.Flags": 2, "LocalID": plot, "Sections": 1, "ID": newcomerID}, changed},
	{"ParcelAccessListRequest", owner, given(outlaw, send{"Flags": 2, "LocalID": 1}), told(outlaw)},
	{"ParcelJoin", owner, given(plot, corner(32)), changed},
	{"ParcelDeedToGroup", owner, send{"LocalID": clubsPlot, "GroupID": club}, changed},
	{"ParcelRelease", owner, send{"LocalID": deeded}, changed},
	{"ParcelReclaim", owner, send{"LocalID": deeded}, changed},
	{"ParcelBuy", nobody, send{"LocalID": plot, "Final": true}, changed},
	{"ParcelBuy", resident, send{"LocalID": plotOnSale, "Final": true}, changed},
	{"ParcelDivide", owner, corner(8), changed},
	{"ParcelObjectOwnersRequest", owner, given(cube, send{"LocalID": 1}), told("ParcelObjectOwnersReply")},
	{"ParcelSelectObjects", owner, given(cube, send{"LocalID": 1, "ReturnType": land.OfOwner}), told("ForceObjectSelect")},
	{"ParcelReturnObjects", owner, given(cube, send{"LocalID": 1, "ReturnType": land.OfOwner}), changed},
	{"ParcelReturnObjects", owner, send{"LocalID": -1, "TaskID": cubeID}, changed},
	{"FreezeUser", owner, send{"TargetID": guestID, "Flags": 1}, guestTold("frozen")},
	{"EjectUser", owner, send{"TargetID": guestID}, guestTold("ejected")},

	{"ParcelPropertiesRequest", users, corner(4), told("ParcelProperties")},
	{"ParcelPropertiesRequestByID", users, send{"LocalID": 1}, told("ParcelProperties")},
	{"ParcelDwellRequest", users, send{"LocalID": 1}, told("ParcelDwellReply")},
	{"ParcelInfoRequest", users, send{"ParcelID": place}, told("ParcelInfoReply")},
	{"capability RemoteParcelRequest", users, post{"region_id": regionID, "location": each{140, 140, 30}}, told(place)},
}

var estateRows = []row{
	{"EstateOwnerMessage", owner, send{"Method": "unheard-of"}, told("does not have the estate tool")},
	{"RequestRegionInfo", users, send{}, told("RegionInfo")},
	{"EstateCovenantRequest", users, send{}, told("EstateCovenantReply")},
	{"estate getinfo", users, order{}, told("estateupdateinfo")},
	{"estate getinfo", owner, given(outlaw, order{}), told(outlaw)},
	{"capability EstateAccess", owner, given(outlaw, get()), told(outlaw)},
	{"LandStatRequest", owner, given(talker, send{}), told("LandStatReply")},
	{"capability LandResources", owner, given(talker, get("?parcel=", place)), told("owner_id")},
	{"estate scripts", owner, order{}, told("LandStatReply")},
	{"estate colliders", owner, order{}, told("LandStatReply")},
	{"estate setregioninfo", owner, order{"N", "N", "N", "Y", 50, 1, 13, "N", "Y"}, changed},
	{"estate setregiondebug", owner, order{"N", "Y", "N"}, changed},
	{"estate setregionterrain", owner, order{15, 50, -50}, changed},
	{"estate texturedetail", owner, order{joined("0 ", newID)}, changed},
	{"estate textureheights", owner, order{"0 11 61"}, changed},
	{"estate texturecommit", stranger | owner, order{}, holds(func(s *scene) bool { return !s.actor.tap.has("AlertMessage") })},
	{"estate estatechangeinfo", owner, order{"", uint32(land.Public)}, changed},
	{"estate estatechangecovenantid", owner, order{covenant}, changed},
	{"estate estateaccessdelta", owner, order{ownerID, 1 << 8, newcomerID}, changed},
	{"estate estateobjectreturn", owner, given(cube, order{0, ownerID}), changed},
	{"SimWideDeletes", owner, given(cube, send{"TargetID": ownerID}), changed},
	{"estate terrain", owner, given(raised, order{"bake"}), changed},
	{"estate terrain", owner, order{"download filename", "home.raw"}, told("InitiateDownload")},
	{"estate terrain", owner, order{"upload filename", "home.raw"}, told("RequestXfer")},
	{"capability ExtEnvironment", owner, call(http.MethodPut, "", post{"environment": post{"day_length": 20000}}), changed},
	{"estate telehub", owner, order{"connect", cubeNo}, changed},
	{"estate simulatormessage", owner, order{"Closing time"}, ownerTold("Closing time")},
	{"estate instantmessage", owner, order{"Closing time"}, ownerTold("Closing time")},
	{"estate kickestate", owner, order{guestID}, guestGone},
	{"estate teleporthomeuser", owner, order{ownerID, guestID}, guestGone},
	{"estate teleporthomeallusers", owner, given(guest, order{ownerID}), guestGone},
}
