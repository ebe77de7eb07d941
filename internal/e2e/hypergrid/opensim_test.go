package hypergrid_test

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func lenient(t testing.TB, url, name string, start ...string) traveller {
	t.Helper()
	return traveller{e2e.Lenient(t, viewer.Options{LoginURL: url, Name: name, Start: strings.Join(start, "")})}
}

func TestOurResidentVisitsOpenSimulator(t *testing.T) {
	address, home := e2e.OpenSims(t, 1)[0], sandbox(t)
	home.AddUser("Ann Ash")
	ann, local, neighbour := lenient(t, home.URL, "Ann Ash"), lenient(t, e2e.GridURL(address), "Otto Open"), join(home, "Ned Near")
	k := ann.pack(neighbour)
	ann.GoTo(address)
	ann.showsOff(k, local, home.URL)
	souvenir := ann.craft(local.upload(uuid.Nil), uuid.Nil)
	ann.GoHome()
	neighbour.findsPicture(k.worn.picture, ann.ID)
	ann.Rez(souvenir.item, ann.beside())
	neighbour.findsPicture(souvenir.picture, uuid.Nil)
}

func TestOpenSimulatorsResidentVisitsUs(t *testing.T) {
	address, away := e2e.OpenSims(t, 1)[0], sandbox(t)
	olga, neighbour, local := lenient(t, e2e.GridURL(address), "Olga Open"), lenient(t, e2e.GridURL(address), "Otto Open"), join(away, "Lou Local")
	k := olga.pack(neighbour)
	olga.GoTo(e2e.AddressOf(away))
	olga.showsOff(k, local, e2e.GridURL(address))
	olga.dress() // needs her current outfit folder, which is outside her suitcase
	souvenir := olga.craft(local.upload(uuid.Nil), uuid.Nil)
	olga.Linger()
	olga.GoHome()
	away.Stop()
	neighbour.findsPicture(k.worn.picture, olga.ID)
	olga.Rez(souvenir.item, olga.beside())
	neighbour.findsPicture(souvenir.picture, uuid.Nil)
}

func TestOurResidentGoesByOpenSimulatorToAnotherSkerry(t *testing.T) {
	address, home, third := e2e.OpenSims(t, 1)[0], sandbox(t), sandbox(t)
	home.AddUser("Ann Ash")
	ann, local := lenient(t, home.URL, "Ann Ash"), join(third, "Lou Local")
	k := ann.pack(ann)
	ann.GoTo(address)
	ann.findsPicture(k.worn.picture, ann.ID)
	ann.GoTo(e2e.AddressOf(third))
	ann.showsOff(k, local, home.URL)
	ann.GoHome()
	ann.findsPicture(k.worn.picture, ann.ID)
}

func TestOpenSimulatorsResidentGoesFromSkerryToSkerry(t *testing.T) {
	address, second, third := e2e.OpenSims(t, 1)[0], sandbox(t), sandbox(t)
	olga, neighbour, local := lenient(t, e2e.GridURL(address), "Olga Open"), lenient(t, e2e.GridURL(address), "Otto Open"), join(third, "Lou Local")
	k := olga.pack(neighbour)
	olga.GoTo(e2e.AddressOf(second))
	olga.GoTo(e2e.AddressOf(third))
	olga.showsOff(k, local, e2e.GridURL(address))
	const calls = `skerry_hypergrid_step_seconds_count{result="done",step="call"`
	before := third.Metric(calls)
	olga.Must(olga.Logout(olga.Ctx()))
	neighbour.Eventually("her home is told", func() bool { return third.Metric(calls) > before })
}

func TestLoggingInStraightToOpenSimulator(t *testing.T) {
	address, home := e2e.OpenSims(t, 1)[0], sandbox(t)
	first := join(home, "Ann Ash")
	k := first.pack(first)
	first.Must(first.Logout(first.Ctx()))
	ann, local := lenient(t, home.URL, "Ann Ash", "uri:"+address+"&100&110&30"), lenient(t, e2e.GridURL(address), "Otto Open")
	ann.showsOff(k, local, home.URL)
	ann.Quit()
	local.Eventually("her home is told", func() bool { return visitsOf(t, home) == 0 })
}

// The second OpenSimulator has a region of 512 m, and the Skerry one of 768 m right beside it.
func TestLargeRegionsSideBySideWithOpenSimulator(t *testing.T) {
	address, home := e2e.OpenSims(t, 2)[1], e2e.Start(t)
	otto := lenient(t, e2e.GridURL(address), "Otto Open")
	far := atlas.Handle(otto.Region().Handle).Cell()
	wide := home.AddRegion("Wide", int(far.X)+2-int(home.Home.X), int(far.Y)-int(home.Home.Y), 768)
	home.AddUser("Ann Ash")
	ann := lenient(t, home.URL, "Ann Ash", "uri:Wide&300&300&90")
	for _, trip := range []struct {
		who     traveller
		address string
		handle  uint64
		size    uint32
	}{
		{ann, address, otto.Region().Handle, 512}, {otto, e2e.HostOf(home.URL) + ":Wide", uint64(wide.Handle()), 768},
		{ann, e2e.HostOf(home.URL) + ":Wide", uint64(wide.Handle()), 768}, {otto, address, otto.Region().Handle, 512},
	} {
		trip.who.Linger()
		handle, err := trip.who.FindRegion(trip.who.Ctx(), trip.address)
		trip.who.Must(err)
		trip.who.Must(trip.who.Teleport(trip.who.Ctx(), handle, mgl32.Vec3{400, 300, 90}))
		verify.Equal(t, "the region", trip.who.Region().Handle, trip.handle)
		verify.Equal(t, "its size", trip.who.Region().Size, trip.size)
		verify.Equal(t, "the position", trip.who.Self().Position.Vec2().ApproxEqualThreshold(mgl32.Vec2{400, 300}, 0.01), true)
	}
}

func TestOpenSimulatorSaysWhoHasArrivedAndDropsWhoLogsInAgain(t *testing.T) {
	address, home, second := e2e.OpenSims(t, 1)[0], e2e.Start(t), e2e.Start(t)
	account := home.AddUser("Ann Ash")
	ann, local := lenient(t, home.URL, "Ann Ash"), lenient(t, e2e.GridURL(address), "Otto Open")
	ann.GoTo(e2e.AddressOf(second))
	ann.GoTo(address)
	began := time.Now()
	e2e.Eventually(t, "the second grid's visit is over", func() bool { return visitsOf(t, home) == 1 })
	t.Logf("that took %v", time.Since(began))
	local.Sees(ann.ID, nil)
	home.Login(account)
	local.Loses(ann.ID)
}
