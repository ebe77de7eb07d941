package scripts_test

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/internal/verify"
)

const sculpt = `sculpt(key texture) { llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_TYPE, PRIM_TYPE_SCULPT, texture, PRIM_SCULPT_TYPE_PLANE]); }`

func TestAScriptWaitsForTheSculptThatItWeighs(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		ramp := inventorytest.Owner{ID: u.ID, T: t, DB: g.Grid.Grid.DB}.Add(asset.Texture, meshtest.SculptedRamp())
		u.run(sculpt + `default { state_entry() {
			sculpt("` + ramp.AssetID.String() + `");
			float first = llGetMass();
			llSleep(5);
			llOwnerSay("alike " + (string)(first > 0 && first == llGetMass()));
		} }`)
		verify.Equal(t, "its mass at once and later", u.hearsOf("alike "), "1")
	})
}

func TestAScriptWeighsASculptWhoseTextureNeverStopsChanging(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.make(
			u.script("Animate", sculpt+`default { state_entry() { while (TRUE) { sculpt(llGenerateKey()); llSleep(0.01); } } }`),
			u.script("Weigh", `default { state_entry() {
				llSleep(1);
				integer i;
				for (; i < 100; ++i) { llGetMass(); llSleep(0.1); }
				llOwnerSay("weighed");
			} }`))
		u.Hears("weighed")
	})
}
