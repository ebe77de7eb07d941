package hypergrid_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store/storetest"
)

// twoMachines returns a grid's first machine, which has its address and runs East. The second runs Home.
func twoMachines(t *testing.T) *e2e.Grid {
	database := storetest.Postgres(t)
	first := e2e.Start(t, func(c *config.Config) { c.Database = database })
	second := sandbox(t, func(c *config.Config) { c.Database, c.Public, c.Machine = database, first.URL, "127.0.0.1" })
	for machine, region := range map[*e2e.Grid]uuid.UUID{first: first.AddRegion("East", 1, 0, 256).ID, second: first.Home.ID} {
		_, release, err := machine.Host.Hold(t.Context(), region)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(release)
	}
	return first
}

func TestJourneysBetweenGridsOfSeveralMachines(t *testing.T) {
	t.Parallel()
	home, away := twoMachines(t), twoMachines(t)
	ann, local := join(home, "Ann Ash"), join(away, "Lou Local")
	k := ann.pack(ann)

	// Her stay begins on one machine, and goes on on the other.
	ann.GoTo(e2e.HostOf(away.URL) + ":East")
	ann.Eventually("she sees over the border", func() bool { return len(ann.Regions()) >= 2 })
	ann.Must(ann.Teleport(ann.Ctx(), uint64(away.Home.Handle()), mgl32.Vec3{124, 130, 30}))
	ann.showsOff(k, local, home.URL)
	made := ann.craft(ann.upload(uuid.Nil), uuid.Nil)
	ann.GoHome()
	ann.Eventually("her stay is over", func() bool { return away.Metric("skerry_hypergrid_visitors") == 0 })
	ann.Rez(made.item, ann.beside())
	ann.findsPicture(made.picture, uuid.Nil)
	ann.GoTo("East")
	ann.findsPicture(k.worn.picture, ann.ID)
	ann.GoTo(e2e.AddressOf(away))
	ann.Must(ann.Logout(ann.Ctx()))
	local.Eventually("her home is told", func() bool { return visitsOf(t, home) == 0 })
}
