package session

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// surfaceInfo is the block of that name in each of the three messages of a grab.
type surfaceInfo = struct {
	UVCoord, STCoord           mgl32.Vec3
	FaceIndex                  int32
	Position, Normal, Binormal mgl32.Vec3
}

func routeTouching(r *Router) {
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectGrab) error {
		p := s.primInSight(tx, m.ObjectData.LocalID)
		if s.avatar != nil {
			return s.touch(tx, p, region.Touch{Phase: region.TouchBegins, Surface: surfaceOf(m.SurfaceInfo)})
		}
		if p != nil && (p.Handles|p.Object.Root().Handles)&prim.HandlesTouch != 0 {
			s.warn(tx.Now(), agent.Refusal("You cannot touch something in another region. Move closer."))
		}
		return nil
	})
	InWorld(r, func(tx *region.Tx, s *Session, m *msg.ObjectGrabUpdate) error {
		return s.touch(tx, tx.Prim(m.ObjectData.ObjectID), region.Touch{Phase: region.TouchGoesOn, Hand: m.ObjectData.GrabPosition, Surface: surfaceOf(m.SurfaceInfo)})
	})
	InWorld(r, func(tx *region.Tx, s *Session, m *msg.ObjectDeGrab) error {
		return s.touch(tx, tx.PrimByLocalID(m.ObjectData.LocalID), region.Touch{Phase: region.TouchEnds, Surface: surfaceOf(m.SurfaceInfo)})
	})
}

func (s *Session) touch(tx *region.Tx, p *prim.Prim, t region.Touch) error {
	if p.ShowsTo(s.Agent.ID) {
		t.Avatar, t.Prim = s.avatar, p
		tx.Touch(t)
	}
	return nil
}

func surfaceOf[B ~surfaceInfo](blocks []B) region.Surface {
	if len(blocks) == 0 {
		nowhere := mgl32.Vec3{-1, -1, 0}
		return region.Surface{Face: -1, UV: nowhere, ST: nowhere}
	}
	b := surfaceInfo(blocks[0])
	return region.Surface{Face: b.FaceIndex, UV: b.UVCoord, ST: b.STCoord, Position: b.Position, Normal: b.Normal, Binormal: b.Binormal}
}
