package world_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// The script is in the second of three prims, and Sam sits on them.
func TestALinkNumberForSeveralCoversEachPrimAndSitter(t *testing.T) {
	for code, want := range map[string]string{
		`llGetLinkPrimitiveParams(LINK_SET, [PRIM_NAME, PRIM_DESC])`:                                            "A|a|B|b|C|c|Sam Sitter|",
		`llGetLinkPrimitiveParams(LINK_ALL_OTHERS, [PRIM_NAME])`:                                                "A|C|Sam Sitter",
		`llGetLinkPrimitiveParams(LINK_ALL_CHILDREN, [PRIM_NAME, PRIM_LINK_TARGET, 1, PRIM_NAME, PRIM_DESC])`:   "B|C|Sam Sitter|A|a",
		`llGetPrimitiveParams([PRIM_NAME, PRIM_LINK_TARGET, 9, PRIM_NAME, PRIM_LINK_TARGET, 3, PRIM_NAME])`:     "B|C",
		`llGetLinkPrimitiveParams(4, [PRIM_MATERIAL, PRIM_PHYSICS, PRIM_FULLBRIGHT, 0, PRIM_NAME])`:             "4|0|0|Sam Sitter",
		`llSetLinkPrimitiveParamsFast(LINK_ALL_CHILDREN, [PRIM_POS_LOCAL, <0, 0, 3>]); llRound(sitterHeight())`: "3",
		`llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_POS_LOCAL, <0, 0, 3>]); llRound(sitterHeight())`:         "1",
	} {
		r := newRig(t)
		o := &prim.Object{}
		for _, name := range [][2]string{{"A", "a"}, {"B", "b"}, {"C", "c"}} {
			one := prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{128, 128, 40})
			p := one.Root()
			if p.Name, p.Description = name[0], name[1]; o.Prims == nil {
				o = one
			} else {
				p.Object, o.Prims = o, append(o.Prims, p)
			}
		}
		o.Root().EditDetails(func(d *prim.Details) { d.SitPosition = mgl32.Vec3{0, 0, 0.6} })
		o.Prims[1].Contents = []prim.Item{r.Item("a", asset.Script, `
			float sitterHeight() { return llList2Vector(llGetLinkPrimitiveParams(4, [PRIM_POS_LOCAL]), 0) * <0, 0, 1>; }
			default { changed(integer what) { if (what == CHANGED_LINK) {`+showing(code)+`} } }`)}
		r.do(func(tx *region.Tx) { tx.AddObject(o, region.Loaded) })
		a := r.enter(r.Owner, 128)
		a.First, a.Last = "Sam", "Sitter"
		r.do(func(tx *region.Tx) { verify.OK(t, tx.Sit(a, o.Root(), mgl32.Vec3{})) })
		r.expect(want)
	}
}
