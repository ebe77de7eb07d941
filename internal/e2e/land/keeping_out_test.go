package land

import (
	"slices"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func (u surveyor) seesHome() bool {
	return slices.ContainsFunc(u.Regions(), func(r *viewer.Region) bool { return r.Name() == "Home" })
}

func TestTheBannedLoseTheirViewFromNextDoor(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		east := g.AddRegion("East", 1, 0, 256)
		nextDoor := e2e.At("East&20&128&0")
		onlooker, welcome, inside := surveyor{g.Join("Ann Ash", nextDoor)}, surveyor{g.Join("Bob Birch", nextDoor)}, join(g, "Cat Cedar", 130, 128)
		inside.Must(g.Server.Grid.Accounts.SetHome(t.Context(), inside.ID, east.Centre()))
		onlooker.Eventually("she looks in", onlooker.seesHome)
		for _, banned := range []surveyor{onlooker, inside} {
			owner.enrol(ban, banned.ID)
			banned.Eventually("the view is gone", func() bool { return !banned.seesHome() })
			settle()
			banned.Must(banned.Err())
			verify.Equal(t, "where she is", banned.Region().Name(), "East")
			verify.Equal(t, "her view comes back", banned.seesHome(), false)
		}
		verify.Equal(t, "another keeps his view", welcome.seesHome(), true)
	})
}

// climbs holds the keys to fly upwards, as a viewer that ignores the land's switches does.
func (u surveyor) climbs() bool {
	settle()
	before := u.Self().Shown().Z()
	u.Hold(viewer.Fly | viewer.Up)
	settle()
	return u.Self().Shown().Z() > before+10
}

func TestNobodyTakesOffWhereFlyingIsForbidden(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		owner.garden(flags(0))
		inGarden, outside, late := join(g, "Ann Ash", 150, 128), join(g, "Bob Birch", 120, 128), join(g, "Cat Cedar", 120, 120)
		verify.Equal(t, "taking off in the garden", inGarden.climbs(), false)
		verify.Equal(t, "taking off outside it", outside.climbs(), true)
		owner.order("setregioninfo", "N", "Y", "N", "Y", "40.000000", "1.000000", "21", "N", "Y")
		verify.Equal(t, "taking off in a region that forbids it", late.climbs(), false)
		verify.Equal(t, "flying on", outside.climbs(), true)
		verify.Equal(t, "a manager's taking off", owner.climbs(), true)
	})
}

func TestAFrozenGuestStandsStillForHalfAMinute(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann := join(g, "Ann Ash", 120, 120)
		ann.Send(&msg.FreezeUser{Data: msg.FreezeUserData{TargetID: owner.ID}})
		ann.Alerted("only visitors")
		owner.Send(&msg.FreezeUser{Data: msg.FreezeUserData{TargetID: ann.ID}})
		ann.Alerted("has frozen you")
		ann.Hold(viewer.Forward)
		time.Sleep(25 * time.Second)
		ann.standsAt(120, 120)
		ann.Eventually("it walks again", func() bool { return ann.Self().Shown()[0] > 123 })
	})
}
