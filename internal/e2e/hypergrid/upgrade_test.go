package hypergrid_test

import (
	"net/http"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

// upgrade restarts a grid with its data as migration 039 leaves it.
func upgrade(t *testing.T, g *e2e.Grid) {
	change(t, g, `DELETE FROM foreign_names`)
	change(t, g, `DELETE FROM quota_assets`)
	change(t, g, `DELETE FROM quota_totals`)
	change(t, g, `UPDATE visits SET region_id = $1, region_url = ''`, uuid.Nil)
	g.Restart()
}

func TestAResidentWhoIsAbroadDuringAnUpgradeComesHomeWithTheirThings(t *testing.T) {
	t.Parallel()
	home, second, m := e2e.Start(t, servertest.FixedAddress(t)), e2e.Start(t), newMock(t)
	home.AddUser("Ann Ash")
	ann := lenient(t, home.URL, "Ann Ash")
	packed := keep(t, home, ann.ID, ann.suitcase(), asset.Script, "// packed")
	agent, update := m.expects(ann)
	fetch(m.http, http.MethodDelete, update.text("cb_uri"), nil, nil)
	ann.Linger()
	upgrade(t, home)

	owner, box := ann.ID.String(), uuid.New()
	m.store(agent, box, int(asset.Object), prim.WriteXML(boxOf(owner, claim(owner, asset.Script, packed.AssetID))))
	item := newItem(owner, ann.suitcase(), box, int(asset.Object))
	m.inventoryForm(agent, "ADDITEM", item)
	verify.Equal(t, "what she took there", textsOf(t, home, itemOf(t, home, ann.ID, item.Get("ID"))), "// packed")
	m.sendsOn(ann, agent, second)
	ann.GoHome()
	ann.Eventually("her journey is over", func() bool { return visitsOf(t, home) == 0 })
}

func TestAVisitorFromBeforeAnUpgradeHasTheirThingsOnce(t *testing.T) {
	t.Parallel()
	g, m, script := sandbox(t), newMock(t), uuid.New()
	agent := m.resident(g)
	m.stock(script, asset.Script, []byte("// her own"))
	packed := newItem(agent.text("agent_id"), m.suitcase, script, int(asset.Script))
	m.items = append(m.items, packed)
	mona := m.visits(g, agent)
	verify.Equal(t, "her script", textsOf(t, g, itemOf(t, g, mona.ID, packed.Get("ID"))), "// her own")
	mona.arrivesAtMock(&msg.TeleportLandmarkRequest{})
	mona.Eventually("her luggage is cleared", func() bool { return rows(t, g, "inventory_items WHERE owner_id = $1", mona.ID) == 0 })
	mona.Close()
	waiting := keep(t, g, mona.ID, uuid.Nil, asset.Script, "// not sent yet")
	upgrade(t, g)

	again := m.resident(g)
	again["agent_id"] = agent["agent_id"]
	mona = m.visits(g, again)
	verify.Equal(t, "her script", textsOf(t, g, itemOf(t, g, mona.ID, packed.Get("ID"))), "// her own")
	verify.Equal(t, "what waited", textsOf(t, g, itemOf(t, g, mona.ID, waiting.ID.String())), "// not sent yet")
	mona.arrivesAtMock(&msg.TeleportLandmarkRequest{})
	verify.Equal(t, "her home has what waited", m.wasSent("// not sent yet"), true)
	m.change(func() { verify.Equal(t, "her items at home", len(m.items), 2) })
}
