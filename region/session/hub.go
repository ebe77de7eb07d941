package session

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/script/world"
)

// A Hub holds the sessions of one region, and what is encoded once for them all. The region's
// goroutine owns it.
type Hub struct {
	region   *region.Region
	router   *Router
	sessions []*Session
	byAgent  map[uuid.UUID]*Session

	batch   *lludp.Batch
	crowd   crowd
	stage   stage
	miniMap miniMap
	effects effects
	pace    pace
	scripts *world.Scripts
}

// NewHub joins a region that does not run yet.
func NewHub(r *region.Region, router *Router) *Hub {
	h := &Hub{region: r, router: router, byAgent: map[uuid.UUID]*Session{}, batch: lludp.NewBatch(), pace: pace{since: time.Now()}}
	r.Do(func(tx *region.Tx) {
		events := tx.Events()
		events.Entered.Listen(h.avatarEntered)
		events.Left.Listen(h.avatarLeft)
		events.Crossing.Listen(func(_ *region.Tx, c region.Crossing) { h.byAgent[c.Avatar.ID].owner.Crossing(c.To) })
		events.Chat.Listen(h.passOnChat)
		for _, hook := range router.OnRegion {
			hook(tx, h)
		}
		events.Publish.Listen(h.publish)
	})
	return h
}

// Region returns the region that the hub serves. Any goroutine may call it.
func (h *Hub) Region() *region.Region { return h.region }

// Sessions returns every open session, those that only look in too. The caller must not change it.
func (h *Hub) Sessions() []*Session { return h.sessions }

// Session returns an agent's session with this region, or nil.
func (h *Hub) Session(agentID uuid.UUID) *Session { return h.byAgent[agentID] }

// Open makes a session for a client that has none here, unless the region will not have them.
func (h *Hub) Open(ctx context.Context, client *Client, events EventQueue, owner Owner) (*Session, error) {
	return region.Ask(ctx, h.region, func(tx *region.Tx) (*Session, error) {
		if err := h.mayVisit(tx, client); err != nil {
			return nil, err
		}
		s := &Session{Client: client, Events: events, hub: h, owner: owner}
		h.sessions, h.byAgent[client.Agent.ID] = append(h.sessions, s), s
		return s, nil
	})
}

func (h *Hub) mayVisit(tx *region.Tx, client *Client) error {
	for _, hook := range h.router.OnVisit {
		if err := hook(tx, client.Agent.Identity); err != nil {
			return err
		}
	}
	return nil
}

// Close takes the session, and its avatar if it has one, out of the region. The circuit stays open
// for a farewell.
func (s *Session) Close(tx *region.Tx) {
	if s.closed {
		return
	}
	s.Leave(tx)
	h := s.hub
	s.closed, s.expected = true, nil
	s.forgetViewer(tx)
	h.sessions = slices.DeleteFunc(h.sessions, func(other *Session) bool { return other == s })
	if h.byAgent[s.Agent.ID] == s {
		delete(h.byAgent, s.Agent.ID)
	}
}

// publish ends a tick: every viewer is sent what it lacks, in one batch of datagrams.
func (h *Hub) publish(tx *region.Tx, now time.Time) {
	h.crowd.noteChanges(tx)
	h.stage.publish(tx)
	h.announceDepartures(now)
	h.reportPace(tx, now)
	for _, s := range h.sessions {
		if s.greeting == greeted {
			s.updateView(tx)
			s.runFeeds(tx, now)
		}
	}
	h.effects.shown = h.effects.shown[:0]
	h.batch.Flush()
}

// Announce shows a notice to everyone in the region. Any goroutine may call it.
func (h *Hub) Announce(text string) {
	h.region.Post(func(*region.Tx) {
		for _, s := range h.sessions {
			if s.avatar != nil {
				s.Alert(text)
			}
		}
	})
}

// DismissOnlookers has those who see the region from next door stop doing so. It is safe for concurrent use.
func (h *Hub) DismissOnlookers() {
	h.region.Post(func(*region.Tx) {
		for _, s := range h.sessions {
			s.owner.Unwelcome()
		}
	})
}
