package world_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
)

// wear has the owner come in wearing two prims. At each line on channel 1, the child says a list.
func (r *rig) wear(list string) *region.Avatar {
	a, _ := r.wearScript(`default { state_entry() { llListen(1, "", "", ""); }
		listen(integer c, string n, key k, string text) { llOwnerSay(llList2CSV(` + list + `)); } }`)
	return a
}

func (r *rig) wearScript(source string) (*region.Avatar, *prim.Object) {
	a := r.enter(r.Owner, 128)
	o, child := prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{}), prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{}).Root()
	child.Object, o.Prims = o, append(o.Prims, child)
	child.Contents = []prim.Item{r.Item("a", asset.Script, source)}
	o.Attachment.Worn, o.Attachment.Point = true, 1
	r.do(func(tx *region.Tx) { tx.AddObject(o, region.Rezzed) })
	return a, o
}

func TestWhatIsWornTurnsWithTheCameraInMouselook(t *testing.T) {
	r := newRig(t)
	a := r.wear(`[llRound(RAD_TO_DEG * llRot2Angle(llGetRot())), llRound(RAD_TO_DEG * llRot2Angle(llGetRootRotation())),
		llRound(RAD_TO_DEG * llRot2Angle(llList2Rot(llGetPrimitiveParams([PRIM_ROTATION]), 0)))]`)
	// The body faces north, and a scratch region's camera east.
	for controls, want := range map[region.Controls]string{0: "90, 90, 90", region.ControlMouselook: "0, 0, 0"} {
		a.Helm.Steer(controls, mgl32.QuatRotate(mgl32.DegToRad(90), mgl32.Vec3{0, 0, 1}))
		regiontest.Region{Region: r.Region.Region}.Pass(time.Second)
		r.say("now")
		r.expect(want)
	}
}

func TestWhatIsWornHasItsOwnRoot(t *testing.T) {
	r := newRig(t)
	r.wear(`[llList2Key(llGetObjectDetails(llGetKey(), [OBJECT_ROOT]), 0) == llGetLinkKey(LINK_ROOT)]`)
	r.say("now")
	r.expect("1")
}

func TestWhatIsWornHasItsWearersBounds(t *testing.T) {
	r := newRig(t)
	r.wear(`[2 * llList2Vector(llGetBoundingBox(llGetKey()), 1) == llGetAgentSize(llGetOwner())]`)
	r.say("now")
	r.expect("1")
}

func TestAgentInfoTellsAMaleShape(t *testing.T) {
	r := newRig(t)
	a := r.wear(`[!!(llGetAgentInfo(llGetOwner()) & AGENT_MALE)]`)
	r.say("now")
	r.do(func(tx *region.Tx) { tx.Dress(a, agent.Appearance{VisualParams: bytes.Repeat([]byte{255}, 253)}) })
	r.say("now")
	r.expect("0", "1")
}
