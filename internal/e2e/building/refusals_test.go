package building

import (
	"fmt"
	"maps"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestBadInputChangesNothing(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		big := prim.NewObject(ann.ID, prim.Box, site)
		for range prim.MaxLinked - 1 {
			big.Link([]*prim.Object{prim.NewObject(ann.ID, prim.Box, site)})
		}
		bigID := big.ID()
		place(g, big)
		full, cube := ann.Sees(bigID, nil), ann.Build(site)
		before, nan, huge := world(g), float32(math.NaN()), float32(math.Inf(1))
		odd := e2e.NewCube(site)
		odd.ObjectData.PCode = 47
		for words, requests := range map[string][]msg.Message{
			"malformed": {
				transforming(cube, 0x9, nan, 1, 1), transforming(cube, 0x9, 1, huge, 1), transforming(cube, 0x2, 0, 0, nan),
				transforming(cube, 0x5, 1, 1, 1, -huge, 1, 1), transforming(cube, 0x5, 1, 1, 1), odd,
				&msg.ObjectShape{ObjectData: []msg.ObjectShapeObjectData{{ObjectLocalID: cube.ID, PathCurve: 0x10, ProfileBegin: 40000, ProfileEnd: 40000}}},
				&msg.ObjectImage{ObjectData: []msg.ObjectImageObjectData{{ObjectLocalID: cube.ID, TextureEntry: []byte("short")}}},
				withExtra(cube, prim.ExtraLight, prim.Light{Radius: nan}.Bytes()),
			},
			"at most 1024 prims":    {&msg.ObjectLink{ObjectData: []msg.ObjectLinkObjectData{{ObjectLocalID: cube.ID}, {ObjectLocalID: full.ID}}}},
			"not in your inventory": {&msg.RezObject{InventoryData: msg.RezObjectInventoryData{ItemID: uuid.New()}}},
			"cannot send":           {e2e.Derezzing(200, cube)},
		} {
			for _, request := range requests {
				refused(ann, request, words)
			}
		}
		ann.Send(e2e.NewCube(mgl32.Vec3{nan, 1, 1}))
		ann.Send(&msg.ObjectPosition{ObjectData: []msg.ObjectPositionObjectData{{ObjectLocalID: cube.ID, Position: mgl32.Vec3{1, 1, huge}}}})
		time.Sleep(time.Second)
		if !maps.Equal(world(g), before) {
			t.Error("the objects have changed")
		}

		ann.Send(transforming(cube, 0xd, math.MaxFloat32, -math.MaxFloat32, 60, math.MaxFloat32, 0, -1))
		ann.Sees(cube.FullID, func(o viewer.Object) bool {
			return near(o.Position, mgl32.Vec3{255.95, 0.05, 60}) && near(o.Scale, mgl32.Vec3{prim.MaxScale, 0, 0})
		})
	})
}

func TestNobodyElseChangesAnObject(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		refused(bob, e2e.NewCube(site), "build")
		openLand(t, g)
		cube, own := ann.Build(site), bob.Build(site)
		item, note := ann.Derez(e2e.TakeCopy, cube), belongings(g, bob).Add(asset.Notecard, []byte("note"))
		before := world(g)
		for words, requests := range map[string][]msg.Message{
			"may not move": {e2e.Moving(cube, mgl32.Vec3{100, 100, 50})},
			"may not modify": {
				transforming(cube, 0x4, 2, 2, 2), putting(cube, note.ID), withExtra(cube, prim.ExtraLight, prim.Light{}.Bytes()),
				&msg.ObjectName{ObjectData: []msg.ObjectNameObjectData{{LocalID: cube.ID, Name: "Mine"}}},
				&msg.ObjectFlagUpdate{AgentData: msg.ObjectFlagUpdateAgentData{ObjectLocalID: cube.ID, IsTemporary: true}},
				&msg.ObjectLink{ObjectData: []msg.ObjectLinkObjectData{{ObjectLocalID: own.ID}, {ObjectLocalID: cube.ID}}},
				&msg.RezScript{UpdateBlock: msg.RezScriptUpdateBlock{ObjectLocalID: cube.ID}},
			},
			"may not copy": {e2e.Derezzing(e2e.TakeCopy, cube), &msg.ObjectDuplicate{ObjectData: []msg.ObjectDuplicateObjectData{{ObjectLocalID: cube.ID}}}},
			"not yours": {
				e2e.Derezzing(e2e.Take, own, cube), e2e.Derezzing(e2e.Delete, cube), e2e.Derezzing(e2e.Return, cube),
				granting(cube, permission.ToEveryone, permission.Copy, true),
				&msg.ObjectSaleInfo{ObjectData: []msg.ObjectSaleInfoObjectData{{LocalID: cube.ID, SaleType: 1}}},
				&msg.ObjectAttach{ObjectData: []msg.ObjectAttachObjectData{{ObjectLocalID: cube.ID}}},
			},
			"not for sale": {&msg.ObjectBuy{ObjectData: []msg.ObjectBuyObjectData{{ObjectLocalID: cube.ID, SaleType: 1}}}},
			"not in your inventory": {
				&msg.RezObject{InventoryData: msg.RezObjectInventoryData{ItemID: item.ItemID}}, putting(own, item.ItemID),
				&msg.RezSingleAttachmentFromInv{ObjectData: msg.RezSingleAttachmentFromInvObjectData{ItemID: item.ItemID, OwnerID: ann.ID}},
			},
		} {
			for _, request := range requests {
				refused(bob, request, words)
			}
		}
		if !maps.Equal(world(g), before) {
			t.Error("the objects have changed")
		}

		ann.Send(granting(cube, permission.ToEveryone, permission.Move, true))
		bob.Sees(cube.FullID, func(o viewer.Object) bool { return o.UpdateFlags&0x100 != 0 })
		bob.Send(e2e.Moving(cube, mgl32.Vec3{120, 120, 50}))
		ann.Sees(cube.FullID, at(mgl32.Vec3{120, 120, 50}))
	})
}

func TestANoCopyObjectIsInOnePlace(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		bob := g.Join("Bob Birch")
		heirloom := boughtCube(bob.ID, permission.Transfer)
		id := heirloom.ID()
		place(g, heirloom)
		item := bob.Derez(e2e.Take, bob.Sees(id, nil)).ItemID
		rez := &msg.RezObject{RezData: msg.RezObjectRezData{BypassRaycast: 1, RayEnd: site}, InventoryData: msg.RezObjectInventoryData{ItemID: item}}
		refused(bob, rez, "build")
		e2e.Await(bob, func(m *msg.BulkUpdateInventory) bool { return len(m.ItemData) == 1 && m.ItemData[0].ItemID == item })

		openLand(t, g)
		bob.Wear(item, skull)
		refused(bob, rez, "Take that object off")
		refused(bob, &msg.RemoveInventoryItem{InventoryData: []msg.RemoveInventoryItemInventoryData{{ItemID: item}}}, "Take that object off")
		bob.Send(&msg.DetachAttachmentIntoInv{ObjectData: msg.DetachAttachmentIntoInvObjectData{AgentID: bob.ID, ItemID: item}})
		bob.Send(rez)
		refused(bob, rez, "not in your inventory")
		if objects, items := len(world(g)), len(belongings(g, bob).System(inventory.Objects).Items); objects != 1 || items != 0 {
			t.Errorf("there are %d objects and %d items", objects, items)
		}
	})
}

func TestAGuestHasARezRateAndAPrimBudget(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		openLand(t, g)
		bob := g.Join("Bob Birch")
		doubling := func() *msg.ObjectDuplicate {
			m := &msg.ObjectDuplicate{}
			for _, o := range bob.Region().Prims()[:min(bob.Region().Count()-1, 250)] {
				m.ObjectData = append(m.ObjectData, msg.ObjectDuplicateObjectData{ObjectLocalID: o.ID})
			}
			return m
		}
		for range 250 {
			place(g, prim.NewObject(bob.ID, prim.Box, site))
		}
		bob.Eventually("the cubes are seen", func() bool { return bob.Region().Count() == 251 })
		for range 5 {
			bob.Send(doubling())
		}
		isTold(bob, "too fast")
		time.Sleep(time.Minute)
		for range 4 {
			bob.Send(doubling())
		}
		isTold(bob, "You may have 2000 prims")
		if count := len(world(g)); count != land.GuestPrims {
			t.Errorf("there are %d prims", count)
		}
	})
}

func TestAFailedWriteIsToldAndCountedAndLosesNothing(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		rename := func(from, to string) {
			verify.OK(t, g.Grid.Grid.DB.Write(t.Context(), func(tx store.Tx) error {
				_, err := tx.ExecContext(t.Context(), "ALTER TABLE "+from+" RENAME TO "+to)
				return err
			}))
		}
		ann := g.Login(g.Admin)
		cube := ann.Build(site)
		rename("asset_blobs", "lost_blobs")
		refused(ann, e2e.Derezzing(e2e.Take, cube), "nothing was changed")
		rename("lost_blobs", "asset_blobs")
		time.Sleep(time.Second)
		if _, seen := ann.Object(cube.FullID); !seen || g.Metric("skerry_store_errors_total") != 1 {
			t.Errorf("the cube is seen: %v; %v errors are counted", seen, g.Metric("skerry_store_errors_total"))
		}
		g.Restart()
		if objects, items := len(world(g)), len(belongings(g, ann).System(inventory.Objects).Items); objects != 1 || items != 0 {
			t.Errorf("there are %d objects and %d items", objects, items)
		}
	})
}

func TestContentsAreBoundedInAnObjectAndInARegion(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		openLand(t, g)
		bob := g.Join("Bob Birch")
		chest := prim.NewObject(bob.ID, prim.Box, site)
		for i := range prim.MaxContents {
			verify.OK(t, chest.Root().AddItem(prim.Item{ID: uuid.New(), Name: fmt.Sprintf("Picture %05d", i), Permissions: permission.New(bob.ID)}))
		}
		id := chest.ID()
		place(g, chest)
		full, box, note := bob.Sees(id, nil), bob.Build(site), belongings(g, bob).Add(asset.Notecard, []byte("note")).ID
		refused(bob, putting(full, note), "at most 10,000 items")
		bob.Send(putting(box, note))
		contents(bob, box)
		refused(bob, &msg.ObjectLink{ObjectData: []msg.ObjectLinkObjectData{{ObjectLocalID: box.ID}, {ObjectLocalID: full.ID}}}, "at most 10,000 items")

		full = bob.Rez(bob.Derez(e2e.Take, full).ItemID, site)
		for range 19 {
			bob.Send(&msg.ObjectDuplicate{ObjectData: []msg.ObjectDuplicateObjectData{{ObjectLocalID: full.ID}}})
		}
		isTold(bob, "200000 items")
	})
}

// A viewer forgets an item in the trash as soon as it asks to rez it, even one that can be copied.
func TestAnItemInTheTrashIsShownAgainIfItCannotBeRezzed(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		bob := g.Join("Bob Birch")
		cube := prim.NewObject(bob.ID, prim.Box, site)
		id := cube.ID()
		place(g, cube)
		item := bob.Derez(e2e.Delete, bob.Sees(id, nil)).ItemID
		refused(bob, viewer.Rezzing(item, site), "build")
		verify.Equal(t, "what is shown", e2e.Await[*msg.BulkUpdateInventory](bob, nil).ItemData[0].ItemID, item)
	})
}
