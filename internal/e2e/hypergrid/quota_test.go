package hypergrid_test

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

func write(t *testing.T, g *e2e.Grid, work func(store.Tx) error) {
	t.Helper()
	if err := g.Grid.Grid.DB.Write(t.Context(), work); err != nil {
		t.Fatal(err)
	}
}

// bringer logs in someone of the mock who has two sounds of 600 KiB, and returns how to copy the next.
func (m *mock) bringer(g *e2e.Grid) (bring func() error) {
	agent, sounds := m.resident(g), []uuid.UUID{uuid.New(), uuid.New()}
	m.change(func() { m.suitcase = uuid.New() })
	for _, id := range sounds {
		m.stock(id, asset.Sound, make([]byte, 600<<10))
		m.change(func() { m.items = append(m.items, newItem(agent.text("agent_id"), m.suitcase, id, int(asset.Sound))) })
	}
	m.visits(g, agent)
	return func() error {
		err := g.Grid.Grid.Assets.Secure(m.t.Context(), sounds[0])
		if err == nil {
			sounds = sounds[1:]
		}
		return err
	}
}

func TestWhatVisitorsStoreIsCapped(t *testing.T) {
	t.Parallel()
	g, m, other := e2e.Start(t), newMock(t), newMock(t)
	limit := func(scope quota.Scope, mib int64) {
		write(t, g, func(tx store.Tx) error { return quota.SetLimit(t.Context(), tx, scope, mib<<20) })
	}
	first := m.bringer(g)
	limit(quota.Visitor, 1)
	verify.OK(m.t, first())
	contains(t, "one visitor", first(), "at most 1 MiB for each visitor")
	g.Restart()
	first, second, third := m.bringer(g), m.bringer(g), other.bringer(g)
	limit(quota.Grid, 1)
	contains(t, "another of that grid, after a restart", second(), "at most 1 MiB for all the people of one other grid")
	limit(quota.All, 1)
	contains(t, "someone of another grid", third(), "at most 1 MiB for all visitors together")
	verify.Equal(t, "sounds", rows(t, g, "assets WHERE type = 1"), 1)

	// The first visitor's suitcase is forgotten, so the sound is unused.
	for range 2 {
		cases, err := audit.Unused(t.Context(), g.Grid.Grid.DB)
		verify.OK(m.t, err)
		verify.OK(m.t, audit.Collect(t.Context(), g.Grid.Grid.DB, cases))
		write(t, g, func(tx store.Tx) error {
			_, err := tx.ExecContext(t.Context(), `UPDATE asset_quarantine SET since = $1`, time.Now().Add(-2*asset.QuarantineTime).Unix())
			return err
		})
	}
	verify.OK(m.t, first())
}

func TestAVisitorAtTheCapMakesNothingNewAndLosesNothing(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), sandbox(t)
	ann, local := join(home, "Ann Ash"), join(away, "Lou Local")
	ann.GoTo(e2e.AddressOf(away))
	write(t, away, func(tx store.Tx) error { return quota.SetLimit(t.Context(), tx, quota.All, 0) })
	_, err := ann.Upload(ann.Ctx(), "NewFileAgentInventory", llsd.Map{
		"asset_type": llsd.String("texture"), "inventory_type": llsd.String("texture"), "name": llsd.String("Picture"),
	}, newImage())
	contains(t, "an upload", err, "all visitors together")
	cube := ann.Build(ann.beside())
	ann.Send(e2e.Derezzing(e2e.TakeCopy, cube))
	ann.Alerted("all visitors together")
	ann.Derez(e2e.Take, cube)
	local.seesDressed(ann, ann.rebake())
	local.upload(uuid.Nil)
}
