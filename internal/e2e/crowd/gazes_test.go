package crowd_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestTheGazesOfThoseNearbyShareDatagrams(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const neighbours, eyes, lookAt, gazeSize = 4, 6, 14, 57
		watcher := g.Login(g.Admin, e2e.At("Home&128&128&26"))
		gazers := []*e2e.User{watcher, g.Join("Far Off", e2e.At("Home&10&10&26"))}
		near := map[uuid.UUID]int{}
		for i := range neighbours {
			u := g.Join(fmt.Sprint("Near N", i), e2e.At(fmt.Sprintf("Home&%d&130&26", 120+3*i)))
			gazers, near[u.ID] = append(gazers, u), 0
		}
		time.Sleep(10 * time.Second)
		for _, u := range gazers {
			for range eyes {
				u.Send(&msg.ViewerEffect{Effect: []msg.ViewerEffectEffect{{ID: uuid.New(), AgentID: u.ID, Type: lookAt, TypeData: make([]byte, gazeSize)}}})
			}
		}
		time.Sleep(time.Second)
		messages := viewer.Take[*msg.ViewerEffect](watcher.Viewer)
		for _, m := range messages {
			if m.AgentData.SessionID != uuid.Nil {
				t.Error("a session id was passed on")
			}
			for _, e := range m.Effect {
				near[e.AgentID]++
			}
		}
		for who, gazes := range near {
			if gazes != eyes || len(near) != neighbours {
				t.Errorf("%d gazes of %v came, and some of %d people", gazes, who, len(near))
			}
		}
		if len(messages) > neighbours*eyes/4 {
			t.Errorf("they took %d datagrams", len(messages))
		}
	})
}
