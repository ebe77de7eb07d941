package scripts_test

import (
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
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
