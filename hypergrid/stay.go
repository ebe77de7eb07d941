package hypergrid

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

const (
	maxUpdate = 64 << 20 // bytes, with every attachment in it
	// updateLimit is how long a viewer that has come waits for its avatar's state.
	updateLimit = 15 * time.Second
	// unpackLimit is how long it waits for its suitcase, which otherwise comes later.
	unpackLimit = 2 * time.Second

	recalled = "Your home grid has ended this visit. You may have logged in from somewhere else."
)

// A stay is the time here of someone who came from another grid: a visitor, or a resident who has
// come home. It is the travel.Escort of their login.
type stay struct {
	service *Service
	who     agent.Session
	// services are a visitor's URLs as they came, to be shown to their home when they go on.
	services   map[string]string
	serviceKey string
	luggage    *luggage // nil for a resident
	// arrived runs once the avatar is here.
	arrived func(context.Context) error

	// arrival and callback are final before updated is closed.
	ticket   travel.Ticket
	arrival  travel.Arrival
	callback string
	updated  chan struct{}

	updating, present, ended atomic.Bool

	vouched struct {
		turn   chan struct{} // full while the home is being asked
		viewer netip.Addr
		// unreached is final, or a viewer could get its circuit after it was refused its capabilities.
		unreached error
	}
}

func (s *Service) newStay(ctx context.Context, r reception) (*stay, error) {
	st := &stay{service: s, who: r.Who, updated: make(chan struct{}), arrival: travel.Arrival{
		Agent: r.Who, Means: travel.ByTeleport,
		Spot: atlas.Spot{Region: r.Agent.Region.UUID(), Position: mgl32.Vec3(r.Agent.Position), LookAt: mgl32.Vec3{1, 0, 0}},
	}}
	st.vouched.turn = make(chan struct{}, 1)
	if r.Who.IsVisitor() {
		st.services, st.serviceKey, st.arrived = r.Agent.Services, r.Agent.ServiceKey, st.tellHomeOfArrival
		st.arrival.Appearance = new(content.StarterAppearance()) // until the update comes
		st.luggage = newLuggage(s, r.Who.Identity, st.serviceURL(wire.AssetService), st.serviceURL(wire.InventoryService))
		return st, nil
	}
	st.arrived = func(ctx context.Context) error { return s.visits.endJourney(ctx, r.Who.ID, r.Journey) }
	outfit, outfitErr := s.config.Outfit(ctx, r.Who.ID)
	home, homeErr := s.config.Accounts.Home(ctx, r.Who.ID)
	st.arrival.Appearance, st.arrival.Attachments = &outfit.Appearance, outfit.Attachments
	st.arrival.Direct = home.Region == st.arrival.Spot.Region && home.Position.Sub(st.arrival.Spot.Position).Len() < 1
	return st, errors.Join(outfitErr, homeErr)
}

// serviceURL returns where one of a visitor's home services is, with the visit's key if there is one.
func (st *stay) serviceURL(name string) string {
	return strings.TrimSuffix(cmp.Or(st.services[wire.VisitService], st.services[name], st.who.HomeURL), "/") + "/"
}

func (st *stay) tellHomeOfArrival(ctx context.Context) error {
	if st.services[wire.VisitService] == "" {
		return nil
	}
	return st.service.notify(ctx, http.MethodPost, st.serviceURL(wire.VisitService)+"arrived")
}

// receiveHere has a region of this machine expect someone.
func (s *Service) receiveHere(ctx context.Context, r reception) error {
	st, err := s.newStay(ctx, r)
	if err != nil {
		return err
	}
	if st.ticket, err = s.config.Regions.Receive(ctx, st.arrival, r.Agent.CapsPath, st); errors.Is(err, atlas.ErrNotFound) {
		return errNoRegion
	} else if err != nil {
		return err
	}
	earlier := s.stays.put(st)
	if earlier != nil {
		earlier.end(true) // in case its avatar's machine died without a word
	}
	if st.luggage != nil {
		s.work.start(func() {
			if earlier != nil && earlier.luggage != nil {
				<-earlier.luggage.done
			}
			st.luggage.tend(s.life)
		})
	}
	return nil
}

// remember lets the scripts that a resident wears remember their journey.
func (st *stay) remember(returned []*prim.Object) {
	st.arrival.Attachments = slices.Clone(st.arrival.Attachments)
	for i, o := range st.arrival.Attachments {
		if back := slices.IndexFunc(returned, func(other *prim.Object) bool { return other.Attachment.Item == o.Attachment.Item }); back >= 0 {
			st.arrival.Attachments[i] = o.Clone()
			world.Recall(st.arrival.Attachments[i], returned[back])
		}
	}
}

// takeRecall withdraws an agent that has not arrived. Every earlier grid knows the session, so one
// that has arrived is dropped only for the visit's key.
func (s *Service) takeRecall(w http.ResponseWriter, r *http.Request) {
	defer reply(w, "text/plain", nil)
	st, key := s.stays.of(agent.ParseID(r.PathValue("agent"))), r.URL.Query().Get("key")
	if st == nil || agent.ParseID(r.URL.Query().Get("auth")) != st.who.SessionID {
		return
	}
	visitURL := st.services[wire.VisitService]
	byHome := visitURL != "" && subtle.ConstantTimeCompare([]byte(key), []byte(path.Base(visitURL))) == 1
	switch {
	case byHome && st.present.Load() && s.hasSession(r.Context(), st.who.ID, st.who.SessionID):
		s.later("log a visitor out", func(ctx context.Context) error { return s.config.Regions.Evict(ctx, st.who.ID, recalled) })
	case byHome || key == "": // another key is that of an earlier hop
		now, cancel := context.WithCancel(r.Context())
		cancel()
		_ = st.ticket.Await(now) // fails, unless it is too late
	}
}

// Vouch asks the agent's home whether their viewer is at an address.
func (st *stay) Vouch(ctx context.Context, viewer netip.Addr) (err error) {
	select {
	case st.vouched.turn <- struct{}{}:
		defer func() { <-st.vouched.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	switch s := st.service; {
	case viewer.IsValid() && viewer == st.vouched.viewer:
		return nil
	case st.vouched.unreached != nil:
		return st.vouched.unreached
	case st.who.IsVisitor():
		err = s.verify(ctx, stepVerifyClient, st.who, viewer.String())
		if _, isDeclined := errors.AsType[declined](err); !isDeclined && ctx.Err() == nil {
			st.vouched.unreached = err
		}
	case !s.isViewerOf(st.who, viewer):
		err = agent.Refusal("You did not log in from that address.")
	}
	if err != nil {
		return st.service.refuse("wrong_viewer", err)
	}
	st.vouched.viewer = viewer
	return nil
}

// Complete waits for the state of the avatar, and briefly for its suitcase.
func (st *stay) Complete(ctx context.Context) (travel.Arrival, error) {
	select {
	case <-st.updated:
	case <-time.After(updateLimit):
		return travel.Arrival{}, errors.New("the avatar's state never came")
	case <-ctx.Done():
		return travel.Arrival{}, ctx.Err()
	}
	if st.luggage != nil {
		select {
		case <-st.luggage.tried:
		case <-time.After(unpackLimit):
		}
	}
	return st.arrival, nil
}

// Arrived lets the agent's home know.
func (st *stay) Arrived() {
	st.present.Store(true)
	if st.service.later("record an arrival", st.arrived); st.luggage == nil {
		st.service.stays.remove(st) // a resident needs nothing more
	}
}

// Settled releases the region that the agent came from.
func (st *stay) Settled() {
	if s := st.service; st.callback != "" {
		s.later("release a region", func(ctx context.Context) error {
			return s.insist(func() error { return s.notify(ctx, http.MethodDelete, st.callback) })
		})
	}
}

// Left ends the stay of someone whose login has left the grid, if they came from another.
func (s *Service) Left(who agent.Session, wentAbroad bool) {
	l := leaving{who.ID, who.SessionID, wentAbroad}
	if who.IsVisitor() {
		ctx, cancel := context.WithTimeout(s.life, stepNotice.limit)
		defer cancel()
		s.machines.leave.ask(ctx, l)
	} else {
		s.leaveHere(s.life, l)
	}
}

func (s *Service) leaveHere(_ context.Context, l leaving) (_, found bool) {
	st := s.stays.of(l.Agent)
	return true, st != nil && st.who.SessionID == l.Session && st.end(l.WentAbroad)
}

// end sends home what is still to go, and reports false if the stay has ended before. A visitor who
// never arrived is still somewhere else.
func (st *stay) end(wentAbroad bool) bool {
	s := st.service
	if st.ended.Swap(true) {
		return false
	} else if st.luggage == nil {
		s.stays.remove(st)
		return true
	}
	st.luggage.leave(!wentAbroad)
	s.later("log a visitor out at home", func(ctx context.Context) error {
		<-st.luggage.done
		if s.stays.remove(st); wentAbroad || !st.present.Load() {
			return nil
		}
		return s.insist(func() error { return s.logOut(ctx, st.who, st.serviceURL(wire.HomeService)) }) // or the visit would last two days
	})
	return true
}

// departHere sends home what a visitor has gained, while this grid still may, and returns their service URLs.
func (s *Service) departHere(ctx context.Context, visitor uuid.UUID) (services map[string]string, found bool) {
	st := s.stays.of(visitor)
	if st == nil || st.luggage == nil || st.ended.Load() {
		return nil, false
	}
	st.luggage.flush(ctx)
	return st.services, true
}
