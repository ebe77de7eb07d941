// Package login answers a viewer's first two requests: what grid this is, and login_to_simulator.
// Credentials go in, an agent is placed, and a reply comes out.
package login

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// timeLimit is how long a login may take. Viewers wait for 90 s.
const timeLimit = 60 * time.Second

// An Evictor ends the session that an agent has, if any, and returns once it is saved and gone.
type Evictor interface {
	Evict(ctx context.Context, agentID uuid.UUID, reason string) error
}

// Config is what a Service works with.
type Config struct {
	GridName string
	Welcome  string
	// StartAbroad is the address of a region on another grid, for when this one has none.
	StartAbroad string
	BaseURL     string // the grid's public address, with no trailing slash
	Pages       Pages
	MapAddress  func(agent.Session) string

	Accounts    *account.Service
	Presence    *presence.Service
	Atlas       *atlas.Directory
	Inventory   Inventory
	Destination travel.Destination
	Evictor     Evictor
	Abroad      travel.Abroad
	Friends     func(ctx context.Context, resident uuid.UUID) ([]Friend, error)
}

// Service logs viewers in.
type Service struct {
	config  Config
	guesses guessLimiter
	agents  agentLocks
	results *prometheus.CounterVec
}

// NewService returns a service, which answers once it is mounted.
func NewService(config Config, registerer prometheus.Registerer) *Service {
	s := &Service{config: config}
	s.results = promauto.With(registerer).NewCounterVec(prometheus.CounterOpts{
		Name: "skerry_logins_total", Help: "Logins, by result.",
	}, []string{"result"})
	for _, result := range []string{succeeded, wrongCredentials, banned, throttled, refused, failed} {
		s.results.WithLabelValues(result)
	}
	return s
}

// Mount adds the grid's description to mux and the login to calls, which the caller serves at
// "POST /{$}".
func (s *Service) Mount(mux *route.Mux, calls *xmlrpc.Server) {
	mux.HandleFunc("GET /get_grid_info", s.serveGridInfo)
	calls.Handle("login_to_simulator", s.answer)
}

func (s *Service) answer(r *http.Request, request xmlrpc.Fields) any {
	ctx, cancel := context.WithTimeout(r.Context(), timeLimit)
	defer cancel()
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	reply, err := s.logIn(ctx, from.Addr().Unmap(), request)
	if err != nil {
		result, failure := explain(err)
		s.results.WithLabelValues(result).Inc()
		slog.Info("login refused", "from", from.Addr(), "result", result, "error", err)
		return failure
	}
	s.results.WithLabelValues(succeeded).Inc()
	return reply
}

func (s *Service) logIn(ctx context.Context, from netip.Addr, request xmlrpc.Fields) (*reply, error) {
	user, err := s.Authenticate(ctx, from, nameIn(request), account.ParseDigest(request["passwd"]))
	if err != nil {
		return nil, err
	}
	// Logins to one account take turns, so that the later one finds the earlier and replaces it.
	defer s.agents.lock(user.ID)()
	if err := s.config.Evictor.Evict(ctx, user.ID, "You have logged in from somewhere else."); err != nil {
		return nil, err
	}
	session := newSession(user.Identity, from)
	session.Viewer = agent.Viewer{Version: request["version"], Channel: request["channel"], MAC: request["mac"], ID0: request["id0"]}
	reply, err := s.newReply(ctx, session)
	if err != nil {
		return nil, err
	}
	if err := s.placeAnywhere(ctx, session, request["start"], reply); err != nil {
		return nil, errors.Join(err, s.config.Presence.End(context.WithoutCancel(ctx), session.SessionID))
	}
	// A change of password during this login found no session to end.
	if err := s.config.Accounts.Confirm(ctx, user); err != nil {
		return nil, errors.Join(err, s.config.Evictor.Evict(context.WithoutCancel(ctx), user.ID, newPasswordMessage))
	}
	return reply, nil
}

func nameIn(request xmlrpc.Fields) string {
	if request["first"] == "" {
		return request["username"]
	}
	return request["first"] + " " + request["last"]
}

// Guess runs the check of any password. Each account.ErrCredentials slows the address down, for
// logins too.
func (s *Service) Guess(ctx context.Context, from netip.Addr, check func() error) error {
	return s.guesses.try(ctx, from, check)
}

// Authenticate is the Guess of a resident's password, with their name as typed.
func (s *Service) Authenticate(ctx context.Context, from netip.Addr, name string, digest account.Digest) (user account.Account, err error) {
	name, _, _ = strings.Cut(name, "@") // viewers let people add the grid to their name
	first, last := account.SplitName(name)
	err = s.Guess(ctx, from, func() error {
		user, err = s.config.Accounts.Authenticate(ctx, first, last, digest)
		return err
	})
	return user, err
}

func newSession(who agent.Identity, from netip.Addr) agent.Session {
	return agent.Session{
		Identity: who, SessionID: uuid.New(), SecureSessionID: uuid.New(), ClientIP: from,
		CircuitCode: max(uuid.New().ID()>>1, 1), // unguessable, not 0, and within a signed 32-bit integer
	}
}
