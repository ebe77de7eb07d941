// Package hypergrid joins a grid to others, on the wire that OpenSimulator speaks. It is the
// gatekeeper by which visitors come, the user agents service by which residents go, and the asset
// and inventory services that follow them both.
package hypergrid

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"strconv"
	"sync"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/bounded"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/region/prim"
)

// Regions are this grid's own.
type Regions interface {
	// Receive is Expect for an agent who comes from another grid, on the port that Config names.
	Receive(ctx context.Context, arrival travel.Arrival, capsPath string, escort travel.Escort) (travel.Ticket, error)
	Evict(ctx context.Context, agentID uuid.UUID, reason string) error
}

// An Outfit is what a resident's home has stored of how they look.
type Outfit struct {
	Appearance  agent.Appearance
	Attachments []*prim.Object
}

// Config is what a Service works with.
type Config struct {
	Grid Grid
	// Gate says where this machine takes those who come from other grids.
	Gate  func() Gate
	Guard outbound.Guard
	// Withheld are the types of asset that never leave.
	Withheld []asset.Type

	DB       *store.DB
	Cluster  *cluster.Cluster
	Accounts *account.Service
	Presence *presence.Service
	Atlas    *atlas.Directory
	Assets   *asset.Store
	Profiles *profile.Service
	Groups   *group.Service
	Regions  Regions
	Guide    *travel.Guide
	Outfit   func(ctx context.Context, resident uuid.UUID) (Outfit, error)
	// Alert shows someone a message, and reports false if they are not on this machine.
	Alert func(agentID uuid.UUID, text string) bool
}

// A Service is safe for concurrent use.
type Service struct {
	*Client
	config Config
	rules  Rules
	visits visits

	stays       stays
	exposures   exposures
	freight     freight
	callbacks   sync.Map // the context.CancelCauseFunc of each hand-over, by its secret
	fetches     sync.Map // a channel for each head start under way, by the key of its visit
	machines    machines
	directories directories
	// admitting has a slot for each agent that is being verified.
	admitting chan struct{}
	refusals  *prometheus.CounterVec

	life    context.Context
	endLife context.CancelFunc
	closing chan struct{} // closed before life ends, for work that only waits
	work    errands
}

// New returns a service, which answers once it is mounted.
func New(config Config, registerer prometheus.Registerer) *Service {
	s := &Service{
		Client: NewClient(config.Guard, registerer), config: config, rules: Rules{config.DB}, visits: visits{config.DB},
		admitting: make(chan struct{}, maxAdmitting), closing: make(chan struct{}),
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.defineMethods(config.Cluster)
	metrics := promauto.With(registerer)
	s.refusals = metrics.NewCounterVec(prometheus.CounterOpts{
		Name: "skerry_hypergrid_refusals_total", Help: "Other grids' requests that were refused, by reason.",
	}, []string{"reason"})
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "skerry_hypergrid_visitors", Help: "People of other grids who are here or on their way."},
		func() float64 { return float64(len(s.stays.visitors())) })
	return s
}

// Mount adds the services to mux, and their calls to the server that answers "POST /{$}".
func (s *Service) Mount(mux *route.Mux, calls *xmlrpc.Server) {
	s.mountGatekeeper(mux, calls)
	s.mountUserAgents(mux, calls)
	s.mountPeople(calls)
	mux.HandleFunc("DELETE /release/{secret}", s.takeCallback)
	for _, prefix := range []string{"", "/visit/{key}"} {
		mux.HandleFunc("GET "+prefix+"/assets/{id}", s.orPublicPicture(s.authorised(s.serveAsset)))
		mux.HandleFunc("POST "+prefix+"/assets/{$}", s.authorised(s.takeAsset))
		mux.HandleFunc("POST "+prefix+"/get_assets_exist", s.authorised(s.serveAssetsExist))
		mux.HandleFunc("POST "+prefix+"/xinventory", s.authorised(s.serveSuitcase))
	}
	mux.List("xinventory", maps.Keys(suitcaseReads))
	mux.List("xinventory", maps.Keys(suitcaseWrites))
	mux.List("profile", maps.Keys(profileReads))
}

// Close gives the last words to visitors' homes until ctx ends, and stops. The regions have closed.
func (s *Service) Close(ctx context.Context) {
	defer context.AfterFunc(ctx, s.endLife)()
	close(s.closing)
	for _, st := range s.stays.visitors() { // whose avatars are on other machines
		st.end(false)
	}
	s.work.finish()
	s.endLife()
	s.http.CloseIdleConnections()
}

// later runs work that nobody waits for.
func (s *Service) later(what string, work func(context.Context) error) {
	s.work.start(func() {
		if err := work(s.life); err != nil && s.life.Err() == nil {
			slog.Info("could not "+what, "error", err)
		}
	})
}

// errands is a WaitGroup to which work may be added at any time. What comes after the end is not waited for.
type errands struct {
	mu       sync.Mutex
	finished bool
	running  contain.Group
}

func (e *errands) start(work func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.finished {
		contain.Go(work)
	} else {
		e.running.Go(work)
	}
}

func (e *errands) finish() {
	e.mu.Lock()
	e.finished = true
	e.mu.Unlock()
	e.running.Wait()
}

// refuse counts a refusal and returns it.
func (s *Service) refuse(reason string, err error) error {
	s.refusals.WithLabelValues(reason).Inc()
	return err
}

func caller(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return from.Addr().Unmap()
}

// maxValues bounds a request in JSON. A dressed avatar has hundreds.
const maxValues = 1 << 15

// unpacked returns a body that may be compressed, and is at most limit bytes either way.
func unpacked(w http.ResponseWriter, r *http.Request, limit int64) (body io.ReadCloser, err error) {
	body = http.MaxBytesReader(w, r.Body, limit)
	if r.Header.Get("X-Content-Encoding") == "gzip" || r.Header.Get("Content-Encoding") == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return nil, err
		}
	}
	return http.MaxBytesReader(w, body, limit), nil
}

func readJSON[T any](w http.ResponseWriter, r *http.Request, limit int64) (value T, err error) {
	body, err := unpacked(w, r, limit)
	if err == nil {
		err = json.NewDecoder(bounded.JSON(body, maxValues)).Decode(&value)
	}
	return value, err
}

func reply(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body))) // OpenSimulator reads nothing without it
	_, _ = w.Write(body)                                      // a caller who has gone needs no answer
}

func replyJSON[T any](w http.ResponseWriter, value T) {
	body, _ := json.Marshal(value) // the wire's types hold only finite numbers
	reply(w, "application/json", body)
}

// explain gives the words for another grid to pass on. The server's own failures are logged.
func explain(err error) string {
	text, refused := agent.Explain(err)
	if !refused && !errors.Is(err, context.Canceled) { // as when the caller has gone
		slog.Error("another grid's request failed", "error", err)
	}
	return text
}
