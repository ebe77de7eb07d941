package viewer

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// Controls are the keys that a viewer holds.
type Controls uint32

// The controls that tests use.
const (
	Forward Controls = 1 << iota
	Back
	Left
	Right
	Up
	Down

	Fly         Controls = 1 << 13
	StandUp     Controls = 1 << 16
	SitOnGround Controls = 1 << 17
)

// steeringRepeat is how often an unchanged AgentUpdate is sent, since any of them may be lost.
const steeringRepeat = 500 * time.Millisecond

type helm struct {
	trail    mgl32.Vec3 // from the avatar to the camera
	controls Controls
	rotation mgl32.Quat
	camera   mgl32.Vec3
	sent     time.Time
}

func newHelm() helm { return helm{rotation: mgl32.QuatIdent()} }

func (h *helm) face(direction mgl32.Vec3) {
	h.rotation = mgl32.QuatRotate(float32(math.Atan2(float64(direction.Y()), float64(direction.X()))), mgl32.Vec3{0, 0, 1})
}

// Hold holds those keys, and no others, until the next call.
func (v *Viewer) Hold(controls Controls) {
	v.change(func() {
		v.helm.controls = controls
		v.sendSteering()
	})
}

// Face turns the avatar to a direction on the ground.
func (v *Viewer) Face(direction mgl32.Vec3) {
	v.change(func() {
		v.helm.face(direction)
		v.sendSteering()
	})
}

// WalkTo walks, or flies if Fly is held, to within a metre and a half of a point, and stops there.
// The point is in the frame of the region where the walk begins, and may lie beyond its border.
func (v *Viewer) WalkTo(ctx context.Context, x, y float32) error {
	held, from := read(v, func() Controls { return v.helm.controls }), v.Region()
	defer v.Hold(held)
	err := v.untilLocked(ctx, func() bool {
		self := v.main.object(v.ID)
		if self == nil {
			return false
		}
		way := mgl32.Vec2{x, y}.Sub(v.main.offsetFrom(from)).Sub(self.Shown().Vec2())
		if time.Since(v.helm.sent) > frameTime/2 {
			v.helm.controls = held | Forward
			v.helm.face(way.Vec3(0))
			v.sendSteering()
		}
		return way.Len() < 1.5
	})
	if err != nil {
		return fmt.Errorf("walking to %v, %v, and at %v: %w", x, y, v.Self().Shown(), err)
	}
	return nil
}

func (r *Region) offsetFrom(other *Region) mgl32.Vec2 {
	return mgl32.Vec2{float32(int64(r.Handle>>32) - int64(other.Handle>>32)), float32(int32(r.Handle) - int32(other.Handle))}
}

// The volumes of chat.
const (
	Whisper uint8 = iota
	Normal
	Shout
)

// Chat speaks on a channel, of which 0 is the one that people hear.
func (v *Viewer) Chat(volume uint8, channel int32, text string) {
	if channel < 0 {
		v.Send(&msg.ScriptDialogReply{Data: msg.ScriptDialogReplyData{ObjectID: v.ID, ChatChannel: channel, ButtonLabel: text}})
		return
	}
	v.Send(&msg.ChatFromViewer{ChatData: msg.ChatFromViewerChatData{Message: text, Type: volume, Channel: channel}})
}

// Trail keeps the camera at an offset from the avatar. At first it has none.
func (v *Viewer) Trail(offset mgl32.Vec3) {
	v.change(func() {
		v.helm.trail = offset
		v.sendSteering()
	})
}

// Say is the usual Chat.
func (v *Viewer) Say(text string) { v.Chat(Normal, 0, text) }

// The methods below need mu.

func (v *Viewer) repeatSteering(now time.Time) {
	if now.Sub(v.helm.sent) >= steeringRepeat {
		v.sendSteering()
	}
}

func (v *Viewer) sendSteering() {
	r, h := v.main, &v.helm
	if r == nil || v.teleporting {
		return
	}
	if self := r.object(v.ID); self != nil {
		h.camera = r.root(self).Shown().Add(h.trail)
	}
	h.sent = time.Now()
	r.circuit.SendUnreliable(&msg.AgentUpdate{AgentData: msg.AgentUpdateAgentData{
		AgentID: v.ID, SessionID: v.SessionID, BodyRotation: h.rotation, HeadRotation: h.rotation,
		CameraCenter: h.camera, CameraAtAxis: h.rotation.Rotate(mgl32.Vec3{1, 0, 0}),
		CameraLeftAxis: h.rotation.Rotate(mgl32.Vec3{0, 1, 0}), CameraUpAxis: mgl32.Vec3{0, 0, 1},
		Far: v.options.DrawDistance, ControlFlags: uint32(h.controls),
	}}, lludp.Control)
}
