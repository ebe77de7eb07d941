package building

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const errNoOrigin = agent.Refusal("That object did not come out of another one of yours, or its item there is gone.")

// SaveBack replaces the item that someone's object was rezzed from, in another object of theirs, with a copy of it.
func (s *Service) SaveBack(ctx context.Context, r *region.Region, who, primID uuid.UUID) error {
	var holderID, itemID uuid.UUID
	twin, err := region.Ask(ctx, r, func(tx *region.Tx) (*prim.Object, error) {
		p := tx.Prim(primID)
		if p == nil || p.Object.Owner() != who {
			return nil, region.ErrNotOwner
		}
		holderID, itemID = p.Object.FromPrim, p.Object.FromItem
		return tx.CopyFor(who, p.Object)
	})
	if err != nil {
		return err
	}
	item, packed := itemFor(twin)
	if err := spendCopy(&s.Copies, who, packed); err != nil {
		return err
	}
	return s.withAssets(ctx, r, who, func(tx *region.Tx) (func() func(*region.Tx), error) {
		p, found, err := OpenItem(tx, who, holderID, itemID)
		if err != nil || p.Object.Owner() != who {
			return nil, errNoOrigin
		} else if err := region.MayModify(tx.Actor(who), p.Object); err != nil {
			return nil, err
		}
		return func() func(*region.Tx) {
			was, now := *found, AsContents(item)
			now.ID, now.Name, now.CreatedAt = was.ID, was.Name, was.CreatedAt // scripts know it by its name
			editContents(holderID, func(p *prim.Prim) { p.UpdateItem(now) })(tx)
			return editContents(holderID, func(p *prim.Prim) { p.UpdateItem(was) })
		}, nil
	}, packed)
}
