package hypergrid

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/verify"
)

// A machine that has hung may say so long after another login has come.
func TestTheEndOfOneLoginLeavesAnothersStay(t *testing.T) {
	s, who := &Service{}, agent.Identity{ID: uuid.New()}
	earlier, later := agent.Session{Identity: who, SessionID: uuid.New()}, agent.Session{Identity: who, SessionID: uuid.New()}
	s.stays.put(&stay{service: s, who: later})
	s.Left(earlier, false)
	verify.Equal(t, "it goes on", s.stays.of(who.ID) != nil, true)
	s.Left(later, false)
	verify.Equal(t, "it goes on after its own login", s.stays.of(who.ID) != nil, false)
}
