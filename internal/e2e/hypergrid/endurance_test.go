package hypergrid_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// A meddler spoils one of the calls that grids make to each other during a hop, whichever step it is.
type meddler struct {
	next http.RoundTripper
	log  *logbook

	mu     sync.Mutex
	left   int // calls until the one that is spoilt
	spoil  spoiling
	spoilt int
}

type spoiling func(*http.Request, http.RoundTripper) (*http.Response, error)

var (
	errInjected = errors.New("an injected failure")
	spoilings   = []spoiling{
		func(*http.Request, http.RoundTripper) (*http.Response, error) { return nil, errInjected },
		func(r *http.Request, _ http.RoundTripper) (*http.Response, error) { // it hangs
			<-r.Context().Done()
			return nil, r.Context().Err()
		},
		func(r *http.Request, call http.RoundTripper) (*http.Response, error) { // the answer is lost
			if answer, err := call.RoundTrip(r); err == nil {
				_, _ = io.Copy(io.Discard, answer.Body)
				_ = answer.Body.Close()
			}
			return nil, errInjected
		},
		func(r *http.Request, call http.RoundTripper) (*http.Response, error) { // it is late
			time.Sleep(3 * time.Second)
			return call.RoundTrip(r)
		},
	}
)

func (m *meddler) plan(call int, spoil spoiling) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.left, m.spoil = call, spoil
}

func (m *meddler) RoundTrip(r *http.Request) (*http.Response, error) {
	m.mu.Lock()
	m.left--
	due, spoil := m.left == 0, m.spoil
	if due {
		m.spoilt++
	}
	m.mu.Unlock()
	m.log.note("%s %s, spoilt: %t", r.Method, r.URL, due)
	if due {
		return spoil(r, m.next)
	}
	return m.next.RoundTrip(r)
}

// A voyage is one traveller's run of luck among three grids. The first is her home.
type voyage struct {
	traveller
	grids []*e2e.Grid
	dice  *rand.Rand
}

func setting(name, otherwise string) int {
	n, _ := strconv.Atoi(cmp.Or(os.Getenv(name), otherwise))
	return n
}

func TestHopsWithMishapsLeaveOneAvatar(t *testing.T) {
	hops := setting("SKERRY_TEST_HOPS", "40")
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		log := new(logbook)
		m := &meddler{next: home.Network.Transport(), log: log}
		home.Network.Intercept(t, m)
		outlastOutages := func(o *viewer.Options) {
			o.Patience, o.Wrap = time.Minute, func(s lludp.Socket) lludp.Socket { return loggedSocket{s, log} }
		}
		v := voyage{traveller{home.Login(home.Admin, outlastOutages)}, []*e2e.Grid{home, home.Another(), home.Another()}, rand.New(rand.NewPCG(4, 2))}
		hat, feather := v.Build(v.beside()), v.Build(v.beside().Add(mgl32.Vec3{0, 0, 1}))
		v.Link(hat, feather)
		v.Wear(v.Derez(e2e.Take, hat).ItemID, chest)
		packed := v.upload(v.suitcase())
		home.Network.SetConditions(memnet.Conditions{Loss: float64(setting("SKERRY_TEST_LOSS", "5")) / 100, Delay: 20 * time.Millisecond, Jitter: 30 * time.Millisecond})
		var left []*viewer.Region
		defer func() {
			if t.Failed() {
				t.Logf("the last hops:\n%v", log)
			}
		}()
		for i := range hops {
			const callsInAHop = 14
			log.turnPage()
			roll, calm := v.dice.IntN(10), func() {}
			switch {
			case roll < 4:
				m.plan(1+v.dice.IntN(callsInAHop), spoilings[v.dice.IntN(len(spoilings))])
			case roll == 4:
				calm = v.cancelSoon()
			case roll == 5:
				calm = v.outage(left)
			}
			from := v.Region()
			log.note("hop %d, of the kind %d, from %v", i, roll, from.Addr)
			err := v.hop()
			log.note("it has ended: %v", err)
			if calm(); err == nil {
				left = append(left, from)
			} else if _, told := errors.AsType[viewer.TeleportError](err); !told || roll > 5 {
				t.Fatalf("hop %d, of the kind %d: %v", i, roll, err)
			}
			m.plan(0, nil)
			if v.settles(packed); t.Failed() || len(v.Violations()) > 0 {
				t.Fatalf("after hop %d, of the kind %d: %v", i, roll, err)
			}
		}
		t.Logf("%d of %d hops arrived, and %d calls were spoilt", len(left), hops, m.spoilt)
		v.Must(v.Logout(v.Ctx()))
		time.Sleep(3 * time.Minute)
		v.leftNothing()
	})
}

func (v voyage) here() int {
	return slices.IndexFunc(v.grids, func(g *e2e.Grid) bool { return uint64(g.Home.Handle()) == v.Region().Handle })
}

// hop outwaits every limit of a teleport.
func (v voyage) hop() error {
	to := v.grids[(v.here()+1+v.dice.IntN(len(v.grids)-1))%len(v.grids)]
	handle, err := v.FindRegion(v.Ctx(), e2e.AddressOf(to))
	if err != nil {
		return viewer.TeleportError(err.Error())
	}
	ctx, cancel := context.WithTimeout(v.T.Context(), 3*time.Minute)
	defer cancel()
	return v.Teleport(ctx, handle, mgl32.Vec3{124, 130, 30})
}

func (v voyage) cancelSoon() (wait func()) {
	time.AfterFunc(time.Duration(v.dice.IntN(300))*time.Millisecond, func() { v.Send(&msg.TeleportCancel{}) })
	return func() { time.Sleep(5 * time.Second) } // a lost cancel must not meet the next teleport
}

// outage cuts the viewer off from all regions but its own, in one direction or both, for up to 35 s. It
// starts once the viewer has forgotten the grids that it has left, whose old objects it would otherwise keep.
func (v voyage) outage(left []*viewer.Region) (wait func()) {
	v.Eventually("the grids that were left are forgotten", func() bool {
		return !slices.ContainsFunc(v.Regions(), func(r *viewer.Region) bool { return r != v.Region() && slices.Contains(left, r) })
	})
	network, own, viewerAddr := v.grids[0].Network, v.Region().Addr, netip.AddrPort{}
	directions, over := 1+v.dice.IntN(3), make(chan struct{})
	network.SetFilter(func(from, to netip.AddrPort, _ []byte) bool {
		if from == own {
			viewerAddr = to
		} else if to == own {
			viewerAddr = from
		}
		return from != own && to != own && (from == viewerAddr && directions&1 != 0 || to == viewerAddr && directions&2 != 0)
	})
	time.AfterFunc(time.Duration(v.dice.IntN(35_000))*time.Millisecond, func() {
		network.SetFilter(nil)
		close(over)
	})
	return func() { <-over }
}

// settles waits for one avatar, whole, on the grid that the viewer shows, which alone has the suitcase.
func (v voyage) settles(packed picture) {
	v.T.Helper()
	v.Eventually("the viewer and the grids agree on one avatar", func() bool { return slices.Equal(v.holders(), []int{v.here()}) })
	v.Eventually("the hat is on, and whole", func() bool {
		prims, self := v.Region().Prims(), v.Self()
		root := slices.IndexFunc(prims, func(o viewer.Object) bool { return o.ParentID == self.ID })
		return len(prims) == 2 && root >= 0 && prims[1-root].ParentID == prims[root].ID
	})
	home, here := v.grids[0], v.grids[v.here()]
	v.Eventually("only her grid has a visit that is under way", func() bool {
		return rows(v.T, home, "visits WHERE stage = 'present' AND gatekeeper <> $1", here.URL+"/") == 0
	})
	v.Eventually("her suitcase is open", func() bool { return rows(v.T, here, "inventory_items WHERE id = $1", packed.item) == 1 })
}

func (v voyage) holders() (grids []int) {
	for i, g := range v.grids {
		if hub := g.Host.Awake(g.Home.ID); hub != nil {
			if here, _ := region.Ask(v.T.Context(), hub.Region(), func(tx *region.Tx) (bool, error) { return tx.Avatar(v.ID) != nil, nil }); here {
				grids = append(grids, i)
			}
		}
	}
	return grids
}

func (v voyage) leftNothing() {
	verify.Equal(v.T, "visits", visitsOf(v.T, v.grids[0]), 0)
	for i, g := range v.grids {
		for _, gauge := range []string{"skerry_avatars", "skerry_udp_circuits", "skerry_udp_queued_bytes", "skerry_regions_awake", "skerry_hypergrid_visitors"} {
			verify.Equal(v.T, gauge, g.Metric(gauge), 0)
		}
		verify.Equal(v.T, "people who seem online", rows(v.T, g, "presence"), 0)
		if i > 0 {
			verify.Equal(v.T, "her items abroad", rows(v.T, g, "inventory_items WHERE owner_id = $1", v.ID), 0)
		}
	}
}
