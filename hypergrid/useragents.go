package hypergrid

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/netip"
	"path"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const errNoVisit = agent.Refusal("Your home grid knows of no such visit. Please log in again.")

func (s *Service) mountUserAgents(mux *route.Mux, calls *xmlrpc.Server) {
	mux.HandleFunc("POST /homeagent/", s.serveAgent(s.relay))
	mux.HandleFunc("POST /visit/{key}/arrived", s.authorised(s.takeArrival))
	mux.Handle("POST /visit/{key}/{$}", calls)
	calls.Handle("verify_agent", s.yesOrNo("unknown_key", s.verifyAgent))
	calls.Handle(stepVerifyIntroduction.label, s.yesOrNo("unknown_key", s.verifyIntroduction))
	calls.Handle("verify_client", s.yesOrNo("wrong_viewer", s.verifyClient))
	calls.Handle("logout_agent", s.yesOrNo("no_visit", s.logOutAbroad))
	calls.Handle("get_home_region", s.serveHome)
}

// services are the URLs that anyone may know.
func (s *Service) services() map[string]string {
	urls := map[string]string{}
	for _, name := range []string{
		wire.HomeService, wire.GatekeeperService, wire.AssetService, wire.InventoryService,
		wire.ProfileService, groupsService, wire.MessageService, wire.FriendsService,
	} {
		urls[name] = string(s.config.Grid)
	}
	return urls
}

// launch sends a resident to a gatekeeper, in an agent that holds nothing of another grid's making
// but where to stand and the caps path. From is the key of the visit that they are leaving, if any.
func (s *Service) launch(ctx context.Context, who agent.Session, wanted wire.Agent, to farRegion, from string) (visit, error) {
	v, err := s.visits.begin(ctx, who, to, from)
	if err != nil {
		return visit{}, err
	}
	a := agentOf(who)
	a.CapsPath, a.Position, a.Destination = wanted.CapsPath, wanted.Position, wire.DestinationOf(to.Region)
	a.ServiceKey, a.Flags, a.Services = v.serviceKey, viaLogin, s.services()
	// OpenSimulator keeps a path in an inventory URL, but takes an asset URL with one to be invalid.
	keyed := string(s.config.Grid) + "visit/" + v.key
	maps.Copy(a.Services, map[string]string{wire.InventoryService: keyed, wire.VisitService: keyed})

	verdict, err := s.send(ctx, stepAdmit, to.grid, "foreignagent", a)
	if err == nil && !verdict.UsesVisitKey {
		gatekeepers, _ := s.resolve(ctx, to.grid.hostname()) // it has just been reached
		err = s.visits.trustAddresses(ctx, v.key, append(gatekeepers, to.simulator.Addr()))
	}
	if err != nil {
		return visit{}, errors.Join(err, s.visits.end(context.WithoutCancel(ctx), v.key))
	}
	return v, nil
}

// relay sends a resident on from the grid that they are visiting. That grid shows that it is the
// one by the key in the service URLs, which OpenSimulator sends back as it got them.
func (s *Service) relay(ctx context.Context, a wire.Agent) error {
	from, err := s.visits.byKey(ctx, path.Base(a.Services[wire.InventoryService]))
	if errors.Is(err, errNoVisit) || err == nil && (from.who.ID != a.ID.UUID() || from.who.SessionID != a.SessionID.UUID()) {
		return s.refuse("no_visit", errNoVisit)
	} else if err != nil {
		return err
	}
	s.release(from.key) // they have plainly arrived there
	resident, err := s.config.Accounts.ByID(ctx, from.who.ID)
	if err != nil {
		return err
	} else if resident.Banned {
		return s.refuse("denied", agent.Refusal("Your account is banned from your home grid."))
	}
	from.who.Identity = resident.Identity
	grid, err := ParseGrid(a.Gatekeeper)
	if err != nil {
		return s.refuse("malformed", errMalformed)
	} else if grid.Host() == s.config.Grid.Host() {
		return s.receive(ctx, reception{from.who, a, from.journey})
	}
	to, err := s.region(ctx, grid, a.Region.UUID(), from.who.ID, s.config.Grid)
	if err == nil && from.stage == left {
		err = s.mayTryAgain(ctx, from)
	}
	if err != nil {
		return err
	}
	return s.sendOn(ctx, from, a, to)
}

// sendOn starts a hop, in place of any other that the same grid has started.
func (s *Service) sendOn(ctx context.Context, from visit, a wire.Agent, to farRegion) error {
	before, err := s.visits.all(ctx, "agent_id = $2", from.who.ID)
	if err != nil {
		return err
	}
	next, err := s.launch(ctx, from.who, a, to, from.key)
	for _, v := range before {
		givenUp := v.key != from.key && (v.stage == expected || from.stage == left)
		if givenUp && v.stop != next.stop { // or the new agent has taken its place
			s.withdraw(v)
		}
	}
	if err == nil {
		s.later("learn how a hop has ended", func(ctx context.Context) error { return s.watch(ctx, from, next) })
	}
	return err
}

func (s *Service) yesOrNo(refusal string, decide func(*http.Request, xmlrpc.Fields) error) xmlrpc.Method {
	return func(r *http.Request, call xmlrpc.Fields) any {
		if err := decide(r, call); err != nil {
			return refusalFields(s.refuse(refusal, err))
		}
		return xmlrpc.Fields{"result": "True"}
	}
}

func (s *Service) verifyAgent(r *http.Request, call xmlrpc.Fields) error {
	return s.visits.spendServiceKey(r.Context(), agent.ParseID(call["sessionID"]), call["token"], caller(r))
}

func (s *Service) verifyClient(r *http.Request, call xmlrpc.Fields) error {
	visits, err := s.visits.open(r.Context(), "session_id = $2", agent.ParseID(call["sessionID"]))
	if err != nil {
		return err
	}
	if viewer, _ := netip.ParseAddr(call["token"]); len(visits) == 0 || !s.isViewerOf(visits[0].who, viewer.Unmap()) {
		return agent.Refusal("You did not log in from that address.")
	}
	// This is the last that OpenSimulator says of an arrival. A Skerry reports it, with the key.
	if i := slices.IndexFunc(visits, func(v visit) bool { return v.stage == expected && v.byAddress }); i >= 0 {
		return commit(r.Context(), s.config.DB, knock(visits[i].key)...)
	}
	return nil
}

// isViewerOf allows for a viewer on the grid's own network, which others see at the grid's address.
func (s *Service) isViewerOf(who agent.Session, viewer netip.Addr) bool {
	beside := who.ClientIP.IsPrivate() || who.ClientIP.IsLoopback()
	return viewer.IsValid() && (viewer == who.ClientIP || beside && viewer == s.config.Gate().Simulator.Addr())
}

func (s *Service) takeArrival(w http.ResponseWriter, r *http.Request, visits []visit) error {
	err := s.visits.arrive(r.Context(), visits[0].key)
	if err == nil {
		reply(w, "text/plain", nil)
	}
	return err
}

// logOutAbroad believes only the grid that the resident is on, since earlier ones know the session too.
func (s *Service) logOutAbroad(r *http.Request, call xmlrpc.Fields) error {
	visits, err := s.visitsOf(r)
	if err != nil {
		return err
	}
	for _, v := range visits {
		if v.who.SessionID == agent.ParseID(call["sessionID"]) {
			return s.visits.end(r.Context(), v.key)
		}
	}
	return errNoVisit
}

// serveHome names a traveller's home to a grid on their journey. Anyone else gets the place where
// newcomers start: that tells nothing, and still leads home from a machine that is not known.
func (s *Service) serveHome(r *http.Request, call xmlrpc.Fields) any {
	ctx := r.Context()
	home, err := s.homeFor(r, agent.ParseID(call["userID"]), agent.ParseID(call["sessionID"]))
	var answer xmlrpc.Fields
	if err == nil {
		answer, err = s.describe(ctx, home.Region)
	}
	if err != nil {
		return refusalFields(err)
	}
	answer["position"], answer["lookAt"] = wire.Vector(home.Position).String(), wire.Vector(home.LookAt).String()
	return answer
}

// homeFor knows a Skerry by the session, and OpenSimulator, which sends none, by its address.
func (s *Service) homeFor(r *http.Request, resident, session uuid.UUID) (atlas.Spot, error) {
	visits, err := s.visits.all(r.Context(), "agent_id = $2", resident)
	if err != nil {
		return atlas.Spot{}, err
	}
	visited, err := s.CallerOf(r).Hosts(r.Context(), resident)
	if err != nil {
		return atlas.Spot{}, err
	}
	var who agent.Session // nobody, who has no home of their own
	if len(visits) > 0 && (visited != "" || visits[0].who.SessionID == session) {
		who = visits[0].who
	}
	home, err := s.config.Guide.Home(r.Context(), who)
	return home.Spot, err
}

// Evict ends a resident's login wherever it is. Another grid loses all that the visit let it do, and is
// asked to drop the avatar.
func (s *Service) Evict(ctx context.Context, resident uuid.UUID, reason string) error {
	evictErr := s.config.Regions.Evict(ctx, resident, reason)
	ended, err := s.visits.endAll(ctx, resident)
	for _, v := range ended {
		s.withdraw(v)
	}
	return errors.Join(evictErr, err)
}

// Locate returns the grid that a resident is visiting, or "".
func (s *Service) Locate(ctx context.Context, resident uuid.UUID) (Grid, error) {
	visits, err := s.visits.all(ctx, "agent_id = $2 AND stage = '"+present+"'", resident)
	if len(visits) == 0 {
		return "", err
	}
	return visits[0].grid, nil
}

// visitsOf returns the visits that a request speaks for: the one whose key it has, or else those to
// a grid that sends no key and is known to be at the caller's address.
func (s *Service) visitsOf(r *http.Request) ([]visit, error) {
	if fromScript(r) {
		return nil, nil
	}
	ctx, from := r.Context(), caller(r)
	visits, err := s.visits.open(ctx, "visit_key = $2", r.PathValue("key"))
	if err != nil || len(visits) > 0 && !visits[0].byAddress {
		return visits, err
	}
	known, err := s.visits.at(ctx, from)
	switch {
	case err != nil || len(visits) == 0:
		return known, err
	case hasKey(known, visits[0].key):
		return visits, nil
	}
	// Another machine of that grid, which will ask for the item's assets next.
	return visits, s.visits.trustAddresses(ctx, visits[0].key, []netip.Addr{from})
}

// authorised turns away whoever is not a grid that a resident is visiting.
func (s *Service) authorised(serve func(http.ResponseWriter, *http.Request, []visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		visits, err := s.visitsOf(r)
		if err == nil && r.PathValue("key") == "" && !fromScript(r) {
			visits, err = s.withGiving(r.Context(), visits, caller(r))
		}
		if err == nil && len(visits) == 0 {
			http.Error(w, explain(s.refuse("no_visit", errNoVisit)), http.StatusForbidden)
			return
		} else if err == nil {
			err = serve(w, r, visits)
		}
		if err != nil {
			http.Error(w, explain(err), statusOf(err))
		}
	}
}
