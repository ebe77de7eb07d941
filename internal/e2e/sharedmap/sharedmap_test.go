package sharedmap_test

import (
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/e2e/metaverse"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/sharedmap"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

var (
	onLoopback = outbound.Guard{}.ForGrids("127.0.0.1")
	inquirer   = sharedmap.NewInquirer(hypergrid.NewClient(onLoopback, nil), onLoopback)
)

// A member is a grid that has published one region, and not its Home.
type member struct {
	*e2e.Grid
	t         *testing.T
	published atlas.Region
}

func newMember(t *testing.T, name string, x, y, size uint32, edits ...func(*config.Config)) *member {
	m := &member{Grid: e2e.Start(t, edits...), t: t}
	m.published = m.AddRegion(name, int(x)-int(m.Home.X), int(y)-int(m.Home.Y), size)
	verify.OK(t, m.store().Publish(t.Context(), m.published.ID))
	return m
}

func (m *member) store() sharedmap.Store { return sharedmap.Store{DB: m.Server.Grid.DB} }

func (m *member) label() string { return strings.TrimPrefix(m.URL, "http://") + ":" + m.published.Name }

func (m *member) await(metric string, want float64) {
	m.t.Helper()
	for began, poll := time.Now(), time.Tick(100*time.Millisecond); m.Metric("skerry_solipsis_"+metric) != want; <-poll {
		if time.Since(began) > 2*time.Minute {
			m.t.Fatalf("%s: %s is not %v", m.published.Name, metric, want)
		}
	}
}

func (m *member) awaitShown(want float64) {
	m.t.Helper()
	m.await(`foreign_regions{state="shown"}`, want)
}

func (m *member) join(other *member) {
	other.await("entities", 1)
	peer, err := inquirer.Peer(m.t.Context(), hypergrid.Grid(other.URL+"/"))
	verify.OK(m.t, err)
	verify.OK(m.t, m.store().Name(m.t.Context(), peer))
}

// mapAround returns the names on a viewer's map within ten cells, which must hold a region.
func mapAround(u *e2e.User, centre atlas.Cell) (names []string) {
	x, y := uint16(centre.X), uint16(centre.Y)
	reply := e2e.Ask[*msg.MapBlockReply](u, &msg.MapBlockRequest{
		PositionData: msg.MapBlockRequestPositionData{MinX: x - 10, MaxX: x + 10, MinY: y - 10, MaxY: y + 10},
	}, nil)
	for _, block := range reply.Data {
		names = append(names, block.Name)
	}
	return names
}

func tileOf(t *testing.T, m *member, cell atlas.Cell) image.Image {
	response, err := http.Get(fmt.Sprintf("%s/map-1-%d-%d-objects.jpg", m.URL, cell.X, cell.Y))
	verify.OK(t, err)
	defer response.Body.Close()
	tile, err := jpeg.Decode(response.Body)
	verify.OK(t, err)
	return tile
}

// difference is the mean over two pictures' pixels, from 0 to 1.
func difference(a, b image.Image) float64 {
	sum, size := 0.0, a.Bounds().Size()
	for i := range size.X * size.Y {
		red, _, blue, _ := a.At(i%size.X, i/size.X).RGBA()
		otherRed, _, otherBlue, _ := b.At(i%size.X, i/size.X).RGBA()
		sum += math.Abs(float64(red)-float64(otherRed)) + math.Abs(float64(blue)-float64(otherBlue))
	}
	return sum / 2 / 0xffff / float64(size.X*size.Y)
}

// introduce has two grids meet through a third, which then stops.
func introduce(t *testing.T) (first, third *member) {
	first, third = newMember(t, "First", 3000, 3000, 256), newMember(t, "Third Isle", 3003, 3001, 512)
	second := newMember(t, "Second", 3001, 3000, 256)
	first.join(second)
	third.join(second)
	first.awaitShown(2)
	second.Stop()
	first.awaitShown(1)
	return first, third
}

func TestAViewerReachesTheThirdGridAfterTheIntroducerHasStopped(t *testing.T) {
	t.Parallel()
	first, third := introduce(t)
	u := first.Join("Ann Ash")
	if names := mapAround(u, first.published.Cell); !slices.Equal(names, []string{"First", third.label()}) {
		t.Errorf("the map has %q", names)
	}
	if handle, err := u.FindRegion(u.Ctx(), "third isle"); err != nil || handle != uint64(third.published.Handle()) {
		t.Errorf("by name it is at %x, %v", handle, err)
	}
	if own, shared := tileOf(t, third, third.published.Cell), tileOf(t, first, third.published.Cell); difference(own, shared) > 0.03 {
		t.Errorf("the tile differs by %.3f from the third grid's own", difference(own, shared))
	}
	northEast := atlas.Cell{X: 3004, Y: 3002}
	u.Must(u.Teleport(u.Ctx(), uint64(northEast.Handle()), mgl32.Vec3{10, 20, 30}))
	if at := u.Self().Position; u.Region().Name() != "Third Isle" || at.Vec2().Sub(mgl32.Vec2{266, 276}).Len() > 1 {
		t.Errorf("Ann is in %s at %v", u.Region().Name(), at)
	}
	// The third grid's map leads back, and shows nothing that was not published.
	third.awaitShown(1)
	u.Must(u.Teleport(u.Ctx(), uint64(first.published.Handle()), mgl32.Vec3{128, 128, 30}))
	if u.Region().Name() != "First" {
		t.Errorf("Ann is in %s", u.Region().Name())
	}
	for _, metric := range []string{"neighbours", "radius_cells", "aware_entities", `bytes_total{direction="sent"}`, `handshakes_total{result="done"}`} {
		if first.Metric("skerry_solipsis_"+metric) == 0 {
			t.Errorf("%s is 0", metric)
		}
	}
}

func TestMetaverseReachesTheThirdGridByItsMap(t *testing.T) {
	metaverse.Need(t)
	t.Parallel()
	first, third := introduce(t)
	first.AddUser("Ann Ash")
	var voyage struct{ OnMap, Reached string }
	metaverse.Run(t, "voyage.ts", first.URL, first.published.Cell, &voyage)
	if voyage.OnMap != third.label() || voyage.Reached != "Third Isle" {
		t.Errorf("%+v", voyage)
	}
}

func TestAGridStartsAgainWithoutItsFirstContact(t *testing.T) {
	t.Parallel()
	first, third := introduce(t)
	first.Restart() // on other ports, so that it is not the third that finds it
	first.awaitShown(1)
	third.awaitShown(1)
}

func TestEachMachineOfAGridHasTheMapAndItsRegionsShowOnce(t *testing.T) {
	database := storetest.Postgres(t)
	t.Parallel()
	first, other := newMember(t, "First", 3000, 3000, 256, func(c *config.Config) { c.Database = database }), newMember(t, "Other", 3002, 3000, 256)
	second := &member{t: t, published: first.published, Grid: e2e.Start(t, func(c *config.Config) {
		c.Database, c.Public, c.Machine = database, first.URL, "127.0.0.1"
	})}
	first.join(other)
	first.awaitShown(1)
	second.awaitShown(1)
	other.await("neighbours", 2)
	other.await(`foreign_regions{state="unconfirmed"}`, 0)
	other.await("foreign_regions", 1)
	second.Stop()
	other.await("neighbours", 1)
	other.awaitShown(1)
}

func TestAGridThatHasNotOptedInCannotBeJoinedOrStoodInFor(t *testing.T) {
	g := e2e.Start(t)
	grid := hypergrid.Grid(g.URL + "/")
	if _, err := inquirer.Peer(t.Context(), grid); err == nil || !strings.Contains(err.Error(), "has put no region") {
		t.Error(err)
	}
	if _, err := inquirer.StandIn(t.Context(), hypergrid.Address{Grid: grid, Region: "Home"}); err == nil || !strings.Contains(err.Error(), "its own operator") {
		t.Error(err)
	}
}

func TestAViewerReachesOpenSimulatorThroughAnothersStandIn(t *testing.T) {
	address, _ := hypergrid.ParseAddress(strings.ToLower(e2e.OpenSims(t, 1)[0]))
	claim, err := inquirer.StandIn(t.Context(), address)
	verify.OK(t, err)
	home, helper := newMember(t, "First", claim.X-2, claim.Y, 256), newMember(t, "Second", claim.X-4, claim.Y, 256)
	home.join(helper)
	verify.OK(t, helper.store().StandIn(t.Context(), claim))
	home.awaitShown(2)

	// This viewer does not hold OpenSimulator to its rules.
	v, err := viewer.Login(e2e.Context(t), home.Options(home.AddUser("Ann Ash")))
	verify.OK(t, err)
	defer v.Close()
	u := &e2e.User{Viewer: v, T: t}
	if names := mapAround(u, claim.Cell); !slices.Contains(names, claim.Label()) {
		t.Errorf("the map has %q", names)
	}
	u.Must(u.Teleport(u.Ctx(), uint64(claim.Handle()), mgl32.Vec3{128, 128, 30}))
	if u.Region().Name() != claim.Name || u.Region().Handle != uint64(claim.Handle()) {
		t.Errorf("Ann is in %s", u.Region().Name())
	}
	if corner := tileOf(t, home, claim.Cell); difference(corner, image.NewUniform(corner.At(0, 0))) == 0 {
		t.Error("its tile is blank")
	}
	u.Must(u.Logout(u.Ctx()))
}
