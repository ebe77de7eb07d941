package machines_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func TestTwoMachinesThatWakeARegionAtOnceBothGetIn(t *testing.T) {
	t.Parallel()
	g := start(t, 2)
	people := []agent.Identity{g.machines[0].Admin.Identity, g.machines[0].AddUser("Bo Birch").Identity}
	for round := range 6 {
		asleep := g.machines[0].AddRegion(fmt.Sprint("Isle ", round), 20+2*round, 0, 256)
		var arrivals []travel.Arrival
		for i, m := range g.machines {
			login := agent.Session{Identity: people[i], SessionID: uuid.New()}
			verify.OK(t, m.Host.Evict(t.Context(), login.ID, "Again."))
			verify.OK(t, m.Grid.Grid.Presence.Begin(t.Context(), login, asleep.ID))
			arrivals = append(arrivals, travel.Arrival{Agent: login, Spot: asleep.Centre()})
		}
		var logins sync.WaitGroup
		for i, m := range g.machines {
			logins.Go(func() {
				if _, err := m.Host.Expect(t.Context(), arrivals[i]); err != nil {
					t.Error(err)
				}
			})
		}
		logins.Wait()
	}
}

// The later login's eviction came too early, or could not reach the machine.
func TestAnAvatarWhoseLoginHasBeenReplacedIsLoggedOut(t *testing.T) {
	t.Parallel()
	g := start(t, 2)
	m := g.machines[1]
	ann, bo := m.Login(m.Admin), m.Join("Bo Birch")
	verify.OK(t, m.Grid.Grid.Presence.Begin(t.Context(), agent.Session{Identity: m.Admin.Identity, SessionID: uuid.New()}, g.far.ID))
	e2e.Eventually(t, "she is logged out", func() bool { return ann.Err() != nil })
	if _, kicked := errors.AsType[viewer.Kicked](ann.Err()); !kicked {
		t.Errorf("her login ended with %v", ann.Err())
	}
	verify.Equal(t, "where the later login is", verify.Sure(m.Grid.Grid.Presence.Of(t.Context(), ann.ID)).Region, g.far.ID)
	bo.Loses(ann.ID)
}

func TestAMachineThatStopsDoesNotSpeakForTheGrid(t *testing.T) {
	t.Parallel()
	g := start(t, 2)
	m := g.machines[1]
	holdOn(t, m, g.home)
	ann := m.Login(m.Admin)
	m.Stop()
	e2e.Eventually(t, "she is logged out", func() bool { return ann.Err() != nil })
	reason, _ := errors.AsType[viewer.Kicked](ann.Err())
	verify.Equal(t, "what she is told", reason, "The server of this region is shutting down.")
}
