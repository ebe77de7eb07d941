package world

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// An animated mesh plays what its prim's scripts have started, for as long as they are not reset.
func defineAnimesh(l functions) {
	l.Void("llStartObjectAnimation", func(c call) {
		if id := c.animationNamed(c.Text(0)); id != uuid.Nil && len(c.Animesh) < maxPlaying && !slices.Contains(c.Animesh, id) && c.paced(animating) {
			c.Animesh = append(c.Animesh, id)
			c.showAnimesh(c.prim)
		}
	})
	l.Void("llStopObjectAnimation", func(c call) {
		id := cmp.Or(lsl.ParseKey(c.Text(0)), c.animationNamed(c.Text(0)))
		c.stopAnimesh(func(playing uuid.UUID) bool { return playing == id })
	})
	l.Int("osClearObjectAnimations", func(c call) int32 { return c.stopAnimesh(func(uuid.UUID) bool { return true }) })
	l.List("llGetObjectAnimationNames", func(c call) lsl.List {
		return lsl.ListOf(c.animesh(c.prim).Playing, func(id uuid.UUID) lsl.Value { return lsl.String(shownAsset(c.prim, id)) })
	})
}

func (c call) stopAnimesh(chosen func(uuid.UUID) bool) (stopped int32) {
	for _, in := range c.in(c.prim) {
		before := len(in.Animesh)
		if in.Animesh = slices.DeleteFunc(in.Animesh, chosen); len(in.Animesh) < before {
			stopped += int32(before - len(in.Animesh))
			in.Ran()
		}
	}
	if stopped > 0 {
		c.showAnimesh(c.prim)
	}
	return stopped
}

func (s *Scripts) animesh(p *prim.Prim) Animesh {
	all := Animesh{Prim: p.ID}
	for _, in := range s.in(p) {
		all.Playing = append(all.Playing, in.Animesh[:min(len(in.Animesh), maxPlaying-len(all.Playing))]...)
	}
	return all
}

func (s *Scripts) showAnimesh(p *prim.Prim) { s.viewers.ShowAll(s.tx, s.animesh(p)) }

// Greet tells a viewer that has just come to know the region its wind, and what its meshes are playing.
func (s *Scripts) Greet(tx *region.Tx, agentID uuid.UUID) {
	s.tx = tx
	s.show(agentID, s.wind())
	for p := range s.parts {
		if all := s.animesh(p); all.Playing != nil {
			s.show(agentID, all)
		}
	}
}
