package scripts_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// TestAWornScriptRemembersEveryoneItMeets is the example in the paper that describes the Hypergrid.
func TestAWornScriptRemembersEveryoneItMeets(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), e2e.Start(t)
	home.AddRegion("East", 1, 0, 256)
	home.AddRegion("Far", 10, 0, 256)
	home.Join("Hana Home", e2e.At("Home&200&128&30"))
	home.Join("Eddy East", e2e.At("East&40&128&30"))
	home.Join("Fay Far", e2e.At("Far&128&128&30"))
	away.Join("Abe Away")
	u := admin(home, e2e.At("Home&200&128&30"))
	u.Wear(u.take(u.run(own(t, "names"))).id, chest)
	u.Hears("Met Hana")
	u.Must(u.Teleport(u.Ctx(), uint64(home.Home.Handle()), mgl32.Vec3{253, 128, 30}))
	u.Hold(viewer.Fly)
	u.Must(u.WalkTo(u.Ctx(), 262, 128))
	u.Hears("Met Eddy")
	u.GoTo("Far")
	u.Hears("Met Fay")
	u.GoTo(e2e.AddressOf(away))
	u.Hears("Met Abe")
	u.Must(u.Travel(u.Ctx(), &msg.TeleportLandmarkRequest{}))
	away.Stop()
	const everyone = "Hana, Eddy, Fay, Abe"
	verify.Equal(t, "back at home", u.asks("who", "Known: "), everyone)
	home.Restart()
	verify.Equal(t, "after a restart", admin(home).asks("who", "Known: "), everyone)
}

const keepsake = `|<ä> & "b"` + "\n" + `c|2.250000|5748decc-f629-461c-9a36-a35a221fe21f|<1.000000, 2.500000, -3.000000>|` +
	`<0.000000, 0.000000, 1.000000, 0.000000>|1234563|0|3|1.500000|s|5748decc-f629-461c-9a36-a35a221fe21f|` +
	`<1.000000, 2.500000, -3.000000>|<0.000000, 0.000000, 1.000000, 0.000000>|<ä> & "b"` + "\nc"

// showsKeepsake checks keepsake.lsl's values, and returns its count, which rises each time that it is asked.
func (u scripter) showsKeepsake(where string, after int) (count int) {
	u.T.Helper()
	text := u.asks("show", "holds|")
	_, _ = fmt.Sscanf(text, "%d", &count) // the comparison shows a text that has none
	verify.Equal(u.T, where, text, strconv.Itoa(count)+keepsake)
	if count <= after {
		u.T.Errorf("%s the count is %d, and was %d before", where, count, after)
	}
	return count
}

func TestStateLastsThroughTakingWearingAndRestarts(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u := admin(g)
	cube := u.run(own(t, "keepsake"))
	count := u.showsKeepsake("at first", -7)
	taken := u.take(cube)
	worn := u.Wear(taken.id, chest)
	count = u.showsKeepsake("worn", count)
	u.Send(&msg.DetachAttachmentIntoInv{ObjectData: msg.DetachAttachmentIntoInvObjectData{ItemID: taken.id}})
	u.Loses(worn.FullID)
	cube = u.Rez(taken.id, u.beside())
	count = u.showsKeepsake("rezzed", count)
	u.Send(&msg.ObjectAttach{AgentData: msg.ObjectAttachAgentData{AttachmentPoint: chest}, ObjectData: []msg.ObjectAttachObjectData{{ObjectLocalID: cube.ID}}})
	cube = u.Sees(cube.FullID, func(o viewer.Object) bool { return o.ParentID != 0 })
	count = u.showsKeepsake("picked up", count)
	u.Send(&msg.ObjectDrop{ObjectData: []msg.ObjectDropObjectData{{ObjectLocalID: cube.ID}}})
	u.Sees(cube.FullID, func(o viewer.Object) bool { return o.ParentID == 0 })
	count = u.showsKeepsake("dropped", count)
	g.Restart()
	admin(g).showsKeepsake("after a restart", count)
}

func TestARegionSleepsUntilAScriptsTimerIsDue(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.run(`list rings; integer starts; default {
			state_entry() { llSetTimerEvent(3600); llListen(5, "", "", ""); llSay(0, "set"); }
			timer() { rings += llRound(llGetTime() / 60); }
			changed(integer what) { if (what & CHANGED_REGION_START) ++starts; }
			listen(integer c, string n, key id, string text) { llOwnerSay("rang " + llList2CSV(rings + starts)); }
		}`)
		u.Hears("set")
		u.Must(u.Logout(u.Ctx()))
		time.Sleep(30 * time.Minute)
		verify.Equal(t, "asleep between rings", g.Host.Awake(g.Home.ID) == nil, true)
		time.Sleep(60 * time.Minute)
		g.Restart()
		time.Sleep(100 * time.Minute)
		verify.Equal(t, "the minutes, and the restarts", admin(g).asks("show", "rang "), "60, 120, 180, 1")
	})
}

// Each run has new assets, which OpenSimulator must fetch before the avatar arrives.
func TestStateGoesToOpenSimulatorAndComesBack(t *testing.T) {
	address := e2e.OpenSims(t, 1)[0]
	home := e2e.Start(t)
	u := visit(t, home.Options(home.Admin))
	u.Wear(u.take(u.run(own(t, "keepsake"))).id, chest)
	count := u.showsKeepsake("at home", u.showsKeepsake("at first", -7))
	u.GoTo(address)
	count = u.showsKeepsake("in OpenSimulator", count)
	u.Must(u.Travel(u.Ctx(), &msg.TeleportLandmarkRequest{}))
	u.showsKeepsake("back at home", count)
}

func TestStateComesFromOpenSimulator(t *testing.T) {
	url := e2e.GridURL(e2e.OpenSims(t, 1)[0])
	away := e2e.Start(t)
	u := visit(t, viewer.Options{LoginURL: url, Name: "Olga Open"})
	cube := u.run(own(t, "keepsake"))
	count := u.showsKeepsake("at first", -7)
	taken := u.take(cube)
	u.Wear(taken.id, chest)
	defer u.Send(&msg.DetachAttachmentIntoInv{ObjectData: msg.DetachAttachmentIntoInvObjectData{ItemID: taken.id}})
	count = u.showsKeepsake("in OpenSimulator", count)
	u.GoTo(e2e.AddressOf(away))
	count = u.showsKeepsake("on our grid", count)
	u.Must(u.Travel(u.Ctx(), &msg.TeleportLandmarkRequest{}))
	u.showsKeepsake("back in OpenSimulator", count)
}
