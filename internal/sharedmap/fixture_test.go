package sharedmap

import (
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/transport"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

var onLoopback = outbound.Guard{}.ForGrids("127.0.0.1")

func newInquirer(guard outbound.Guard) Inquirer {
	return NewInquirer(hypergrid.NewClient(guard, nil), guard)
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for began, poll := time.Now(), time.Tick(50*time.Millisecond); !condition(); <-poll {
		if time.Since(began) > 2*time.Minute {
			t.Fatal("waited in vain until " + what)
		}
	}
}

// A gatekeeper has one red region. Without a roster it is like that of an OpenSimulator which
// links every name to its default region.
type gatekeeper struct {
	Claim
	roster   atomic.Pointer[roster]
	isDown   atomic.Bool
	noTile   atomic.Bool
	requests atomic.Int32
}

func newGatekeeper(t *testing.T, name string, x, y uint32) *gatekeeper {
	g := &gatekeeper{Claim: Claim{Name: name, Cell: atlas.Cell{X: x, Y: y}, Size: 256}}
	mux, calls, id := http.NewServeMux(), xmlrpc.NewServer(nil), uuid.New()
	region := atlas.Region{ID: id, Name: name, Cell: g.Cell, Size: g.Size}
	calls.Handle("link_region", func(_ *http.Request, asked xmlrpc.Fields) any {
		link := wire.Link{Region: region, Gatekeeper: string(g.Gatekeeper), ImageURL: string(g.Gatekeeper) + "tile"}
		link.Name = asked["region_name"]
		return link.Fields()
	})
	calls.Handle("get_region", func(*http.Request, xmlrpc.Fields) any {
		return wire.Region{Region: region, Host: "127.0.0.1", Port: 1, ServerURL: string(g.Gatekeeper)}.Fields()
	})
	mux.Handle("POST /{$}", calls)
	mux.HandleFunc("GET /tile", func(w http.ResponseWriter, r *http.Request) {
		if g.noTile.Load() {
			http.NotFound(w, r)
			return
		}
		tile := image.NewRGBA(image.Rect(0, 0, 512, 512))
		draw.Draw(tile, tile.Rect, image.NewUniform(color.RGBA{255, 0, 0, 255}), image.Point{}, draw.Src)
		_ = jpeg.Encode(w, tile, nil)
	})
	mux.HandleFunc("GET "+RosterPath, func(w http.ResponseWriter, r *http.Request) {
		if g.roster.Load() == nil {
			http.NotFound(w, r)
		} else {
			_ = json.NewEncoder(w).Encode(g.roster.Load())
		}
	})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.requests.Add(1); g.isDown.Load() {
			http.Error(w, "down", http.StatusBadGateway)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
	g.Gatekeeper = hypergrid.Grid("http://" + server.Listener.Addr().String() + "/")
	server.Start()
	t.Cleanup(server.Close)
	return g
}

func (g *gatekeeper) vouchFor(node solipsis.Fingerprint, since int64) {
	g.roster.Store(&roster{Nodes: []string{node.String()}, Regions: []rosterEntry{{g.Name, g.X, g.Y, g.Size, since}}})
}

// A site is a running service whose region Home, at 1000,1000, is published.
type site struct {
	*Service
	t     *testing.T
	store Store
	home  atlas.Region
	stop  func()
}

func newSite(t *testing.T) *site {
	db := storetest.Open(t)
	s, regions := &site{t: t, store: Store{db}}, atlas.NewDirectory(db)
	var err error
	s.home, err = regions.Add(t.Context(), atlas.Region{Name: "Home", Cell: atlas.Cell{X: 1000, Y: 1000}})
	verify.OK(t, err)
	verify.OK(t, s.store.Publish(t.Context(), s.home.ID))
	s.start(Config{
		Store: s.store, Atlas: regions, Rules: hypergrid.Rules{DB: db}, Gatekeeper: "http://127.0.0.1:1/", Machine: "http://127.0.0.1:1", Listen: netip.MustParseAddrPort("127.0.0.1:0"),
		Guard: onLoopback, Inquirer: newInquirer(onLoopback),
	})
	return s
}

func (s *site) start(config Config) {
	s.Service = NewService(config)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	s.stop = func() { cancel(); running.Wait() }
	s.t.Cleanup(s.stop)
	eventually(s.t, "the port is open", func() bool { return s.roster.Load().Peer != "" })
}

func (s *site) entries() []netip.AddrPort {
	return []netip.AddrPort{netip.MustParseAddrPort(s.roster.Load().Peer)}
}

func (s *site) stranger() *transport.Node {
	node, _, err := Visit(netip.AddrPort{}, nil, outbound.Guard{})
	verify.OK(s.t, err)
	s.t.Cleanup(func() { _ = node.Close() })
	return node
}

func (s *site) hears(node *transport.Node, c Claim) *transport.Member {
	member, err := node.Add(solipsis.Config{Position: PositionOf(c.Cell), Card: c.Card()}, nil)
	verify.OK(s.t, err)
	member.Join(s.entries()...)
	return member
}

// awaitSighting waits for a claim to have a problem with these words, or none.
func (s *site) awaitSighting(c Claim, problem string) {
	s.t.Helper()
	eventually(s.t, c.Name+" is seen with the problem "+problem, func() bool {
		sightings, err := s.store.Sightings(s.t.Context())
		verify.OK(s.t, err)
		return slices.ContainsFunc(sightings, func(seen Sighting) bool {
			return seen.Claim == c && strings.Contains(seen.Problem, problem) && (problem == "") == (seen.Problem == "")
		})
	})
}

func (s *site) shownAt(cell atlas.Cell) string {
	r, _ := s.At(cell)
	return r.Name
}
