package building

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	errLeaving = agent.Refusal("That cannot be done while you are leaving the region.")
	errChanged = agent.Refusal("That item has just changed. Please try again.")
)

// A trade is one commit that spans a region and inventories. It holds the region's turn to save,
// and stores all that changed in the region up to its own step, so the two sides always agree.
type trade struct {
	ctx    context.Context
	tx     store.Tx
	region *region.Region
	change Change
	copies *upload.Allowance // nil unless what is packed is a copy

	edits region.ObjectEdits
	undo  func(*region.Tx)
}

// commit runs work in a transaction, and then tells of what it did to inventories.
func (s *Service) commit(ctx context.Context, r *region.Region, work func(*trade) error) error {
	t := &trade{ctx: ctx, region: r}
	err := s.db.Write(ctx, func(tx store.Tx) error {
		t.tx = tx
		return work(t)
	})
	if err != nil && t.undo != nil {
		// A region that has stopped meanwhile will start again from storage, which is unchanged.
		r.Try(context.WithoutCancel(ctx), func(tx *region.Tx) {
			t.undo(tx)
			tx.ReturnObjectEdits(t.edits)
		})
	}
	if err == nil && len(t.change.Folders)+len(t.change.Added)+len(t.change.Removed) > 0 {
		s.tell(t.change)
	}
	return err
}

// trade is commit for work that calls inWorld, once.
func (s *Service) trade(ctx context.Context, r *region.Region, work func(*trade) error) error {
	return r.SaveThen(ctx, func(ctx context.Context) error { return s.commit(ctx, r, work) })
}

// inWorld runs the region's half of a trade. Work either fails and changes nothing, or returns
// how to take its change back should the commit fail. Do first whatever inventory work can be
// refused, since the world acts on the change at once.
func (t *trade) inWorld(work func(*region.Tx) (undo func(*region.Tx), err error)) error {
	err := t.region.Call(t.ctx, func(tx *region.Tx) error {
		for _, spent := range t.change.Removed { // a visitor's home would not hear of it, and would keep the item
			if owner := tx.Avatar(spent.Permissions.OwnerID); owner != nil && owner.Departing() {
				return errLeaving
			}
		}
		undo, err := work(tx)
		if err == nil {
			t.undo, t.edits = undo, tx.TakeObjectEdits()
		}
		return err
	})
	if err != nil {
		return err
	}
	return t.store(t.edits)
}

// A plan refuses a change to a region, or returns how to make it there and then.
type plan func(*region.Tx) (enact func() (undo func(*region.Tx)), err error)

func (p plan) carryOut(tx *region.Tx) (undo func(*region.Tx), err error) {
	enact, err := p(tx)
	if err != nil {
		return nil, err
	}
	return enact(), nil
}

// withAssets makes a change that names new assets. Scripts and viewers ask for those at once, so
// they are committed first, but not for a change that is refused.
func (s *Service) withAssets(ctx context.Context, r *region.Region, who uuid.UUID, change plan, assets ...asset.Asset) error {
	_, err := region.Ask(ctx, r, change)
	if err == nil {
		err = s.db.Write(ctx, func(tx store.Tx) error {
			for _, a := range assets {
				if err := quota.PutFor(ctx, tx, who, a); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err != nil {
		return err
	}
	return s.trade(ctx, r, func(t *trade) error { return t.inWorld(change.carryOut) })
}

func nothing(*region.Tx) {}

// putBack is the undoing of a removal.
func putBack(objects ...*prim.Object) func(*region.Tx) {
	return func(tx *region.Tx) {
		for _, o := range objects {
			if !o.Attachment.Worn || tx.Wearer(o) != nil {
				tx.AddObject(o, region.Travelled)
			}
		}
	}
}

// takeAway is the undoing of an addition.
func takeAway(objects ...*prim.Object) func(*region.Tx) {
	return func(tx *region.Tx) {
		for _, o := range objects {
			tx.RemoveObject(o, region.Derezzed)
		}
	}
}

// settled refuses to trade in what someone wears once it has been copied for their journey.
func settled(a *region.Avatar) error {
	if a == nil || a.Departing() {
		return errLeaving
	}
	return nil
}

func (t *trade) inventory(owner uuid.UUID) inventory.Editor { return inventory.Edit(t.tx, owner) }

func (t *trade) add(item inventory.Item) (inventory.Item, error) {
	item, err := t.inventory(item.Permissions.OwnerID).AddItem(t.ctx, item)
	t.change.Added = append(t.change.Added, item)
	return item, err
}

// spend removes an item, which must still be as it was read.
func (t *trade) spend(item inventory.Item) error {
	removed, err := t.inventory(item.Permissions.OwnerID).RemoveItem(t.ctx, item.ID)
	if err == nil && removed != item {
		return errChanged
	}
	t.change.Removed = append(t.change.Removed, removed)
	return err
}
