package world

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// maxTargets is how many of each kind a script has. One more pushes the oldest out.
	maxTargets = 8
	// targetInterval is how often targets are looked at.
	targetInterval = 100 * time.Millisecond
	// stillness is how long an object must keep its place for its move to have ended.
	stillness = 300 * time.Millisecond
)

// A target is a place or a rotation that a script wants to hear of.
type target struct {
	Handle   int32      `json:"handle"`
	Position mgl32.Vec3 `json:"position,omitzero"`
	Rotation mgl32.Quat `json:"rotation,omitzero"`
	Within   float32    `json:"within"` // metres or radians
}

// motionMemory is a script's part of memory for what moves and collides.
type motionMemory struct {
	Places     []target        `json:"places,omitempty"`
	Rotations  []target        `json:"rotations,omitempty"`
	LastTarget int32           `json:"last_target,omitempty"`
	Filter     collisionFilter `json:"filter,omitzero"`
}

// motions are the scripts and objects whose movements raise events.
type motions struct {
	seekers map[*instance]bool
	looked  time.Time
	moving  map[*prim.Object]*lastMove
}

type lastMove struct {
	to mgl32.Vec3
	at time.Time
	// keyframed means that it lasts as long as its keyframes, which may only turn or wait.
	keyframed bool
}

func defineTargets(l functions) {
	l.Int("llTarget", func(c call) int32 { return c.addTarget(&c.Motion.Places, target{Position: c.Vector(0)}) })
	l.Int("llRotTarget", func(c call) int32 {
		return c.addTarget(&c.Motion.Rotations, target{Rotation: prim.Unit(c.Rotation(0))})
	})
	remove := func(c call, targets *[]target) {
		*targets = slices.DeleteFunc(*targets, func(t target) bool { return t.Handle == c.Int(0) })
	}
	l.Void("llTargetRemove", func(c call) { remove(c, &c.Motion.Places) })
	l.Void("llRotTargetRemove", func(c call) { remove(c, &c.Motion.Rotations) })
}

func (c call) addTarget(targets *[]target, t target) int32 {
	if !c.finiteArguments() {
		return 0
	}
	c.Motion.LastTarget++
	t.Handle, t.Within = c.Motion.LastTarget, c.Float(1)
	*targets = newestTargets(append(*targets, t))
	c.motions.seekers[c.instance] = true
	return t.Handle
}

func newestTargets(targets []target) []target { return targets[max(0, len(targets)-maxTargets):] }

func (in *instance) restoreMotion(m motionMemory) {
	m.Places, m.Rotations = slices.Clone(newestTargets(m.Places)), slices.Clone(newestTargets(m.Rotations))
	m.Filter.Name = prim.Cut(m.Filter.Name, maxFilterName)
	if in.Motion = m; len(m.Places)+len(m.Rotations) > 0 {
		in.motions.seekers[in] = true
	}
}

func (s *Scripts) followMotion() {
	s.motions = motions{seekers: map[*instance]bool{}, moving: map[*prim.Object]*lastMove{}}
	events := s.tx.Events()
	on(s, &events.ObjectChanged, s.noticeMove)
	on(s, &events.Tick, func(time.Duration) {
		if s.tx.Now().Sub(s.motions.looked) >= targetInterval {
			s.motions.looked = s.tx.Now()
			s.seekTargets()
			s.endMoves()
		}
	})
	s.followCollisions()
}

func (s *Scripts) seekTargets() {
	for in := range s.motions.seekers {
		if in.ended || len(in.Motion.Places)+len(in.Motion.Rotations) == 0 {
			delete(s.motions.seekers, in)
			continue
		}
		position, rotation := s.pose(in.object().Root())
		in.reportTargets(in.Motion.Places, lsl.NotAtTarget, func(t target) (script.Event, float32) {
			return script.NewEvent(lsl.AtTarget, lsl.Integer(t.Handle), lsl.Vector(t.Position), lsl.Vector(position)), t.Position.Sub(position).Len()
		})
		in.reportTargets(in.Motion.Rotations, lsl.NotAtRotTarget, func(t target) (script.Event, float32) {
			angle := 2 * math.Acos(min(1, math.Abs(float64(t.Rotation.Dot(rotation)))))
			return script.NewEvent(lsl.AtRotTarget, lsl.Integer(t.Handle), lsl.Rotation(t.Rotation), lsl.Rotation(rotation)), float32(angle)
		})
	}
}

// reportTargets posts an event for each target that is reached or, if none is, the one that says so.
func (in *instance) reportTargets(targets []target, missed lsl.Event, measure func(target) (script.Event, float32)) {
	post, reached := in.script.Post, false
	if in.script.HasEvents() {
		post = in.script.PostOnce
	}
	for _, t := range targets {
		if event, distance := measure(t); distance <= t.Within {
			post(event)
			reached = true
		}
	}
	if !reached && len(targets) > 0 {
		post(script.NewEvent(missed))
	}
}

func (s *Scripts) noticeMove(change region.ObjectChange) {
	o := change.Object
	if change.Aspects&region.PrimMotion == 0 || change.Prim != o.Root() {
		return
	}
	// The echo that follows a stop tells of no new place.
	if part := s.parts[o.Root()]; part != nil && part.restedAt != o.Position {
		s.beginMove(o)
	}
}

func (s *Scripts) beginMove(o *prim.Object) {
	if s.motions.moving[o] == nil && s.handles(o.Root(), lsl.MovingStart, lsl.MovingEnd) {
		s.motions.moving[o] = &lastMove{o.Position, s.tx.Now(), s.playsKeyframes(o)}
		s.tell(script.NewEvent(lsl.MovingStart), o.Root())
	}
}

func (s *Scripts) endMoves() {
	for o, last := range s.motions.moving {
		switch {
		case !s.tx.Holds(o) || s.parts[o.Root()] == nil:
			delete(s.motions.moving, o)
		case s.playsKeyframes(o):
			last.keyframed = true
		case !last.keyframed && o.Position != last.to:
			*last = lastMove{to: o.Position, at: s.tx.Now()}
		case last.keyframed || s.tx.Now().Sub(last.at) >= stillness:
			delete(s.motions.moving, o)
			s.parts[o.Root()].restedAt = o.Position
			s.tell(script.NewEvent(lsl.MovingEnd), o.Root())
		}
	}
}
