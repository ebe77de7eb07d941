package scripts_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var (
	lossy = memnet.Conditions{Loss: 0.03, Delay: 20 * time.Millisecond, Jitter: 20 * time.Millisecond}
	// nothingLeft are the metrics that are 0 once everyone has gone.
	nothingLeft = []string{"skerry_avatars", "skerry_udp_circuits", "skerry_udp_queued_bytes", "skerry_regions_awake", "skerry_store_errors_total"}
)

// SKERRY_SOAK_CLIENTS=100 is the full size. The clock is fake, and a goroutine that is left fails the test.
func TestHalfAnHourOfBuildingTravellingAndReloggingLeavesNothingBehind(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.Network.SetConditions(lossy)
		newTown(t, g, 3).liveFor(30 * time.Minute)
		time.Sleep(5 * time.Minute)
		for _, gauge := range nothingLeft {
			verify.Equal(t, gauge, g.Metric(gauge), 0)
		}
		g.PassesCheck()
	})
}

// The server is weighed at rest after a short round, which starts what it starts only once, and again
// after the long one.
func TestAServerEndsALongRunAsLightAsAShortOne(t *testing.T) {
	minutes, _ := strconv.Atoi(os.Getenv("SKERRY_SOAK_MINUTES"))
	if minutes == 0 {
		t.Skip("takes real time: set SKERRY_SOAK_MINUTES")
	}
	g := e2e.Start(t, inDataFolder)
	people := newTown(t, g, 100)
	g.Stop()
	server := servertest.StartProcess(t, g.Dir)
	t.Log("its metrics and profiles are at", server.MetricsURL)
	for n := range people.residents {
		link := memnet.NewLink(uint64(n))
		link.SetConditions(lossy)
		people.residents[n].LoginURL, people.residents[n].Wrap = server.URL, link.Wrap
	}
	round := func(length time.Duration) weight {
		var living sync.WaitGroup
		living.Go(func() { people.liveFor(length) })
		for range length / time.Minute {
			time.Sleep(time.Minute)
			t.Logf("%.0f avatars: %+v", server.Metric("skerry_avatars"), weigh(server))
		}
		living.Wait()
		awaitRest(t, server)
		atRest := weigh(server)
		t.Logf("at rest after %.0f logins: %+v", server.Metric("skerry_logins_total"), atRest)
		return atRest
	}
	before, after := round(time.Minute), round(time.Duration(minutes)*time.Minute)
	// The sockets' buffers keep the size of their busiest moment, 16 times 512 KiB at most, and the
	// allocator rounds each cached asset up by as much as an eighth.
	spareHeapKiB := 16*512 + after.cacheKiB/8
	const spareFiles = 2 * 3 // of the database's further readers, which are opened when first needed
	if after.heapKiB > before.heapKiB+spareHeapKiB || after.goroutines > before.goroutines || after.files > before.files+spareFiles {
		t.Errorf("the server has grown:\n%s\n%s", server.Monitor("/debug/pprof/goroutine?debug=1"), server.Monitor("/debug/pprof/heap?debug=1"))
	}
	t.Logf("the server's log:\n%s", server.Log())
	server.Kill()
	g.Restart()
	g.PassesCheck()
}

// A weight has the heap without the cache of assets, which fills up to its limit.
type weight struct{ heapKiB, cacheKiB, residentKiB, goroutines, files int }

// weigh takes the least of a few readings, so that what passes is not counted.
func weigh(server *servertest.Process) weight {
	least := func(metric string) int {
		return int(min(server.Metric(metric), server.Metric(metric), server.Metric(metric)))
	}
	for range 2 { // pools are emptied by the second collection
		server.Monitor("/debug/pprof/heap?gc=1")
	}
	cache := least("skerry_asset_cache_bytes") >> 10
	return weight{
		heapKiB: least("go_memstats_heap_alloc_bytes")>>10 - cache, cacheKiB: cache, residentKiB: least("process_resident_memory_bytes") >> 10,
		goroutines: least("go_goroutines"), files: least("process_open_fds"),
	}
}

// awaitRest waits until those who crashed have timed out, and the regions sleep.
func awaitRest(t *testing.T, server *servertest.Process) {
	deadline := time.Now().Add(5 * time.Minute)
	for _, gauge := range nothingLeft {
		for server.Metric(gauge) > 0 && time.Now().Before(deadline) {
			time.Sleep(time.Second)
		}
		verify.Equal(t, gauge, server.Metric(gauge), 0)
	}
}

// A town is three regions, and residents who may build in all of them.
type town struct {
	t         *testing.T
	regions   []atlas.Region
	residents []viewer.Options
}

func newTown(t *testing.T, g *e2e.Grid, usualClients int) town {
	clients, _ := strconv.Atoi(os.Getenv("SKERRY_SOAK_CLIENTS"))
	w := town{t: t, regions: []atlas.Region{g.Home, g.AddRegion("East", 1, 0, 256), g.AddRegion("Far", 9, 9, 512)}}
	for n := range cmp.Or(clients, usualClients) {
		builder, err := g.Grid.Grid.Accounts.Create(t.Context(),
			account.Application{First: "Builder", Last: fmt.Sprint("N", n), Password: servertest.Password, Admin: true})
		if err != nil {
			t.Fatal(err)
		}
		w.residents = append(w.residents, g.Options(builder))
	}
	return w
}

func (w town) liveFor(length time.Duration) {
	var people sync.WaitGroup
	for n, who := range w.residents {
		people.Go(func() { w.live(who, time.Now().Add(length), rand.New(rand.NewPCG(uint64(n), uint64(length)))) })
	}
	people.Wait()
}

func (w town) live(who viewer.Options, end time.Time, dice *rand.Rand) {
	const toy = `default { state_entry() { llSetTimerEvent(5); } timer() { llSetText((string)llGetTime(), <1, 1, 1>, 1); } }`
	somewhere := func() mgl32.Vec3 { return mgl32.Vec3{50 + 150*dice.Float32(), 50 + 150*dice.Float32(), 0} }
	dawdle := func() { time.Sleep(min(time.Duration(dice.IntN(60))*time.Second, time.Until(end))) }
	stay := &scope{TB: w.t}
	defer stay.end() // after a failure
	for dawdle(); time.Now().Before(end); {
		u := scripter{e2e.Login(stay, who)}
		for stops := 0; stops < 5 && time.Now().Before(end); stops++ {
			u.Must(u.Teleport(u.Ctx(), uint64(w.regions[dice.IntN(len(w.regions))].Handle()), somewhere()))
			time.Sleep(10 * time.Second) // so that what arrives with the avatar is not taken for what it builds
			switch made := u.take(u.run(toy)); dice.IntN(2) {
			case 0:
				u.Wear(made.id, chest)
			default:
				u.Derez(e2e.Take, u.Rez(made.id, u.beside()))
			}
			dawdle()
		}
		if dice.IntN(4) == 0 {
			u.Close() // as in a crash
		} else {
			u.Must(u.Logout(u.Ctx()))
		}
		stay.end()
	}
}

// A scope cleans up before its test ends, which would otherwise hold every viewer that has logged out.
type scope struct {
	testing.TB
	cleanups []func()
}

func (s *scope) Cleanup(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *scope) end() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	s.cleanups = nil
}
