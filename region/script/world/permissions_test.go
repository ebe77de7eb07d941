package world_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
)

func TestAskingNobodyGetsOpenSimulatorsAnswer(t *testing.T) {
	for asked, want := range map[string][]string{
		`llGetKey(), PERMISSION_TRIGGER_ANIMATION`: {"told 16", "holds 16", "told 0"},
		`NULL_KEY, PERMISSION_TRIGGER_ANIMATION`:   {"told 16", "holds 16"},
		`NULL_KEY, 0`:                              {"told 16", "holds 0", "told 0"},
	} {
		r := newRig(t)
		r.wearScript(`integer asked; default { state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION); }
			run_time_permissions(integer given) {
				llOwnerSay("told " + (string)given);
				if (!asked++) { llRequestPermissions(` + asked + `); llOwnerSay("holds " + (string)llGetPermissions()); }
			} }`)
		r.expect(want...)
	}
}

func TestAnOverrideOutlastsItsPermissionUntilThatIsRevoked(t *testing.T) {
	const override = 0x8000
	for _, then := range []string{``, `llRequestPermissions(llGetOwner(), PERMISSION_TAKE_CONTROLS);`,
		`llRequestPermissions(llGetOwner(), PERMISSION_TAKE_CONTROLS); llReleaseControls();`} {
		here, there := newRig(t), newRig(t)
		a, o := here.wearScript(entry(`llRequestPermissions(llGetOwner(), PERMISSION_OVERRIDE_ANIMATIONS); llSetAnimationOverride("Walking", "dance1");` + then))
		dance := a.AnimationFor(region.Walking)
		verify.Equal(t, "whether it is overridden after "+then, dance != region.Walking.Animation(), true)

		there.Services.Assets = here.Services.Assets
		a = there.enter(here.Owner, 128)
		here.Do(func(tx *region.Tx) { o = tx.Snapshot(o) })
		there.do(func(tx *region.Tx) { tx.AddObject(o, region.Travelled) })
		verify.Equal(t, "the walk next door after "+then, a.AnimationFor(region.Walking), dance)

		there.do(func(tx *region.Tx) { there.Scripts.Revoke(tx, a, o.ID(), override) })
		verify.Equal(t, "the walk once revoked after "+then, a.AnimationFor(region.Walking), region.Walking.Animation())
	}
}

func TestGaitsAreNamedInAnyLetterCase(t *testing.T) {
	r := newRig(t)
	r.wearScript(entry(`llRequestPermissions(llGetOwner(), PERMISSION_OVERRIDE_ANIMATIONS);
		llSetAnimationOverride("sitting ON ground", "dance1"); llSetAnimationOverride("soft landing", "dance1");
		llOwnerSay(llGetAnimationOverride("SITTING on Ground"));
		llResetAnimationOverride("Sitting On Ground"); llOwnerSay(llGetAnimationOverride("Sitting on Ground"));`))
	r.expect("dance1", "sit_ground_constrained")
}

func TestWhichObjectsTeleportTheirOwnerUnasked(t *testing.T) {
	const near, far = `<5, 5, 50>, ZERO_VECTOR`, `"Far", <5, 5, 50>, ZERO_VECTOR`
	const tried, refused = "[a] osTeleportOwner: That needs a grid, and this region stands alone.",
		"[a] osTeleportOwner moves only those who permit it, and those on the owner's land."
	for _, c := range []struct{ how, to, want string }{
		{"worn", far, tried}, {"worn for now", far, refused}, {"rezzed", far, refused},
		{"worn for now", near, tried}, {"rezzed", near, tried}, {"rezzed", `<300, 5, 50>, ZERO_VECTOR`, refused},
	} {
		t.Run(fmt.Sprint(c.how, c.to), func(t *testing.T) {
			r := newRig(t)
			r.Owner = uuid.New() // who has no land
			_, o := r.wearScript(`default { state_entry() { llListen(1, "", "", ""); } listen(integer c, string n, key k, string text) { osTeleportOwner(` + c.to + `); } }`)
			switch c.how {
			case "worn for now":
				o.Attachment.Item = o.ID()
			case "rezzed":
				r.do(func(tx *region.Tx) { tx.RemoveObject(o, region.Derezzed) })
				r.build(entry(`osTeleportOwner(` + c.to + `);`))
			}
			r.say("go")
			r.expect(c.want)
		})
	}
}

func TestALandmarkWithNoNameIsNotALocalTeleport(t *testing.T) {
	r := newRig(t)
	r.Owner = uuid.New() // who has no land
	r.enter(r.Owner, 128)
	o := r.build(`default { state_entry() { llListen(1, "", "", ""); }
		listen(integer c, string n, key k, string text) { llTeleportAgent(llGetOwner(), "", <5, 5, 50>, ZERO_VECTOR); } }`)
	o.Root().Contents = slices.Insert(o.Root().Contents, 0, r.Item("", asset.Landmark, ""))
	r.say("go")
	r.expect("[a] llTeleportAgent moves only those who permit it, and those on the owner's land.")
}

func TestAFolderOfNothingThatMayBeGivenIsNotCalledGiven(t *testing.T) {
	r := newRig(t)
	r.enter(r.Owner, 128)
	o := r.build(`default { state_entry() { llListen(1, "", "", ""); }
		listen(integer c, string n, key k, string text) { llOwnerSay((string)llGiveAgentInventory(llGetOwner(), "Cards", ["Card"], [])); } }`)
	o.Root().ItemNamed("Card").Permissions.Owner &^= permission.Copy
	r.say("go")
	r.pass(5 * time.Second)
	r.expect("-4")
}
