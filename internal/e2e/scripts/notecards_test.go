package scripts_test

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestANotecardsKeyOpensItOnlyToItsOwner(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		stranger := tenant(g, u)
		card := u.notecard("Diary", "secret")
		reader := entry(`llOwnerSay("reads " + osGetNotecardLine("` + card.assetID.String() + `", 0));`)
		u.run(reader)
		verify.Equal(t, "its owner", u.hearsOf("reads "), "secret")
		u.run(entry(`llOwnerSay("holds " + osGetNotecardLine("Diary", 0));`), card)
		verify.Equal(t, "the prim that holds it", u.hearsOf("holds "), "secret")
		stranger.run(reader)
		stranger.hearsOf("No notecard that this script may read")
		verify.Equal(t, "a stranger", stranger.hearsOf("reads "), "\n\n\n")
	})
}
