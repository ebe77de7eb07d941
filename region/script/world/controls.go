package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// The CONTROL_ constants have the viewer's own bits.
	movementKeys, turnKeys, everyButton region.Controls = 0x3f, 0x300, 1<<28 | 1<<30

	nudgeShift, turnShift = 19, 17
)

// takenKeys are the controls that a script hears of, and whether they still move the avatar.
type takenKeys struct {
	Controls region.Controls `json:"controls"`
	Passed   bool            `json:"passed,omitempty"`
}

// A driver is an avatar whose controls scripts have taken.
type driver struct {
	takers []*instance
	held   region.Controls // at the last tick
	down   region.Controls // buttons that have yet to come up
}

func defineControls(l functions) {
	l.Void("llTakeControls", func(c call) {
		if c.granter(mayTakeControls) != nil && c.paced(steering) {
			// To neither accept nor pass on is to keep the keys from the avatar all the same.
			c.takeKeys(takenKeys{region.Controls(c.Int(0)), c.Bool(2)})
		}
	})
	l.Void("llReleaseControls", func(c call) { c.revoke(mayTakeControls) })
	l.Vector("llGetCameraPos", func(c call) mgl32.Vec3 { position, _ := c.camera(); return position })
	l.Rotation("llGetCameraRot", func(c call) mgl32.Quat { _, rotation := c.camera(); return rotation })
	l.Float("llGetCameraFOV", func(c call) float32 { angle, _ := c.lens(); return angle })
	l.Float("llGetCameraAspect", func(c call) float32 { _, aspect := c.lens(); return aspect })
	l.Vector("llWorldPosToHUD", call.placeOnHUD)
	l.Void("llClearCameraParams", func(c call) {
		if c.granter(mayControlCamera) != nil {
			c.freeCamera()
		}
	})
	l.Void("llSetCameraParams", func(c call) {
		if a := c.granter(mayControlCamera); a != nil && c.paced(steering) {
			c.Filming = true
			c.show(a.ID, Camera{c.object().ID(), cameraRules(c.List(0))})
		}
	})
}

func (c call) camera() (mgl32.Vec3, mgl32.Quat) {
	if a := c.granter(mayTrackCamera); a != nil {
		return c.viewers.Camera(c.tx, a.ID)
	}
	return mgl32.Vec3{}, mgl32.QuatIdent()
}

func (c call) lens() (angle, aspect float32) {
	if a := c.granter(mayTrackCamera); a != nil {
		return c.viewers.Lens(c.tx, a.ID)
	}
	return 0, 0
}

// hudCorners are where the points from ATTACH_HUD_CENTER_2 on are: leftwards and upwards, in halves of the view.
var hudCorners = [...]mgl32.Vec2{{0, 0}, {-1, 1}, {0, 1}, {1, 1}, {0, 0}, {1, -1}, {0, -1}, {-1, -1}}

// placeOnHUD has 1 for x if the point is ahead of the camera, and else -1. A HUD's view is 1 m high.
func (c call) placeOnHUD() mgl32.Vec3 {
	const firstPoint = 31
	angle, aspect := c.lens()
	if angle == 0 || !c.object().Attachment.IsHUD() {
		return mgl32.Vec3{}
	}
	from, facing := c.camera()
	seen, corner := facing.Conjugate().Rotate(c.Vector(0).Sub(from)), hudCorners[c.object().Attachment.Point-firstPoint]
	height := 2 * float32(math.Tan(float64(angle)/2)) * max(mgl32.Abs(seen[0]), 1e-3)
	return mgl32.Vec3{float32(math.Copysign(1, float64(seen[0]))), seen[1]/height - corner[0]*aspect/2, seen[2]/height - corner[1]/2}
}

// cameraRules spreads each vector over the three rules that follow its own.
func cameraRules(list lsl.List) map[int32]float32 {
	const focusOffset, position, focus, last = 1, 13, 17, 22
	all := map[int32]float32{}
	for i := 0; i+1 < len(list); i += 2 {
		switch code, value := list[i].Int(), list[i+1]; {
		case code == focusOffset || code == position || code == focus:
			if v := value.Vector(); prim.Finite(v[:]...) {
				all[code+1], all[code+2], all[code+3] = v[0], v[1], v[2]
			}
		case code >= 0 && code <= last && prim.Finite(value.Float()):
			all[code] = value.Float()
		}
	}
	return all
}

func (in *instance) freeCamera() {
	if in.Filming {
		in.Filming = false
		in.show(in.Grant.By, Camera{Object: in.object().ID()})
	}
}

// takeKeys replaces those that the script has taken from its granter.
func (in *instance) takeKeys(keys takenKeys) {
	a, before := in.tx.Avatar(in.Grant.By), in.Keys
	keys.Controls &= movementKeys | turnKeys | everyButton
	if in.Keys = keys; a == nil {
		return
	}
	d := cmp.Or(in.drivers[a], &driver{})
	if i := slices.Index(d.takers, in); i >= 0 {
		d.takers = slices.Delete(d.takers, i, i+1)
		in.show(a.ID, Keys{Controls: before.Controls, Passed: before.Passed})
	}
	if keys.Controls != 0 {
		d.takers = append(d.takers, in)
		in.show(a.ID, Keys{Controls: keys.Controls, Taken: true, Passed: keys.Passed})
	}
	var withheld region.Controls
	for _, taker := range d.takers {
		if !taker.Keys.Passed {
			withheld |= taker.Keys.Controls
		}
	}
	in.tx.Withhold(a, withheld)
	if in.drivers[a] = d; len(d.takers) == 0 {
		delete(in.drivers, a)
	}
}

// ReleaseKeys gives an avatar all of its controls back, as its viewer's button asks.
func (s *Scripts) ReleaseKeys(tx *region.Tx, a *region.Avatar) {
	s.tx = tx
	if d := s.drivers[a]; d != nil {
		for _, in := range slices.Clone(d.takers) {
			in.disown(mayTakeControls | mayControlCamera)
			in.receive(grant{By: a.ID, Permissions: in.Grant.Permissions &^ (mayTakeControls | mayControlCamera)})
		}
	}
}

// readKeys tells of each change, and again at each tick of keys that stay held.
func (s *Scripts) readKeys() {
	for a, d := range s.drivers {
		sent := a.Pressed()
		// Viewers send a button's going down and its coming up, which is the next bit, once each.
		buttons := sent&everyButton | d.down
		held := (sent|sent>>nudgeShift)&movementKeys | (sent|sent>>turnShift)&turnKeys | buttons
		for _, in := range d.takers {
			levels, edges := held&in.Keys.Controls, (held^d.held)&in.Keys.Controls
			if levels|edges == 0 {
				continue
			}
			if event := script.NewEvent(lsl.Control, lsl.ID(a.ID), lsl.Integer(int32(levels)), lsl.Integer(int32(edges))); edges != 0 {
				in.script.Post(event)
			} else {
				in.script.PostOnce(event)
			}
		}
		d.held, d.down = held, buttons&^(sent>>1)
	}
}
