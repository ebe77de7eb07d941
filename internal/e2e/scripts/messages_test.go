package scripts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAScriptsMessageWaitsForSomeoneWhoIsAwayUnlessItIsBlocked(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		owner, away := admin(g), g.AddUser("Gail Guest")
		cube := owner.run(`default { touch_start(integer n) { llInstantMessage("` + away.ID.String() + `", "ding"); llSay(0, "rung"); } }`)
		owner.touch(cube)
		owner.Hears("rung")
		guest := g.Login(away)
		m := e2e.Ask[*msg.ImprovedInstantMessage](guest, &msg.RetrieveInstantMessages{}, nil).MessageBlock
		verify.Equal(t, "the message", m.Message, "ding")
		verify.Equal(t, "its object", m.ID, cube.FullID)

		guest.Send(&msg.UpdateMuteListEntry{MuteData: msg.UpdateMuteListEntryMuteData{MuteID: cube.FullID, MuteName: "Object", MuteType: 2}})
		time.Sleep(time.Second)
		owner.touch(cube)
		owner.Hears("rung")
		verify.Equal(t, "messages of a blocked object", len(viewer.Take[*msg.ImprovedInstantMessage](guest.Viewer)), 0)
	})
}

func TestADialogsLongLabelsComeBackWhole(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, label := admin(g), strings.Repeat("x", 254)
		u.run(`string s = "` + label + `"; default {
			state_entry() { llListen(7, "", "", s); llDialog(llGetOwner(), s + s, [s, s, s, s, s, s, s, s, s, s, s, s + "cut"], 7); }
			listen(integer c, string n, key k, string text) { llOwnerSay("pressed"); } }`)
		u.press(label)
		u.Hears("pressed")
	})
}

func TestAFolderGiftLeavesOutWhatCannotBeCopiedOrGiven(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, guest := admin(g), g.AddUser("Gail Guest")
		u.run(entry(`llGiveInventoryList("`+guest.ID.String()+`", "Cards", ["Only", "Card"]); llGiveInventoryList("`+guest.ID.String()+`", "Cards", ["Bound", "Card"]);
			llOwnerSay("holds " + (string)llGetInventoryNumber(INVENTORY_NOTECARD));`),
			u.restricted(g, "Only", permission.Copy), u.restricted(g, "Bound", permission.Transfer), u.notecard("Card", "one"))
		verify.Equal(t, "the notecards left", u.hearsOf("holds "), "3")
		given, err := store.GetAll(u.Ctx(), g.Grid.Grid.DB, store.One[string], `SELECT name FROM inventory_items WHERE owner_id = $1 AND name IN ('Only', 'Bound', 'Card')`, guest.ID)
		u.Must(err)
		verify.Equal(t, "what was given", strings.Join(given, " "), "Card Card")
	})
}
