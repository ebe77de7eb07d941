package session

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
)

// The dialogs of giving.
const (
	DialogGift     = 4
	dialogAccepted = 5
	dialogDeclined = 6
)

func (v Inventories) routeGifts(r *Router) {
	r.Dialog(DialogGift, v.give)
	r.Dialog(dialogAccepted, v.answerOffer)
	r.Dialog(dialogDeclined, v.answerOffer)
	r.Backlog(v.showWaitingOffers)
}

// give reads the gift's type and id from the bucket. For a folder a list of its contents follows,
// which the server knows better.
func (v Inventories) give(ctx context.Context, s *Session, m InstantMessage) error {
	if len(m.BinaryBucket) < 1+len(uuid.Nil) {
		return inventory.ErrNoItem
	}
	isFolder, id := asset.Type(m.BinaryBucket[0]) == asset.Folder, uuid.UUID(m.BinaryBucket[1:])
	m.FromAgentName = s.Agent.Name()
	var gift inventory.Gift
	err := v.Expect(ctx, s.Agent.ID, m)
	if err == nil {
		gift, err = v.Service.Give(ctx, s.Agent.Identity, m.ToAgentID, id, isFolder)
	}
	if err != nil {
		v.reshowGift(ctx, s, id, isFolder)
		return err
	}
	s.SendItemsGone(gift.Gone...)
	if !v.Notify(ctx, GiftNotice{Gift: gift, Dialog: DialogGift}) && !v.Hides(ctx, m.ToAgentID, s.Agent.ID) {
		s.Alert("They are not online. Your gift is in their inventory, and they will be told when they log in.")
	}
	return nil
}

// reshowGift follows a refusal. A viewer forgets what it cannot copy as soon as it offers it.
func (v Inventories) reshowGift(ctx context.Context, s *Session, id uuid.UUID, isFolder bool) {
	items, _ := v.Service.Offered(ctx, s.Agent.ID, id, isFolder) // the refusal is what the user is told
	if items = slices.DeleteFunc(items, func(item inventory.Item) bool { return item.Allows(permission.Copy) }); len(items) > 0 {
		s.SendInventory(nil, items[:min(len(items), maxTold)])
	}
}

// A GiftNotice is news of a gift for its recipient, or of the answer for its giver.
type GiftNotice struct {
	Gift          inventory.Gift
	Dialog        uint8
	RecipientName string // with an answer
}

// For is the agent who should be told.
func (n GiftNotice) For() uuid.UUID {
	if n.Dialog == DialogGift {
		return n.Gift.RecipientID
	}
	return n.Gift.GiverID
}

// ShowNotice tells the agent whom a notice is for.
func (v Inventories) ShowNotice(s *Session, n GiftNotice) {
	if gift := n.Gift; n.Dialog == DialogGift {
		s.SendInventory(gift.Folders, gift.Items)
		v.showOffers(s, gift.Offer)
	} else {
		s.SendInstantMessage(gift.RecipientID, InstantMessage{Dialog: n.Dialog, ID: gift.ID, FromAgentName: n.RecipientName, Message: gift.Name})
	}
}

func (v Inventories) showWaitingOffers(ctx context.Context, s *Session) error {
	var offers []inventory.Offer
	err := v.Service.View(ctx, s.Agent.ID, func(view inventory.View) (err error) {
		offers, err = view.UntoldOffers(ctx)
		return err
	})
	if err != nil || len(offers) == 0 {
		return err
	}
	for _, offer := range offers { // it may have come after the login's list of folders was made
		if err := v.correct(ctx, s, offer.ID); err != nil {
			return err
		}
	}
	v.showOffers(s, offers...)
	return nil
}

func (v Inventories) showOffers(s *Session, offers ...inventory.Offer) {
	for _, offer := range offers {
		s.showOffer(v.Service, offer, InstantMessage{
			Dialog: DialogGift, ID: offer.ID, FromAgentName: offer.GiverName, Message: offer.Name, Timestamp: uint32(offer.Given),
			BinaryBucket: append([]byte{byte(offer.Type)}, offer.ID[:]...),
		})
	}
}

// showOffer counts an offer as told only once the viewer has acknowledged it.
func (s *Session) showOffer(service *inventory.Service, offer inventory.Offer, m InstantMessage) {
	if _, sent := s.offers.LoadOrStore(offer.ID, true); sent {
		return
	}
	receipt := s.SendInstantMessage(offer.GiverID, m)
	contain.Go(func() {
		if !receipt.Acknowledged() {
			s.offers.Delete(offer.ID)
			return
		}
		s.Later(func(ctx context.Context) error {
			return service.Edit(ctx, s.Agent.ID, func(e inventory.Editor) error { return e.MarkTold(ctx, offer) })
		})
	})
}

func (v Inventories) answerOffer(ctx context.Context, s *Session, m InstantMessage) error {
	var offer inventory.Offer
	err := v.Service.Edit(ctx, s.Agent.ID, func(e inventory.Editor) (err error) {
		offer, err = e.Answer(ctx, m.ID, m.Dialog == dialogAccepted)
		return err
	})
	if errors.Is(err, inventory.ErrNoOffer) { // answered before, or too old; the gift stays where it is
		return nil
	} else if err != nil {
		return err
	}
	v.Notify(ctx, GiftNotice{Gift: inventory.Gift{Offer: offer}, Dialog: m.Dialog, RecipientName: s.Agent.Name()})
	return nil
}
