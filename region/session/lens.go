package session

import (
	"cmp"
	"math"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// routeLens notes the shape of a viewer's view, which scripts may ask for.
func routeLens(r *Router) {
	atOnce(r, func(s *Session, m *msg.AgentFOV) {
		if angle := m.FOVBlock.VerticalAngle; angle > 0 && angle < math.Pi {
			s.viewpoint.mu.Lock()
			defer s.viewpoint.mu.Unlock()
			s.viewpoint.angle = angle
		}
	})
	atOnce(r, func(s *Session, m *msg.AgentHeightWidth) {
		s.viewpoint.mu.Lock()
		defer s.viewpoint.mu.Unlock()
		s.viewpoint.aspect = float32(m.HeightWidthBlock.Width) / float32(max(m.HeightWidthBlock.Height, 1))
	})
}

// Lens gives what viewers start with, until this one has said otherwise.
func (v scriptViewers) Lens(_ *region.Tx, agentID uuid.UUID) (angle, aspect float32) {
	if s := v.byAgent[agentID]; s != nil {
		s.viewpoint.mu.Lock()
		defer s.viewpoint.mu.Unlock()
		angle, aspect = s.viewpoint.angle, s.viewpoint.aspect
	}
	return cmp.Or(angle, math.Pi/3), cmp.Or(aspect, 1)
}
