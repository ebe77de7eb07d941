package machines_test

import (
	"errors"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var site = mgl32.Vec3{130, 128, 25}

// A grid has Home, East beside it, and Far.
type grid struct {
	database        string
	machines        []*e2e.Grid
	home, east, far atlas.Region
}

func start(t *testing.T, machines int) *grid {
	g := &grid{database: storetest.Postgres(t)}
	for range machines {
		g.machines = append(g.machines, e2e.Start(t, func(c *config.Config) { c.Database = g.database }))
	}
	first := g.machines[0]
	g.home, g.east, g.far = first.Home, first.AddRegion("East", 1, 0, 256), first.AddRegion("Far", 9, 9, 256)
	return g
}

// spread runs each region on a machine of its own.
func (g *grid) spread(t *testing.T) {
	for i, r := range []atlas.Region{g.home, g.east, g.far} {
		holdOn(t, g.machines[i], r)
	}
}

func holdOn(t *testing.T, machine *e2e.Grid, r atlas.Region) {
	_, release, err := machine.Host.Hold(t.Context(), r.ID)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
}

// isOn waits until one machine, and no other, has the user's avatar.
func (g *grid) isOn(u *e2e.User, machine int) {
	u.T.Helper()
	u.Eventually("one machine has the avatar", func() bool {
		for i, m := range g.machines {
			if (m.Host.Session(u.ID) != nil) != (i == machine) {
				return false
			}
		}
		return true
	})
}

func sees(u *e2e.User, regions int) {
	u.T.Helper()
	u.Eventually("the right regions show", func() bool { return len(u.Regions()) == regions && u.Regions()[regions-1].Name() != "" })
}

func TestUsersLookWalkAndTeleportBetweenMachines(t *testing.T) {
	t.Parallel()
	g := start(t, 3)
	g.spread(t)
	ann, bo := g.machines[2].Login(g.machines[2].Admin), g.machines[0].Join("Bo Birch", e2e.At("East&6&128&0"))
	g.isOn(ann, 0)
	g.isOn(bo, 1)
	hat := ann.Wear(ann.Derez(e2e.Take, ann.Build(site)).ItemID, 2)

	ann.Must(ann.Teleport(ann.Ctx(), uint64(g.home.Handle()), mgl32.Vec3{252, 128, 0}))
	sees(ann, 2)
	ann.Sees(bo.ID, nil)
	bo.Sees(ann.ID, nil)
	for range 2 {
		ann.Must(ann.WalkTo(ann.Ctx(), 260, 128))
		g.isOn(ann, 1)
		ann.Must(ann.WalkTo(ann.Ctx(), -4, 128))
		g.isOn(ann, 0)
	}
	ann.Say("over the fence")
	bo.Hears("over the fence")

	ann.Must(ann.Teleport(ann.Ctx(), uint64(g.far.Handle()), site))
	g.isOn(ann, 2)
	sees(ann, 1)
	ann.Sees(hat.FullID, func(o viewer.Object) bool { return o.ParentID != 0 })
	bo.Loses(ann.ID)

	again := g.machines[1].Login(g.machines[1].Admin)
	<-ann.Done()
	if _, kicked := errors.AsType[viewer.Kicked](ann.Err()); !kicked || again.Region().Name() != "Far" {
		t.Errorf("the first login ended with %v, and the second is in %s", ann.Err(), again.Region().Name())
	}
}

func TestSleepingRegionsAreSharedOut(t *testing.T) {
	t.Parallel()
	g := start(t, 2)
	g.isOn(g.machines[0].Join("Ann Ash"), 0)
	g.isOn(g.machines[0].Join("Bo Birch", e2e.At("Far&128&128&0")), 1)
}

func TestAKilledMachinesRegionsComeBackWithAllThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	g := start(t, 1)
	admin := g.machines[0].Options(g.machines[0].Admin)
	g.machines[0].Stop()
	var servers [3]*servertest.Process
	for i := range servers {
		servers[i] = servertest.StartProcess(t, t.TempDir(), "SKERRY_DATABASE="+g.database)
	}
	admin.LoginURL = servers[0].URL
	ann := e2e.Login(t, admin)
	cube := ann.Rez(ann.Derez(e2e.Take, ann.Build(site)).ItemID, site)
	// A viewer may see a cube before it is stored, but not an item, whose commit holds all earlier edits.
	item := ann.Derez(e2e.Take, ann.Build(site.Add(mgl32.Vec3{0, 4, 0})))

	servers[0].Kill()
	killed := time.Now()
	ann.Close()
	admin.LoginURL = servers[1].URL
	for ctx := e2e.Context(t); ; time.Sleep(time.Second) {
		back, err := viewer.Login(ctx, admin)
		if err == nil {
			inHome := back.Region().Name() == "Home"
			if err = back.Logout(ctx); inHome {
				break
			}
		}
		if ctx.Err() != nil {
			t.Fatal("Home did not come back:", err)
		}
	}
	t.Logf("Home was back after %v", time.Since(killed))
	admin.Start = "uri:Home&128&128&0"
	ann = e2e.Login(t, admin)
	ann.Sees(cube.FullID, nil)
	ann.Rez(item.ItemID, site)
}
