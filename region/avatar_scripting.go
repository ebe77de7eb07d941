package region

import (
	"time"

	"github.com/google/uuid"
)

// reins are what scripts have changed in how an avatar moves and shows it.
type reins struct {
	withheld, pressed Controls
	overrides         map[Gait]uuid.UUID
	haste             float32 // the share by which it is faster than others
}

// hear takes the viewer's input for one tick.
func (a *Avatar) hear(now time.Time) {
	a.input = a.Helm.take(now)
	if now.Before(a.thaws) {
		a.input.Controls, a.autopilot = a.input.Controls&ControlFly, autopilot{}
	}
	a.reins.pressed = a.input.Controls
	a.input.Controls &^= a.reins.withheld | a.reins.withheld&directions<<nudgeShift
}

// Pressed is all that the viewer held at the last tick, withheld or not.
func (a *Avatar) Pressed() Controls { return a.reins.pressed }

// Withhold names the controls that do not move an avatar.
func (tx *Tx) Withhold(a *Avatar, controls Controls) { a.reins.withheld = controls }

// Hasten multiplies the speed at which an avatar walks, runs and flies.
func (tx *Tx) Hasten(a *Avatar, factor float32) { a.reins.haste = factor - 1 }

// AnimationFor returns the animation that shows a gait of this avatar.
func (a *Avatar) AnimationFor(gait Gait) uuid.UUID {
	if id := a.reins.overrides[gait]; id != uuid.Nil {
		return id
	}
	return gait.Animation()
}

// OverrideGait has another animation show a gait or, if id is nil, its own again.
func (tx *Tx) OverrideGait(a *Avatar, gait Gait, id uuid.UUID) {
	before := a.AnimationFor(gait)
	if a.reins.overrides == nil {
		a.reins.overrides = map[Gait]uuid.UUID{}
	}
	a.reins.overrides[gait] = id
	if now := a.AnimationFor(gait); gait == a.stride.gait && a.animations.playing[0].ID == before && now != before {
		a.animations.setBase(now)
		tx.roster.change(a, AspectAnimations)
	}
}
