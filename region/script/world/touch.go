package world

import (
	"slices"
	"time"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// touchGap is the time between the touch events of a button that is held.
const touchGap = 100 * time.Millisecond

// A press is an avatar's holding of the mouse button on a prim.
type press struct {
	prim  *prim.Prim
	where script.Touch
	next  time.Time
}

func (s *Scripts) followTouches() {
	on(s, &s.tx.Events().Touched, func(t region.Touch) {
		a, held := t.Avatar, s.presses[t.Avatar]
		where := script.Touch{ // a state cannot be saved with what is not a number
			Face: t.Face, Position: finitePoint(t.Position), Normal: finitePoint(t.Normal), Binormal: finitePoint(t.Binormal),
			ST: finitePoint(t.ST), UV: finitePoint(t.UV),
		}
		switch {
		case t.Phase == region.TouchBegins:
			s.presses[a] = &press{prim: t.Prim, where: where}
			s.touch(lsl.TouchStart, a)
			s.repeatTouch(a)
		case held == nil:
		case t.Phase == region.TouchGoesOn:
			where.Grab = finitePoint(t.Hand.Sub(s.position(held.prim)))
			held.where = where
		default:
			held.where = where
			s.touch(lsl.TouchEnd, a)
			delete(s.presses, a)
		}
	})
}

func (s *Scripts) repeatTouch(a *region.Avatar) {
	if held, now := s.presses[a], s.tx.Now(); !now.Before(held.next) {
		held.next = now.Add(touchGap)
		s.touch(lsl.Touch, a)
	}
}

// touch tells the touched prim, and the root too unless that prim keeps touches to itself.
func (s *Scripts) touch(kind lsl.Event, a *region.Avatar) {
	held, toucher := s.presses[a], s.detectAvatar(a)
	p := held.prim
	if s.tx.Prim(p.ID) != p {
		return
	}
	toucher.Link, toucher.Touch = s.linkNumber(p), new(held.where)
	told := s.in(p)
	if !p.IsRoot() && (p.Handles&prim.HandlesTouch == 0 || p.Details().PassTouches) {
		told = slices.Concat(told, s.in(p.Object.Root()))
	}
	for _, in := range told {
		if event := script.Detection(kind, toucher); kind != lsl.Touch {
			in.post(event)
		} else if in.script != nil {
			in.script.PostOnce(event)
		}
	}
}
