package session

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func routeBodies(r *Router) {
	InWorld(r, func(tx *region.Tx, s *Session, m *msg.ObjectSpinUpdate) error {
		if p := tx.Prim(m.ObjectData.ObjectID); p != nil {
			tx.Twirl(s.avatar, p, m.ObjectData.Rotation)
		}
		return nil
	})
	r.Ignore(msg.IDObjectSpinStart, msg.IDObjectSpinStop)
}

func physicsProperties(p *prim.Prim) llsd.Map {
	d := p.Details()
	return llsd.Map{
		"LocalID": llsd.Integer(p.LocalID), "PhysicsShapeType": llsd.Integer(p.PhysicsShape),
		"Density": llsd.Real(d.Density), "Friction": llsd.Real(d.Friction),
		"Restitution": llsd.Real(d.Restitution), "GravityMultiplier": llsd.Real(d.Gravity),
	}
}

// showPhysics refreshes the build tools, which send back all of these values when one is changed.
func (s *Session) showPhysics(tx *region.Tx, localIDs ...uint32) {
	var prims llsd.Array
	for _, id := range localIDs {
		if p := s.primInSight(tx, id); p != nil {
			prims = append(prims, physicsProperties(p))
		}
	}
	if len(prims) > 0 {
		s.Events.Post("ObjectPhysicsProperties", llsd.Map{"ObjectData": prims})
	}
}

// PhysicsData answers the GetObjectPhysicsData capability.
func (s *Session) PhysicsData(tx *region.Tx, ids []uuid.UUID) llsd.Map {
	reply := llsd.Map{}
	for _, id := range ids {
		if p := tx.Prim(id); p.ShowsTo(s.Agent.ID) {
			reply[id.String()] = physicsProperties(p)
		}
	}
	return reply
}
