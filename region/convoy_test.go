package region_test

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
)

func TestARidersSeatIsKeptForThirtySeconds(t *testing.T) {
	const limit, margin = 30 * time.Second, 2 * region.TickInterval
	for late, kept := range map[time.Duration]bool{limit - margin: true, limit + margin: false} {
		r, rider, lost := regiontest.New(), uuid.New(), false
		cart := prim.NewObject(r.Info().Owner, prim.Box, overMeadow(100, 100, 0.5))
		r.Do(func(tx *region.Tx) {
			tx.Events().RiderLost.Listen(func(_ *region.Tx, o *prim.Object) { lost = o == cart })
			tx.Receive(region.Convoy{Object: cart, Riders: []region.Rider{{Identity: agent.Identity{ID: rider}}}})
		})
		r.Pass(late)
		r.Do(func(tx *region.Tx) {
			_, ready := tx.Muster(cart, atlas.Region{})
			verify.Equal(t, "whether the cart may go on after "+late.String(), ready, !kept)
		})
		verify.Equal(t, "whether its scripts are told", lost, !kept)
		verify.Equal(t, "whether the rider is seated", r.Enter(rider, 100, 100).Seat() != nil, kept)
	}
}
