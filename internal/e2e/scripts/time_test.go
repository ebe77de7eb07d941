package scripts_test

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// idler runs only when its timer or its sensor is due, or when it is asked.
const idler = `integer rings; integer sweeps; default {
	state_entry() { llSetTimerEvent(600); llSensorRepeat("nobody", "", AGENT, 1, PI, 600); llListen(5, "", "", ""); llSay(0, "set"); }
	timer() { ++rings; } sensor(integer n) {} no_sensor() { ++sweeps; }
	listen(integer channel, string name, key id, string text) { llOwnerSay("is " + llList2CSV([rings, sweeps, llRound(llGetTime() / 60), llGetStartParameter()])); } }`

// returnsAfter logs out for long enough that the region sleeps.
func (u scripter) returnsAfter(g *e2e.Grid, absence time.Duration) scripter {
	u.Must(u.Logout(u.Ctx()))
	time.Sleep(absence)
	verify.Equal(u.T, "whether the region sleeps", g.Host.Awake(g.Home.ID) == nil, true)
	return admin(g)
}

func TestAnIdleScriptKeepsTimeThroughTeleports(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Far", 10, 0, 256)
		u := admin(g)
		cube := u.run(idler)
		u.Hears("set")
		u.Wear(u.take(cube).id, chest)
		for _, to := range []string{"Far", "Home", "Far", "Home"} {
			time.Sleep(6 * time.Minute)
			u.GoTo(to)
		}
		verify.Equal(t, "rings, sweeps and minutes", u.asks("show", "is "), "2, 2, 24, 0")
	})
}

func TestAnIdleScriptKeepsTimeWhileItsRegionSleepsButNotInAnInventory(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.run(idler)
		u.Hears("set")
		taken := u.take(cube)
		u = u.returnsAfter(g, 5*time.Hour)
		u.run(entry(`llRezObject("Object", llGetPos() + <0, 0, 1>, ZERO_VECTOR, ZERO_ROTATION, 42); llSay(0, "made");`), taken)
		u.Hears("made")
		time.Sleep(time.Second)
		verify.Equal(t, "rings, sweeps, minutes and the parameter", u.returnsAfter(g, 65*time.Minute).asks("show", "is "), "6, 6, 65, 42")
	})
}

func TestACopyDoesNotKeepTheOriginalsStateFromBeingStored(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.run(`integer asked; default { state_entry() { llListen(5, "", "", ""); }
			listen(integer channel, string name, key id, string text) { llOwnerSay("is " + (string)(++asked)); } }`)
		time.Sleep(20 * time.Second)
		u.asks("count", "is ")
		time.Sleep(3 * time.Second)
		u.Derez(e2e.TakeCopy, cube)
		verify.Equal(t, "the count", u.returnsAfter(g, 2*time.Minute).asks("count", "is "), "2")
	})
}

func TestWearingAnIdleScriptMakesNoNewAsset(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.run(entry(`llSay(0, "set");`))
		u.Hears("set")
		hat, assets := u.take(cube).id, map[uuid.UUID]bool{}
		for range 3 {
			worn := u.Wear(hat, chest)
			time.Sleep(time.Minute)
			u.Send(&msg.ObjectDetach{ObjectData: []msg.ObjectDetachObjectData{{ObjectLocalID: worn.ID}}})
			time.Sleep(time.Second)
			assets[verify.Sure(g.Grid.Grid.Inventory.Source(t.Context(), u.ID, hat)).AssetID] = true
		}
		verify.Equal(t, "its assets", len(assets), 1)
	})
}
