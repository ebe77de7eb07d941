package hypergrid

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/presence"
)

const (
	// PatrolInterval is the time between two rounds of Patrol.
	PatrolInterval = 5 * time.Second
	// The most visitors who are expected at once: from one grid, and in all.
	maxExpectedFromGrid, maxExpected = 100, 500

	errBusy = agent.Refusal("The gatekeeper is busy. Try again shortly.")
)

// stays holds the newest stay of each agent, until its luggage has been sent home.
type stays struct {
	mu      sync.Mutex
	byAgent map[uuid.UUID]*stay
}

func (all *stays) of(agentID uuid.UUID) *stay {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byAgent[agentID]
}

func (all *stays) put(st *stay) (earlier *stay) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byAgent == nil {
		all.byAgent = map[uuid.UUID]*stay{}
	}
	earlier, all.byAgent[st.who.ID] = all.byAgent[st.who.ID], st
	return earlier
}

func (all *stays) remove(st *stay) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byAgent[st.who.ID] == st {
		delete(all.byAgent, st.who.ID)
	}
}

func (all *stays) visitors() (visitors []*stay) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, st := range all.byAgent {
		if st.luggage != nil {
			visitors = append(visitors, st)
		}
	}
	return visitors
}

// haveRoomFor bounds what a grid that vouches for anyone can make this one hold.
func (all *stays) haveRoomFor(visitor agent.Identity) bool {
	var expected, fromGrid int
	for _, st := range all.visitors() {
		if !st.present.Load() {
			if expected++; st.who.HomeURL == visitor.HomeURL {
				fromGrid++
			}
		}
	}
	return expected < maxExpected && fromGrid < maxExpectedFromGrid
}

// Patrol returns a round to run at each PatrolInterval. It logs out visitors whom the rules have come
// to keep from where they are, since rules come from other processes. It also ends the stays of those
// who have gone without a word, as they do when another machine dies.
func (s *Service) Patrol() func(context.Context) error {
	var missed map[*stay]bool
	return func(ctx context.Context) (failure error) {
		missing := map[*stay]bool{}
		for _, st := range s.stays.visitors() {
			at, err := s.config.Presence.Of(ctx, st.who.ID)
			switch missing[st] = errors.Is(err, presence.ErrNotFound); {
			case missing[st] && missed[st]:
				st.end(false)
			case missing[st]:
			case err != nil:
				failure = err
			case errors.Is(s.Admit(ctx, st.who.Identity, at.Region), errDenied):
				s.later("log a visitor out", func(ctx context.Context) error { return s.config.Regions.Evict(ctx, st.who.ID, string(errDenied)) })
			}
		}
		missed = missing
		return failure
	}
}
