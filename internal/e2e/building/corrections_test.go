package building

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

// These tests are of requests whose outcome a viewer shows before it is answered.

// sealedCube is one that its owner may not modify, with a stopped script in it.
func sealedCube(g *e2e.Grid, owner *e2e.User) (cube viewer.Object, script uuid.UUID) {
	o, script := boughtCube(owner.ID, permission.Transfer), uuid.New()
	owner.Must(o.Root().AddItem(prim.Item{ID: script, Name: "Door", AssetType: int8(asset.Script), Stopped: true, Permissions: permission.New(owner.ID)}))
	id := o.ID()
	place(g, o)
	return owner.Sees(id, nil), script
}

func TestContentsAreListedAgainAfterARefusedEdit(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		cube, script := sealedCube(g, bob)
		check := func(u *e2e.User, request msg.Message, words string) {
			refused(u, request, words)
			reply := e2e.Await[*msg.ReplyTaskInventory](u, nil).InventoryData
			if items := listed(u, reply.Filename); reply.TaskID != cube.FullID || reply.Serial != 1 || len(items) != 1 || items[0].Name != "Door" {
				t.Errorf("after %v, the viewer is told %+v, and the list is %+v", request.MessageID(), reply, items)
			}
		}
		check(bob, &msg.RemoveTaskInventory{InventoryData: msg.RemoveTaskInventoryInventoryData{LocalID: cube.ID, ItemID: script}}, "may not modify")
		check(bob, putting(cube, script), "may not modify")
		check(bob, &msg.RezScript{UpdateBlock: msg.RezScriptUpdateBlock{ObjectLocalID: cube.ID}}, "may not modify")
		check(ann, &msg.MoveTaskInventory{InventoryData: msg.MoveTaskInventoryInventoryData{LocalID: cube.ID, ItemID: script}}, "not yours")
	})
}

func TestAScriptThatMayNotBeStartedIsShownStopped(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		bob := g.Join("Bob Birch")
		cube, script := sealedCube(g, bob)
		refused(bob, &msg.SetScriptRunning{Script: msg.SetScriptRunningScript{ObjectID: cube.FullID, ItemID: script, Running: true}}, "may not modify")
		if told := e2e.Await[*msg.ScriptRunningReply](bob, nil).Script; told.ItemID != script || told.Running {
			t.Errorf("the viewer is told %+v", told)
		}
	})
}

func TestPhysicsSettingsThatWereNotTakenAreShownAsTheyAre(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		check := func(o viewer.Object, shape prim.PhysicsShape, density llsd.Real) {
			ann.Send(&msg.ObjectFlagUpdate{
				AgentData:    msg.ObjectFlagUpdateAgentData{ObjectLocalID: o.ID},
				ExtraPhysics: []msg.ObjectFlagUpdateExtraPhysics{{PhysicsShapeType: uint8(shape), Density: 500}},
			})
			body, err := ann.AwaitEvent(ann.Ctx(), "ObjectPhysicsProperties", nil)
			ann.Must(err)
			if told := llsd.AsMap(body.Array("ObjectData")[0]); told.U32("LocalID") != o.ID || told.Int("PhysicsShapeType") != 0 || told["Density"] != density {
				t.Errorf("the viewer is told %v", told)
			}
		}
		sealed, _ := sealedCube(g, ann)
		check(sealed, 0, 1000)
		check(ann.Build(site), prim.CollideNever, 500) // which no root can be
	})
}

func TestAPrimIsSentAgainAfterARefusedPBRMaterial(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		bob := g.Join("Bob Birch")
		cube, _ := sealedCube(g, bob)
		viewer.Take[*msg.ObjectUpdate](bob.Viewer)
		_, err := bob.Post(bob.Ctx(), "ModifyMaterialParams", llsd.Array{llsd.Map{
			"object_id": llsd.UUID(cube.FullID), "side": llsd.Integer(3), "asset_id": llsd.UUID(uuid.New()),
		}})
		verify.Equal(t, "it is refused", err != nil, true)
		sent := e2e.Await(bob, func(m *msg.ObjectUpdate) bool { return m.ObjectData[0].FullID == cube.FullID })
		verify.Equal(t, "the face's material", prim.ExtraParams(sent.ObjectData[0].ExtraParams).RenderMaterials()[3], uuid.Nil)
	})
}
