package groups_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// The numbers here are the viewer's, and are not taken from the server's code.
const (
	invitation, groupStart, chatLine, notice, takeAttachment, accept, decline, oldNotice = 3, 15, 17, 32, 33, 35, 36, 37

	mayInvite, mayCreateRoles, mayAssignOwn, mayChat     = 1 << 1, 1 << 4, 1 << 7, 1 << 16
	mayNameLand, mayReturnOthers, mayManipulate, mayRead = 1 << 18, 1 << 34, 1 << 38, 1 << 43

	setPowers, newRole, deleteRole = 2, 4, 5
)

// A member is a user with the viewer's group, profile and search windows.
type member struct{ *e2e.User }

// onGrid runs a test with real sockets, and on PostgreSQL if the tests have one.
func onGrid(t *testing.T, test func(t *testing.T, g *e2e.Grid, ann, bob member)) {
	t.Parallel()
	withPeople(test)(t, e2e.Start(t))
}

// withPeople gives a test Ann, who owns Home and stands there, and Bob, who is in Far.
func withPeople(test func(t *testing.T, g *e2e.Grid, ann, bob member)) func(*testing.T, *e2e.Grid) {
	return func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Far", 9, 9, 256)
		test(t, g, member{g.Login(g.Admin)}, join(g, "Bob Birch", "Far&128&128&0"))
	}
}

func join(g *e2e.Grid, name, place string) member { return member{g.Join(name, e2e.At(place))} }

// settle waits until the user's requests so far have been answered, since those are taken in order.
func (u member) settle() {
	u.T.Helper()
	nobody := uuid.New()
	u.Send(&msg.AvatarPropertiesRequest{AgentData: msg.AvatarPropertiesRequestAgentData{AvatarID: nobody}})
	e2e.Await(u.User, func(m *msg.AvatarGroupsReply) bool { return m.AgentData.AvatarID == nobody })
}

func (u member) tryToFound(want msg.CreateGroupRequestGroupData) msg.CreateGroupReplyReplyData {
	u.T.Helper()
	return e2e.Ask[*msg.CreateGroupReply](u.User, &msg.CreateGroupRequest{GroupData: want}, nil).ReplyData
}

// found makes a group that anyone may find and join, and has some people do so.
func (u member) found(name string, members ...member) uuid.UUID {
	u.T.Helper()
	reply := u.tryToFound(msg.CreateGroupRequestGroupData{Name: name, Charter: "We row.", ShowInList: true, OpenEnrollment: true})
	if !reply.Success {
		u.T.Fatal(reply.Message)
	}
	u.listed(reply.GroupID, nil)
	for _, m := range members {
		verify.Equal(u.T, "joining", m.enter(reply.GroupID), true)
	}
	return reply.GroupID
}

func (u member) enter(group uuid.UUID) bool {
	u.T.Helper()
	return e2e.Ask[*msg.JoinGroupReply](u.User, &msg.JoinGroupRequest{GroupData: msg.JoinGroupRequestGroupData{GroupID: group}}, nil).GroupData.Success
}

func (u member) leave(group uuid.UUID) bool {
	u.T.Helper()
	return e2e.Ask[*msg.LeaveGroupReply](u.User, &msg.LeaveGroupRequest{GroupData: msg.LeaveGroupRequestGroupData{GroupID: group}}, nil).GroupData.Success
}

func (u member) eject(group, other uuid.UUID) bool {
	u.T.Helper()
	return e2e.Ask[*msg.EjectGroupMemberReply](u.User, &msg.EjectGroupMemberRequest{
		GroupData: msg.EjectGroupMemberRequestGroupData{GroupID: group}, EjectData: []msg.EjectGroupMemberRequestEjectData{{EjecteeID: other}},
	}, nil).EjectData.Success
}

// listed waits until the viewer's list of groups has one, with powers that suit.
func (u member) listed(group uuid.UUID, suit func(powers uint64) bool) (found msg.AgentGroupDataUpdateGroupData) {
	u.T.Helper()
	e2e.Await(u.User, func(m *msg.AgentGroupDataUpdate) bool {
		for _, found = range m.GroupData {
			if found.GroupID == group && (suit == nil || suit(found.GroupPowers)) {
				return true
			}
		}
		return false
	})
	return found
}

func (u member) dropped(group uuid.UUID) {
	u.T.Helper()
	e2e.Await(u.User, func(m *msg.AgentDropGroup) bool { return m.AgentData.GroupID == group })
}

func (u member) activate(group uuid.UUID) {
	u.T.Helper()
	e2e.Ask(u.User, &msg.ActivateGroup{AgentData: msg.ActivateGroupAgentData{GroupID: group}},
		func(m *msg.AgentDataUpdate) bool { return m.AgentData.ActiveGroupID == group })
}

func (u member) say(dialog uint8, to, id uuid.UUID, text string, bucket ...byte) {
	u.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{Dialog: dialog, ToAgentID: to, ID: id, Message: text, BinaryBucket: bucket}})
}

func (u member) gets(dialog uint8) *msg.ImprovedInstantMessage {
	u.T.Helper()
	return e2e.Await(u.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == dialog })
}

func (u member) invite(group, other, role uuid.UUID) {
	u.Send(&msg.InviteGroupRequest{GroupData: msg.InviteGroupRequestGroupData{GroupID: group}, InviteData: []msg.InviteGroupRequestInviteData{{InviteeID: other, RoleID: role}}})
}

func (u member) agree(to *msg.ImprovedInstantMessage) bool {
	u.T.Helper()
	viewer.Take[*msg.JoinGroupReply](u.Viewer)
	u.say(accept, to.AgentData.AgentID, to.MessageBlock.ID, "")
	return e2e.Await[*msg.JoinGroupReply](u.User, nil).GroupData.Success
}

func (u member) editRole(group uuid.UUID, role msg.GroupRoleUpdateRoleData) {
	u.Send(&msg.GroupRoleUpdate{AgentData: msg.GroupRoleUpdateAgentData{GroupID: group}, RoleData: []msg.GroupRoleUpdateRoleData{role}})
}

func (u member) assign(group, other, role uuid.UUID, change uint32) {
	u.Send(&msg.GroupRoleChanges{AgentData: msg.GroupRoleChangesAgentData{GroupID: group}, RoleChange: []msg.GroupRoleChangesRoleChange{{RoleID: role, MemberID: other, Change: change}}})
}

// empower makes a role with some powers, and gives it to another member.
func (u member) empower(group uuid.UUID, other member, title string, powers uint64) uuid.UUID {
	u.T.Helper()
	role := uuid.New()
	u.editRole(group, msg.GroupRoleUpdateRoleData{RoleID: role, Name: title, Title: title, Powers: powers, UpdateType: newRole})
	u.assign(group, other.ID, role, 0)
	other.listed(group, func(has uint64) bool { return has&powers == powers })
	return role
}

func (u member) groupProfile(group uuid.UUID) msg.GroupProfileReplyGroupData {
	u.T.Helper()
	return e2e.Ask[*msg.GroupProfileReply](u.User, &msg.GroupProfileRequest{GroupData: msg.GroupProfileRequestGroupData{GroupID: group}}, nil).GroupData
}

func (u member) members(group uuid.UUID) []msg.GroupMembersReplyMemberData {
	u.T.Helper()
	return e2e.Ask[*msg.GroupMembersReply](u.User, &msg.GroupMembersRequest{GroupData: msg.GroupMembersRequestGroupData{GroupID: group}}, nil).MemberData
}

func (u member) openChat(group uuid.UUID) bool {
	u.T.Helper()
	u.say(groupStart, group, group, "")
	reply, err := u.AwaitEvent(u.Ctx(), "ChatterBoxSessionStartReply", nil)
	u.Must(err)
	return reply.Bool("success")
}

func (u member) hearsInChat(text string) {
	u.T.Helper()
	e2e.Await(u.User, func(m *msg.ImprovedInstantMessage) bool {
		return m.MessageBlock.Dialog == chatLine && m.MessageBlock.Message == text
	})
}

func (u member) profileOf(person uuid.UUID) msg.AvatarPropertiesReplyPropertiesData {
	u.T.Helper()
	return e2e.Ask[*msg.AvatarPropertiesReply](u.User, &msg.AvatarPropertiesRequest{AgentData: msg.AvatarPropertiesRequestAgentData{AvatarID: person}},
		func(m *msg.AvatarPropertiesReply) bool { return m.AgentData.AvatarID == person }).PropertiesData
}

func generic(method string, ids ...uuid.UUID) *msg.GenericMessage {
	m := &msg.GenericMessage{MethodData: msg.GenericMessageMethodData{Method: method}}
	for _, id := range ids {
		m.ParamList = append(m.ParamList, msg.GenericMessageParamList{Parameter: msg.TextBytes(id.String())})
	}
	return m
}

func (u member) picksOf(person uuid.UUID) []msg.AvatarPicksReplyData {
	u.T.Helper()
	return e2e.Ask[*msg.AvatarPicksReply](u.User, generic("avatarpicksrequest", person), nil).Data
}

func (u member) pickOf(person, id uuid.UUID) msg.PickInfoReplyData {
	u.T.Helper()
	return e2e.Ask[*msg.PickInfoReply](u.User, generic("pickinforequest", person, id), nil).Data
}

// pickHere makes a pick of a spot in the user's region.
func (u member) pickHere(name string) uuid.UUID {
	id, handle := uuid.New(), u.Region().Handle
	u.Send(&msg.PickInfoUpdate{Data: msg.PickInfoUpdateData{
		PickID: id, CreatorID: u.ID, Name: name, Desc: "Worth a look.", Enabled: true, PosGlobal: mgl64.Vec3{float64(handle>>32) + 100, float64(uint32(handle)) + 90, 30},
	}})
	return id
}

func (u member) pickPerson(name string) []msg.AvatarPickerReplyData {
	u.T.Helper()
	return e2e.Ask[*msg.AvatarPickerReply](u.User, &msg.AvatarPickerRequest{Data: msg.AvatarPickerRequestData{Name: name}}, nil).Data
}

func (u member) rename(name string) llsd.Map {
	u.T.Helper()
	_, err := u.Post(u.Ctx(), "SetDisplayName", llsd.Map{"display_name": llsd.Array{llsd.String(""), llsd.String(name)}})
	u.Must(err)
	reply, err := u.AwaitEvent(u.Ctx(), "SetDisplayNameReply", nil)
	u.Must(err)
	return reply
}

func (u member) displayNameOf(person uuid.UUID) string {
	u.T.Helper()
	reply, err := u.Call(u.Ctx(), http.MethodGet, "GetDisplayNames", "/?ids="+person.String(), nil)
	u.Must(err)
	return llsd.AsMap(reply.Array("agents").At(0)).Text("display_name")
}

// A picture is a texture that no other grid has.
type picture struct {
	item, id uuid.UUID
	data     []byte
}

// upload makes one that a next owner may only copy.
func (u member) upload() picture {
	u.T.Helper()
	data := formattest.Samples()[asset.Texture]
	reply, err := u.Upload(u.Ctx(), "NewFileAgentInventory", llsd.Map{
		"asset_type": llsd.String("texture"), "inventory_type": llsd.String("texture"), "name": llsd.String("Picture"), "next_owner_mask": llsd.Integer(1 << 15),
	}, data)
	u.Must(err)
	return picture{reply.UUID("new_inventory_item"), reply.UUID("new_asset"), data}
}

func (u member) downloads(id uuid.UUID, p picture) {
	u.T.Helper()
	data, err := u.Asset(u.Ctx(), "texture", id)
	u.Must(err)
	verify.Equal(u.T, "the picture is whole", bytes.Equal(data, p.data), true)
}
