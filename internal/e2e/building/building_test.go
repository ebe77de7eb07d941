package building

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAnEveningOfBuildingIsSeenAndKept(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		root, child := ann.Build(site), ann.Build(site.Add(mgl32.Vec3{2, 0, 0}))
		const selected, mayModify = 0x2, 0x4
		seen := bob.Sees(root.FullID, at(site.Add(mgl32.Vec3{0, 0, 0.25})))
		if root.UpdateFlags&(selected|mayModify) != selected|mayModify || seen.UpdateFlags&(selected|mayModify) != 0 {
			t.Errorf("the builder has the flags %#x, and the onlooker %#x", root.UpdateFlags, seen.UpdateFlags)
		}

		ann.Link(root, child)
		bob.Sees(child.FullID, func(o viewer.Object) bool { return o.ParentID == root.ID && near(o.Position, mgl32.Vec3{2, 0, 0}) })
		ann.Send(&msg.ObjectName{ObjectData: []msg.ObjectNameObjectData{{LocalID: root.ID, Name: "Bench"}}})
		for _, to := range []mgl32.Vec3{{140, 130, 60}, {141, 131, 61}} {
			ann.Send(e2e.Moving(root, to))
			bob.Sees(root.FullID, at(to))
		}

		item := ann.Derez(e2e.Take, root)
		bob.Loses(child.FullID)
		if item.Name != "Bench" || item.FolderID != ann.Login.Folder(6) {
			t.Errorf("the item is %q in the folder %v", item.Name, item.FolderID)
		}
		root = ann.Rez(item.ItemID, site)
		bob.Sees(root.FullID, nil)

		g.Restart()
		ann = g.Login(g.Admin)
		ann.Eventually("both prims are back", func() bool { return len(ann.Region().Prims()) == 2 })
		if back := ann.Sees(root.FullID, at(root.Position)); back.ID != root.ID || ann.Select(back).Name != "Bench" {
			t.Errorf("the local id %d came back as %d, or the name was lost", root.ID, back.ID)
		}
	})
}

func transforming(o viewer.Object, kind uint8, numbers ...float32) *msg.MultipleObjectUpdate {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers) // floats have a fixed size
	return &msg.MultipleObjectUpdate{ObjectData: []msg.MultipleObjectUpdateObjectData{{ObjectLocalID: o.ID, Type: kind, Data: data}}}
}

func withExtra(o viewer.Object, kind prim.ExtraKind, data []byte) *msg.ObjectExtraParams {
	return &msg.ObjectExtraParams{ObjectData: []msg.ObjectExtraParamsObjectData{{ObjectLocalID: o.ID, ParamType: uint16(kind), ParamInUse: data != nil, ParamData: data}}}
}

func TestEveryTabOfTheBuildWindowShowsToOthersAndSurvivesTaking(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		cube := ann.Build(site)
		texture := prim.AllFaces(prim.PlainFace(uuid.New()))
		light, sculpt, bend := prim.Light{Radius: 5}, prim.Sculpt{Asset: uuid.New(), Type: 1}, prim.Flexible{Softness: 2, Tension: 1}
		for _, edit := range []msg.Message{
			&msg.ObjectShape{ObjectData: []msg.ObjectShapeObjectData{{ObjectLocalID: cube.ID, PathCurve: 0x20, ProfileHollow: 25000, PathTwist: -50}}},
			&msg.ObjectImage{ObjectData: []msg.ObjectImageObjectData{{ObjectLocalID: cube.ID, TextureEntry: []byte(texture)}}},
			&msg.ObjectMaterial{ObjectData: []msg.ObjectMaterialObjectData{{ObjectLocalID: cube.ID, Material: 1}}},
			&msg.ObjectClickAction{ObjectData: []msg.ObjectClickActionObjectData{{ObjectLocalID: cube.ID, ClickAction: 1}}},
			&msg.ObjectFlagUpdate{AgentData: msg.ObjectFlagUpdateAgentData{ObjectLocalID: cube.ID, IsPhantom: true}},
			withExtra(cube, prim.ExtraLight, light.Bytes()), withExtra(cube, prim.ExtraSculpt, sculpt.Bytes()), withExtra(cube, prim.ExtraFlexible, bend.Bytes()),
			withExtra(cube, prim.ExtraReflectionProbe, make([]byte, 9)), withExtra(cube, prim.ExtraReflectionProbe, nil),
		} {
			ann.Send(edit)
		}
		edited := func(o viewer.Object) bool {
			extra := prim.ExtraParams(o.ExtraParams)
			hasLight, _ := extra.Light()
			hasSculpt, _ := extra.Sculpt()
			hasBend, _ := extra.Flexible()
			return o.PathCurve == 0x20 && o.ProfileHollow == 25000 && o.PathTwist == -50 && string(o.TextureEntry) == string(texture) &&
				o.Material == 1 && o.ClickAction == 1 && o.UpdateFlags&uint32(prim.Phantom) != 0 &&
				hasLight == light && hasSculpt == sculpt && hasBend == bend && extra.Get(prim.ExtraReflectionProbe) == nil
		}
		bob.Sees(cube.FullID, edited)
		ann.Sees(cube.FullID, edited)
		bob.Sees(ann.Rez(ann.Derez(e2e.TakeCopy, cube).ItemID, site).FullID, edited)
		bob.Sees(cube.FullID, nil)
	})
}

func TestTreesAndGrassKeepTheirSpecies(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		for _, kind := range []prim.Kind{prim.Tree, prim.Grass} {
			plant := ann.Makes(&msg.ObjectAdd{ObjectData: msg.ObjectAddObjectData{PCode: uint8(kind), State: 3, BypassRaycast: 1, RayEnd: site, Scale: mgl32.Vec3{4, 4, 4}}})
			plant = ann.Rez(ann.Derez(e2e.Take, plant).ItemID, site)
			for _, seen := range []viewer.Object{plant, bob.Sees(plant.FullID, nil)} {
				if seen.PCode != uint8(kind) || seen.State != 3 || !near(seen.Position, site) {
					t.Errorf("the kind %d is seen as %d, of species %d, at %v", kind, seen.PCode, seen.State, seen.Position)
				}
			}
		}
	})
}

func TestANewPrimRestsAgainstTheFaceThatIsPointedAt(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		wall, request := ann.Build(site), e2e.NewCube(site)
		aim := &request.ObjectData
		aim.BypassRaycast, aim.RayTargetID = 0, wall.FullID
		aim.RayStart, aim.RayEnd = wall.Position.Sub(mgl32.Vec3{5, 0, 0}), wall.Position.Add(mgl32.Vec3{50, 0, 0})
		if made := ann.Makes(request); !near(made.Position, wall.Position.Sub(mgl32.Vec3{0.5, 0, 0})) {
			t.Errorf("beside a cube at %v, the new one is at %v", wall.Position, made.Position)
		}
	})
}

func TestStretchUndoRedoDuplicateAndUnlink(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const wholeUniformScale = 0x1c
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		root, child := ann.Build(site), ann.Build(site.Add(mgl32.Vec3{2, 0, 0}))
		ann.Link(root, child)
		childIs := func(offset, size float32) {
			t.Helper()
			bob.Sees(child.FullID, func(o viewer.Object) bool {
				return near(o.Position, mgl32.Vec3{offset, 0, 0}) && near(o.Scale, mgl32.Vec3{size, size, size})
			})
		}
		ann.Send(transforming(root, wholeUniformScale, 1, 1, 1))
		childIs(4, 1)
		ann.Send(&msg.Undo{ObjectData: []msg.UndoObjectData{{ObjectID: root.FullID}}})
		childIs(2, 0.5)
		ann.Send(&msg.Redo{ObjectData: []msg.RedoObjectData{{ObjectID: root.FullID}}})
		childIs(4, 1)

		up := mgl32.Vec3{0, 0, 3}
		twin := ann.Makes(&msg.ObjectDuplicate{SharedData: msg.ObjectDuplicateSharedData{Offset: up}, ObjectData: []msg.ObjectDuplicateObjectData{{ObjectLocalID: root.ID}}})
		bob.Sees(twin.FullID, at(root.Position.Add(up)))

		ann.Send(&msg.ObjectDelink{ObjectData: []msg.ObjectDelinkObjectData{{ObjectLocalID: root.ID}}})
		bob.Sees(child.FullID, func(o viewer.Object) bool {
			return o.ParentID == 0 && near(o.Position, root.Position.Add(mgl32.Vec3{4, 0, 0}))
		})
		if count := len(bob.Region().Prims()); count != 4 {
			t.Errorf("%d prims are seen, want 4", count)
		}
	})
}

func TestDeletedAndReturnedObjectsReachTheirOwners(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		openLand(t, g)
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		own, guests := ann.Build(site), bob.Build(site)
		if item := ann.Derez(e2e.Delete, own, guests); item.FolderID != ann.Login.Folder(int(inventory.Trash)) {
			t.Errorf("her own went to the folder %v", item.FolderID)
		}
		item := e2e.Await[*msg.UpdateCreateInventoryItem](bob, nil).InventoryData[0]
		if item.FolderID != bob.Login.Folder(int(inventory.LostAndFound)) {
			t.Errorf("her guest's went to the folder %v", item.FolderID)
		}
		bob.Loses(guests.FullID)
		back := bob.Makes(&msg.RezRestoreToWorld{InventoryData: msg.RezRestoreToWorldInventoryData{ItemID: item.ItemID}})
		if !near(back.Position, guests.Position) {
			t.Errorf("it was at %v, and is restored to %v", guests.Position, back.Position)
		}
	})
}

func TestBuyingAtNoPrice(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		box := ann.Build(site)
		ann.Send(putting(box, belongings(g, ann).Add(asset.Notecard, []byte("note")).ID))
		contents(ann, box)
		buy := func(kind prim.SaleKind, price int32) {
			ann.Send(&msg.ObjectSaleInfo{ObjectData: []msg.ObjectSaleInfoObjectData{{LocalID: box.ID, SaleType: uint8(kind), SalePrice: price}}})
			time.Sleep(time.Second)
			bob.Send(&msg.ObjectBuy{ObjectData: []msg.ObjectBuyObjectData{{ObjectLocalID: box.ID, SaleType: uint8(kind), SalePrice: price}}})
		}
		buy(prim.SellCopy, 10)
		isTold(bob, "no money")
		const rights = uint32(permission.Transfer | permission.Move)
		buy(prim.SellCopy, 0)
		if item := e2e.Await[*msg.UpdateCreateInventoryItem](bob, nil).InventoryData[0]; item.Type != 6 || item.OwnerMask != rights {
			t.Errorf("the bought copy is %+v", item)
		}
		buy(prim.SellContents, 0)
		// A viewer wears bought clothes only if they come with the first news, under an id.
		if got := e2e.Await[*msg.BulkUpdateInventory](bob, nil); got.AgentData.TransactionID == uuid.Nil || len(got.FolderData) != 1 ||
			len(got.ItemData) != 1 || got.ItemData[0].Type != 7 || got.ItemData[0].OwnerMask != rights {
			t.Errorf("the bought contents are %+v", got)
		}
		buy(prim.SellOriginal, 0)
		ann.Sees(box.FullID, func(o viewer.Object) bool { return o.OwnerID == bob.ID })
		if bought := bob.Select(box); bought.SaleType != 0 || bought.LastOwnerID != ann.ID || contents(bob, box)[0].Permissions.OwnerID != bob.ID {
			t.Errorf("the bought original is %+v", bought)
		}
	})
}
