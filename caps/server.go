// Package caps serves capabilities: the secret URLs through which a viewer uses one region over HTTP.
package caps

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
)

// OpenSimulator builds the seed URL of a region that it sends a traveller to from these two.
const (
	// Prefix is where the Server is mounted.
	Prefix     = "/CAPS/"
	seedSuffix = "0000"
)

const (
	eventQueueName = "EventQueueGet"
	seedName       = "Seed"
	uploaderName   = "Uploader"
)

// A Handler serves one capability to the holder of a grant.
type Handler func(w http.ResponseWriter, r *http.Request, g *Grant)

// A Server is the http.Handler for every capability of every agent.
type Server struct {
	offered map[string]Handler // written only before serving starts

	latency       *prometheus.HistogramVec
	refusals      *prometheus.CounterVec
	droppedEvents prometheus.Counter

	mu     sync.RWMutex
	seeds  map[string]*Grant
	grants map[string]*Grant
}

// NewServer offers the event queue alone.
func NewServer(registerer prometheus.Registerer) *Server {
	metrics := promauto.With(registerer)
	return &Server{
		offered: map[string]Handler{eventQueueName: pollEvents},
		seeds:   map[string]*Grant{},
		grants:  map[string]*Grant{},
		latency: metrics.NewHistogramVec(prometheus.HistogramOpts{
			Name: "skerry_capability_seconds", Help: "Time to answer a capability request; event polls are left out.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 9),
		}, []string{"capability"}),
		refusals: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "skerry_capability_refusals_total", Help: "Capability requests that were refused or that failed.",
		}, []string{"reason"}),
		droppedEvents: metrics.NewCounter(prometheus.CounterOpts{
			Name: "skerry_capability_events_dropped_total", Help: "Events dropped because a viewer did not collect them.",
		}),
	}
}

// Offer adds a capability. Call it before the server serves.
func (s *Server) Offer(name string, h Handler) { s.offered[name] = h }

// Names lists the capabilities, with the seed and the second step of uploads.
func (s *Server) Names() []string {
	return slices.AppendSeq([]string{seedName, uploaderName}, maps.Keys(s.offered))
}

// Offers reports whether a capability has been added.
func (s *Server) Offers(name string) bool { return s.offered[name] != nil }

// A Grant is one agent's capabilities in one region. It is safe for concurrent use.
type Grant struct {
	Agent  agent.Session
	Region uuid.UUID

	server      *Server
	baseURL     string
	seed, token string
	vouch       func(context.Context, netip.Addr) error // may be nil
	events      eventQueue
	uploads     uploaders
	renames     *rate.Limiter
	surveys     *rate.Limiter
	largeBodies chan struct{} // a slot for each large request body in memory
}

// Grant makes capabilities that last until Revoke. baseURL is how this viewer reaches the server.
func (s *Server) Grant(baseURL string, who agent.Session, region uuid.UUID) *Grant {
	return s.GrantWithSeed(baseURL, who, region, uuid.NewString(), nil)
}

// GrantWithSeed is Grant for a traveller whose seed was chosen by the region that they come
// from: its "caps path". A seed that is in use stays with its holder, and a new one is made.
// Since that region knows the seed, it answers only at addresses that vouch accepts.
func (s *Server) GrantWithSeed(baseURL string, who agent.Session, region uuid.UUID, seed string, vouch func(context.Context, netip.Addr) error) *Grant {
	g := &Grant{
		Agent: who, Region: region, server: s, baseURL: strings.TrimSuffix(baseURL, "/"),
		seed: seed + seedSuffix, vouch: vouch, token: rand.Text(), largeBodies: make(chan struct{}, maxLargeBodies),
		renames: rate.NewLimiter(rate.Every(renameInterval), renameBurst),
		surveys: rate.NewLimiter(rate.Every(surveyInterval), surveyBurst),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if holder := s.seeds[g.seed]; seed == "" || holder != nil && holder.Agent.SessionID != who.SessionID {
		g.seed = uuid.NewString() + seedSuffix
	}
	s.seeds[g.seed], s.grants[g.token] = g, g
	return g
}

// SeedURL is where the viewer asks for the other URLs.
func (g *Grant) SeedURL() string { return g.baseURL + Prefix + g.seed + "/" }

func (g *Grant) url(name string) string { return g.baseURL + Prefix + g.token + "/" + name }

// Revoke ends every URL of the grant. A poll that is waiting still gets the events posted before.
func (g *Grant) Revoke() {
	s := g.server
	s.mu.Lock()
	if s.seeds[g.seed] == g {
		delete(s.seeds, g.seed)
	}
	delete(s.grants, g.token)
	s.mu.Unlock()
	g.events.close()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g, name, handler := s.route(r.URL.Path)
	if g == nil || handler == nil || name == seedName && !g.answers(r) {
		s.refuse(w, http.StatusNotFound, "unknown", "No such capability.")
		return
	}
	started := time.Now()
	handler(w, r, g)
	if name != eventQueueName {
		s.latency.WithLabelValues(name).Observe(time.Since(started).Seconds())
	}
}

func (g *Grant) answers(r *http.Request) bool {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return g.vouch == nil || g.vouch(r.Context(), from.Addr().Unmap()) == nil
}

func (s *Server) route(path string) (g *Grant, name string, handler Handler) {
	secret, rest, _ := strings.Cut(strings.TrimPrefix(path, Prefix), "/")
	name, _, _ = strings.Cut(rest, "/")
	s.mu.RLock()
	defer s.mu.RUnlock()
	switch name {
	case "":
		return s.seeds[secret], seedName, serveSeed
	case uploaderName:
		return s.grants[secret], name, receiveUpload
	}
	return s.grants[secret], name, s.offered[name]
}

var serveSeed = valueHandler(maxRequest, func(_ context.Context, g *Grant, request llsd.Value) (llsd.Value, error) {
	urls := llsd.Map{}
	for _, wanted := range llsd.AsArray(request) {
		if name := llsd.AsString(wanted); g.server.Offers(name) {
			urls[name] = llsd.String(g.url(name))
		}
	}
	return urls, nil
})
