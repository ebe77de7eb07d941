package session

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// A route takes a message that is known to be from the session's own agent. It must not block, and
// reports false if there is no room for the message.
type route func(*Session, msg.Message) bool

// A Router says what each message does, and lets features join a session's life. It is filled before
// the first region starts, and only read afterwards. Its hooks run on a region's goroutine.
type Router struct {
	// OnRegion runs once when a region wakes.
	OnRegion []func(*region.Tx, *Hub)
	// OnVisit may refuse someone both entry and a view from next door.
	OnVisit []func(*region.Tx, agent.Identity) error
	// OnExpect may refuse an arrival or move its spot. A teleport within the region passes it too.
	OnExpect []func(*region.Tx, *travel.Arrival) error
	// OnGreeted runs when the viewer knows the region and may be told of things in it.
	OnGreeted []func(*region.Tx, *Session)
	// OnArrive runs when the avatar has entered, which may be before OnGreeted.
	OnArrive []func(*region.Tx, *Session, travel.Arrival)
	// OnDepart adds to the snapshot of an avatar that may yet stay.
	OnDepart []func(*region.Tx, *Session, *travel.Arrival)
	// OnLeave runs just before the avatar is taken out, at a logout as after a hand-over.
	OnLeave []func(*region.Tx, *Session)
	// OnParted undoes OnGreeted: the viewer has gone, or has forgotten all and will be greeted anew.
	OnParted []func(*region.Tx, *Session)

	messaging     messaging
	routes        map[msg.ID]route // a nil route ignores its message on purpose
	estateMethods map[string]func(context.Context, order) error
	refused       *prometheus.CounterVec
}

// NewRouter returns a router that knows the messages which need nothing but the world.
func NewRouter(registerer prometheus.Registerer) *Router {
	r := &Router{
		routes: map[msg.ID]route{},
		refused: promauto.With(registerer).NewCounterVec(prometheus.CounterOpts{
			Name: "skerry_messages_refused_total", Help: "Viewers' messages that were not acted on, by reason.",
		}, []string{"reason"}),
	}
	routeArrival(r)
	routeMovement(r)
	routeChat(r)
	routeEconomy(r)
	routeUnsupported(r)
	routeFiles(r)
	routeInstantMessages(r)
	r.Generic("autopilot", goHere)
	return r
}

func register[M msg.Message](r *Router, handle func(*Session, M) bool) {
	var none M
	r.add(none.MessageID(), func(s *Session, m msg.Message) bool { return handle(s, m.(M)) })
}

func (r *Router) add(id msg.ID, to route) {
	if _, taken := r.routes[id]; taken {
		panic("two routes for " + id.String())
	}
	r.routes[id] = to
}

// Ignore drops messages on purpose, so that they are not counted as unhandled.
func (r *Router) Ignore(ids ...msg.ID) {
	for _, id := range ids {
		r.add(id, nil)
	}
}

// InSight handles a message on the region's goroutine, also from a viewer that looks in from next
// door. An error is shown to the user.
func InSight[M msg.Message](r *Router, handle func(*region.Tx, *Session, M) error) {
	register(r, func(s *Session, m M) bool {
		return s.queueInRegion(func(tx *region.Tx) { s.attempt(func() error { return handle(tx, s, m) }) })
	})
}

// InWorld is InSight for a message that counts only while the sender's avatar is in the region.
func InWorld[M msg.Message](r *Router, handle func(*region.Tx, *Session, M) error) {
	InSight(r, func(tx *region.Tx, s *Session, m M) error {
		if s.avatar == nil {
			return nil
		}
		s.inbox.settle()
		return handle(tx, s, m)
	})
}

// Aside handles a message off the region's goroutine, where it may wait for a disk or call the
// region. One client's messages are handled in order. An error is shown to the user.
func Aside[M msg.Message](r *Router, handle func(context.Context, *Session, M) error) {
	register(r, func(s *Session, m M) bool {
		return s.queueAside(func(ctx context.Context) { s.attempt(func() error { return handle(ctx, s, m) }) })
	})
}

// attempt tells the user if a handler fails, even by a panic.
func (s *Session) attempt(handle func() error) {
	err := contain.ErrPanic
	defer func() { s.Fail(err) }()
	err = handle()
}

// atOnce handles a message on the socket's goroutine, which nothing may delay.
func atOnce[M msg.Message](r *Router, handle func(*Session, M)) {
	register(r, func(s *Session, m M) bool {
		handle(s, m)
		return true
	})
}
