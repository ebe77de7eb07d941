package session

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// backIntoObject is the destination of a DeRezObject that removes nothing.
const backIntoObject = 2

// removals are the other destinations.
var removals = map[uint8]building.Removal{1: building.TakeCopy, 4: building.Take, 6: building.Delete, 9: building.Return}

// Objects shows a region's objects to viewers, and handles all that builders do with them.
type Objects struct {
	Service   *building.Service
	Inventory *inventory.Service
	Uploads   *upload.Service
}

// Route adds the handlers.
func (b Objects) Route(r *Router) {
	routeScene(r)
	routeSelecting(r)
	routePlacing(r)
	routeEditing(r)
	routeTouching(r)
	routeDeeds(r)
	b.routeAttachments(r)
	b.routeContents(r)
	r.OnParted = append(r.OnParted, func(tx *region.Tx, s *Session) { tx.ClearWorkbench(s.Agent.ID) })
	Aside(r, b.rez)
	Aside(r, b.rezFromNotecard)
	Aside(r, b.restore)
	Aside(r, b.derez)
	Aside(r, b.buy)
	Aside(r, func(ctx context.Context, s *Session, m *msg.ObjectDelete) error {
		return b.Service.Derez(ctx, s.Region(), s.Agent.ID, building.Delete, localIDs(m.ObjectData), uuid.Nil)
	})
}

// reshow passes on the outcome of a request that may use up an item. A viewer forgets one that it
// cannot copy, or that is in the trash, as soon as it asks, so after a failure it is told of the item again.
func (b Objects) reshow(ctx context.Context, s *Session, itemID uuid.UUID, failure error) error {
	if failure != nil {
		_ = b.Inventory.View(ctx, s.Agent.ID, func(view inventory.View) error { // the failure is what the user is told
			item, err := view.Item(ctx, itemID)
			if err != nil {
				return err
			}
			discarded, err := view.Discarded(ctx, item.ID, item.FolderID)
			if discarded != uuid.Nil || !item.Allows(permission.Copy) {
				s.SendInventory(nil, []inventory.Item{item})
			}
			return err
		})
	}
	return failure
}

func (s *Session) placer(want msg.RezObjectRezData, group uuid.UUID) building.Placer {
	return func(tx *region.Tx, objects []*prim.Object) error {
		tx.SetDown(region.Aim{From: want.RayStart, To: want.RayEnd, Target: want.RayTargetID, Exact: want.BypassRaycast != 0}, objects...)
		s.setToGroup(group, objects...)
		if spilling := tx.Spilling(objects); len(spilling) > 0 && s.spilt != objects[0].FromItem {
			s.spilt = objects[0].FromItem
			return agent.Refusal("Some of those objects would stand where you may not build. If you rez them again and that is still so, those will be put in the middle.")
		} else if len(spilling) > 0 {
			s.spilt = uuid.Nil
			middle := prim.BoundsOf(objects).Centre()
			for _, o := range spilling {
				o.Position[0], o.Position[1] = middle[0], middle[1]
			}
		}
		err := tx.Rez(objects...)
		if err == nil && want.RezSelected {
			s.showSelected(objects...)
		}
		return err
	}
}

func (b Objects) rez(ctx context.Context, s *Session, m *msg.RezObject) error {
	itemID, place := m.InventoryData.ItemID, s.placer(m.RezData, m.AgentData.GroupID)
	if from := m.RezData.FromTaskID; from != uuid.Nil {
		return b.Service.RezContents(ctx, s.Region(), s.Agent.ID, from, itemID, place)
	}
	return b.reshow(ctx, s, itemID, b.Service.Rez(ctx, s.Region(), s.Agent.ID, itemID, place))
}

func (b Objects) rezFromNotecard(ctx context.Context, s *Session, m *msg.RezObjectFromNotecard) error {
	notecard, err := ItemRef{m.NotecardData.ObjectID, m.NotecardData.NotecardItemID}.Find(ctx, s, b.Inventory)
	if err != nil {
		return err
	}
	return each(m.InventoryData, func(wanted msg.RezObjectFromNotecardInventoryData) error {
		item, err := b.Uploads.Embedded(ctx, s.Agent.ID, notecard, wanted.ItemID)
		if err != nil {
			return err
		}
		return b.Service.RezCopy(ctx, s.Region(), item, s.placer(msg.RezObjectRezData(m.RezData), m.AgentData.GroupID))
	})
}

// restore rezzes an item where it was taken from.
func (b Objects) restore(ctx context.Context, s *Session, m *msg.RezRestoreToWorld) error {
	itemID, place := m.InventoryData.ItemID, func(tx *region.Tx, objects []*prim.Object) error {
		s.setToGroup(uuid.Nil, objects...)
		return tx.Rez(objects...)
	}
	return b.reshow(ctx, s, itemID, b.Service.Rez(ctx, s.Region(), s.Agent.ID, itemID, place))
}

func (b Objects) derez(ctx context.Context, s *Session, m *msg.DeRezObject) error {
	err := error(agent.Refusal("This grid cannot send an object there."))
	if how, known := removals[m.AgentBlock.Destination]; known {
		err = b.Service.Derez(ctx, s.Region(), s.Agent.ID, how, localIDs(m.ObjectData), m.AgentBlock.DestinationID)
	} else if m.AgentBlock.Destination == backIntoObject {
		err = each(localIDs(m.ObjectData), func(id uint32) error {
			return s.withPrim(ctx, id, func(primID uuid.UUID) error { return b.Service.SaveBack(ctx, s.Region(), s.Agent.ID, primID) })
		})
	}
	// A viewer shows a busy pointer until this comes.
	s.Send(&msg.DeRezAck{TransactionData: msg.DeRezAckTransactionData{TransactionID: m.AgentBlock.TransactionID, Success: err == nil}})
	return err
}

func (b Objects) buy(ctx context.Context, s *Session, m *msg.ObjectBuy) error {
	return each(m.ObjectData, func(wanted msg.ObjectBuyObjectData) error {
		offer := prim.Sale{Kind: prim.SaleKind(wanted.SaleType), Price: wanted.SalePrice}
		return b.Service.Buy(ctx, s.Region(), s.Agent.ID, wanted.ObjectLocalID, offer, m.AgentData.CategoryID)
	})
}
