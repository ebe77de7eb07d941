package rights_test

import (
	"net/http"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/verify"
)

func (s *scene) found(founder *person) uuid.UUID {
	return verify.Must(s.grid.Grid.Grid.Groups.Create(s.t.Context(), founder.account.Identity, "Club "+novel(s), group.Settings{}))(s.t)
}

var (
	// club is the owner's group. It takes members only by invitation, and is not in search.
	club = fresh(func(s *scene) uuid.UUID {
		id := s.found(s.owner)
		s.does(s.owner, "AgentDataUpdateRequest", send{})
		s.afterwards(func() { s.owner.Send(s.message("LeaveGroupRequest", send{"GroupID": id})) })
		return id
	})
	member = fresh(func(s *scene) uuid.UUID {
		groups := s.grid.Grid.Grid.Groups
		invitation := verify.Must(groups.Invite(s.t.Context(), club(s), ownerID(s), newcomerID(s), uuid.Nil))(s.t)
		verify.Must(groups.Answer(s.t.Context(), invitation.ID, newcomer(s).Identity, true))(s.t)
		return newcomerID(s)
	})
	// role has no powers, and is the member's and the owner's.
	role = fresh(func(s *scene) uuid.UUID {
		id := uuid.New()
		s.does(s.owner, "GroupRoleUpdate", send{"GroupID": club, "RoleID": id, "Name": "Cox", "Title": "Cox", "UpdateType": 4})
		s.does(s.owner, "GroupRoleChanges", send{"GroupID": club, "RoleID": each{id, id}, "MemberID": each{member, ownerID}})
		return id
	})
	notice = fresh(func(s *scene) uuid.UUID {
		return verify.Must(s.grid.Grid.Grid.Groups.Post(s.t.Context(), club(s), s.grid.Admin.Identity, private, private, note(s)))(s.t).ID
	})
	// invitation asks the owner into the guest's group.
	invitation = fresh(func(s *scene) uuid.UUID {
		return verify.Must(s.grid.Grid.Grid.Groups.Invite(s.t.Context(), s.found(guest(s)), guestID(s), ownerID(s), uuid.Nil))(s.t).ID
	})
	inactive = staged(func(s *scene) {
		club(s)
		s.does(s.owner, "ActivateGroup", send{})
	})
	unlisted = fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "SetGroupAcceptNotices", send{"GroupID": club})
		return club(s)
	})
	openClub = fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "UpdateGroupInfo", send{"GroupID": club, "OpenEnrollment": true})
		return club(s)
	})
	blackballed = fresh(func(s *scene) uuid.UUID {
		verify.Must(s.grid.Grid.Grid.Groups.Ban(s.t.Context(), club(s), ownerID(s), newcomerID(s)))(s.t)
		return newcomerID(s)
	})
	clubQuery = joined("?group_id=", club)
)

var groupRows = []row{
	{"CreateGroupRequest", owner, send{"Name": novel}, changed},
	{"UpdateGroupInfo", owner, send{"GroupID": club, "Charter": "Ours"}, changed},
	{"GroupRoleUpdate", owner, send{"GroupID": club, "RoleID": newID, "Name": "Cox", "UpdateType": 4}, changed},
	{"GroupRoleChanges", owner, send{"GroupID": club, "RoleID": role, "MemberID": member, "Change": 1}, changed},
	{"GroupTitleUpdate", owner, send{"GroupID": club, "TitleRoleID": role}, changed},
	{"ActivateGroup", owner, given(inactive, send{"GroupID": club}), told("AgentDataUpdate", club)},
	{"SetGroupAcceptNotices", owner, send{"GroupID": club}, changed},
	{"JoinGroupRequest", nobody, send{"GroupID": club}, changed},
	{"JoinGroupRequest", visitor | resident, send{"GroupID": openClub}, changed},
	{"LeaveGroupRequest", owner, send{"GroupID": club}, changed},
	{"InviteGroupRequest", owner, send{"GroupID": club, "InviteeID": newcomerID}, changed},
	{"EjectGroupMemberRequest", owner, send{"GroupID": club, "EjecteeID": member}, changed},
	{"dialog 35", owner, send{"ID": invitation}, changed},
	{"dialog 36", owner, send{"ID": invitation}, changed},
	{"capability GroupAPIv1", owner, call(http.MethodPost, clubQuery, post{"ban_action": 1, "ban_ids": each{newcomerID}}), changed},
	{"capability GroupAPIv1", owner, given(blackballed, get(clubQuery)), told(blackballed)},
	{"chat mute update", owner, post{"session-id": club, "params": post{"agent_id": member, "mute_info": post{"text": true}}}, changed},
	{"dialog 15", owner, send{"ID": club}, told("agent_info")},
	{"dialog 17", owner, send{"ID": club, "Message": "Psst"}, ownerTold("Psst")},

	{"dialog 32", owner, send{"ToAgentID": club, "Message": "Subject|Text"}, changed},
	{"dialog 33", owner, send{"ID": notice}, changed},
	{"GroupNoticesListRequest", owner, given(notice, send{"GroupID": club}), told(private)},
	{"GroupNoticeRequest", owner, send{"GroupNoticeID": notice}, told(private)},

	{"AgentDataUpdateRequest", owner, given(club, send{}), told(club)},
	{"AvatarPropertiesRequest", owner, given(unlisted, send{"AvatarID": ownerID}), told(unlisted)},
	{"generic avatargroupsrequest", owner, given(unlisted, order{ownerID}), told(unlisted)},
	{"UUIDGroupNameRequest", users, send{"ID": club}, told("Club Word")},
	{"GroupProfileRequest", users, send{"GroupID": club}, told("GroupProfileReply")},
	{"GroupRoleDataRequest", users, given(role, send{"GroupID": club}), told(role)},
	{"GroupMembersRequest", owner, given(member, send{"GroupID": club}), told(member)},
	{"capability GroupMemberData", owner, given(member, post{"group_id": club}), told(member)},
	{"GroupRoleMembersRequest", owner, given(role, send{"GroupID": club}), told(member)},
	{"GroupTitlesRequest", owner, given(role, send{"GroupID": club}), told(role)},
	{"GroupAccountSummaryRequest", users, send{"GroupID": club}, told("GroupAccountSummaryReply")},
	{"GroupAccountDetailsRequest", users, send{"GroupID": club}, told("GroupAccountDetailsReply")},
	{"GroupAccountTransactionsRequest", users, send{"GroupID": club}, told("GroupAccountTransactionsReply")},
	{"PlacesQuery", owner, given(deeded, send{"QueryID": club, "QueryFlags": 1 << 8}), told("Home")},
}
