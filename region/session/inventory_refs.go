package session

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/region"
)

// An ItemRef names an item in a prim or, with no prim, in the agent's inventory or the library.
type ItemRef struct{ PrimID, ItemID uuid.UUID }

// Find returns the item, if it is the agent's to open.
func (ref ItemRef) Find(ctx context.Context, s *Session, service *inventory.Service) (inventory.Item, error) {
	if ref.PrimID == uuid.Nil {
		return service.Source(ctx, s.Agent.ID, ref.ItemID)
	}
	return region.Ask(ctx, s.Region(), func(tx *region.Tx) (inventory.Item, error) {
		_, item, err := building.OpenItem(tx, s.Agent.ID, ref.PrimID, ref.ItemID)
		if err != nil {
			return inventory.Item{}, err
		}
		return building.AsInventory(ref.PrimID, item), nil
	})
}
