package session

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func routeSeats(r *Router) {
	InSight(r, sit)
	r.Ignore(msg.IDAgentSit) // the request has seated the avatar already
	r.OnRegion = append(r.OnRegion, func(tx *region.Tx, h *Hub) { tx.Events().Sat.Listen(h.showSeat) })
}

func sit(tx *region.Tx, s *Session, m *msg.AgentRequestSit) error {
	p := tx.Prim(m.TargetObject.TargetID)
	switch {
	case s.avatar == nil:
		return agent.Refusal("You cannot sit on something in another region. Move closer.")
	case p == nil:
		return agent.Refusal("That is no longer there to sit on.")
	}
	return tx.ChooseSeat(s.avatar, p, m.TargetObject.Offset)
}

// reseat repeats the avatars that sit on prims which the viewer has just been given or lost. A viewer
// takes a sitter off a seat that it loses, and keeps an old seat rather than wait for a new one.
func (s *Session) reseat(tx *region.Tx, localIDs []uint32) {
	for i := 0; i < len(localIDs) && tx.AnyoneSits(); i++ {
		if p := tx.PrimByLocalID(localIDs[i]); p != nil && p.IsRoot() {
			for _, a := range tx.Sitters(p.Object) {
				s.avatars.owe(uint32(a.Slot), region.AspectOutline, true)
			}
		}
	}
}

// showSeat sets the camera of a viewer that sits down. Viewers hold it relative to the root.
func (h *Hub) showSeat(_ *region.Tx, seating region.Seating) {
	s, seat := h.Session(seating.Avatar.ID), seating.Avatar.Seat()
	if s == nil || seat == nil || seating.Travelled {
		return
	}
	from := seat.Prim
	if d := from.Details(); d.CameraEye == (mgl32.Vec3{}) && d.CameraAt == (mgl32.Vec3{}) {
		from = seating.Object.Root()
	}
	s.Send(&msg.AvatarSitResponse{
		SitObject: msg.AvatarSitResponseSitObject{ID: seating.Object.ID()},
		SitTransform: msg.AvatarSitResponseSitTransform{
			SitPosition: seat.Position, SitRotation: seat.Rotation, ForceMouselook: seat.Prim.Details().ForceMouselook,
			CameraEyeOffset: from.Offset.Add(from.Rotation.Rotate(from.Details().CameraEye)),
			CameraAtOffset:  from.Offset.Add(from.Rotation.Rotate(from.Details().CameraAt)),
		},
	})
}
