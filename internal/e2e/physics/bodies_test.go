package physics_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/terrain"
)

const meadow = terrain.MeadowHeight

var (
	onMeadow  = e2e.At("Home&100&100&26")
	metreCube = mgl32.Vec3{1, 1, 1}
)

func makePhysical(u *e2e.User, o viewer.Object, restitution float32) {
	u.Send(&msg.ObjectFlagUpdate{
		AgentData:    msg.ObjectFlagUpdateAgentData{ObjectLocalID: o.ID, UsePhysics: true},
		ExtraPhysics: []msg.ObjectFlagUpdateExtraPhysics{{Density: 500, Friction: 0.6, Restitution: restitution, GravityMultiplier: 1}},
	})
}

func TestWalkerIsStoppedByAWallAndClimbsAMesh(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, ramp := g.Login(g.Admin, onMeadow), uuid.New()
		u.Must(g.Grid.Grid.Assets.Put(t.Context(), asset.Asset{ID: ramp, Type: asset.Mesh, Data: meshtest.Ramp()}))
		slope := block(u, mgl32.Vec3{108, 100, meadow}, mgl32.Vec3{8, 4, 3})
		u.Send(&msg.ObjectExtraParams{ObjectData: []msg.ObjectExtraParamsObjectData{{
			ObjectLocalID: slope.ID, ParamType: uint16(prim.ExtraSculpt), ParamInUse: true, ParamData: prim.Sculpt{Asset: ramp, Type: prim.SculptMesh}.Bytes(),
		}}})
		block(u, mgl32.Vec3{111.5, 100, meadow}, mgl32.Vec3{1, 4, 10})
		u.Face(mgl32.Vec3{1, 0, 0})
		u.Hold(viewer.Forward)
		time.Sleep(8 * time.Second)
		self := u.Self()
		near(t, "the walker's soles", self.Shown().Sub(mgl32.Vec3{2: self.Scale[2] / 2}), mgl32.Vec3{110.75, 100, meadow + 2.6}, 0.15)
	})
}

func TestOthersSeeWhoSitsAndWhere(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin, onMeadow)
		stool := block(ann, mgl32.Vec3{103, 100, meadow}, mgl32.Vec3{0.5, 0.5, 0.5})
		sit(ann, stool)
		bob := g.Join("Bob Birch", onMeadow)
		seesSeated(bob, ann, stool)
		plays := func(gait region.Gait) viewer.Object {
			return bob.Sees(ann.ID, func(o viewer.Object) bool { return slices.Contains(o.Animations, gait.Animation()) })
		}
		near(t, "the sitter from the stool", plays(region.Sitting).Position, mgl32.Vec3{-0.4, 0, 0.9}, 0.06)

		ann.Derez(e2e.Delete, stool)
		if stood := plays(region.Standing); stood.ParentID != 0 || stood.Position.Sub(stool.Position).Len() > 2 {
			t.Errorf("after the stool went, the sitter is at %v on %d", stood.Position, stood.ParentID)
		}
		ann.Hold(viewer.SitOnGround)
		plays(region.SittingOnGround)
		ann.Hold(viewer.StandUp)
		plays(region.Standing)
	})
}

func TestSitterIsToldAgainAfterItsSeat(t *testing.T) {
	e2e.Simulate(t, func(_ *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin, onMeadow)
		stool := block(ann, mgl32.Vec3{103, 100, meadow}, metreCube)
		sit(ann, stool)
		bob := g.Join("Bob Birch", e2e.At("Home&210&210&26"), func(o *viewer.Options) { o.DrawDistance = 64 })
		time.Sleep(5 * time.Second)
		came := time.Now()
		bob.Must(bob.Teleport(bob.Ctx(), uint64(g.Home.Handle()), mgl32.Vec3{100, 105, 26}))
		bob.Sees(ann.ID, func(o viewer.Object) bool { return !o.Heard.Before(came) && o.ParentID == stool.ID })
	})
}

func TestOwnerEditsDragsAndDropsAPhysicalPrim(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Login(g.Admin, onMeadow)
		o := block(u, mgl32.Vec3{105, 100, meadow + 3}, metreCube)
		u.Select(o)
		makePhysical(u, o, 0)
		time.Sleep(2 * time.Second)
		near(t, "the prim while it is edited", u.Sees(o.FullID, nil).Shown(), o.Position, 0)

		reply, err := u.Post(u.Ctx(), "GetObjectPhysicsData", llsd.Map{"object_ids": llsd.Array{llsd.UUID(o.FullID)}})
		if u.Must(err); reply.Map(o.FullID.String())["Density"] != llsd.Real(500) {
			t.Errorf("its physics data are %v", reply)
		}
		u.Select(o)
		_, err = u.AwaitEvent(u.Ctx(), "ObjectPhysicsProperties", func(body llsd.Map) bool {
			return llsd.AsMap(body.Array("ObjectData")[0])["Density"] == llsd.Real(500)
		})
		u.Must(err)

		u.Send(&msg.ObjectDeselect{ObjectData: []msg.ObjectDeselectObjectData{{ObjectLocalID: o.ID}}})
		hand := mgl32.Vec3{100, 105, meadow + 5}
		u.Send(&msg.ObjectGrab{ObjectData: msg.ObjectGrabObjectData{LocalID: o.ID}})
		u.Send(&msg.ObjectGrabUpdate{ObjectData: msg.ObjectGrabUpdateObjectData{ObjectID: o.FullID, GrabPosition: hand}})
		time.Sleep(3 * time.Second)
		near(t, "the dragged prim", u.Sees(o.FullID, nil).Shown(), hand, 0.1)
		u.Send(&msg.ObjectDeGrab{ObjectData: msg.ObjectDeGrabObjectData{LocalID: o.ID}})
		time.Sleep(time.Second)
		near(t, "the dropped prim", settles(u, o).Position, mgl32.Vec3{100, 105, meadow + 0.5}, 0.1)
	})
}

func TestBuildToolsSetAMaterialsFrictionAndEndDetection(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const rubber = 6
		u := g.Login(g.Admin, onMeadow)
		o := block(u, mgl32.Vec3{105, 100, meadow + 3}, metreCube)
		u.Send(&msg.ObjectMaterial{ObjectData: []msg.ObjectMaterialObjectData{{ObjectLocalID: o.ID, Material: rubber}}})
		time.Sleep(time.Second)
		reply, err := u.Post(u.Ctx(), "GetObjectPhysicsData", llsd.Map{"object_ids": llsd.Array{llsd.UUID(o.FullID)}})
		if u.Must(err); reply.Map(o.FullID.String())["Restitution"] != llsd.Real(float32(0.95)) {
			t.Errorf("a rubber prim's physics data are %v", reply)
		}

		program(u, o, `default { state_entry() { llVolumeDetect(TRUE); } }`)
		for _, want := range []bool{true, false} {
			time.Sleep(time.Second)
			g.InRegion(g.Home, func(tx *region.Tx) error {
				if detects := tx.Prim(o.FullID).Object.Is(prim.VolumeDetect); detects != want {
					t.Errorf("it detects: %v, want %v", detects, want)
				}
				return nil
			})
			u.Send(&msg.ObjectFlagUpdate{AgentData: msg.ObjectFlagUpdateAgentData{ObjectLocalID: o.ID}})
		}
	})
}

func TestOwnerIsToldOfAFrozenHeap(t *testing.T) {
	e2e.Simulate(t, func(_ *testing.T, g *e2e.Grid) {
		const words = "too much work for physics"
		u, away := g.Login(g.Admin, onMeadow), g.AddUser("Bob Birch")
		g.InRegion(g.Home, func(tx *region.Tx) error {
			for i := range 1000 {
				o := prim.NewObject([]uuid.UUID{u.ID, away.ID}[i%2], prim.Box, mgl32.Vec3{110, 100, 30})
				o.Set(prim.Physical, true)
				tx.AddObject(o, region.Rezzed)
			}
			return nil
		})
		e2e.Await(u, func(m *msg.AlertMessage) bool { return strings.Contains(m.AlertData.Message, words) })
		time.Sleep(time.Second)
		e2e.Ask(g.Login(away), &msg.RetrieveInstantMessages{}, func(m *msg.ImprovedInstantMessage) bool {
			return strings.Contains(m.MessageBlock.Message, words)
		})
	})
}
