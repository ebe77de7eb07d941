package groups_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/e2e"
	groups "github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func post(t *testing.T, to, body string) string {
	t.Helper()
	return fetch(t, http.MethodPost, to, body)
}

func fetch(t *testing.T, method, to, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, to, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json-rpc") // which only the profile service heeds
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.Status + " " + string(text)
}

func has(t *testing.T, text, words string) {
	t.Helper()
	if !strings.Contains(text, words) {
		t.Errorf("%.300q lacks %q", text, words)
	}
}

// describeSelf fills in a profile with a picture and a pick.
func (u member) describeSelf(about string) picture {
	u.T.Helper()
	p := u.upload()
	u.profileOf(u.ID) // OpenSimulator makes the profile at the first reading
	u.Send(&msg.AvatarPropertiesUpdate{PropertiesData: msg.AvatarPropertiesUpdatePropertiesData{AboutText: about, ImageID: p.id, AllowPublish: true}})
	u.pickHere("The jetty")
	u.Eventually("the profile is stored", func() bool { return len(u.picksOf(u.ID)) > 0 && u.profileOf(u.ID).AboutText == about })
	return p
}

// reads checks what describeSelf did, and returns the pick.
func (u member) reads(person uuid.UUID, about string, p picture) msg.PickInfoReplyData {
	u.T.Helper()
	card := u.profileOf(person)
	verify.Equal(u.T, "the about text", card.AboutText, about)
	u.downloads(card.ImageID, p)
	pick := u.pickOf(person, u.picksOf(person)[0].PickID)
	verify.Equal(u.T, "the pick", pick.Name+": "+pick.Desc, "The jetty: Worth a look.")
	return pick
}

// follows teleports to a pick, as its button does.
func (u member) follows(pick msg.PickInfoReplyData) {
	u.T.Helper()
	x, y := uint64(pick.PosGlobal[0]), uint64(pick.PosGlobal[1])
	u.Must(u.Teleport(u.Ctx(), x&^255<<32|y&^255, mgl32.Vec3{float32(x & 255), float32(y & 255), 30}))
}

func TestProfilesAndNamesCrossGrids(t *testing.T) {
	t.Parallel()
	here, there := e2e.Start(t), e2e.Start(t)
	ann, bob := member{here.Join("Ann Ash")}, member{there.Join("Bob Birch")}
	portrait, private := bob.describeSelf("I row."), bob.upload()
	bob.rename("Boat Bob")
	bob.Send(&msg.AvatarNotesUpdate{Data: msg.AvatarNotesUpdateData{TargetID: ann.ID, Notes: "Owes me an oar."}})

	verify.Equal(t, "who is found at the other grid", ann.pickPerson("bob.birch@" + e2e.HostOf(there.URL))[0].AvatarID, bob.ID)
	typed := strings.ReplaceAll("bob.birch@"+e2e.HostOf(there.URL), ".", " ") // as Firestorm's search window sends it
	found := e2e.Ask[*msg.DirPeopleReply](ann.User, &msg.DirFindQuery{QueryData: msg.DirFindQueryQueryData{QueryText: typed, QueryFlags: 1}}, nil)
	verify.Equal(t, "how many the search window finds there", len(found.QueryReplies), 1)
	ann.rename("Ann of Here")
	ann.follows(ann.reads(bob.ID, "I row.", portrait))
	_, err := bob.AwaitEvent(bob.Ctx(), "DisplayNameUpdate", func(m llsd.Map) bool { return m.Map("agent").Text("display_name") == "Ann of Here" })
	bob.Must(err)
	ann.Send(&msg.AvatarPropertiesUpdate{})
	ann.Alerted("kept by your home grid")

	call := func(method string) string {
		return post(t, there.URL+"/", fmt.Sprintf(`{"jsonrpc":"2.0","id":"1","method":%q,"params":{"UserId":"%s","TargetId":"%s","AboutText":"Defaced"}}`, method, bob.ID, ann.ID))
	}
	has(t, call("avatar_properties_update"), "only on its home grid")
	has(t, call("avatar_properties_request"), `"I row."`)
	verify.Equal(t, "a stranger gets his note", strings.Contains(call("avatarnotesrequest"), "oar"), false)
	has(t, post(t, there.URL+"/", "{"), "not a readable")
	has(t, fetch(t, http.MethodGet, there.URL+"/assets/"+private.id.String(), ""), "403")

	ann.GoHome()
	cat := member{there.Join("Cat Cedar")}
	cat.Send(&msg.AvatarPropertiesUpdate{PropertiesData: msg.AvatarPropertiesUpdatePropertiesData{ImageID: private.id, AllowPublish: true}})
	verify.Equal(t, "the picture that she names", cat.profileOf(cat.ID).ImageID, private.id)
	has(t, fetch(t, http.MethodGet, there.URL+"/assets/"+private.id.String(), ""), "403")

	there.Stop()
	has(t, ann.profileOf(bob.ID).AboutText, "cannot be reached")
}

func TestAClosedGridShowsProfilesOnlyToThoseItAllows(t *testing.T) {
	t.Parallel()
	closed, far := e2e.Start(t), e2e.Start(t)
	bob := member{closed.Join("Bob Birch")}
	portrait, rules := bob.describeSelf("I row."), hypergrid.Rules{DB: closed.Server.Grid.DB}
	shows := func(text, status string) {
		t.Helper()
		has(t, post(t, closed.URL+"/", fmt.Sprintf(`{"jsonrpc":"2.0","id":"1","method":"avatar_properties_request","params":{"UserId":"%s"}}`, bob.ID)), text)
		has(t, fetch(t, http.MethodGet, closed.URL+"/assets/"+portrait.id.String(), ""), status)
	}
	shows("I row.", "200 OK")
	bob.Must(rules.Set(t.Context(), hypergrid.Rule{}))
	bob.Must(rules.Set(t.Context(), hypergrid.Rule{Who: hypergrid.Who{Grid: "127.0.0.9"}, Allow: true}))
	shows("closed to visitors", "403")

	friendly := hypergrid.Who{Grid: e2e.HostOf(far.URL)}
	bob.Must(rules.Set(t.Context(), hypergrid.Rule{Who: friendly, Allow: true}))
	shows("I row.", "200 OK")
	bob.Must(rules.Forget(t.Context(), friendly, uuid.Nil))

	bob.GoTo(e2e.HostOf(far.URL) + ":Home")
	member{far.Join("Ann Ash")}.reads(bob.ID, "I row.", portrait)
}

func TestAVisitorsMembershipFollowsThemHome(t *testing.T) {
	t.Parallel()
	here := e2e.Start(t)
	there := e2e.Start(t, servertest.FixedAddress(t))
	ann, bob := member{here.Join("Ann Ash")}, member{there.Join("Bob Birch")}
	group := bob.found("Rowing Club")
	ann.GoTo(e2e.HostOf(there.URL) + ":Home")
	verify.Equal(t, "a visitor's founding", ann.tryToFound(msg.CreateGroupRequestGroupData{Name: "Raiders"}).Success, false)
	verify.Equal(t, "a visitor's joining", ann.enter(group), true)
	ann.activate(group)
	bob.Sees(ann.ID, func(o viewer.Object) bool { return o.Value("Title") == "Member" })
	ann.openChat(group)
	bob.say(chatLine, group, group, "Welcome")
	ann.hearsInChat("Welcome")
	ann.GoHome()
	ann.Send(&msg.RetrieveInstantMessages{})
	verify.Equal(t, "confirming at home", ann.agree(ann.gets(invitation)), true)
	verify.Equal(t, "the group at home", ann.groupProfile(group).Name, "Rowing Club @ "+e2e.HostOf(there.URL))
	bob.Eventually("she has left", func() bool {
		return !slices.ContainsFunc(bob.members(group), func(m msg.GroupMembersReplyMemberData) bool { return m.AgentID == ann.ID && m.OnlineStatus == "Online" })
	})
	bob.say(notice, group, uuid.Nil, "Race|At noon")
	got := ann.gets(notice).MessageBlock
	verify.Equal(t, "the notice", got.FromAgentName+": "+got.Message, "Bob Birch @ "+e2e.HostOf(there.URL)+": Race|At noon")

	forged := func(grid *e2e.Grid, method string, id uuid.UUID) string {
		return post(t, grid.URL+"/hg-groups", url.Values{
			"METHOD": {method}, "GroupID": {id.String()}, "AgentID": {ann.ID.String()}, "RequestingAgentID": {ann.ID.String()},
			"AccessToken": {"guess"}, "Location": {there.URL}, "NoticeID": {uuid.NewString()}, "Subject": {"Forged"},
		}.Encode())
	}
	for _, method := range []string{"REMOVEAGENTFROMGROUP", "GETGROUPMEMBERS", "GETGROUP", "ADDNOTICE", "POSTGROUP"} {
		has(t, forged(here, method, group), "NULL")
		has(t, forged(there, method, group), "NULL")
	}
	in, err := there.Grid.Grid.Groups.Membership(t.Context(), group, ann.ID)
	ann.Must(err)
	for method, words := range map[string]string{"GETGROUPMEMBERS": ";Bob Birch<", "GETGROUPROLES": ">Officers<", "GETROLEMEMBERS": ";Ann Ash<"} {
		has(t, post(t, there.URL+"/hg-groups", url.Values{
			"METHOD": {method}, "GroupID": {group.String()}, "RequestingAgentID": {ann.ID.String() + ";" + here.URL + "/;Ann Ash"}, "AccessToken": {in.Member.Token},
		}.Encode()), words)
	}

	there.Stop()
	verify.Equal(t, "leaving from home, while the group's grid is down", ann.leave(group), true)
	there.Restart()
	for ctx := e2e.Context(t); !errors.Is(err, groups.ErrNotMember); time.Sleep(20 * time.Millisecond) {
		ann.Must(ctx.Err())
		_, err = there.Grid.Grid.Groups.Membership(ctx, group, ann.ID)
	}
}

func TestAnotherGridsInvitationsCountAsThatGrids(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	ann := member{g.Join("Ann Ash")}
	ann.Must(ann.Logout(ann.Ctx()))
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<ServerResponse><RESULT type="List"><GroupName>Spam</GroupName></RESULT></ServerResponse>`)
	}))
	defer other.Close()
	for range 55 {
		has(t, post(t, g.URL+"/hg-groups", url.Values{
			"METHOD": {"POSTGROUP"}, "GroupID": {uuid.NewString()}, "AgentID": {ann.ID.String()}, "AccessToken": {"token"}, "Location": {other.URL},
		}.Encode()), "true")
	}
	for rows, want := range map[string]int{"group_invitations": 50, "user_groups": 50, "letters WHERE origin = ''": 0} {
		count, err := store.GetOne[int](t.Context(), g.Grid.Grid.DB, "SELECT count(*) FROM "+rows)
		ann.Must(err)
		verify.Equal(t, "the count of "+rows, count, want)
	}
}

func TestAVisitorsAttachmentOutlastsTheirVisit(t *testing.T) {
	t.Parallel()
	here, there := e2e.Start(t), e2e.Start(t)
	ann, bob := member{here.Join("Ann Ash")}, member{there.Join("Bob Birch")}
	group, poster := bob.found("Rowing Club"), ann.upload()
	ann.Send(&msg.MoveInventoryItem{InventoryData: []msg.MoveInventoryItemInventoryData{{ItemID: poster.item, FolderID: ann.Login.Folder(int(inventory.Suitcase))}}})
	ann.settle()
	ann.GoTo(e2e.HostOf(there.URL) + ":Home")
	ann.enter(group)
	bob.empower(group, ann, "Crier", 1<<42)
	ann.say(notice, group, uuid.Nil, "Race|At noon", llsd.AppendXML(nil, llsd.Map{"item_id": llsd.UUID(poster.item)})...)
	bob.gets(notice)
	ann.GoHome()
	here.Stop()
	bob.downloads(poster.id, poster)
}
