package session

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func (b Objects) routeAttachments(r *Router) {
	r.OnDepart = append(r.OnDepart, func(tx *region.Tx, s *Session, leaving *travel.Arrival) {
		leaving.Attachments = tx.PackAttachments(s.avatar)
	})
	r.OnArrive = append(r.OnArrive, func(tx *region.Tx, s *Session, arrival travel.Arrival) {
		tx.UnpackAttachments(s.avatar, arrival.Attachments)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.RezSingleAttachmentFromInv) error {
		return b.wear(ctx, s, m.ObjectData.ItemID, m.ObjectData.AttachmentPt)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.RezMultipleAttachmentsFromInv) error {
		return each(m.ObjectData, func(wanted msg.RezMultipleAttachmentsFromInvObjectData) error {
			return b.wear(ctx, s, wanted.ItemID, wanted.AttachmentPt)
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.DetachAttachmentIntoInv) error {
		return b.Service.TakeOff(ctx, s.whereabouts(), s.Agent.ID, func(o *prim.Object) bool { return o.Attachment.Item == m.ObjectData.ItemID })
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ObjectDetach) error {
		ids := localIDs(m.ObjectData)
		return b.Service.TakeOff(ctx, s.Region(), s.Agent.ID, func(o *prim.Object) bool {
			return slices.ContainsFunc(o.Prims, func(p *prim.Prim) bool { return slices.Contains(ids, p.LocalID) })
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ObjectAttach) error {
		return each(m.ObjectData, func(wanted msg.ObjectAttachObjectData) error {
			return s.withPrim(ctx, wanted.ObjectLocalID, func(primID uuid.UUID) error {
				return b.Service.PickUp(ctx, s.Region(), s.Agent.ID, primID, m.AgentData.AttachmentPoint)
			})
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ObjectDrop) error {
		return each(localIDs(m.ObjectData), func(id uint32) error {
			return s.withPrim(ctx, id, func(primID uuid.UUID) error { return b.Service.Drop(ctx, s.Region(), s.Agent.ID, primID) })
		})
	})
}

// wear sends an item that is worn already again: the viewer has lost it, or is refreshing its attachments.
func (b Objects) wear(ctx context.Context, s *Session, itemID uuid.UUID, point uint8) error {
	s.Region().Post(func(tx *region.Tx) {
		if s.avatar == nil || s.scene == nil {
			return
		}
		for _, o := range tx.Attachments(s.avatar) {
			if o.Attachment.Item == itemID && *s.scene.sight(o.Slot)&shown != 0 {
				s.scene.show(nearLane, o, live)
			}
		}
	})
	return b.Service.Wear(ctx, s.whereabouts(), s.Agent.ID, itemID, point)
}

// whereabouts is the region that the avatar is in, which a request may have been overtaken by.
func (s *Session) whereabouts() *region.Region {
	if main := s.Main(); main != nil {
		return main.Region()
	}
	return s.Region()
}

// withPrim runs work, off the region's goroutine, with the id of a prim that a viewer has named.
func (s *Session) withPrim(ctx context.Context, localID uint32, work func(primID uuid.UUID) error) error {
	id, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (uuid.UUID, error) {
		if p := s.primInSight(tx, localID); p != nil {
			return p.ID, nil
		}
		return uuid.Nil, region.ErrNoObject
	})
	if err != nil {
		return err
	}
	return work(id)
}
