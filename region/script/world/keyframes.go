package world

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The options of llSetKeyframedMotion, its commands, and what a frame may hold.
const (
	kfmCommand, kfmMode, kfmData = 0, 1, 2
	kfmPlay, kfmStop             = 0, 1
	kfmRotation, kfmTranslation  = 1, 2
)

func defineKeyframes(l functions) { l.Void("llSetKeyframedMotion", setKeyframedMotion) }

func setKeyframedMotion(c call) {
	o, list, options := c.object(), c.List(0), c.List(1)
	chosen := map[int32]int32{kfmData: kfmRotation | kfmTranslation}
	for i := 0; i+1 < len(options); i += 2 {
		chosen[options[i].Int()] = options[i+1].Int()
	}
	frames, sound := readKeyframes(list, chosen[kfmData])
	command, commanded := chosen[kfmCommand]
	if o.Attachment.Worn || o.Is(prim.Physical) && len(list) > 0 {
		c.Complain("Keyframed motion is not for objects that are worn or physical.")
		return
	}
	c.tx.Steer(o, func(d *region.Dynamics) {
		switch k := &d.Keyframes; {
		case commanded && len(list) == 0:
			if k.Playing = command == kfmPlay && len(k.Frames) > 0; command == kfmStop {
				k.Played, k.Elapsed = 0, 0
			}
		case !sound || !k.Play(frames, region.PlayMode(chosen[kfmMode]&3)):
			c.Complain(fmt.Sprintf("llSetKeyframedMotion takes up to %d frames, each a vector, a rotation (as KFM_DATA says) and at least %v seconds.",
				region.MaxKeyframes, region.MinKeyframeSeconds))
		}
	})
	if c.playsKeyframes(o) {
		c.beginMove(o)
	}
}

func (s *Scripts) playsKeyframes(o *prim.Object) bool {
	return s.tx.Dynamics(o).Keyframes.Playing && !o.Is(prim.Physical) && !o.Attachment.Worn
}

func readKeyframes(list lsl.List, data int32) (frames []region.Keyframe, sound bool) {
	sound = true
	next := func(want lsl.Type) lsl.Value {
		value := list.At(0)
		sound, list = sound && value.Type().AssignableTo(want), list[min(1, len(list)):]
		return value
	}
	for sound && len(list) > 0 {
		frame := region.Keyframe{Turn: mgl32.QuatIdent()}
		if data&kfmTranslation != 0 {
			frame.Move = next(lsl.TypeVector).Vector()
		}
		if data&kfmRotation != 0 {
			frame.Turn = prim.Unit(next(lsl.TypeRotation).Rotation())
		}
		frame.Seconds = next(lsl.TypeFloat).Float()
		sound, frames = sound && prim.Finite(frame.Move.Len(), frame.Seconds), append(frames, frame)
	}
	return frames, sound
}
