package scripts_test

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func TestADoorOpensAndShutsByItself(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		owner, guest := admin(g), scripter{g.Join("Gail Guest")}
		door := owner.run(own(t, "door"))
		turned := func(radians float32) func(viewer.Object) bool {
			return func(o viewer.Object) bool {
				return o.Rotation.OrientationEqualThreshold(mgl32.QuatRotate(radians, mgl32.Vec3{0, 0, 1}), 1e-3)
			}
		}
		guest.touch(door)
		guest.Sees(door.FullID, turned(math.Pi/2))
		e2e.Await[*msg.SoundTrigger](guest.User, nil)
		opened := time.Now()
		guest.Sees(door.FullID, turned(0))
		verify.Equal(t, "it stood open for", time.Since(opened).Round(time.Second), 20*time.Second)
	})
}

func TestAGiverOffersWhatItsNotecardLists(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	owner, guest := admin(g), scripter{g.Join("Gail Guest")}
	giver := owner.run(own(t, "giver"),
		owner.notecard("Menu", "Map = Harbour map\r\n\r\nRules = House rules"), owner.notecard("Harbour map", "north"), owner.notecard("House rules", "none"))
	owner.Hears("Offering Map, Rules")

	const offered, accepted, declined = 9, 10, 11
	for label, want := range map[string]struct {
		name   string
		answer uint8
		folder inventory.FolderType
	}{"Map": {"Harbour map", accepted, inventory.Notecards}, "Rules": {"House rules", declined, inventory.Trash}} {
		guest.touch(giver)
		guest.press(label)
		offer := e2e.Await(guest.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == offered }).MessageBlock
		guest.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{Dialog: want.answer, ID: offer.ID}})
		guest.Eventually(want.name+" is where it belongs", func() bool {
			got, err := g.Grid.Grid.Inventory.Source(t.Context(), guest.ID, offer.ID)
			return err == nil && got.Name == want.name && got.FolderID == guest.Login.Folder(int(want.folder))
		})
	}
}

func TestAnOverriderChangesHowItsWearerStandsAndWalks(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Far", 10, 0, 256)
		wearer, watcher := admin(g), scripter{g.Join("Walt Watcher")}
		stand, walk := wearer.animation("Standing"), wearer.animation("Walking")
		overrider := wearer.take(wearer.run(own(t, "overrider"), stand, walk))
		wearer.Wear(overrider.id, chest)
		wearer.Hears("Overrides on")
		watcher.seesPlaying(wearer.ID, stand.assetID, true)
		wearer.Hold(viewer.Forward)
		watcher.seesPlaying(wearer.ID, walk.assetID, true)
		wearer.Hold(0)

		wearer.GoTo("Far")
		wearer.seesPlaying(wearer.ID, stand.assetID, true)
		wearer.Send(&msg.DetachAttachmentIntoInv{ObjectData: msg.DetachAttachmentIntoInvObjectData{ItemID: overrider.id}})
		wearer.Hears("Overrides off")
		wearer.seesPlaying(wearer.ID, region.Standing.Animation(), true)
	})
}

// SKERRY_LSL_PRODUCTS is LSLTests/ScriptedStuff of github.com/emperorstarfinder/silversim-testfiles-testing.
func TestAVsitterSeatsAnAvatarAndChangesItsPose(t *testing.T) {
	folder := os.Getenv("SKERRY_LSL_PRODUCTS")
	if folder == "" {
		t.Skip("SKERRY_LSL_PRODUCTS is not set")
	}
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		owner, guest := admin(g), scripter{g.Join("Gail Guest")}
		upright, lounge := owner.animation("upright"), owner.animation("lounge")
		chair := owner.make(upright, lounge, owner.notecard("AVpos",
			"MTYPE 0\nPOSE Upright|upright\nPOSE Lounge|lounge\n{Upright}<0,0,0.6><0,0,0>\n{Lounge}<0.3,0,0.4><0,0,90>\n"),
			owner.script("[AV]sitA", source(t, folder, "AVsitter2", "[AV]sitA.lsl")), owner.script("[AV]sitB", source(t, folder, "AVsitter2", "[AV]sitB.lsl")))
		owner.hearsOf("Ready")
		time.Sleep(5 * time.Second)
		guest.sit(chair)
		posed := func(animation item, at mgl32.Vec3) {
			owner.seesPlaying(guest.ID, animation.assetID, true)
			owner.Sees(guest.ID, func(o viewer.Object) bool { return o.Position.ApproxEqualThreshold(at, 0.02) })
		}
		posed(upright, mgl32.Vec3{0, 0, 0.6})
		owner.seesPlaying(guest.ID, region.Sitting.Animation(), false)
		guest.press("Lounge")
		posed(lounge, mgl32.Vec3{0.3, 0, 0.4})
		owner.seesPlaying(guest.ID, upright.assetID, false)
		guest.Hold(viewer.StandUp)
		owner.seesPlaying(guest.ID, lounge.assetID, false)
		for _, line := range viewer.Take[*msg.ChatFromSimulator](owner.Viewer) {
			if line.ChatData.ChatType == 6 {
				t.Error(line.ChatData.Message)
			}
		}
	})
}
