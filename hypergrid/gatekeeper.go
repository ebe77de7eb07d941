package hypergrid

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/bounded"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const (
	maxAgent = 1 << 20 // bytes; OpenSimulator's are under 20 KB
	// maxAdmitting bounds the calls that strangers can have this grid make at once.
	maxAdmitting = 128

	errMalformed = agent.Refusal("The agent cannot be read.")
	errTooLarge  = agent.Refusal("The agent is too large.")
	errNoRegion  = agent.Refusal("This grid has no such region.")
)

var (
	capsPathForm = regexp.MustCompile(`^[0-9A-Za-z-]{16,64}$`)
)

// isNamePart keeps out what would end a name tag or a universal identifier, or pose as a grid.
func isNamePart(text string) bool {
	const longest = 64 // letters
	unfit := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(" @;", r) }
	return text != "" && utf8.RuneCountInString(text) <= longest && !strings.ContainsFunc(text, unfit)
}

func (s *Service) mountGatekeeper(mux *route.Mux, calls *xmlrpc.Server) {
	calls.Handle("link_region", s.serveLink)
	calls.Handle("get_region", s.serveRegion)
	mux.HandleFunc("POST /foreignagent/", s.serveAgent(s.admit))
	mux.HandleFunc("POST /agent/", s.serveAgent(func(context.Context, wire.Agent) error {
		return s.refuse("past_gatekeeper", agent.Refusal("Agents enter this grid only through its gatekeeper."))
	}))
	mux.HandleFunc("QUERYACCESS /agent/{agent}/{region}/", s.serveAccess)
	mux.HandleFunc("PUT /agent/{agent}/", s.takeUpdate)
	mux.HandleFunc("DELETE /agent/{agent}/", s.takeRecall)
	mux.HandleFunc("POST /friends", s.serveWhereabouts)
}

func refusalFields(err error) xmlrpc.Fields {
	if errors.Is(err, atlas.ErrNotFound) {
		err = errNoRegion
	}
	return xmlrpc.Fields{"result": "False", "message": explain(err)}
}

func (s *Service) serveLink(r *http.Request, call xmlrpc.Fields) any {
	region, err := s.regionNamed(r.Context(), call["region_name"])
	if err != nil {
		return refusalFields(err)
	}
	tile := fmt.Sprintf("%smap-region-%s.jpg", s.config.Grid, region.ID)
	return wire.Link{Region: region, Gatekeeper: string(s.config.Grid), ImageURL: tile}.Fields()
}

func (s *Service) regionNamed(ctx context.Context, name string) (atlas.Region, error) {
	if strings.TrimSpace(name) == "" {
		return s.config.Atlas.Default(ctx)
	}
	return s.config.Atlas.ByName(ctx, name)
}

func (s *Service) serveRegion(r *http.Request, call xmlrpc.Fields) any {
	answer, err := s.describe(r.Context(), agent.ParseID(call["region_uuid"]))
	if err != nil {
		return refusalFields(err)
	}
	return answer
}

func (s *Service) describe(ctx context.Context, id uuid.UUID) (xmlrpc.Fields, error) {
	region, err := s.config.Atlas.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	gate, err := s.gateOf(ctx, id)
	_, portText, _ := net.SplitHostPort(gate.URL.Host())
	port, _ := strconv.ParseUint(portText, 10, 16) // a Grid always has one
	return wire.Region{
		Region: region, Host: gate.Simulator.Addr().String(), Port: gate.Simulator.Port(), HTTPPort: uint16(port), ServerURL: string(gate.URL),
		StartsLateScripts: true,
	}.Fields(), err
}

// serveAccess settles the protocol's version. It promises nothing, and so tells strangers nothing
// of the rules: those are applied to an agent that has been verified.
func (s *Service) serveAccess(w http.ResponseWriter, r *http.Request) {
	query, err := readJSON[wire.AccessQuery](w, r, maxAgent)
	answer := wire.Access{Verdict: wire.Verdict{Success: err == nil && query.Writes > 0}}
	answer.Outbound, answer.Inbound = min(query.Writes, wire.Version), min(query.Reads, wire.Version)
	if !answer.Success {
		answer.Reason = "This grid needs OpenSimulator 0.9 or later at the other end."
	}
	replyJSON(w, answer)
}

func (s *Service) serveAgent(decide func(context.Context, wire.Agent) error) http.HandlerFunc {
	return answerAgent(func(why error) error { return s.refuse("malformed", why) }, decide)
}

// unreadable says why an agent or its update is not taken. The error, which may be nil, is the decoder's.
func unreadable(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); large || errors.Is(err, bounded.ErrValues) {
		return errTooLarge
	}
	return errMalformed
}

func answerAgent(refuse func(why error) error, decide func(context.Context, wire.Agent) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a, err := readJSON[wire.Agent](w, r, maxAgent)
		if err != nil || !capsPathForm.MatchString(a.CapsPath) || a.ID == (wire.ID{}) || a.SessionID == (wire.ID{}) {
			err = refuse(unreadable(err))
		} else {
			err = decide(r.Context(), a)
		}
		verdict := wire.Verdict{Success: true, UsesVisitKey: true}
		if err != nil {
			verdict = wire.Verdict{Reason: explain(err)}
		}
		replyJSON(w, verdict)
	}
}

// admit is the only way in for someone of another grid. Nothing is stored until their home has
// vouched for them.
func (s *Service) admit(ctx context.Context, a wire.Agent) error {
	visitor, err := visitorOf(a)
	if err != nil {
		return s.refuse("malformed", err)
	}
	if err := checkMadeOut(a, s.config.Grid); err != nil {
		return s.refuse("wrong_gatekeeper", err)
	}
	// Residents come home through the user agents service, which asks nobody else.
	if Grid(visitor.HomeURL).Host() == s.config.Grid.Host() {
		return s.refuse("unverified", agent.Refusal("This grid did not send that agent."))
	}
	if err := s.Admit(ctx, visitor.Identity, a.Region.UUID()); err != nil {
		return err
	}
	select {
	case s.admitting <- struct{}{}:
		defer func() { <-s.admitting }()
	default:
		return s.refuse("busy", errBusy)
	}
	if !s.stays.haveRoomFor(visitor.Identity) {
		return s.refuse("busy", errBusy)
	}
	if err := s.verify(ctx, stepVerifyAgent, visitor, a.ServiceKey); err != nil {
		return s.refuse("unverified", err)
	}
	if err := s.remember(ctx, visitor.Identity); err != nil {
		return err
	}
	return s.receive(ctx, reception{Who: visitor, Agent: a})
}

// checkMadeOut keeps whoever was sent an agent from passing it on as their own.
func checkMadeOut(a wire.Agent, to Grid) error {
	madeOutTo, _, _ := strings.Cut(a.ServiceKey, ";")
	if gatekeeper, _ := ParseGrid(madeOutTo); gatekeeper != to {
		return agent.Refusef("The service key is not made out to %s.", to.Host())
	}
	return nil
}

func (s *Service) remember(ctx context.Context, visitor agent.Identity) error {
	err := account.ErrIDTaken
	if visitor.ID != content.LibraryOwner {
		err = s.config.Accounts.Remember(ctx, visitor)
	}
	if errors.Is(err, account.ErrIDTaken) {
		return s.refuse("id_taken", agent.Refusal("Your id belongs to someone else on this grid."))
	}
	return err
}

// Admit applies the access rules to someone who is going to a region.
func (s *Service) Admit(ctx context.Context, who agent.Identity, region uuid.UUID) error {
	if !who.IsVisitor() {
		return nil
	}
	allowed, err := s.rules.allow(ctx, who, region)
	if err == nil && !allowed {
		return s.refuse("denied", errDenied)
	}
	return err
}

func visitorOf(a wire.Agent) (agent.Session, error) {
	home, err := ParseGrid(a.Services[wire.HomeService])
	if err != nil {
		return agent.Session{}, agent.Refusal("The agent names no home grid.")
	}
	first, last := a.First, a.Last
	if strings.HasPrefix(last, "@") { // as an earlier grid showed it
		first, last, _ = strings.Cut(first, ".")
	}
	if !isNamePart(first) || !isNamePart(last) {
		return agent.Session{}, agent.Refusal("The agent's name cannot be used on this grid.")
	}
	clientIP, _ := netip.ParseAddr(a.ClientIP)
	return agent.Session{
		Identity:  agent.Identity{ID: a.ID.UUID(), First: first, Last: last, HomeURL: string(home)},
		SessionID: a.SessionID.UUID(), SecureSessionID: a.SecureSessionID.UUID(), CircuitCode: uint32(a.CircuitCode),
		ClientIP: clientIP, Viewer: agent.Viewer(a.Viewer),
	}, nil
}
