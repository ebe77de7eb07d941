package scripts_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// onlyItem returns the id of what a prim holds.
func onlyItem(u scripter, g *e2e.Grid, o viewer.Object) (id uuid.UUID) {
	u.Eventually("the prim holds an item", func() bool {
		g.InRegion(g.Home, func(tx *region.Tx) error {
			for _, item := range tx.Prim(o.FullID).Contents {
				id = item.ID
			}
			return nil
		})
		return id != uuid.Nil
	})
	return id
}

func TestTheEditorSavesStopsAndResetsAScript(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u, stranger := admin(g), scripter{g.Join("Sam Stranger")}
	cube := u.Build(u.beside())
	u.Send(&msg.RezScript{UpdateBlock: msg.RezScriptUpdateBlock{ObjectLocalID: cube.ID, Enabled: true}, InventoryBlock: msg.RezScriptInventoryBlock{Name: "New Script"}})
	e2e.Await(u.User, func(m *msg.ChatFromSimulator) bool { return m.ChatData.SourceID == cube.FullID })
	id := onlyItem(u, g, cube)
	save := func(who scripter, text string, running int) (llsd.Map, error) {
		return who.Upload(who.Ctx(), "UpdateScriptTask", llsd.Map{
			"task_id": llsd.UUID(cube.FullID), "item_id": llsd.UUID(id), "is_script_running": llsd.Integer(running),
		}, []byte(text))
	}
	running := func() bool {
		u.Send(&msg.GetScriptRunning{Script: msg.GetScriptRunningScript{ObjectID: cube.FullID, ItemID: id}})
		return e2e.Await[*msg.ScriptRunningReply](u.User, nil).Script.Running
	}
	setRunning := func(who scripter, on bool) {
		who.Send(&msg.SetScriptRunning{Script: msg.SetScriptRunningScript{ObjectID: cube.FullID, ItemID: id, Running: on}})
	}

	reply, err := save(u, "default {\n  state_entry() { llSay(0, nothing); }\n}", 1)
	u.Must(err)
	verify.Equal(t, "compiled", reply.Bool("compiled"), false)
	verify.Equal(t, "the mistake", llsd.AsString(reply.Array("errors").At(0)), "(1, 27) : ERROR : nothing is not declared")

	const counter = `integer n; default { state_entry() { llSay(0, "fresh"); } touch_start(integer c) { llSay(0, "touch " + (string)(++n)); } }`
	if reply, err := save(stranger, counter, 1); err == nil && reply.Bool("compiled") {
		t.Error("a stranger saved the script")
	}
	reply, err = save(u, counter, 0)
	u.Must(err)
	verify.Equal(t, "compiled", reply.Bool("compiled"), true)
	verify.Equal(t, "running when saved as stopped", running(), false)
	setRunning(stranger, true)
	e2e.Await[*msg.AlertMessage](stranger.User, nil)
	setRunning(u, true)
	u.Hears("fresh")
	verify.Equal(t, "running", running(), true)
	u.touch(cube)
	u.Hears("touch 1")
	u.Send(&msg.ScriptReset{Script: msg.ScriptResetScript{ObjectID: cube.FullID, ItemID: id}})
	u.Hears("fresh")
	u.touch(cube)
	u.Hears("touch 1")
}

func TestAScriptGetsOnlyWhatItsGranterAllows(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		owner, guest := admin(g), scripter{g.Join("Gail Guest")}
		cube := owner.run(`default {
			touch_start(integer n) { llRequestPermissions(llDetectedKey(0), PERMISSION_TAKE_CONTROLS | PERMISSION_CONTROL_CAMERA); }
			run_time_permissions(integer p) {
				llSay(0, "given " + (string)p);
				if (p & PERMISSION_CONTROL_CAMERA) llSetCameraParams([CAMERA_ACTIVE, 1, CAMERA_FOCUS, <1, 2, 3>]);
				if (p) llTakeControls(CONTROL_FWD, TRUE, FALSE);
			}
			control(key id, integer held, integer edge) { if (edge) llSay(0, "held " + (string)held); }
		}`)
		guest.touch(cube)
		verify.Equal(t, "the owner who is named", guest.answer(0).ObjectOwner, g.Admin.Name())
		guest.Hears("given 0")
		guest.touch(cube)
		guest.answer(-1)
		guest.Hears("given 2052")
		camera := e2e.Await[*msg.SetFollowCamProperties](guest.User, nil).CameraProperty
		verify.Equal(t, "the camera", fmt.Sprint(camera), "[{12 1} {18 1} {19 2} {20 3}]")
		verify.Equal(t, "the keys", e2e.Await[*msg.ScriptControlChange](guest.User, nil).Data[0], msg.ScriptControlChangeData{TakeControls: true, Controls: 1})

		stood := guest.Self().Position
		guest.Hold(viewer.Forward)
		guest.Hears("held 1")
		time.Sleep(time.Second)
		verify.Equal(t, "where a withheld key has left her", guest.Self().Position.Vec2(), stood.Vec2())
		guest.Hold(0)
		guest.Hears("held 0")
		guest.Send(&msg.ForceScriptControlRelease{})
		guest.Hears("given 0")
		e2e.Await[*msg.ClearFollowCamProperties](guest.User, nil)
		guest.Must(guest.WalkTo(guest.Ctx(), stood[0], stood[1]+5))
	})
}

func TestOnlyADialogThatWasShownCanBeAnswered(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	owner, guest := admin(g), scripter{g.Join("Gail Guest")}
	cube := owner.run(`default {
		state_entry() { llListen(-3, "", "", ""); llTextBox(llGetOwner(), "Say", -3); }
		listen(integer c, string name, key id, string text) { llSay(0, "heard " + text); }
	}`)
	e2e.Await[*msg.ScriptDialog](owner.User, nil)
	reply := func(who scripter, text string) {
		who.Send(&msg.ScriptDialogReply{Data: msg.ScriptDialogReplyData{ObjectID: cube.FullID, ChatChannel: -3, ButtonLabel: text}})
	}
	reply(guest, "uninvited")
	guest.Say("done")
	owner.Hears("done")
	reply(owner, "asked")
	verify.Equal(t, "the first that was heard", owner.hearsOf("heard "), "asked")
}

func TestTopScriptsNamesTheCostliestToManagersOnly(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u, guest := admin(g), g.Join("Gail Guest")
	u.run(`default { state_entry() { llSetObjectName("Idle"); llSay(0, "idle"); } }`)
	u.Hears("idle")
	hog := u.run(`default { state_entry() { llSetObjectName("Hog"); while (llGetTime() < 0.3); llSay(0, "spent"); } }`)
	u.Hears("spent")
	rows := e2e.Ask[*msg.LandStatReply](u.User, &msg.LandStatRequest{}, nil).ReportData
	if len(rows) != 2 || rows[0].TaskID != hog.FullID || rows[0].OwnerName != g.Admin.Name() || rows[0].Score <= rows[1].Score {
		t.Errorf("the list is %+v", rows)
	}
	byName := &msg.LandStatRequest{RequestData: msg.LandStatRequestRequestData{RequestFlags: 4, Filter: "idl"}}
	verify.Equal(t, "rows by name", len(e2e.Ask[*msg.LandStatReply](u.User, byName, nil).ReportData), 1)
	e2e.Ask[*msg.AlertMessage](guest, &msg.LandStatRequest{}, nil)
	verify.Equal(t, "scripts counted", g.Metric("skerry_scripts"), 2)
}
