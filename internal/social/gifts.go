package social

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/session"
)

const giftBucket = 1 + len(uuid.Nil) // bytes: its type and its id

// Expect runs before anything is given. It refuses a giver whom the recipient has blocked, and makes
// a place for a gift to someone of another grid.
func (p *Post) Expect(ctx context.Context, from uuid.UUID, m session.InstantMessage) error {
	muted, err := p.mutes(ctx, Letter{From: from, InstantMessage: m})
	if err != nil {
		return err
	}
	to, err := p.person(ctx, m.ToAgentID)
	switch {
	case muted || errors.Is(err, errUnknown):
		return inventory.ErrNoRecipient
	case to.IsVisitor() && m.Dialog == dialogGift && !p.isHere(ctx, to.ID):
		return p.config.Abroad.Lodge(ctx, to)
	}
	return err
}

// Forward sends a gift, or the answer to one, to someone who is on another grid, and reports whether they are.
func (p *Post) Forward(ctx context.Context, n session.GiftNotice) bool {
	to, err := p.person(ctx, n.For())
	if err != nil || !to.IsVisitor() {
		return false
	}
	gift := n.Gift
	l := Letter{From: gift.RecipientID, InstantMessage: session.InstantMessage{ToAgentID: to.ID, Dialog: n.Dialog, ID: gift.ID, Message: gift.Name}}
	if n.Dialog != dialogGift {
		_, err = p.pass(ctx, l)
		return err == nil
	}
	l.Dialog, l.BinaryBucket = errandGift, append([]byte{byte(gift.Type)}, gift.ID[:]...)
	defer p.posted.raise()
	return p.config.DB.Write(ctx, func(tx store.Tx) error { return queue(ctx, tx, gift.GiverID, to, l) }) == nil
}

func offerIn(bucket []byte, to uuid.UUID) inventory.Offer {
	return inventory.Offer{Type: asset.Type(bucket[0]), ID: uuid.UUID(bucket[1:]), RecipientID: to}
}

func (p *Post) dispatchGift(ctx context.Context, to agent.Identity, l Letter) error {
	offer := offerIn(l.BinaryBucket, to.ID)
	offer.GiverID = l.From
	if p.isHere(ctx, to.ID) { // they have been shown it, and their luggage takes it home
		return nil
	} else if err := p.config.Abroad.SendGift(ctx, to, offer); err != nil {
		return err
	}
	l.Dialog, l.ID = dialogGift, offer.ID
	if err := p.dispatch(ctx, "", to, l); !hypergrid.IsFinal(err) { // it is theirs, whether or not they are online
		return err
	}
	return nil
}

// validateGift says whether a courier is carrying a gift at this moment.
func (p *Post) validateGift(ctx context.Context, _ hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	carried, err := store.GetAll(ctx, p.config.DB, scanRow, `SELECT `+rowColumns+` FROM letters WHERE recipient_id = $1 AND held_until >= $2`, uuid.Nil, time.Now().Unix())
	return wire.Confirm(slices.ContainsFunc(carried, func(r row) bool {
		return r.Dialog == errandGift && r.ID == agent.ParseID(form.Get("PrincipalID")) && offerIn(r.BinaryBucket, r.ID).ID == agent.ParseID(form.Get("ID"))
	})), err
}

// takeGiftOffer tells another Skerry whether it may send a gift, and if not, why.
func (f *Friends) takeGiftOffer(ctx context.Context, caller hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	if err := f.foreignOffers.Spend(account.NetworkOf(caller.Address), 1); err != nil {
		return nil, err
	}
	from, err := hypergrid.ParseGrid(form.Get("FromHome"))
	if err != nil || from.Host() == f.config.Grid.Host() {
		return nil, errUnreadable
	}
	to, err := f.resident(ctx, form.Get("PrincipalID"))
	if err == nil {
		offer := inventory.Offer{ID: agent.ParseID(form.Get("ID")), RecipientID: to.ID, GiverID: agent.ParseID(form.Get("FromID"))}
		err = caller.MayGive(ctx, from, offer, func() (agent.Identity, error) { return f.giverOf(ctx, caller, from, offer) })
	}
	if why, refused := agent.Explain(err); refused {
		return append(wire.Confirm(false), wire.Text("Message", why)), nil
	}
	return wire.Confirm(true), err
}

// giverOf finds a gift's giver, as far as they are known. It refuses one who is blocked only to their
// own home, or any grid could read a block list. Another's gift goes to the trash when it is announced.
func (p *Post) giverOf(ctx context.Context, caller hypergrid.Caller, from hypergrid.Grid, offer inventory.Offer) (agent.Identity, error) {
	who, err := p.person(ctx, offer.GiverID)
	if errors.Is(err, errUnknown) {
		if who, err = caller.Introduce(ctx, offer.GiverID, string(from)); errors.Is(err, account.ErrNotFound) {
			return agent.Identity{ID: offer.GiverID, HomeURL: string(from)}, nil
		}
	}
	if err != nil || who.HomeURL != string(from) {
		return who, err
	}
	muted, err := p.mutes(ctx, newLetter(who, offer.RecipientID, dialogGift, ""))
	if muted {
		err = hypergrid.ErrUnwanted
	}
	return who, err
}

// takeGift tells a resident of what another grid has just put in their suitcase, or declines it for them
// if they have blocked its giver.
func (p *Post) takeGift(ctx context.Context, l Letter, m wire.Message) error {
	muted, err := p.mutes(ctx, l)
	if err != nil {
		return err
	} else if len(m.Bucket) < giftBucket {
		return errUnreadable
	}
	gift := inventory.Gift{Offer: offerIn(m.Bucket, m.To)}
	gift.GiverID, gift.GiverName = l.From, l.FromAgentName
	err = p.config.DB.Write(ctx, func(tx store.Tx) error {
		edit := inventory.Edit(tx, m.To)
		err := edit.Unwrap(ctx, &gift)
		if err == nil && muted {
			_, err = edit.Answer(ctx, gift.ID, false)
		}
		return err
	})
	if err == nil && !muted {
		p.ShowGift(ctx, session.GiftNotice{Gift: gift, Dialog: dialogGift})
	}
	if errors.Is(err, inventory.ErrNoOffer) {
		return nil
	}
	return err
}
