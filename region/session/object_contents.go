package session

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

func (b Objects) routeContents(r *Router) {
	Aside(r, func(ctx context.Context, s *Session, m *msg.RequestTaskInventory) error {
		return s.listContents(ctx, m.InventoryData.LocalID)
	})
	Aside(r, b.updateContents)
	Aside(r, b.addScript)
	Aside(r, func(ctx context.Context, s *Session, m *msg.RemoveTaskInventory) error {
		return s.withContents(ctx, m.InventoryData.LocalID, func(primID uuid.UUID) error {
			return s.Region().Call(ctx, func(tx *region.Tx) error { return building.DeleteItem(tx, s.Agent.ID, primID, m.InventoryData.ItemID) })
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.MoveTaskInventory) error {
		return s.withContents(ctx, m.InventoryData.LocalID, func(primID uuid.UUID) error {
			who := s.Agent.ID
			return b.Service.GiveContents(ctx, s.Region(), who, primID, []uuid.UUID{m.InventoryData.ItemID}, who, inventory.Folder{ID: m.AgentData.FolderID})
		})
	})
}

// withContents is withPrim for work on a prim's contents. The viewer then learns their serial
// number, by which it knows to list them again. A refusal leaves that as it was, and the viewer has
// edited its own list already, so it is sent the list unasked, on which it fetches the contents anew.
func (s *Session) withContents(ctx context.Context, localID uint32, work func(primID uuid.UUID) error) error {
	defer s.Region().Post(func(tx *region.Tx) {
		if p := s.primInSight(tx, localID); p != nil {
			s.oweNear(p, needProperties)
		}
	})
	err := s.withPrim(ctx, localID, work)
	if err != nil {
		_ = s.listContents(ctx, localID) // the refusal is what the user is told
	}
	return err
}

// listContents offers the list as a file, or names none if the prim is empty.
func (s *Session) listContents(ctx context.Context, localID uint32) error {
	var reply msg.ReplyTaskInventoryInventoryData
	items, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) ([]inventory.Item, error) {
		p := s.primInSight(tx, localID)
		if p == nil {
			return nil, nil
		}
		reply.TaskID, reply.Serial = p.ID, int16(p.ContentsSerial)
		return building.Contents(tx.Actor(s.Agent.ID), p), nil
	})
	if err != nil || reply.TaskID == uuid.Nil {
		return err
	}
	if len(items) > 0 {
		list := fmt.Appendf(nil, "\tinv_object\t0\n\t{\n\t\tobj_id\t%s\n\t\tparent_id\t%s\n\t\ttype\tcategory\n\t\tname\tContents|\n\t}\n", reply.TaskID, uuid.Nil)
		for _, item := range items {
			list = format.AppendItem(list, item)
		}
		reply.Filename = "inventory_" + uuid.NewString() + ".tmp"
		s.Files().Offer(reply.Filename, list)
	}
	s.Send(&msg.ReplyTaskInventory{InventoryData: reply})
	return nil
}

// updateContents edits an item that is in a prim, or else puts one there.
func (b Objects) updateContents(ctx context.Context, s *Session, m *msg.UpdateTaskInventory) error {
	d := m.InventoryData
	want := wantedItem(msg.UpdateInventoryItemInventoryData{
		ItemID: d.ItemID, Name: d.Name, Description: d.Description, Flags: d.Flags,
		GroupMask: d.GroupMask, EveryoneMask: d.EveryoneMask, NextOwnerMask: d.NextOwnerMask,
	})
	return b.reshow(ctx, s, want.ID, s.withContents(ctx, m.UpdateData.LocalID, func(primID uuid.UUID) error {
		inside, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (bool, error) {
			if p := tx.Prim(primID); p == nil || p.Item(want.ID) == nil {
				return false, nil
			}
			return true, building.EditItem(tx, s.Agent.ID, primID, want)
		})
		if inside || err != nil {
			return err
		}
		return b.Service.PutItem(ctx, s.Region(), s.Agent.ID, primID, want.ID, false)
	}))
}

// addScript puts one of the user's scripts in a prim, or a new one if it names none.
func (b Objects) addScript(ctx context.Context, s *Session, m *msg.RezScript) error {
	want, stopped := m.InventoryBlock, !m.UpdateBlock.Enabled
	return b.reshow(ctx, s, want.ItemID, s.withContents(ctx, m.UpdateBlock.ObjectLocalID, func(primID uuid.UUID) error {
		if want.ItemID != uuid.Nil {
			return b.Service.PutItem(ctx, s.Region(), s.Agent.ID, primID, want.ItemID, stopped)
		}
		item := inventory.NewItem(s.Agent.ID, asset.Script, uuid.New(), want.Name)
		item = item.Edited(wantedItem(msg.UpdateInventoryItemInventoryData{
			Name: want.Name, Description: want.Description, GroupMask: want.GroupMask, EveryoneMask: want.EveryoneMask, NextOwnerMask: want.NextOwnerMask,
		}))
		return b.Service.PutNew(ctx, s.Region(), primID, item, []byte(upload.NewScript), stopped)
	}))
}
