package hypergrid

import (
	"context"
	"errors"
	"net/url"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// A gift between grids is a write to the recipient's suitcase by the giver's grid, and then a message.

const errStays = declined("it may not leave this grid")

// Lodge gives someone of another grid an inventory here, in which a gift can wait until their home has it.
func (s *Service) Lodge(ctx context.Context, who agent.Identity) error {
	return s.config.DB.Write(ctx, func(tx store.Tx) error {
		if _, err := inventory.Read(tx, who.ID).SystemFolder(ctx, inventory.Root); !errors.Is(err, inventory.ErrNoFolder) {
			return err
		}
		return newLuggage(s, who, "", "").install(ctx, tx, inventory.Tree{})
	})
}

// SendGift puts a gift that waits here into its recipient's suitcase. A second try repeats the same ids.
func (s *Service) SendGift(ctx context.Context, to agent.Identity, offer inventory.Offer) error {
	gift, creators, err := s.wrap(ctx, offer)
	if err != nil || len(gift.Folders)+len(gift.Items) == 0 {
		return err
	}
	assetURL, assetErr := s.ServiceOf(ctx, to, wire.AssetService)
	inventoryURL, err := s.ServiceOf(ctx, to, wire.InventoryService)
	if err = errors.Join(assetErr, err); err != nil {
		return err
	}
	if err := s.offerGift(ctx, to, offer); err != nil {
		return err
	}
	l := newLuggage(s, to, assetURL, inventoryURL)
	answer, err := l.ask(ctx, "GETROOTFOLDER", url.Values{})
	if err != nil {
		return err
	}
	suitcase, err := wire.ParseFolder(answer.Child("folder").Fields())
	if err != nil {
		return errSuitcaseRefused
	} else if offer.Type == asset.Folder {
		gift.Folders[0].ParentID = suitcase.ID
	} else {
		gift.Items[0].FolderID = suitcase.ID
	}
	for _, folder := range gift.Folders {
		if _, err := l.ask(ctx, "ADDFOLDER", wire.FolderFields(folder)); unlessRefused(err) != nil { // OpenSimulator refuses a repeat
			return err
		}
	}
	for i, item := range gift.Items {
		if item.HasAsset() {
			err = l.courier.push(ctx, item)
		}
		if err == nil {
			_, err = l.ask(ctx, "ADDITEM", wire.ItemFields(item, creators[i]))
		}
		if err != nil {
			return err
		}
	}
	return s.forgetGift(ctx, offer)
}

// wrap returns all of a gift and its items' creator data, or nothing if it is no longer here.
func (s *Service) wrap(ctx context.Context, offer inventory.Offer) (gift inventory.Tree, creators []string, err error) {
	err = s.withCustoms(ctx, offer.RecipientID, func(c customs) error {
		all, err := inventory.Read(c.q, offer.RecipientID).Tree(ctx)
		if err != nil {
			return err
		}
		within := map[uuid.UUID]bool{offer.ID: true}
		for _, folder := range all.Folders {
			if within[folder.ID] || within[folder.ParentID] {
				within[folder.ID], gift.Folders = true, append(gift.Folders, folder)
			}
		}
		for _, item := range all.Items {
			if !within[item.ID] && !within[item.FolderID] {
				continue
			}
			passes, passErr := c.passes(ctx, item)
			if !passes && passErr == nil { // its maker could as well have carried it there
				passes, passErr = s.customs(c.q, offer.GiverID).passes(ctx, item)
			}
			creator, err := c.creatorData(ctx, item.Permissions.CreatorID)
			if err = errors.Join(passErr, err); err != nil {
				return err
			} else if !passes {
				return errors.Join(agent.Refusal("Its maker has not allowed it to be exported."), errStays)
			}
			if item, err = c.flagged(ctx, item); err != nil {
				return err
			}
			gift.Items, creators = append(gift.Items, item), append(creators, creator)
		}
		return nil
	})
	return gift, creators, err
}

// forgetGift leaves the gift to its recipient's luggage if they have come here meanwhile.
func (s *Service) forgetGift(ctx context.Context, offer inventory.Offer) error {
	return s.config.DB.Write(ctx, func(tx store.Tx) error {
		var here bool
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM presence WHERE agent_id = $1)`, offer.RecipientID).Scan(&here)
		edit := inventory.Edit(tx, offer.RecipientID)
		switch {
		case here || err != nil:
			return err
		case offer.Type == asset.Folder:
			err = edit.RemoveFolder(ctx, offer.ID)
		default:
			_, err = edit.RemoveItem(ctx, offer.ID)
		}
		return errors.Join(err, edit.MarkTold(ctx, offer))
	})
}
