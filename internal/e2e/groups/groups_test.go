package groups_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAGroupIsFoundedJoinedAndLeft(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		group := ann.tryToFound(msg.CreateGroupRequestGroupData{Name: "  Rowing \n Club "}).GroupID
		verify.Equal(t, "the name", ann.listed(group, nil).GroupName, "Rowing Club")
		for name, why := range map[string]string{"ROWING club": "has that name", "Row": "from 4 to 35", strings.Repeat("é", 36): "from 4 to 35"} {
			verify.Equal(t, "the refusal of "+name, strings.Contains(bob.tryToFound(msg.CreateGroupRequestGroupData{Name: name}).Message, why), true)
		}
		verify.Equal(t, "a group with a fee", bob.tryToFound(msg.CreateGroupRequestGroupData{Name: "Dear Club", MembershipFee: 5}).Success, false)
		verify.Equal(t, "joining uninvited", bob.enter(group), false)

		ann.invite(group, bob.ID, uuid.Nil)
		offer := bob.gets(invitation)
		verify.Equal(t, "the inviting group", offer.AgentData.AgentID, group)
		verify.Equal(t, "the bucket's size", len(offer.MessageBlock.BinaryBucket), 20)
		cat := join(g, "Cat Cedar", "Home&120&120&0")
		verify.Equal(t, "taking another's invitation", cat.agree(offer), false)
		bob.say(decline, group, offer.MessageBlock.ID, "")
		verify.Equal(t, "accepting after declining", bob.agree(offer), false)
		ann.invite(group, bob.ID, uuid.Nil)
		verify.Equal(t, "accepting", bob.agree(bob.gets(invitation)), true)

		verify.Equal(t, "the members", bob.groupProfile(group).GroupMembershipCount, 2)
		verify.Equal(t, "those that a member sees", len(bob.members(group)), 2)
		if seen := cat.members(group); len(seen) != 1 || !seen[0].IsOwner || seen[0].OnlineStatus == "Online" {
			t.Errorf("an outsider sees %+v, want the owner alone, and not that they are online", seen)
		}
		bob.invite(group, cat.ID, uuid.Nil)
		bob.Alerted("do not allow that")

		verify.Equal(t, "the only owner's leaving", ann.leave(group), false)
		verify.Equal(t, "Bob's leaving", bob.leave(group), true)
		bob.dropped(group)
		verify.Equal(t, "the last one's leaving", ann.leave(group), true)
		bob.found("Rowing Club")
	})
}

func TestTitlesShowOverTheHeadAndOutlastALogin(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		account := g.AddUser("Cat Cedar")
		cat := member{g.Login(account, e2e.At("Far&120&120&0"))}
		titled := func(title string) {
			t.Helper()
			bob.Sees(cat.ID, func(o viewer.Object) bool { return o.Value("Title") == title && o.Value("FirstName") == "Cat" })
		}
		group := ann.found("Rowing Club", cat)
		cat.activate(group)
		titled("Member")
		role := ann.empower(group, cat, "Cox\nFirstName", mayInvite)
		cat.Send(&msg.GroupTitleUpdate{AgentData: msg.GroupTitleUpdateAgentData{GroupID: group, TitleRoleID: role}})
		titled("Cox FirstName")
		titles := e2e.Ask[*msg.GroupTitlesReply](cat.User, &msg.GroupTitlesRequest{AgentData: msg.GroupTitlesRequestAgentData{GroupID: group}}, nil).GroupData
		verify.Equal(t, "the titles", fmt.Sprint(len(titles), titles[1].Selected), "2 true")

		cat.Must(cat.Logout(cat.Ctx()))
		bob.Loses(cat.ID)
		g.Login(account, e2e.At("Far&120&120&0"))
		titled("Cox FirstName")
		ann.editRole(group, msg.GroupRoleUpdateRoleData{RoleID: role, UpdateType: deleteRole})
		titled("Member")
		ann.eject(group, cat.ID)
		titled("")
	})
}

func TestNobodyGainsPowersThatTheyWereNotGiven(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		group := ann.found("Rowing Club", bob)
		owners := ann.groupProfile(group).OwnerRole
		role := ann.empower(group, bob, "Clerk", mayCreateRoles|mayAssignOwn|mayInvite)
		before := bob.groupProfile(group).PowersMask

		grand := uuid.New()
		bob.editRole(group, msg.GroupRoleUpdateRoleData{RoleID: grand, Name: "Grand", Powers: math.MaxUint64, UpdateType: newRole})
		roles := e2e.Ask[*msg.GroupRoleDataReply](bob.User, &msg.GroupRoleDataRequest{GroupData: msg.GroupRoleDataRequestGroupData{GroupID: group}}, nil).RoleData
		verify.Equal(t, "the powers of his new role", roles[4].Powers, before)
		bob.assign(group, bob.ID, grand, 0)
		bob.Alerted("do not allow that")
		bob.editRole(group, msg.GroupRoleUpdateRoleData{RoleID: role, Powers: math.MaxUint64, UpdateType: setPowers})
		bob.Alerted("do not allow that")
		bob.assign(group, bob.ID, owners, 0)
		bob.Alerted("Only an owner")
		cat := join(g, "Cat Cedar", "Home&120&120&0")
		bob.invite(group, cat.ID, owners)
		bob.Alerted("Only an owner")
		verify.Equal(t, "ejecting the owner", bob.eject(group, ann.ID), false)
		bob.Send(&msg.UpdateGroupInfo{GroupData: msg.UpdateGroupInfoGroupData{GroupID: group, Charter: "Mine."}})
		verify.Equal(t, "the charter", bob.groupProfile(group).Charter, "We row.")
		verify.Equal(t, "his powers", bob.groupProfile(group).PowersMask, before)

		bob.invite(group, cat.ID, role)
		offer := cat.gets(invitation)
		ann.eject(group, bob.ID)
		verify.Equal(t, "accepting the invitation of someone who is out", cat.agree(offer), false)

		ann.assign(group, ann.ID, owners, 1)
		ann.Alerted("needs an owner")
		ann.editRole(group, msg.GroupRoleUpdateRoleData{RoleID: owners, UpdateType: deleteRole})
		ann.Alerted("Every group has")
		pairs := e2e.Ask[*msg.GroupRoleMembersReply](ann.User, &msg.GroupRoleMembersRequest{GroupData: msg.GroupRoleMembersRequestGroupData{GroupID: group}}, nil)
		verify.Equal(t, "who has which role", fmt.Sprint(pairs.MemberData), fmt.Sprint([]msg.GroupRoleMembersReplyMemberData{{RoleID: owners, MemberID: ann.ID}}))
	})
}

func TestABanEjectsAndKeepsOut(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, ann, bob member) {
		group := ann.found("Rowing Club", bob)
		ban := func(u member, action int, person uuid.UUID) (llsd.Map, error) {
			return u.Call(u.Ctx(), http.MethodPost, "GroupAPIv1", "?group_id="+group.String(), llsd.Map{"ban_action": llsd.Integer(action), "ban_ids": llsd.Array{llsd.UUID(person)}})
		}
		_, err := ban(bob, 1, ann.ID)
		verify.Equal(t, "a plain member's ban fails", err != nil, true)
		bans, err := ban(ann, 1, bob.ID)
		ann.Must(err)
		verify.Equal(t, "Bob is on the list", bans.Map("ban_list").Has(bob.ID.String()), true)
		bob.dropped(group)
		verify.Equal(t, "joining", bob.enter(group), false)
		bob.Alerted("You are banned")
		ann.invite(group, bob.ID, uuid.Nil)
		ann.Alerted("is banned")
		_, err = ban(ann, 2, bob.ID)
		ann.Must(err)
		verify.Equal(t, "joining after a pardon", bob.enter(group), true)
	})
}

func TestANoticeAndItsAttachmentReachMembersWhoAreAway(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		account, dan := g.AddUser("Cat Cedar"), join(g, "Dan Deaf", "Far&100&100&0")
		cat := member{g.Login(account)}
		group := ann.found("Rowing Club", bob, cat, dan)
		cat.Must(cat.Logout(cat.Ctx()))
		dan.Send(&msg.SetGroupAcceptNotices{Data: msg.SetGroupAcceptNoticesData{GroupID: group}})
		dan.settle()
		attach := func(u member, item uuid.UUID) {
			u.say(notice, group, uuid.Nil, "Race|At noon|sharp", fmt.Appendf(nil, "<? LLSD/XML ?>\n<llsd><map><key>item_id</key><uuid>%s</uuid></map></llsd>\n\x00", item)...)
		}
		poster := ann.upload()
		attach(ann, poster.item)
		got := bob.gets(notice).MessageBlock
		verify.Equal(t, "the text", got.Message, "Race|At noon¦sharp")
		verify.Equal(t, "the bucket", string(got.BinaryBucket), "\x01\x00"+string(group[:])+"Picture\x00")
		ann.Send(&msg.RemoveInventoryItem{InventoryData: []msg.RemoveInventoryItemInventoryData{{ItemID: poster.item}}})

		cat = member{g.Login(account)}
		cat.Send(&msg.RetrieveInstantMessages{})
		verify.Equal(t, "the waiting notice", cat.gets(notice).MessageBlock.ID, got.ID)
		folder := cat.Login.Folder(0)
		cat.say(takeAttachment, ann.ID, got.ID, "", folder[:]...)
		item := e2e.Await[*msg.UpdateCreateInventoryItem](cat.User, nil).InventoryData[0]
		verify.Equal(t, "the copy", fmt.Sprint(item.OwnerID, item.AssetID, item.FolderID), fmt.Sprint(cat.ID, poster.id, folder))
		verify.Equal(t, "its right to transfer", item.OwnerMask&(1<<13), 0)
		ann.empower(group, cat, "Crier", 1<<42)
		attach(cat, item.ItemID)
		cat.Alerted("copy and give away")
		attach(bob, uuid.Nil)
		bob.Alerted("do not allow that")

		dan.settle()
		verify.Equal(t, "the notices of one who wants none", len(viewer.Take[*msg.ImprovedInstantMessage](dan.Viewer)), 0)
		list := &msg.GroupNoticesListRequest{Data: msg.GroupNoticesListRequestData{GroupID: group}}
		verify.Equal(t, "the kept subject", e2e.Ask[*msg.GroupNoticesListReply](dan.User, list, nil).Data[0].Subject, "Race")
		dan.Send(&msg.GroupNoticeRequest{Data: msg.GroupNoticeRequestData{GroupNoticeID: got.ID}})
		verify.Equal(t, "the kept text", dan.gets(oldNotice).MessageBlock.Message, got.Message)
		dan.leave(group)
		verify.Equal(t, "what an outsider is listed", e2e.Ask[*msg.GroupNoticesListReply](dan.User, list, nil).Data[0].NoticeID, uuid.Nil)
		dan.say(takeAttachment, ann.ID, got.ID, "")
		dan.Alerted("do not allow that")

		for range 25 {
			ann.say(notice, group, uuid.Nil, "Again|")
		}
		ann.Alerted("too fast")
	})
}

func TestChatIsForMembersAndModeratorsCanSilenceThem(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		group, cat := ann.found("Rowing Club", bob), join(g, "Cat Cedar", "Far&120&120&0")
		verify.Equal(t, "an outsider's opening it", cat.openChat(group), false)
		verify.Equal(t, "a member's opening it", ann.openChat(group), true)
		ann.say(chatLine, group, group, "Oars out")
		first, err := bob.AwaitEvent(bob.Ctx(), "ChatterBoxInvitation", nil)
		bob.Must(err)
		verify.Equal(t, "the first line", first.Map("instantmessage").Map("message_params").Text("message"), "Oars out")
		bob.say(chatLine, group, group, "Aye")
		ann.hearsInChat("Aye")

		silence := func(u member, other uuid.UUID) error {
			_, err := u.Post(u.Ctx(), "ChatSessionRequest", llsd.Map{
				"method": llsd.String("mute update"), "session-id": llsd.UUID(group),
				"params": llsd.Map{"agent_id": llsd.UUID(other), "mute_info": llsd.Map{"text": llsd.Boolean(true)}},
			})
			return err
		}
		verify.Equal(t, "a plain member's moderating fails", silence(bob, ann.ID) != nil, true)
		ann.Must(silence(ann, bob.ID))
		bob.say(chatLine, group, group, "Let me speak")
		bob.Alerted("turned off your text")
		verify.Equal(t, "leaving and rejoining", bob.leave(group) && bob.enter(group), true)
		bob.say(chatLine, group, group, "I am new here")
		bob.Alerted("turned off your text")
		ann.eject(group, bob.ID)
		viewer.Take[*msg.ImprovedInstantMessage](bob.Viewer)
		ann.say(chatLine, group, group, "He is gone")
		ann.hearsInChat("He is gone")
		bob.settle()
		verify.Equal(t, "the lines that outsiders got", len(viewer.Take[*msg.ImprovedInstantMessage](bob.Viewer))+len(viewer.Take[*msg.ImprovedInstantMessage](cat.Viewer)), 0)
	})
}

func TestGroupsWorkBetweenMachines(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	shared := func(c *config.Config) { c.Database = database }
	one, two := e2e.Start(t, shared), e2e.Start(t, shared)
	far := one.AddRegion("Far", 9, 9, 256)
	for machine, id := range map[*e2e.Grid]uuid.UUID{one: one.Home.ID, two: far.ID} {
		_, release, err := machine.Host.Hold(t.Context(), id)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(release)
	}
	ann, bob := join(one, "Ann Ash", "Home&128&128&0"), join(one, "Bob Birch", "Far&128&128&0")
	verify.Equal(t, "Bob is on the other machine", two.Host.Session(bob.ID) != nil, true)
	group := ann.found("Rowing Club")
	ann.invite(group, bob.ID, uuid.Nil)
	bob.agree(bob.gets(invitation))
	ann.empower(group, bob, "Cox", mayInvite)
	bob.openChat(group)
	ann.say(chatLine, group, group, "Oars out")
	bob.hearsInChat("Oars out")
	ann.say(notice, group, uuid.Nil, "Race|At noon")
	bob.gets(notice)
	bob.activate(group)
	bob.GoTo("Home")
	ann.Sees(bob.ID, func(o viewer.Object) bool { return o.Value("Title") == "Member" })
	ann.GoTo("Far")
	ann.eject(group, bob.ID)
	bob.dropped(group)
}

func TestInvitationsAreLimitedAndHonourMutes(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		group := ann.found("Rowing Club")
		bob.Send(&msg.UpdateMuteListEntry{MuteData: msg.UpdateMuteListEntryMuteData{MuteID: ann.ID, MuteName: "Ann", MuteType: 1}})
		bob.settle()
		for range 300 {
			ann.invite(group, bob.ID, uuid.Nil)
		}
		ann.Alerted("too fast")
		bob.settle()
		verify.Equal(t, "the invitations that came", len(viewer.Take[*msg.ImprovedInstantMessage](bob.Viewer)), 0)
	})
}

func TestAnAttachmentThatCannotBeCopiedIsHadOnce(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, ann, bob member) {
		group, boat := ann.found("Rowing Club", bob), ann.Derez(e2e.Take, ann.Build(site))
		ann.say(notice, group, uuid.Nil, "Boats|One each", llsd.AppendXML(nil, llsd.Map{"item_id": llsd.UUID(boat.ItemID)})...)
		id := bob.gets(notice).MessageBlock.ID
		bob.say(takeAttachment, ann.ID, id, "")
		verify.Equal(t, "his right to copy", e2e.Await[*msg.UpdateCreateInventoryItem](bob.User, nil).InventoryData[0].OwnerMask&(1<<15), 0)
		bob.leave(group)
		bob.enter(group)
		bob.say(takeAttachment, ann.ID, id, "")
		bob.Alerted("had that attachment already")
	})
}

func TestAGroupThatIsNotInSearchStartsHiddenInProfiles(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, ann, bob member) {
		hidden := ann.tryToFound(msg.CreateGroupRequestGroupData{Name: "Secret Club"}).GroupID
		shown := func() int {
			request := &msg.AvatarPropertiesRequest{AgentData: msg.AvatarPropertiesRequestAgentData{AvatarID: ann.ID}}
			return len(e2e.Ask[*msg.AvatarGroupsReply](bob.User, request, nil).GroupData)
		}
		verify.Equal(t, "the groups that a stranger sees", shown(), 0)
		ann.Send(&msg.SetGroupAcceptNotices{Data: msg.SetGroupAcceptNoticesData{GroupID: hidden}, NewData: msg.SetGroupAcceptNoticesNewData{ListInProfile: true}})
		ann.settle()
		verify.Equal(t, "those once she has ticked it", shown(), 1)
	})
}

func TestListsOfMembersAreLimitedByTheirLength(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, withPeople(func(t *testing.T, g *e2e.Grid, ann, bob member) {
		const rows = 10_000
		group := ann.found("Rowing Club")
		ann.Must(g.Grid.Grid.DB.Write(t.Context(), func(tx store.Tx) (err error) {
			for i := 1; i < rows && err == nil; i++ {
				_, err = tx.ExecContext(t.Context(), `INSERT INTO group_members VALUES ($1, $2, 0, $3, FALSE, FALSE, FALSE, '')`, group, uuid.New(), uuid.Nil)
			}
			return err
		}))
		listed := func() (count int) {
			for len(bob.members(group)) > 0 {
				count += rows
			}
			bob.Alerted("lists of members too fast")
			return count
		}
		verify.Equal(t, "the rows at once", listed(), 200_000)
		time.Sleep(12 * time.Second)
		verify.Equal(t, "whole lists twelve seconds later", listed(), 20_000)
	}))
}

// Firestorm adds a group to its list when it hears that it was made, even if it is there already.
func TestANewGroupIsListedOnlyAfterTheNewsOfItsMaking(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := member{g.Login(g.Admin)}
		const delay = 200 * time.Millisecond // of datagrams, and not of events
		g.Network.SetConditions(memnet.Conditions{Delay: delay})
		began := time.Now()
		ann.Send(&msg.CreateGroupRequest{GroupData: msg.CreateGroupRequestGroupData{Name: "Rowing Club"}})
		e2e.Await[*msg.AgentGroupDataUpdate](ann.User, nil)
		if took := time.Since(began); took <= 2*delay {
			t.Errorf("the list came after %v, and the reply cannot before %v", took, 2*delay)
		}
	})
}
