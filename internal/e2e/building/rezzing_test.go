package building

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAReaderRezzesWhatANotecardHolds(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		cube := ann.Build(site)
		ann.Send(granting(cube, permission.ToNext, permission.Full, true))
		ann.Select(cube)
		free, _ := belongings(g, ann).Item(ann.Derez(e2e.Take, cube).ItemID)
		rare, note := free, free
		rare.ID, rare.Permissions.Owner = uuid.New(), permission.Transfer|permission.Move
		note.ID, note.AssetType = uuid.New(), asset.Notecard
		card := belongings(g, bob).Add(asset.Notecard, format.Notecard{Items: []inventory.Item{free, rare, note}}.Bytes())
		rezzing := func(id uuid.UUID) *msg.RezObjectFromNotecard {
			return &msg.RezObjectFromNotecard{
				RezData:       msg.RezObjectFromNotecardRezData{BypassRaycast: 1, RayEnd: site},
				NotecardData:  msg.RezObjectFromNotecardNotecardData{NotecardItemID: card.ID},
				InventoryData: []msg.RezObjectFromNotecardInventoryData{{ItemID: id}},
			}
		}
		refused(bob, rezzing(free.ID), "build")
		openLand(t, g)
		refused(bob, rezzing(rare.ID), "may not copy")
		refused(bob, rezzing(note.ID), "not an object")
		refused(bob, rezzing(uuid.New()), "not in the notecard")
		refused(ann, rezzing(free.ID), "not in your inventory")

		for range 2 {
			if made := bob.Select(bob.Makes(rezzing(free.ID))); made.OwnerID != bob.ID || made.CreatorID != ann.ID {
				t.Errorf("it is owned by %v and made by %v", made.OwnerID, made.CreatorID)
			}
		}
		if count := len(world(g)); count != 2 {
			t.Errorf("there are %d objects", count)
		}
	})
}

func TestTheCopyToolSetsACopyAgainstTheSideThatIsClicked(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		openLand(t, g)
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		cube := ann.Build(site)
		copying := func(centred bool) *msg.ObjectDuplicateOnRay {
			return &msg.ObjectDuplicateOnRay{
				AgentData: msg.ObjectDuplicateOnRayAgentData{
					RayStart: cube.Position.Add(mgl32.Vec3{5, 0.1, 0.2}), RayEnd: cube.Position.Add(mgl32.Vec3{-5, 0.1, 0.2}),
					RayTargetID: cube.FullID, CopyCenters: centred,
				},
				ObjectData: []msg.ObjectDuplicateOnRayObjectData{{ObjectLocalID: cube.ID}},
			}
		}
		refused(bob, copying(false), "may not copy")
		for centred, want := range map[bool]mgl32.Vec3{false: {cube.Scale[0], 0.1, 0.2}, true: {cube.Scale[0], 0, 0}} {
			if offset := ann.Makes(copying(centred)).Position.Sub(cube.Position); !near(offset, want) {
				t.Errorf("centred %v: the copy is at %v from the cube, want %v", centred, offset, want)
			}
		}
	})
}

func TestBuyingAnOriginalKeepsToTheBuyersBudget(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		bob := g.Join("Bob Birch")
		var objects []*prim.Object
		for range land.GuestPrims - 1 {
			objects = append(objects, prim.NewObject(bob.ID, prim.Box, mgl32.Vec3{10, 10, 3000}))
		}
		buying := func() *msg.ObjectBuy {
			o := prim.NewObject(g.Admin.ID, prim.Box, site)
			id := o.ID()
			o.Sale.Kind = prim.SellOriginal
			place(g, o)
			return &msg.ObjectBuy{ObjectData: []msg.ObjectBuyObjectData{{ObjectLocalID: bob.Sees(id, nil).ID, SaleType: uint8(prim.SellOriginal)}}}
		}
		place(g, objects...)
		bob.Send(buying())
		refused(bob, buying(), "You may have 2000 prims in this region, and have 2000")
	})
}

func TestABundleIsRestoredWhereItWasTakenFrom(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Login(g.Admin)
		a, b := u.Build(mgl32.Vec3{130, 130, 60}), u.Build(mgl32.Vec3{124, 133, 55})
		u.Send(&msg.RezRestoreToWorld{InventoryData: msg.RezRestoreToWorldInventoryData{ItemID: u.Derez(e2e.Take, a, b).ItemID}})
		time.Sleep(2 * time.Second)
		for _, was := range []viewer.Object{a, b} {
			if !slices.ContainsFunc(u.Region().Prims(), at(was.Position)) {
				t.Errorf("nothing is at %v", was.Position)
			}
		}
	})
}

func TestNothingIsLostInARegionThatACommandRemoves(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		east, u := g.AddRegion("East", 1, 0, 256), g.Login(g.Admin)
		cube := boughtCube(u.ID, permission.Transfer)
		only := belongings(g, u).Add(asset.Object, prim.WriteXML(cube), func(i *inventory.Item) { i.Permissions = cube.Root().Permissions })
		time.Sleep(2 * time.Second)
		beside := u.Regions()[1-slices.Index(u.Regions(), u.Region())]
		verify.OK(t, g.Grid.Grid.Atlas.Remove(t.Context(), east.ID))
		beside.Send(viewer.Rezzing(only.ID, mgl32.Vec3{5, 128, 30}))
		isTold(u, "has been removed")
		time.Sleep(time.Minute)
		_, kept := belongings(g, u).Item(only.ID)
		verify.Equal(t, "whether the item is kept", kept, true)
		verify.Equal(t, "the regions in view", len(u.Regions()), 1)
		verify.Equal(t, "whether East runs", g.Host.Awake(east.ID) != nil, false)
	})
}

func TestAReturnIsToldAndItsBundleCanBeRezzedOnASmallParcel(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		admin, bob := g.Login(g.Admin), g.Join("Bob Birch")
		verify.Sure(g.Grid.Grid.Estates.Apply(t.Context(), g.Host.Session(admin.ID).Region(), g.Admin.Identity, func(d land.Draft) error {
			return errors.Join(d.Divide(land.Rect{West: 112, South: 112, East: 144, North: 144}), d.Assign(2, land.Title{Owner: bob.ID}))
		}))
		west, east := prim.NewObject(bob.ID, prim.Box, mgl32.Vec3{100, 128, 30}), prim.NewObject(bob.ID, prim.Box, mgl32.Vec3{156, 128, 30})
		place(g, west, east)
		admin.Send(e2e.Derezzing(e2e.Return, admin.Sees(west.ID(), nil), admin.Sees(east.ID(), nil)))
		rez := viewer.Rezzing(e2e.Await[*msg.UpdateCreateInventoryItem](bob, nil).InventoryData[0].ItemID, mgl32.Vec3{128, 128, 30})
		if told := e2e.Await[*msg.ImprovedInstantMessage](bob, nil).MessageBlock.Message; !strings.Contains(told, "2 of your objects were returned from Home") {
			t.Errorf("he is told %q", told)
		}
		refused(bob, rez, "would stand where you may not build")
		bob.Send(rez)
		bob.Eventually("both are there", func() bool { return len(world(g)) == 2 })
	})
}
