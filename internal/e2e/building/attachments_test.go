package building

import (
	"bytes"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

const skull, centreHUD = 2, 35

// wearing waits until a user sees one object on an avatar, at an offset from its point.
func wearing(u, wearer *e2e.User, offset mgl32.Vec3) (worn viewer.Object) {
	u.T.Helper()
	u.Eventually("the attachment is seen", func() bool {
		avatar, _ := u.Object(wearer.ID)
		count := 0
		for _, o := range u.Region().Prims() {
			if o.ParentID == avatar.ID && avatar.ID != 0 {
				worn, count = o, count+1
			}
		}
		return count == 1 && near(worn.Position, offset)
	})
	return worn
}

func TestAnAttachmentIsEditedAndComesBackAfterARelogAndATeleport(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		far := g.AddRegion("Far", 5, 5, 256)
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		root, feather := ann.Build(site), ann.Build(site.Add(mgl32.Vec3{0, 0, 1}))
		ann.Link(root, feather)
		item := ann.Derez(e2e.Take, root)

		hat, tilt := ann.Wear(item.ItemID, skull), mgl32.Vec3{0, 0.1, 0.2}
		ann.Send(&msg.RezSingleAttachmentFromInv{ObjectData: msg.RezSingleAttachmentFromInvObjectData{ItemID: item.ItemID, AttachmentPt: skull}})
		if hat.State != skull<<4 || hat.Value("AttachItemID") != item.ItemID.String() {
			t.Errorf("the hat has the state %#x and the values %q", hat.State, hat.NameValue)
		}
		ann.Send(e2e.Moving(hat, tilt))
		wearing(bob, ann, tilt)

		ann.Must(ann.Logout(ann.Ctx()))
		bob.Loses(hat.FullID)
		ann = g.Login(g.Admin)
		hat = wearing(ann, ann, tilt)
		wearing(bob, ann, tilt)

		ann.Must(ann.Teleport(ann.Ctx(), uint64(far.Handle()), site))
		if arrived := wearing(ann, ann, tilt); arrived.FullID != hat.FullID || len(ann.Region().Prims()) != 2 {
			t.Errorf("%v arrived as %v, with %d prims", hat.FullID, arrived.FullID, len(ann.Region().Prims()))
		}
		bob.Loses(hat.FullID)

		e2e.Ask[*msg.UpdateCreateInventoryItem](ann, &msg.DetachAttachmentIntoInv{ObjectData: msg.DetachAttachmentIntoInvObjectData{AgentID: ann.ID, ItemID: item.ItemID}}, nil)
		ann.Loses(hat.FullID)
		g.Restart()
		ann = g.Login(g.Admin)
		time.Sleep(2 * time.Second)
		if prims := ann.Region().Prims(); len(prims) != 0 {
			t.Errorf("%d prims are still worn", len(prims))
		}
		if again := ann.Wear(item.ItemID, 0); again.State != skull<<4 || !near(again.Position, tilt) {
			t.Errorf("it is worn again with the state %#x at %v", again.State, again.Position)
		}
	})
}

func TestOnlyItsWearerKnowsOfAHUD(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		hud := ann.Wear(ann.Derez(e2e.Take, ann.Build(site)).ItemID, centreHUD)
		bob.Send(&msg.RequestMultipleObjects{ObjectData: []msg.RequestMultipleObjectsObjectData{{ID: hud.ID}}})
		bob.Send(&msg.ObjectSelect{ObjectData: []msg.ObjectSelectObjectData{{ObjectLocalID: hud.ID}}})
		ann.Send(e2e.Moving(hud, mgl32.Vec3{0, 0.1, 0}))
		carl := g.Join("Carl Cedar")
		time.Sleep(2 * time.Second)
		if told := len(bob.Region().Prims()) + len(carl.Region().Prims()) + len(viewer.Take[*msg.ObjectProperties](bob.Viewer)); told != 0 {
			t.Errorf("others were told %d things", told)
		}
	})
}

func TestPickingUpAndDroppingLeaveOneObject(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		old := ann.Wear(ann.Derez(e2e.Take, ann.Build(site)).ItemID, skull)
		cube := ann.Build(site)
		worn := ann.Makes(&msg.ObjectAttach{
			AgentData:  msg.ObjectAttachAgentData{AttachmentPoint: skull},
			ObjectData: []msg.ObjectAttachObjectData{{ObjectLocalID: cube.ID, Rotation: mgl32.QuatIdent()}},
		})
		ann.Loses(old.FullID)

		ann.Makes(&msg.ObjectDrop{ObjectData: []msg.ObjectDropObjectData{{ObjectLocalID: worn.ID}}})
		if gone := e2e.Await[*msg.RemoveInventoryItem](ann, nil); gone.InventoryData[0].ItemID.String() != worn.Value("AttachItemID") {
			t.Errorf("the item %v was used up", gone.InventoryData[0].ItemID)
		}
		g.Restart()
		ann = g.Login(g.Admin)
		time.Sleep(2 * time.Second)
		if prims := ann.Region().Prims(); len(prims) != 1 || prims[0].FullID != cube.FullID || prims[0].ParentID != 0 {
			t.Errorf("there are %d prims, and not only the cube on the ground", len(prims))
		}
	})
}

func TestAnAttachmentWalksOverABorderInSight(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("East", 1, 0, 256)
		ann, bob := g.Login(g.Admin, e2e.At("Home&250&128&30")), g.Join("Bob Birch", e2e.At("East&20&128&30"))
		hat := ann.Wear(ann.Derez(e2e.Take, ann.Build(site)).ItemID, skull)
		bob.Sees(hat.FullID, nil)
		ann.Eventually("the neighbour is seen", func() bool { return len(ann.Regions()) == 2 })
		time.Sleep(time.Second)
		ann.Face(mgl32.Vec3{1, 0, 0})
		ann.Hold(viewer.Forward)
		for range 200 {
			time.Sleep(50 * time.Millisecond)
			for _, u := range []*e2e.User{ann, bob} {
				if _, seen := u.Object(hat.FullID); !seen {
					t.Fatalf("%s lost sight of the hat", u.Login.FirstName)
				}
			}
		}
		if ann.Region().Name() != "East" || wearing(bob, ann, mgl32.Vec3{}).FullID != wearing(ann, ann, mgl32.Vec3{}).FullID {
			t.Errorf("she is in %s, or wears another hat", ann.Region().Name())
		}
	})
}

func TestAWornObjectAndItsItemKeepEachOthersRestrictions(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		cube := ann.Build(site)
		ann.Send(granting(cube, permission.ToNext, permission.Full, true))
		id := ann.Derez(e2e.Take, cube).ItemID
		hat := ann.Wear(id, skull)
		updated := e2e.Ask[*msg.UpdateCreateInventoryItem](ann, granting(hat, permission.ToNext, permission.Modify, false), nil).InventoryData[0]
		if permission.Mask(updated.NextOwnerMask) != permission.Full&^permission.Modify {
			t.Errorf("while it is worn, its item offers %#x", updated.NextOwnerMask)
		}

		want := permission.Copy | permission.Move
		ann.Send(&msg.UpdateInventoryItem{InventoryData: []msg.UpdateInventoryItemInventoryData{{ItemID: id, Name: "Hat", NextOwnerMask: uint32(want)}}})
		ann.Send(e2e.Moving(hat, mgl32.Vec3{0, 0, 0.1}))
		ann.Send(&msg.ObjectDetach{ObjectData: []msg.ObjectDetachObjectData{{ObjectLocalID: hat.ID}}})
		ann.Loses(hat.FullID)
		if again := ann.Select(ann.Wear(id, skull)); again.Name != "Hat" || permission.Mask(again.NextOwnerMask) != want {
			t.Errorf("it is called %q and offers %#x", again.Name, again.NextOwnerMask)
		}
	})
}

func TestAnAvatarWearsOnlySoMuch(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const beside = 0x80
		ann := g.Login(g.Admin)
		cube, outfit := ann.Build(site), &msg.RezMultipleAttachmentsFromInv{}
		for range prim.MaxAttachments + 1 {
			outfit.ObjectData = append(outfit.ObjectData, msg.RezMultipleAttachmentsFromInvObjectData{ItemID: ann.Derez(e2e.TakeCopy, cube).ItemID, AttachmentPt: skull | beside})
		}
		refused(ann, outfit, "at most 38")
		ann.Eventually("the others are worn", func() bool { return len(ann.Region().Prims()) == 1+prim.MaxAttachments })
	})
}

func TestEditingAWornItemDoesNotUndoALaterChangeOfRights(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Login(g.Admin)
		cube := u.Build(site)
		u.Send(granting(cube, permission.ToNext, permission.Copy|permission.Modify, true))
		hat := u.Derez(e2e.Take, cube)
		worn := u.Wear(hat.ItemID, 2)
		u.Send(&msg.UpdateInventoryItem{InventoryData: []msg.UpdateInventoryItemInventoryData{{ItemID: hat.ItemID, Name: "Hat", NextOwnerMask: hat.NextOwnerMask &^ uint32(permission.Modify)}}})
		time.Sleep(time.Second)
		u.Send(granting(worn, permission.ToNext, permission.Copy, false))
		time.Sleep(2 * time.Second)
		item, _ := belongings(g, u).Item(hat.ItemID)
		verify.Equal(t, "whether the next owner could copy", permission.Mask(hat.NextOwnerMask).Has(permission.Copy), true)
		verify.Equal(t, "their rights now", item.Permissions.Next&permission.Full, permission.Transfer|permission.Move)
		verify.Equal(t, "the name", item.Name, "Hat")
	})
}

func TestAnArchiveHasWhatIsWornAsItIsNow(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, larger := g.Login(g.Admin), mgl32.Vec3{2, 2, 2}
		hat := u.Derez(e2e.Take, u.Build(site)).ItemID
		u.Send(&msg.ObjectScale{ObjectData: []msg.ObjectScaleObjectData{{ObjectLocalID: u.Wear(hat, 2).ID, Scale: larger}}})
		time.Sleep(2 * time.Second)
		var file bytes.Buffer
		verify.Sure(archive.Service{DB: g.Grid.Grid.DB, Dir: g.Dir}.SaveIAR(t.Context(), &file, u.ID, archive.IAROptions{}))
		other := g.Another()
		verify.Sure(archive.Service{DB: other.Grid.Grid.DB, Dir: other.Dir}.LoadIAR(t.Context(), &file, other.Admin.ID, archive.IAROptions{}))
		verify.Equal(t, "the size", other.Login(other.Admin).Wear(hat, 2).Scale, larger)
	})
}

// Refresh Attachments asks for what is worn, as does a viewer that has lost sight of it.
func TestAnAttachmentThatIsAskedForAgainIsSentAgain(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Login(g.Admin)
		root := ann.Build(site)
		ann.Link(root, ann.Build(site.Add(mgl32.Vec3{0, 0, 1})))
		item := ann.Derez(e2e.Take, root).ItemID
		hat := ann.Wear(item, skull)
		time.Sleep(time.Second)
		viewer.Take[*msg.ObjectUpdate](ann.Viewer)
		ann.Send(&msg.RezMultipleAttachmentsFromInv{ObjectData: []msg.RezMultipleAttachmentsFromInvObjectData{{ItemID: item, AttachmentPt: skull | 0x80}}})
		time.Sleep(time.Second)
		sent := 0
		for _, update := range viewer.Take[*msg.ObjectUpdate](ann.Viewer) {
			sent += len(update.ObjectData)
		}
		verify.Equal(t, "prims sent", sent, 2)
		verify.Equal(t, "the one that is worn", wearing(ann, ann, mgl32.Vec3{}).ID, hat.ID)
	})
}
