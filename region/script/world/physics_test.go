package world_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// physicsPrelude lets a script say what it finds, rounded to a tenth.
const physicsPrelude = `
string r(float f) { return (string)(llRound(f * 10) / 10) + "." + (string)llAbs(llRound(f * 10) % 10); }
say(string s) { llSay(0, s); }
sayv(vector v) { say(r(v.x) + " " + r(v.y) + " " + r(v.z)); }
float_free() { llSetBuoyancy(1); llSetStatus(STATUS_PHYSICS, TRUE); }
`

// A yard is a region with one scripted half-metre box at 128, 128, 40, which is 15 m over the ground.
type yard struct {
	regiontest.Region
	box  *prim.Object
	said []string
}

func newYard(t *testing.T, source string) *yard {
	t.Helper()
	y := &yard{}
	r := scratch.New(func(_ uuid.UUID, notice world.Notice) {
		switch n := notice.(type) {
		case world.Line:
			y.said = append(y.said, n.Text)
		case world.Sound:
			y.said = append(y.said, "sound "+n.ID.String())
		case world.Problem:
			y.said = append(y.said, n.Text)
		}
	})
	var err error
	if y.box, err = r.Build(r.Item("test", asset.Script, physicsPrelude+source)); err != nil {
		t.Fatal(err)
	}
	y.Region.Region = r.Region
	return y
}

func (y *yard) want(t *testing.T, lines ...string) {
	t.Helper()
	if !slices.Equal(y.said, lines) {
		t.Errorf("said %q, want %q", y.said, lines)
	}
}

func TestPhysicsFunctions(t *testing.T) {
	for name, c := range map[string]struct{ code, want string }{
		"mass":         {`say(r(llGetMass() * 100)); say(r(llGetMassMKS())); sayv(llGetCenterOfMass());`, "125.0|125.0|128.0 128.0 40.0"},
		"material":     {`llSetPhysicsMaterial(DENSITY | GRAVITY_MULTIPLIER, 0.5, 0, 0, 2000); say(r(llGetMass())); llSetStatus(STATUS_PHYSICS, TRUE); llSleep(0.5); sayv(llGetAccel());`, "2.5|0.0 0.0 -4.9"},
		"impulse":      {`float_free(); llApplyImpulse(<2, 0, 0> * llGetMass(), FALSE); llSleep(1); sayv(llGetVel());`, "2.0 0.0 0.0"},
		"local":        {`llRotLookAt(llEuler2Rot(<0, 0, PI_BY_TWO>), 1, 1); float_free(); llSetVelocity(<3, 0, 0>, TRUE); llSleep(1); sayv(llGetVel());`, "0.0 3.0 0.0"},
		"force":        {`llSetStatus(STATUS_PHYSICS, TRUE); llSetForce(<1, 0, 9.8> * llGetMass(), FALSE); llSleep(2); sayv(llGetVel()); sayv(llGetForce() / llGetMass());`, "2.0 0.0 0.0|1.0 0.0 9.8"},
		"torque":       {`float_free(); llSetTorque(<0, 0, 0.25 / 6> * llGetMass(), FALSE); llSleep(2); sayv(llGetOmega());`, "0.0 0.0 2.0"},
		"locked":       {`float_free(); llSetStatus(STATUS_ROTATE_X | STATUS_ROTATE_Y, FALSE); llApplyRotationalImpulse(<1, 1, 0.25 / 6> * llGetMass(), FALSE); llSleep(1); sayv(llGetOmega()); say((string)llGetStatus(STATUS_ROTATE_X) + (string)llGetStatus(STATUS_ROTATE_Z));`, "0.0 0.0 1.0|01"},
		"move":         {`llSetStatus(STATUS_PHYSICS, TRUE); llMoveToTarget(<130, 120, 30>, 0.3); llSleep(4); sayv(llGetPos()); llStopMoveToTarget(); llSleep(4); sayv(llGetVel());`, "130.0 120.0 30.0|0.0 0.0 0.0"},
		"move far":     {`llSetStatus(STATUS_PHYSICS, TRUE); llMoveToTarget(<128, 128, 200>, 0.5); llSleep(8); sayv(llGetPos());`, "128.0 128.0 200.0"},
		"glass":        {`llSetPrimitiveParams([PRIM_MATERIAL, PRIM_MATERIAL_GLASS]); list m = llGetPhysicsMaterial(); say(r(llList2Float(m, 1)) + " " + r(llList2Float(m, 2)));`, "0.7 0.2"},
		"no detector":  {`llSetStatus(STATUS_PHANTOM, TRUE); llVolumeDetect(FALSE); say((string)llGetStatus(STATUS_PHANTOM));`, "1"},
		"detector":     {`llVolumeDetect(TRUE); llSetStatus(STATUS_PHANTOM, FALSE); say((string)llGetStatus(STATUS_PHANTOM)); llVolumeDetect(FALSE); say((string)llGetStatus(STATUS_PHANTOM));`, "1|0"},
		"hover":        {`llSetStatus(STATUS_PHYSICS, TRUE); llSetHoverHeight(3, FALSE, 0.3); llSleep(4); sayv(llGetPos());`, "128.0 128.0 28.0"},
		"repel":        {`llSetStatus(STATUS_PHYSICS, TRUE); llGroundRepel(5, FALSE, 0.1); llSleep(0.5); sayv(llGetAccel()); llSleep(5); sayv(llGetPos());`, "0.0 0.0 -9.8|128.0 128.0 30.0"},
		"look":         {`float_free(); llLookAt(<128, 140, 40>, 1, 0.2); llSleep(3); sayv(llRot2Up(llGetRot())); sayv(llRot2Fwd(llGetRot()));`, "0.0 1.0 0.0|0.0 0.0 -1.0"},
		"keyframes":    {`llSetKeyframedMotion([<4, 0, 0>, 2, <0, 2, 0>, 1], [KFM_DATA, KFM_TRANSLATION]); llSleep(1); sayv(llGetVel()); llSleep(3); sayv(llGetPos()); sayv(llGetVel());`, "2.0 0.0 0.0|132.0 130.0 40.0|0.0 0.0 0.0"},
		"reverse":      {`llSetKeyframedMotion([<4, 0, 0>, ZERO_ROTATION, 1], [KFM_MODE, KFM_REVERSE]); llSleep(2); sayv(llGetPos());`, "124.0 128.0 40.0"},
		"bad frames":   {`llSetKeyframedMotion([<4, 0, 0>, 2], []);`, "[test] llSetKeyframedMotion takes up to 2048 frames, each a vector, a rotation (as KFM_DATA says) and at least 0.1 seconds."},
		"ray":          {`list l = llCastRay(<128, 128, 50>, <128, 128, 0>, [RC_MAX_HITS, 5, RC_DATA_FLAGS, RC_GET_NORMAL]); say((string)(llList2Key(l, 0) == llGetKey()) + llList2String(l, -1)); sayv(llList2Vector(l, 2)); sayv(llList2Vector(l, 4));`, "12|0.0 0.0 1.0|128.0 128.0 25.0"},
		"ray rejects":  {`llSetStatus(STATUS_PHANTOM, TRUE); say((string)llCastRay(<128, 128, 50>, <128, 128, 0>, [RC_REJECT_TYPES, RC_REJECT_LAND]));`, "0"},
		"not a number": {`float_free(); llSetForce(<(float)"nan", 0, 0>, FALSE); llSleep(1); sayv(llGetPos());`, "[test] llSetForce was given a number that is not finite, and did nothing.|128.0 128.0 40.0"},
		"vast force":   {`float_free(); llSetForce(<0, 0, 3e38>, FALSE); llSleep(1); sayv(llGetVel());`, "0.0 0.0 120.0"},
		"vehicle": {`llSetVehicleType(VEHICLE_TYPE_BALLOON); llSetVehicleFloatParam(VEHICLE_HOVER_HEIGHT, 8); llSetVehicleFloatParam(VEHICLE_HOVER_TIMESCALE, 0.3);
			llSetVehicleFlags(VEHICLE_FLAG_HOVER_WATER_ONLY); llSetStatus(STATUS_PHYSICS, TRUE); llSleep(8); sayv(llGetPos());`, "128.0 128.0 28.0"},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, "default { state_entry() { "+c.code+" } }")
			y.Pass(10 * time.Second)
			y.want(t, strings.Split(c.want, "|")...)
		})
	}
}

func TestTargetsMovingAndLandCollisions(t *testing.T) {
	y := newYard(t, `integer missed;
	default {
		state_entry() { llTarget(<128, 128, 30>, 3); llSetPhysicsMaterial(RESTITUTION, 0, 0, 0, 0); llSetStatus(STATUS_PHYSICS, TRUE); }
		moving_start() { say("start"); }
		not_at_target() { missed = TRUE; }
		at_target(integer handle, vector target, vector at) { say("target " + (string)missed); llTargetRemove(handle); }
		land_collision_start(vector at) { say("land " + r(at.z)); }
		moving_end() { say("end"); }
	}`)
	y.Pass(10 * time.Second)
	y.want(t, "start", "target 1", "land 25.0", "end")
}

func TestDetectorHearsOfWhomItsFilterPasses(t *testing.T) {
	y := newYard(t, `default {
		state_entry() { llSetRegionPos(<128, 128, 26>); llVolumeDetect(TRUE); llCollisionFilter("object", NULL_KEY, FALSE); }
		collision_start(integer n) { say("in " + llDetectedName(0)); llPushObject(llDetectedKey(0), <0, 0, 8> * llGetObjectMass(llDetectedKey(0)), ZERO_VECTOR, FALSE); }
		collision(integer n) { say("a detector has no such event"); }
		collision_end(integer n) { say("out " + llDetectedName(0)); state done; }
	} state done { state_entry() {} }`)
	y.Pass(time.Second)
	y.Do(func(tx *region.Tx) {
		ball := prim.NewObject(uuid.New(), prim.Box, mgl32.Vec3{128, 128, 27})
		ball.Set(prim.Physical, true)
		tx.AddObject(ball, region.Rezzed)
	})
	y.Pass(2 * time.Second)
	a := y.Enter(uuid.New(), 128.3, 128)
	y.Pass(time.Second)
	if y.want(t, "in Test Avatar", "out Test Avatar"); a.Position()[2] < 28 {
		t.Errorf("the pushed avatar is at %v", a.Position())
	}
}

func TestCollisionSoundIsHeardOnceForALanding(t *testing.T) {
	sound := uuid.NewString()
	y := newYard(t, `default { state_entry() {
		llCollisionSound("`+sound+`", 1); llSetPhysicsMaterial(RESTITUTION, 0, 0, 0, 0); llSetStatus(STATUS_PHYSICS, TRUE);
	} }`)
	y.Enter(uuid.New(), 125, 128)
	y.Pass(5 * time.Second)
	y.want(t, "sound "+sound)
}

func TestPushesKeepToTheLandsRule(t *testing.T) {
	y := newYard(t, `default { state_entry() { llSensorRepeat("", "", AGENT, 96, PI, 1); }
		sensor(integer n) { llPushObject(llDetectedKey(0), <0, 0, 10>, ZERO_VECTOR, FALSE); } }`)
	y.Do(func(tx *region.Tx) { tx.PassObject(y.box, uuid.New()) })
	a := y.Enter(uuid.New(), 128, 125)
	pushed := func() (risen bool) {
		for range 3 * region.TickRate {
			y.Step()
			risen = risen || a.Velocity()[2] > 0
		}
		return risen
	}
	if !pushed() {
		t.Error("open land allowed no push")
	}
	y.Do(func(tx *region.Tx) {
		restricted := *tx.Land()
		restricted.Estate.Flags |= land.RestrictPushing
		tx.SetLand(&restricted)
	})
	if y.Pass(5 * time.Second); pushed() {
		t.Error("restricted land allowed a push")
	}
}

func (y *yard) wear(o *prim.Object) {
	y.Do(func(tx *region.Tx) {
		tx.RemoveObject(o, region.Reworn)
		o.Attachment, o.Position = prim.Attachment{Worn: true, Point: 1}, mgl32.Vec3{}
		tx.AddObject(o, region.Reworn)
	})
}

func TestAttachmentMovesItsWearerButNotInTheNextRegion(t *testing.T) {
	y := newYard(t, `default { attach(key id) { llMoveToTarget(<110, 100, 35>, 0.2); } }`)
	a := y.Enter(y.box.Owner(), 100, 100)
	y.Pass(time.Second)
	featherFall := prim.NewObject(a.ID, prim.Box, mgl32.Vec3{})
	featherFall.Root().EditDetails(func(d *prim.Details) { d.Buoyancy = 0.5 })
	y.wear(featherFall)
	y.wear(y.box)
	if y.Pass(3 * time.Second); a.Position().Sub(mgl32.Vec3{110, 100, 35}).Len() > 0.1 {
		t.Errorf("the wearer is at %v", a.Position())
	}
	var worn []*prim.Object
	y.Do(func(tx *region.Tx) { worn = tx.PackAttachments(a) })
	next := regiontest.New()
	a = next.Enter(a.ID, 150, 150)
	next.Do(func(tx *region.Tx) { tx.UnpackAttachments(a, worn[1:]) })
	if next.Pass(time.Second); a.Position().Vec2() != (mgl32.Vec2{150, 150}) {
		t.Errorf("in the next region the wearer is drawn to %v", a.Position())
	}
}

func TestAttachmentsLocalForceIsAlongItsWearer(t *testing.T) {
	y := newYard(t, `default { attach(key id) { llSetForce(<10, 0, 0>, TRUE); } }`)
	a := y.Enter(y.box.Owner(), 100, 100)
	a.Helm.Steer(0, mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1}))
	y.Pass(time.Second)
	y.wear(y.box)
	if y.Pass(2 * time.Second); a.Position()[0] > 100.1 || a.Position()[1] < 102 {
		t.Errorf("a wearer who faces north is pushed to %v", a.Position())
	}
}

func TestLookingTurnsAChildOrAnAttachmentLocally(t *testing.T) {
	const script = `default { touch_start(integer n) { llRotLookAt(llEuler2Rot(<0, 0, PI_BY_TWO>), 1, 1); sayv(llRot2Fwd(llGetLocalRot())); } }`
	for _, worn := range []bool{false, true} {
		y := newYard(t, script)
		a, p := y.Enter(y.box.Owner(), 125, 128), y.box.Root()
		if y.Pass(time.Second); worn {
			y.wear(y.box)
		} else {
			root := prim.NewObject(a.ID, prim.Box, y.box.Position)
			root.Rotation = mgl32.QuatRotate(1, mgl32.Vec3{0, 0, 1})
			y.Do(func(tx *region.Tx) {
				tx.AddObject(root, region.Rezzed)
				if err := tx.Link(a.ID, []*prim.Object{root, y.box}); err != nil {
					t.Error(err)
				}
			})
		}
		y.Do(func(tx *region.Tx) { tx.Touch(region.Touch{Avatar: a, Prim: p}) })
		y.Pass(time.Second)
		y.want(t, "0.0 1.0 0.0")
	}
}

func TestMovingEndComesWhenKeyframesEnd(t *testing.T) {
	const turn = `[llEuler2Rot(<0, 0, 1>), 2], [KFM_DATA, KFM_ROTATION]`
	for _, frames := range []string{turn, `[<1, 0, 0>, 0.5, ZERO_VECTOR, 1, <-1, 0, 0>, 0.5], [KFM_DATA, KFM_TRANSLATION]`} {
		y := newYard(t, `integer rounds; play() { llResetTime(); llSetKeyframedMotion(`+frames+`); }
		default {
			state_entry() { play(); }
			moving_start() { say("start"); }
			moving_end() { say("end " + (string)llRound(llGetTime())); if (++rounds < 2) play(); }
		}`)
		y.Pass(10 * time.Second)
		y.want(t, "start", "end 2", "start", "end 2")
	}
}

// Viewers go on saying where the hand is for as long as the button is down.
func TestClickThatChangesTheStateDoesNotDragTheDoor(t *testing.T) {
	y := newYard(t, `default { touch_start(integer n) { llSetPos(<130, 128, 40>); state open; } } state open { state_entry() {} }`)
	a, shut := y.Enter(y.box.Owner(), 125, 128), y.box.Position
	for _, want := range []mgl32.Vec3{{130, 128, 40}, shut} { // the second is a drag, since nothing awaits a touch
		for _, phase := range []region.TouchPhase{region.TouchBegins, region.TouchGoesOn, region.TouchEnds} {
			y.Pass(time.Second)
			y.Do(func(tx *region.Tx) { tx.Touch(region.Touch{Avatar: a, Prim: y.box.Root(), Phase: phase, Hand: shut}) })
		}
		if y.box.Position != want {
			t.Errorf("the door is at %v, want %v", y.box.Position, want)
		}
	}
}
