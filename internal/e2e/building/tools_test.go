package building

import (
	"math"
	"net/http"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAnObjectIsSavedBackIntoTheOneThatItCameFrom(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const backIntoObject = 2
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		box := ann.Build(site)
		refused(ann, e2e.Derezzing(backIntoObject, box), "did not come out")
		ann.Send(putting(box, ann.Derez(e2e.TakeCopy, box).ItemID))
		inside := contents(ann, box)[0]
		bringOut := func() viewer.Object {
			request := viewer.Rezzing(inside.ID, site.Add(mgl32.Vec3{2}))
			request.RezData.FromTaskID = box.FullID
			return ann.Makes(request)
		}
		part := bringOut()
		if from := ann.Select(part).FromTaskID; from != box.FullID {
			t.Errorf("it is said to come from %v", from)
		}
		ann.Send(&msg.ObjectClickAction{ObjectData: []msg.ObjectClickActionObjectData{{ObjectLocalID: part.ID, ClickAction: 1}}})
		refused(bob, e2e.Derezzing(backIntoObject, part), "not yours")
		if !e2e.Ask[*msg.DeRezAck](ann, e2e.Derezzing(backIntoObject, part), nil).TransactionData.Success || bringOut().ClickAction != 1 {
			t.Error("the change was not saved")
		}

		unique := belongings(g, ann).Add(asset.Texture, []byte("picture"), func(item *inventory.Item) { item.Permissions = permission.New(uuid.New()).PassedTo(ann.ID) })
		ann.Send(putting(part, unique.ID))
		refused(ann, e2e.Derezzing(backIntoObject, part), "may not copy")
	})
}

func TestARotatedCopyLiesFlushWithItsTarget(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		target := prim.NewObject(ann.ID, prim.Box, site)
		target.Rotation = mgl32.QuatRotate(math.Pi/6, mgl32.Vec3{0, 0, 1})
		place(g, target)
		ann.Sees(target.ID(), nil)
		original, side := ann.Build(site.Add(mgl32.Vec3{0, 0, 5})), target.Rotation.Rotate(mgl32.Vec3{1})
		twin := ann.Makes(&msg.ObjectDuplicateOnRay{
			AgentData:  msg.ObjectDuplicateOnRayAgentData{RayStart: site.Add(side.Mul(3)), RayEnd: site, RayTargetID: target.ID(), CopyCenters: true, CopyRotates: true},
			ObjectData: []msg.ObjectDuplicateOnRayObjectData{{ObjectLocalID: original.ID}},
		})
		if !near(twin.Position, site.Add(side.Mul(0.5))) || !near(twin.Rotation.Rotate(mgl32.Vec3{1}), side) {
			t.Errorf("the copy is at %v, turned by %v", twin.Position, twin.Rotation)
		}
	})
}

func TestScriptInfoListsWhatOneOwnsOrMayReturn(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const leftHand, touchable = 5, 0x80
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		box := ann.Build(site)
		ann.Send(&msg.RezScript{UpdateBlock: msg.RezScriptUpdateBlock{ObjectLocalID: box.ID, Enabled: true}, InventoryBlock: msg.RezScriptInventoryBlock{Name: "New Script"}})
		ann.Sees(box.FullID, func(o viewer.Object) bool { return o.UpdateFlags&touchable != 0 })
		worn := ann.Wear(ann.Derez(e2e.TakeCopy, box).ItemID, leftHand)
		for u, want := range map[*e2e.User]int{ann: 1, bob: 0} {
			urls, err := u.Post(u.Ctx(), "LandResources", llsd.Map{"parcel_id": llsd.UUID(land.PlaceID(g.Home, site))})
			u.Must(err)
			value, err := u.Exchange(u.Ctx(), http.MethodGet, urls.Text("ScriptResourceDetails"), nil)
			u.Must(err)
			reply := llsd.AsMap(value)
			objects := llsd.AsMap(reply.Array("parcels").At(0)).Array("objects")
			if len(objects) != want || want > 0 && llsd.AsMap(objects[0]).UUID("id") != box.FullID || llsd.AsMap(reply.Map("summary").Array("used").At(0)).Int("amount") == 0 {
				t.Errorf("the parcel's scripts are %v", reply)
			}
		}
		reply, err := ann.Call(ann.Ctx(), http.MethodGet, "AttachmentResources", "", nil)
		ann.Must(err)
		if point := llsd.AsMap(reply.Array("attachments").At(0)); point.Text("location") != "ATTACH_LHAND" || llsd.AsMap(point.Array("objects").At(0)).UUID("id") != worn.FullID {
			t.Errorf("the worn scripts are %v", reply)
		}
	})
}

func TestUndoingAMoveLeavesWhatOthersHaveChangedSince(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, grown := g.Login(g.Admin), mgl32.Vec3{2, 2, 2}
		root, child := u.Build(site), u.Build(site.Add(mgl32.Vec3{0, 2, 0}))
		u.Link(root, child)
		higher := root.Position.Add(mgl32.Vec3{0, 0, 1})
		u.Send(&msg.ObjectPosition{ObjectData: []msg.ObjectPositionObjectData{{ObjectLocalID: root.ID, Position: higher}}})
		u.Sees(root.FullID, at(higher))
		g.InRegion(g.Home, func(tx *region.Tx) error {
			tx.Prim(child.FullID).Scale = grown
			return nil
		})
		u.Send(&msg.Undo{ObjectData: []msg.UndoObjectData{{ObjectID: root.FullID}}})
		u.Sees(root.FullID, at(root.Position))
		g.InRegion(g.Home, func(tx *region.Tx) error {
			verify.Equal(t, "the child's size", tx.Prim(child.FullID).Scale, grown)
			return nil
		})
	})
}
