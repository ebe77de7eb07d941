package scripts_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAHUDKnowsItsWearersView(t *testing.T) {
	const topLeft = 34
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.Send(&msg.AgentFOV{FOVBlock: msg.AgentFOVFOVBlock{VerticalAngle: math.Pi / 2}})
		u.Send(&msg.AgentHeightWidth{HeightWidthBlock: msg.AgentHeightWidthHeightWidthBlock{Width: 2000, Height: 1000}})
		u.Wear(u.take(u.run(`default {
			attach(key id) { llRequestPermissions(id, PERMISSION_TRACK_CAMERA); }
			run_time_permissions(integer given) {
				vector place = llWorldPosToHUD(llGetCameraPos() + <10, -10, 5> * llGetCameraRot());
				llOwnerSay("view " + llList2CSV([llGetCameraFOV(), llGetCameraAspect(), place.x, llRound(100 * place.y), llRound(100 * place.z)]));
			}
		}`)).id, topLeft)
		verify.Equal(t, "the view", u.hearsOf("view "), "1.570796, 2.000000, 1.000000, -150, -25")
	})
}

func TestAManagersScriptDressesSomeoneAndDropsItself(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, guest := admin(g), g.Join("Gus Guest")
		hat := u.take(u.run(`default { attach(key id) { if (id) llOwnerSay("worn at " + (string)llGetAttached()); } }`))
		giver := u.Wear(u.take(u.run(`default { attach(key id) { if (id) {
			osForceAttachToOtherAvatarFromInventory("`+guest.ID.String()+`", "Object", ATTACH_HEAD);
			llOwnerSay("has " + llList2CSV(osGetNumberOfAttachments("`+guest.ID.String()+`", [ATTACH_HEAD, ATTACH_CHEST])));
			osForceDropAttachmentAt(<100, 110, 60>, ZERO_ROTATION);
		} } }`, hat)).id, chest)
		guest.Hears("worn at 2")
		u.Hears("has 2, 1, 1, 0")
		u.Sees(giver.FullID, func(o viewer.Object) bool { return o.Position == mgl32.Vec3{100, 110, 60} })
	})
}

func TestNobodyTakesASeatThatIsKeptForScripts(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		seat := u.run(`default {
			state_entry() { llSitTarget(<0, 0, 1>, ZERO_ROTATION); llSetLinkSitFlags(LINK_THIS, SIT_FLAG_SCRIPTED_ONLY); }
			touch_start(integer n) { osForceOtherSit(llDetectedKey(0)); }
		}`)
		time.Sleep(time.Second)
		e2e.Ask(u.User, &msg.AgentRequestSit{TargetObject: msg.AgentRequestSitTargetObject{TargetID: seat.FullID}}, func(m *msg.AlertMessage) bool {
			return strings.Contains(m.AlertData.Message, "no room to sit")
		})
		u.touch(seat)
		u.Sees(u.ID, func(self viewer.Object) bool { return self.ParentID != 0 })
	})
}

func TestAnAttachmentHearsOfEachGaitAndHastensItsWearer(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g, e2e.At("Home&128&128&300"))
		u.Hold(viewer.Fly)
		u.Wear(u.take(u.run(`default {
			attach(key id) { osSetOwnerSpeed(2); llOwnerSay("worn"); }
			changed(integer what) { if (what & CHANGED_ANIMATION && llGetAnimation(llGetOwner()) == "Flying") { llSleep(2); llOwnerSay("flies at " + (string)llRound(llVecMag(llGetVel()))); } }
		}`)).id, chest)
		u.Hears("worn")
		u.Hold(viewer.Fly | viewer.Forward)
		verify.Equal(t, "the speed", u.hearsOf("flies at "), "32")
	})
}

func TestABoxTellsAStrangersDropFromItsOwners(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, guest := admin(g), scripter{g.Join("Gus Guest")}
		box := u.run(`default {
			state_entry() { llAllowInventoryDrop(TRUE); llSetRenderMaterial(TEXTURE_BLANK, 0); }
			changed(integer what) { llOwnerSay("changed " + (string)what); }
		}`)
		u.Hears("changed 4096")
		guest.drop(box, guest.notecard("Idea", "More boxes"))
		u.Hears("changed 64")
		u.drop(box, u.notecard("Reply", "No"))
		u.Hears("changed 1")
	})
}

func TestWhatCannotBeCopiedStaysOutOfATemporaryAttachment(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		owner := inventorytest.Owner{ID: u.ID, T: t, DB: g.Grid.Grid.DB}
		only := u.restricted(g, "Only", permission.Copy)
		box := u.run(`default { state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_ATTACH); }
			run_time_permissions(integer granted) { llAttachToAvatarTemp(ATTACH_CHEST); } }`)
		u.answer(0x20)
		worn := u.Sees(box.FullID, func(o viewer.Object) bool { return o.ParentID != 0 })
		u.drop(worn, only)
		u.Alerted("temporary attachment")
		_, kept := owner.Item(only.id)
		verify.Equal(t, "whether it is kept", kept, true)
	})
}

func TestASavedAppearanceIsKeptAndArchivedWhole(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, db := admin(g), g.Grid.Grid.DB
		bakes := verify.Sure(u.Dress(u.Ctx()))
		u.Sees(u.ID, func(o viewer.Object) bool { return o.Bakes() == [3]uuid.UUID(bakes) })
		u.Wear(u.take(u.Build(u.beside())).id, chest)
		box := u.run(`default { touch_start(integer n) {
			if (llGetInventoryType("Looks") == INVENTORY_NONE) osOwnerSaveAppearance("Looks");
			key npc = osNpcCreate("Nell", "Npc", llGetPos() + <0, 5, 1>, "Looks");
			llOwnerSay("wears " + (string)llGetListLength(llGetAttachedList(npc))); } }`)
		stored := func() []uuid.UUID {
			return verify.Sure(store.GetAll(t.Context(), db, store.One[uuid.UUID], "SELECT id FROM assets"))
		}
		before := stored()
		u.touch(box)
		u.Hears("wears 1")
		verify.OK(t, g.Host.SaveAll(t.Context()))
		for _, c := range verify.Sure(audit.Unused(t.Context(), db)) {
			if !slices.Contains(before, c.ID) {
				t.Errorf("%q counts as unused", c.Name)
			}
		}

		var file bytes.Buffer
		verify.Sure(archive.Service{DB: db, Dir: g.Dir}.SaveOAR(t.Context(), &file, []atlas.Region{g.Home}, archive.SaveOptions{}))
		other := g.Another()
		verify.Sure(archive.Service{DB: other.Grid.Grid.DB, Dir: other.Dir}.LoadOAR(t.Context(), &file, other.Home, archive.LoadOptions{Heir: other.Admin.ID}))
		for _, id := range stored() {
			if a := verify.Sure(g.Grid.Grid.Assets.Get(t.Context(), id)); a.Type == asset.Texture && !slices.Contains(before, id) {
				verify.Must(other.Grid.Grid.Assets.Get(t.Context(), id))(t)
			}
		}
		heir := admin(other)
		heir.touch(heir.Sees(box.FullID, nil))
		heir.Hears("wears 1")
	})
}

func TestWhatHoldsSomethingThatCannotBeCopiedIsNotWornForNow(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		box := u.run(`default { state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_ATTACH); }
			run_time_permissions(integer granted) { llAttachToAvatarTemp(ATTACH_CHEST); } }`, u.restricted(g, "Only", permission.Copy))
		u.answer(0x20)
		u.hearsOf("would be lost")
		box, _ = u.Object(box.FullID)
		verify.Equal(t, "its parent", box.ParentID, 0)
	})
}
