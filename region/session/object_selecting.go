package session

import (
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func routeSelecting(r *Router) {
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectSelect) error {
		for _, block := range m.ObjectData {
			s.selectPrim(tx, block.ObjectLocalID, true)
		}
		s.showPhysics(tx, localIDs(m.ObjectData)...)
		return nil
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ObjectDeselect) error {
		for _, block := range m.ObjectData {
			s.selectPrim(tx, block.ObjectLocalID, false)
		}
		return nil
	})
	InSight(r, describeFamily)
}

func (s *Session) selectPrim(tx *region.Tx, localID uint32, on bool) {
	if p := s.primInSight(tx, localID); p != nil {
		if tx.Select(s.Agent.ID, p, on); on {
			s.oweNear(p, needProperties)
		}
	}
}

// describeFamily answers a viewer whose pointer rests on an object.
func describeFamily(tx *region.Tx, s *Session, m *msg.RequestObjectPropertiesFamily) error {
	p := tx.Prim(m.ObjectData.ObjectID)
	if !p.ShowsTo(s.Agent.ID) {
		return nil
	}
	root, sale := p.Object.Root(), p.Object.Sale
	rights := root.Permissions
	s.SendIn(lludp.Task, &msg.ObjectPropertiesFamily{ObjectData: msg.ObjectPropertiesFamilyObjectData{
		RequestFlags: m.ObjectData.RequestFlags, ObjectID: p.ID, OwnerID: rights.ShownOwner(), GroupID: rights.GroupID, LastOwnerID: rights.LastOwnerID,
		BaseMask: uint32(rights.Base), OwnerMask: uint32(rights.Owner), GroupMask: uint32(rights.Group),
		EveryoneMask: uint32(rights.Everyone), NextOwnerMask: uint32(rights.Next),
		SaleType: uint8(sale.Kind), SalePrice: sale.Price, Category: root.Details().Category, Name: root.Name, Description: root.Description,
	}})
	return nil
}
