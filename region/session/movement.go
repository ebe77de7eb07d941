package session

import (
	"encoding/binary"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func routeMovement(r *Router) {
	atOnce(r, func(s *Session, m *msg.SetAlwaysRun) { s.helm.SetAlwaysRun(m.AgentData.AlwaysRun) })
	atOnce(r, setThrottle)
	InWorld(r, animate)
	routeSeats(r)
	routeBodies(r)
	routeLens(r)
	r.Ignore(msg.IDAgentPause, msg.IDAgentResume)
}

// steer takes an AgentUpdate. It allocates nothing and wakes nobody: the next tick finds it.
func (s *Session) steer(update *msg.AgentUpdateAgentData) {
	s.helm.Steer(region.Controls(update.ControlFlags), update.BodyRotation)
	if region.Controls(update.ControlFlags).Has(region.ControlMouselook) {
		s.helm.Look(update.CameraAtAxis)
	}
	s.viewpoint.aim(s.Region().Info().Cell, update)
	s.inbox.settle()
}

func setThrottle(s *Session, m *msg.AgentThrottle) {
	var throttle [7]float32
	if _, err := binary.Decode(m.Throttle.Throttles, binary.LittleEndian, &throttle); err != nil {
		s.refuse("malformed")
		return
	}
	s.viewpoint.setThrottle(throttle)
}

func animate(tx *region.Tx, s *Session, m *msg.AgentAnimation) error {
	for _, animation := range m.AnimationList {
		if animation.StartAnim {
			tx.StartAnimation(s.avatar, animation.AnimID, uuid.Nil)
		} else {
			tx.StopAnimation(s.avatar, animation.AnimID)
		}
	}
	return nil
}
