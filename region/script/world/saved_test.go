package world_test

import (
	"bytes"
	"encoding/base64"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/world"
)

const trusting = `integer count; default {
	state_entry() { llListen(1, "", "", ""); llLinksetDataWrite("k", "kept"); llSensorRepeat("", "", AGENT, 5, PI, 60); llRequestPermissions(llGetOwner(), PERMISSION_TELEPORT); }
	listen(integer c, string n, key k, string text) { llOwnerSay(llList2CSV([++count, llGetPermissions(), llLinksetDataRead("k")])); }
}`

// granted returns an object whose script its owner has let teleport them.
func granted(r *rig) *prim.Object {
	a, o := r.enter(r.Owner, 128), r.build(trusting)
	r.do(func(tx *region.Tx) { r.Scripts.Answer(tx, a, o.Root(), o.Root().ItemNamed("a").ID, -1) })
	r.say("")
	r.expect("1, 4096, kept")
	return o
}

func TestOnlyPermissionsThatThisGridSawGivenOutlastAJourney(t *testing.T) {
	editState := func(old, new string) func(*prim.Object) {
		return func(o *prim.Object) {
			item := o.Root().ItemNamed("a")
			item.State = strings.Replace(item.State, old, new, 1)
		}
	}
	for name, c := range map[string]struct {
		edit func(*prim.Object)
		want []string
	}{
		"as saved":        {nil, []string{"2, 4096, kept"}},
		"with more":       {editState(`"permissions":4096`, `"permissions":4098`), []string{"2, 0, kept"}},
		"with a new seal": {editState(`"seal":"`, `"seal":"AAAA`), []string{"2, 0, kept"}},
		"from nobody":     {editState(`,"seal":"`, `,"by":"`+uuid.Nil.String()+`","other":"`), []string{"2, 0, kept"}},
		"for a new owner": {func(o *prim.Object) { o.PassTo(uuid.New()) }, []string{"2, 0, kept"}},
		"from OpenSimulator": {func(o *prim.Object) {
			world.AddOpenSimStates(o)
			o.Root().ItemNamed("a").State = ""
		}, []string{"2, 0, kept"}},
		"of another type": {editState(`"count":"i 1"`, `"count":"s 1"`), []string{
			"[a] The script starts afresh, because the saved state does not fit the script: it has no integer count.", "1, 0, kept",
		}},
		"of a later version": {editState(`"version":1`, `"version":2`), []string{
			"[a] The script starts afresh, because its state was saved by a newer version of Skerry.", "1, 0, kept",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.move(granted(r), r, region.Travelled, c.edit)
			r.say("")
			r.expect(c.want...)
		})
	}
}

// FuzzState holds that no saved state, in either form, breaks a script's region.
func FuzzState(f *testing.F) {
	r := newRig(f)
	o := granted(r)
	r.Do(func(tx *region.Tx) { o = tx.Snapshot(o) })
	world.AddOpenSimStates(o)
	f.Add(o.Root().ItemNamed("a").State, "")
	f.Add("", o.Root().ItemNamed("a").ForeignState)
	f.Fuzz(func(t *testing.T, own, foreign string) {
		r := newRig(t)
		r.enter(r.Owner, 128)
		item := r.Item("a", asset.Script, trusting)
		item.ForeignState = verify.Awkward(foreign)
		item.State = strings.NewReplacer(o.Root().ItemNamed("a").AssetID.String(), item.AssetID.String(), o.Owner().String(), r.Owner.String()).Replace(verify.Awkward(own))
		built, err := r.Build(item)
		if err != nil {
			t.Fatal(err)
		}
		r.pass(time.Second)
		r.say("")
		r.Do(func(tx *region.Tx) { world.AddOpenSimStates(tx.Snapshot(built)) })
		if said := strings.Join(r.said, "\n"); strings.Contains(said, "server failed") || strings.Contains(said, "cannot be saved") {
			t.Fatal(said)
		}
	})
}

func TestLinkSetDataFromOpenSimulatorIsReadUntilItIsDeleted(t *testing.T) {
	r := newRig(t)
	o := r.build(`default { on_rez(integer n) { llOwnerSay("door " + llLinksetDataRead("door")); llLinksetDataReset(); } }`)
	kept := base64.StdEncoding.EncodeToString([]byte("\x01\x80\x80\x08\x01\x04door\x04open\x00"))
	o = r.move(o, r, region.Rezzed, func(o *prim.Object) {
		read, err := prim.ReadXML(bytes.Replace(prim.WriteXML(o), []byte("</OtherParts>"), []byte("</OtherParts><lnkstdt>"+kept+"</lnkstdt>"), 1))
		if err != nil {
			t.Fatal(err)
		}
		*o = *read[0]
		o.Root().Object = o
	})
	r.expect("door open")
	r.move(o, r, region.Rezzed, nil)
	r.expect("door ")
}

func TestAStateThatAnotherGridSendsBackHasNoSeal(t *testing.T) {
	r := newRig(t)
	r.move(granted(r), r, region.Travelled, func(o *prim.Object) { world.Recall(o, o.Clone()) })
	r.say("")
	r.expect("2, 0, kept")
}

func TestATouchThatIsNotANumberDoesNotStopSaving(t *testing.T) {
	r := newRig(t)
	o, a := r.build(`default { touch(integer n) { llSleep(100); } touch_start(integer n) { llSleep(100); } }`), r.enter(r.Owner, 128)
	odd := mgl32.Vec3{float32(math.NaN())}
	for _, phase := range []region.TouchPhase{region.TouchBegins, region.TouchGoesOn} {
		r.do(func(tx *region.Tx) {
			tx.Touch(region.Touch{Avatar: a, Prim: o.Root(), Phase: phase, Hand: odd, Surface: region.Surface{Position: odd, Normal: odd, Binormal: odd, ST: odd, UV: odd}})
		})
		r.expectSound("a touch", o, a)
	}
}

func TestAStateThatCannotBeWrittenIsStillOwed(t *testing.T) {
	r := newRig(t)
	sensed := r.build()
	sensed.Velocity[0] = float32(math.NaN())
	o := r.build(`default { state_entry() { llSensor("", "", ACTIVE, 5, PI); } sensor(integer n) { llSleep(30); llSensor("", "", AGENT, 5, PI); } no_sensor() {} }`)
	save := func() {
		r.Do(func(tx *region.Tx) { tx.TakeObjectEdits() })
	}
	r.pass(15 * time.Second)
	for range 2 {
		r.Do(func(tx *region.Tx) { tx.ChangePrim(o.Root(), region.PrimLook) })
		save()
		r.expect("[a] The script's state cannot be saved: json: unsupported value: NaN.")
	}
	regiontest.Region{Region: r.Region.Region}.Pass(30 * time.Second)
	save()
	verify.Equal(t, "whether it is stored once it has run on", o.Root().ItemNamed("a").State != "", true)
}
