package region

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

// An autopilot takes an avatar towards a point, until it is there, stuck or steered by hand.
type autopilot struct {
	goal     mgl32.Vec3
	nearest  float32   // metres; the least distance so far
	patience time.Time // when it gives up unless it has come nearer; zero while it is off
}

const autopilotPatience = 3 * time.Second

// SendTowards has an avatar walk to a point, or fly there at its present height.
func (tx *Tx) SendTowards(a *Avatar, goal mgl32.Vec3) {
	a.autopilot = autopilot{goal, goal.Sub(a.Position()).Vec2().Len(), tx.now.Add(autopilotPatience)}
}

// pilot presses the keys that the viewer would.
func (a *Avatar) pilot(now time.Time) {
	const there, progress, slowFrom = 0.5, 0.25, 5 // metres
	p := &a.autopilot
	if p.patience.IsZero() {
		return
	}
	way := p.goal.Sub(a.Position())
	distance := way.Vec2().Len()
	if distance < there || now.After(p.patience) || a.reins.pressed.Has(directions|directions<<nudgeShift|ControlSitOnGround) {
		*p = autopilot{}
		return
	}
	if distance < p.nearest-progress {
		p.nearest, p.patience = distance, now.Add(autopilotPatience)
	}
	key := ControlForward
	if a.Flying() && distance < slowFrom {
		key <<= nudgeShift
	}
	a.input.Controls, a.input.Rotation = a.input.Controls|key, heading(way)
}
