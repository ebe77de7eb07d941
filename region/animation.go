package region

import (
	"slices"

	"github.com/google/uuid"
)

// maxAnimations bounds those that play beside the gait. One more pushes the oldest out.
const maxAnimations = 30

// An Animation is one that is playing.
type Animation struct {
	ID uuid.UUID
	// Sequence differs for each start, which tells viewers to play it from the beginning.
	Sequence int32
	// Source is the prim that started it, if any did.
	Source uuid.UUID
}

// animations holds the gait's animation first, and then the others in the order of their starts.
type animations struct {
	playing      []Animation
	lastSequence int32
}

func (s *animations) started(id, source uuid.UUID) Animation {
	s.lastSequence++
	return Animation{id, s.lastSequence, source}
}

func (s *animations) setBase(id uuid.UUID) {
	if len(s.playing) == 0 {
		s.playing = make([]Animation, 1)
	}
	s.playing[0] = s.started(id, uuid.Nil)
	// Viewers start the animation of standing themselves, and leave it to the gait to end.
	if slices.ContainsFunc(s.playing[1:], func(other Animation) bool { return other.ID == id && other.Source == uuid.Nil }) {
		s.stop(id)
	}
}

func (s *animations) stop(id uuid.UUID) bool {
	index := slices.IndexFunc(s.playing[1:], func(playing Animation) bool { return playing.ID == id })
	if index >= 0 {
		s.playing = slices.Delete(s.playing, 1+index, 2+index)
	}
	return index >= 0
}

// Animations returns all that play, the gait's first. The caller must not keep or change the slice.
func (a *Avatar) Animations() []Animation { return a.animations.playing }

// StartAnimation plays an animation from its beginning.
func (tx *Tx) StartAnimation(a *Avatar, id, source uuid.UUID) {
	s := &a.animations
	if !s.stop(id) && len(s.playing) > maxAnimations {
		s.stop(s.playing[1].ID)
	}
	if source == uuid.Nil && id == s.playing[0].ID {
		s.setBase(id)
	} else {
		s.playing = append(s.playing, s.started(id, source))
	}
	tx.roster.change(a, AspectAnimations)
}

// StopAnimation ends one that was started. The gait's own animation ends only with the gait, but
// for that of sitting on an object, which seats stop to play their own. Its ID is then zero.
func (tx *Tx) StopAnimation(a *Avatar, id uuid.UUID) {
	if a.seat != nil && (id == a.animations.playing[0].ID || id == Sitting.Animation()) {
		a.animations.setBase(uuid.Nil)
		tx.roster.change(a, AspectAnimations)
	} else if a.animations.stop(id) {
		tx.roster.change(a, AspectAnimations)
	}
}
