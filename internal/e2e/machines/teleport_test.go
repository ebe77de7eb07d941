package machines_test

import (
	"context"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// run makes a cube with a script.
func run(u *e2e.User, on mgl32.Vec3, source string) viewer.Object {
	u.T.Helper()
	const script = 10
	item, _, err := u.Write(u.Ctx(), "Script", script, "UpdateScriptAgent", []byte(source))
	u.Must(err)
	cube := u.Build(on)
	u.DropScript(cube, item, "Script")
	return cube
}

// club makes a group of the administrator and someone else.
func (g *grid) club(t *testing.T, member *e2e.User) uuid.UUID {
	m := g.machines[0]
	id := verify.Sure(m.Grid.Grid.Groups.Create(t.Context(), m.Admin.Identity, "Rowing Club", group.Settings{Open: true}))
	joined := e2e.Ask[*msg.JoinGroupReply](member, &msg.JoinGroupRequest{GroupData: msg.JoinGroupRequestGroupData{GroupID: id}}, nil)
	verify.Equal(t, "joining", joined.GroupData.Success, true)
	return id
}

// reserveEast closes East to all but a group.
func (g *grid) reserveEast(t *testing.T, club uuid.UUID) {
	m := g.machines[1]
	verify.Sure(m.Grid.Grid.Estates.Apply(t.Context(), m.Host.Awake(g.east.ID).Region(), m.Admin.Identity, func(d land.Draft) error {
		verify.OK(t, d.Enrol(land.AllowedGroups, club, true))
		return d.Configure(func(e *land.Estate) { e.Flags &^= land.Public })
	}))
}

func TestATemporaryAttachmentGoesToAnotherMachine(t *testing.T) {
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	ann := g.machines[0].Login(g.machines[0].Admin)
	badge := run(ann, site, `default {
		state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_ATTACH); }
		run_time_permissions(integer granted) { llAttachToAvatarTemp(ATTACH_CHEST); }
		changed(integer what) { if (what & CHANGED_TELEPORT) llOwnerSay("worn in " + llGetRegionName()); }
	}`)
	asked := e2e.Await[*msg.ScriptQuestion](ann, nil).Data
	ann.Send(&msg.ScriptAnswerYes{Data: msg.ScriptAnswerYesData{TaskID: asked.TaskID, ItemID: asked.ItemID, Questions: asked.Questions}})
	ann.Sees(badge.FullID, func(o viewer.Object) bool { return o.ParentID != 0 })
	ann.GoTo("Far")
	ann.Hears("worn in Far")
}

func TestWhatAViewerSaysOnceHoldsOnAnotherMachine(t *testing.T) {
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	ann := g.machines[0].Login(g.machines[0].Admin)
	verify.Sure(ann.Post(ann.Ctx(), "UpdateAgentLanguage", llsd.Map{"language": llsd.String("is"), "language_is_public": llsd.Boolean(true)}))
	verify.Sure(ann.Post(ann.Ctx(), "AgentPreferences", llsd.Map{"default_object_perm_masks": llsd.Map{"NextOwner": llsd.Integer(permission.Copy)}}))
	ann.Send(&msg.AgentFOV{FOVBlock: msg.AgentFOVFOVBlock{VerticalAngle: 1.5}})
	wanted := ann.Select(ann.Build(site)).NextOwnerMask
	ann.GoTo("Far")
	cube := run(ann, site, `default {
		state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_TRACK_CAMERA); }
		run_time_permissions(integer granted) { llOwnerSay(llList2CSV([llGetAgentLanguage(llGetOwner()), llGetCameraFOV()])); }
	}`)
	verify.Equal(t, "the next owner's rights", ann.Select(cube).NextOwnerMask, wanted)
	asked := e2e.Await[*msg.ScriptQuestion](ann, nil).Data
	ann.Send(&msg.ScriptAnswerYes{Data: msg.ScriptAnswerYesData{TaskID: asked.TaskID, ItemID: asked.ItemID, Questions: asked.Questions}})
	verify.Equal(t, "what a script knows", e2e.Await[*msg.ChatFromSimulator](ann, nil).ChatData.Message, "is, 1.500000")
}

func TestAGroupsChatStaysOpenOrClosedBetweenMachines(t *testing.T) {
	const open, line, leave = 15, 17, 18
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	ann, bo := g.machines[0].Login(g.machines[0].Admin), g.machines[0].Join("Bo Birch")
	club := g.club(t, bo)
	openChat := func() {
		write(bo, club, open, "")
		verify.Sure(bo.AwaitEvent(bo.Ctx(), "ChatterBoxSessionStartReply", nil))
	}
	openChat()
	write(bo, club, leave, "")
	bo.GoTo("East")
	g.isOn(bo, 1)
	write(ann, club, line, "not for Bo")
	reads(ann, line, "not for Bo")
	write(ann, bo.ID, 0, "that was all")
	reads(bo, 0, "that was all")
	openChat()
	now, cancel := context.WithCancel(t.Context())
	cancel()
	if invitation, err := bo.AwaitEvent(now, "ChatterBoxInvitation", nil); err == nil {
		t.Errorf("the chat that he left came back: %v", invitation)
	}
	bo.GoTo("Home")
	g.isOn(bo, 0)
	write(ann, club, line, "for Bo")
	reads(bo, line, "for Bo")
}

func TestARiderCrossesToAnotherMachineAsAMemberOfTheirGroups(t *testing.T) {
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	shore := e2e.At("Home&250&128&0")
	ann, bo := g.machines[0].Login(g.machines[0].Admin, shore), g.machines[0].Join("Bo Birch", shore)
	g.reserveEast(t, g.club(t, bo))
	raft := run(ann, mgl32.Vec3{253, 128, 25}, `default {
		state_entry() { llSitTarget(<0, 0, 1>, ZERO_ROTATION); llSay(0, "ready"); }
		changed(integer what) { if (what & CHANGED_LINK && llGetRegionName() == "Home") llSetRegionPos(<260, 128, 30>); }
	}`)
	bo.Hears("ready")
	e2e.Ask[*msg.AvatarSitResponse](bo, &msg.AgentRequestSit{TargetObject: msg.AgentRequestSitTargetObject{TargetID: raft.FullID}}, nil)
	bo.Send(&msg.AgentSit{})
	e2e.Eventually(t, "he has crossed", func() bool { return g.machines[1].Host.Session(bo.ID) != nil })
	g.machines[1].InRegion(g.east, func(tx *region.Tx) error {
		verify.Equal(t, "whether he is seated", tx.Avatar(bo.ID).Seat() != nil, true)
		return nil
	})
}
