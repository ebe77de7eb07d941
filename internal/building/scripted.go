package building

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
)

// Offer is GiveContents for a script: the gift counts against its owner's allowance, and may be
// declined. Folder, unless blank, names a new one.
func (s *Service) Offer(ctx context.Context, r *region.Region, offer inventory.Offer, primID uuid.UUID, itemIDs []uuid.UUID, folder string) (inventory.Offer, error) {
	give := giveContents(offer.GiverID, primID, itemIDs, offer.RecipientID, inventory.Folder{Name: folder})
	err := s.trade(ctx, r, func(t *trade) error {
		to := t.inventory(offer.RecipientID)
		if err := to.MayReceive(ctx, offer.GiverID, len(itemIDs)); err != nil {
			return err
		}
		if err := give(t); err != nil {
			return err
		}
		last := t.change.Added[len(t.change.Added)-1]
		offer.ID, offer.Type, offer.Name = last.ID, last.AssetType, last.Name
		if folder != "" {
			offer.ID, offer.Type, offer.Name = last.FolderID, asset.Folder, inventory.CleanText(folder)
		}
		return to.RecordOffer(ctx, &offer, len(itemIDs))
	})
	return offer, err
}

// Beside is an attachment point at which an object is worn together with what is already there.
func Beside(point uint8) uint8 { return point | beside }

// WearForNow passes an object to someone, who wears it with no item. It is gone once it is taken off.
func WearForNow(tx *region.Tx, who, primID uuid.UUID, point uint8) error {
	p := tx.Prim(primID)
	if p == nil || p.Object.Attachment.Worn {
		return region.ErrNoObject
	}
	worn := tx.Snapshot(p.Object)
	rights := worn.Whole().Fold().Owner
	if !rights.Has(permission.Copy) {
		return agent.Refusal("What cannot be copied, or holds something that cannot, would be lost as a temporary attachment.")
	} else if who != worn.Owner() {
		if !rights.Has(permission.Transfer) {
			return region.ErrNoTransfer
		}
		worn.PassTo(who)
	}
	fasten(worn, worn.ID(), point) // viewers know such an attachment by its item's being itself
	err := mayWear(tx, who, worn, Beside(point))
	if err == nil {
		exchange(tx, p.Object, worn)
	}
	return err
}
