package building

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// A Placer gives new objects their positions, and rezzes all of them or none.
type Placer func(*region.Tx, []*prim.Object) error

// RezContents brings an item out of a prim that someone owns, which loses it if it cannot be
// copied. Both sides are in the region, so its next save stores them together.
func (s *Service) RezContents(ctx context.Context, r *region.Region, who, primID, itemID uuid.UUID, place Placer) error {
	find := func(tx *region.Tx) (inventory.Item, error) {
		p, item, err := OpenItem(tx, who, primID, itemID) // which opens no object to a friend
		if err != nil {
			return inventory.Item{}, err
		}
		return AsInventory(uuid.Nil, item), tx.MayShift(item.Permissions, p)
	}
	item, err := region.Ask(ctx, r, find)
	if err != nil {
		return err
	}
	return s.RezCopy(ctx, r, item, func(tx *region.Tx, objects []*prim.Object) error {
		if now, err := find(tx); err != nil || now != item {
			return cmp.Or(err, error(errChanged))
		}
		if holder := tx.Prim(primID).Object; holder.Owner() != who { // what a member brings out is the group's too
			for _, o := range objects {
				o.RezzerID = holder.ID()
			}
		} else if len(objects) == 1 && item.Allows(permission.Copy) {
			objects[0].FromPrim = primID
		}
		err := place(tx, objects)
		if err == nil && !item.Allows(permission.Copy) {
			editContents(primID, func(p *prim.Prim) { p.RemoveItem(itemID) })(tx)
		}
		return err
	})
}

// RezCopy brings an item's objects into a region. The caller answers for the right to.
func (s *Service) RezCopy(ctx context.Context, r *region.Region, item inventory.Item, place Placer) error {
	objects, err := s.Unpack(ctx, item)
	if err != nil {
		return err
	}
	return r.Call(ctx, func(tx *region.Tx) error { return place(tx, objects) })
}

// Rez brings someone's item into a region, and uses it up if it cannot be copied.
func (s *Service) Rez(ctx context.Context, r *region.Region, who, itemID uuid.UUID, place Placer) error {
	item, err := s.source(ctx, who, itemID)
	if err != nil {
		return err
	}
	objects, err := s.Unpack(ctx, item)
	if err != nil {
		return err
	}
	return s.trade(ctx, r, func(t *trade) error {
		if err := t.use(item); err != nil {
			return err
		}
		return t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) {
			return takeAway(objects...), place(tx, objects)
		})
	})
}

// Buy takes up the offer on the object that a prim belongs to. Folder is where the buyer would
// like a copy.
func (s *Service) Buy(ctx context.Context, r *region.Region, who uuid.UUID, localID uint32, offer prim.Sale, folder uuid.UUID) error {
	return s.trade(ctx, r, func(t *trade) error {
		var bought *prim.Object
		err := t.inWorld(func(tx *region.Tx) (_ func(*region.Tx), err error) {
			p := tx.PrimByLocalID(localID)
			if p == nil {
				return nil, region.ErrNoObject
			}
			bought, err = tx.Buy(who, p.Object, offer)
			return nothing, err // an original that changed hands is stored by a later save, if not by this
		})
		switch {
		case err != nil || bought == nil:
			return err
		case offer.Kind == prim.SellCopy:
			t.copies = &s.Copies
			return t.deliver([]*prim.Object{bought}, func(uuid.UUID) (inventory.FolderType, uuid.UUID) { return inventory.Objects, folder })
		}
		return t.deliverContents(who, bought.Root().Contents, inventory.Folder{Name: bought.Root().Name})
	})
}
