package rights_test

import (
	"net/http"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/land"
)

// In these rows the visitor and the resident have some standing with the owner, and try to make more of it.

func (s *scene) others() []*person { return []*person{s.visitor, s.resident} }

func residentID(s *scene) uuid.UUID { return s.resident.ID }

func (s *scene) orders(method string, words ...value) {
	s.does(s.owner, "EstateOwnerMessage", s.wording(method, words))
}

var (
	asMembers = staged(func(s *scene) {
		for _, u := range s.others() {
			s.does(u, "JoinGroupRequest", send{"GroupID": openClub})
			id := club(s)
			s.afterwards(func() { s.does(u, "LeaveGroupRequest", send{"GroupID": id}) })
		}
	})
	// asManagers names the visitor too, for whom that does not count.
	asManagers = staged(func(s *scene) {
		for _, u := range s.others() {
			s.orders("estateaccessdelta", ownerID, 1<<8, u.ID)
			s.afterwards(func() { s.orders("estateaccessdelta", ownerID, 1<<9, u.ID) })
		}
	})
	asFriends = staged(func(s *scene) {
		for _, u := range s.others() {
			s.does(u, "ImprovedInstantMessage", send{"Dialog": 38, "ToAgentID": ownerID})
			s.does(s.owner, "AcceptFriendship", send{"TransactionID": u.ID})
			s.afterwards(func() { s.does(s.owner, "TerminateFriendship", send{"OtherID": u.ID}) })
		}
	})
	// asEditors may edit the owner's objects.
	asEditors = staged(func(s *scene) {
		asFriends(s)
		s.does(s.owner, "GrantUserRights", send{"AgentRelated": each{visitorID, residentID}, "RelatedRights": each{4, 4}})
	})
	// asNeighbour has the resident own the plot.
	asNeighbour = staged(func(s *scene) { s.does(s.resident, "ParcelBuy", send{"LocalID": plotOnSale, "Final": true}) })
	// movable is a cube that anyone may move.
	movable = fresh(func(s *scene) uint32 {
		s.does(s.owner, "ObjectPermissions", send{"ObjectLocalID": cubeNo, "Field": permission.ToEveryone, "Set": 1, "Mask": permission.Move})
		return cubeNo(s)
	})
	// clubsCube is set to the group, but not shared with it.
	clubsCube = fresh(func(s *scene) uint32 {
		asMembers(s)
		shared(s)
		return cubeNo(s)
	})
	clubsLand = fresh(func(s *scene) int32 {
		asMembers(s)
		return deeded(s)
	})
	ownersRole = func(s *scene) uuid.UUID {
		return verify.Must(s.grid.Grid.Grid.Groups.Group(s.t.Context(), club(s)))(s.t).Owners().ID
	}
)

var standingRows = []row{
	{"UpdateGroupInfo", owner, given(asMembers, send{"GroupID": club, "Charter": "Ours"}), changed},
	{"GroupRoleUpdate", owner, given(asMembers, send{"GroupID": club, "Powers": 1 << 4, "UpdateType": 2}), changed},
	{"GroupRoleChanges", nobody, given(asMembers, send{"GroupID": club, "RoleID": ownersRole, "MemberID": actorID}), changed},
	{"InviteGroupRequest", owner, given(asMembers, send{"GroupID": club, "InviteeID": newcomerID, "RoleID": ownersRole}), changed},
	{"EjectGroupMemberRequest", owner, given(asMembers, send{"GroupID": club, "EjecteeID": member}), changed},
	{"capability GroupAPIv1", owner, given(asMembers, call(http.MethodPost, clubQuery, post{"ban_action": 1, "ban_ids": each{member}})), changed},
	{"chat mute update", owner, given(asMembers, post{"session-id": club, "params": post{"agent_id": member, "mute_info": post{"text": true}}}), changed},
	{"dialog 32", owner, given(asMembers, send{"ToAgentID": club, "Message": "Subject|Text"}), changed},
	{"ObjectName", owner, send{"LocalID": clubsCube, "Name": "Mine"}, changed},
	{"ObjectOwner", owner, send{"ObjectLocalID": clubsCube, "GroupID": club}, changed},
	{"DeRezObject", owner, send{"ObjectLocalID": clubsCube, "Destination": e2e.Take}, changed},
	{"ParcelPropertiesUpdate", owner, send{"LocalID": clubsLand, "GroupID": club, "ParcelFlags": land.ForSale}, changed},
	{"ParcelRelease", owner, send{"LocalID": clubsLand}, changed},

	{"estate setregionterrain", resident | owner, given(asManagers, order{func(s *scene) int { return 10 + int(s.actor.role) }, 50, -50}), changed},
	{"estate estateaccessdelta", owner, given(asManagers, order{ownerID, 1 << 8, newcomerID}), changed},
	{"estate estateaccessdelta", nobody, given(asManagers, order{ownerID, 1 << 6, ownerID}), changed},
	{"estate estatechangecovenantid", owner, given(asManagers, order{covenant}), changed},
	{"estate terrain", owner, given(asManagers, order{"download filename", "home.raw"}), told("InitiateDownload")},
	{"estate kickestate", nobody, given(asManagers, order{ownerID}), changed},
	{"estate teleporthomeuser", nobody, given(asManagers, order{ownerID, ownerID}), changed},
	{"EjectUser", nobody, given(asManagers, send{"TargetID": ownerID, "Flags": 1}), changed},
	{"ObjectName", owner, given(asManagers, send{"LocalID": cubeNo, "Name": "Mine"}), changed},
	{"DeRezObject", owner, given(asManagers, send{"ObjectLocalID": cubeNo, "Destination": e2e.TakeCopy}), changed},
	{"DeRezObject", owner, given(asManagers, send{"ObjectLocalID": cubeNo, "Destination": e2e.Take}), changed},

	{"FindAgent", nobody, given(asFriends, send{"Prey": ownerID}), told("FindAgent")},
	{"ObjectName", owner, given(asFriends, send{"LocalID": cubeNo, "Name": "Mine"}), changed},
	{"ObjectName", users, given(asEditors, send{"LocalID": cubeNo, "Name": "Mine"}), changed},
	{"ObjectPermissions", owner, given(asEditors, send{"ObjectLocalID": cubeNo, "Field": 8, "Set": 1, "Mask": permission.Copy}), changed},
	{"ObjectSaleInfo", owner, given(asEditors, send{"LocalID": cubeNo, "SaleType": 1}), changed},
	{"ObjectAttach", owner, given(asEditors, send{"ObjectLocalID": cubeNo, "AttachmentPoint": 2}), changed},
	{"ObjectName", owner, given(asEditors, send{"LocalID": attachment, "Name": "Mine"}), changed},
	{"FetchInventory", owner, given(asEditors, send{"OwnerID": ownerID, "ItemID": note}), told(private)},

	{"ObjectPosition", users, send{"ObjectLocalID": movable, "Position": elsewhere}, changed},
	{"ObjectScale", owner, send{"ObjectLocalID": movable, "Scale": mgl32.Vec3{1, 1, 1}}, changed},
	{"ObjectDuplicate", owner, send{"ObjectLocalID": movable, "Offset": mgl32.Vec3{0, 20, 0}}, changed},
	{"DeRezObject", owner, send{"ObjectLocalID": movable, "Destination": e2e.Delete}, changed},

	{"ParcelPropertiesUpdate", resident | owner, given(asNeighbour, send{"LocalID": plot, "Name": "Mine"}), changed},
	{"ParcelJoin", nobody, given(asNeighbour, corner(32)), changed},
	{"ModifyLand", owner, given(asNeighbour, raising), changed},
	{"ParcelReturnObjects", owner, given(asNeighbour, send{"LocalID": plot, "TaskID": cubeID}), changed},
	{"EjectUser", owner, given(asNeighbour, send{"TargetID": guestID}), guestTold("ejected")},
}
