package hypergrid

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// A Skerry offers each gift before it sends it. Where the recipient has no friend on it, that gets it
// a pass for the one gift, on the terms on which its giver could have brought it as a visitor.

const (
	// A pass counts against its recipient's limits for as long as it lasts.
	passLife                                     = 24 * time.Hour
	maxPasses, maxPassesOfGrid, maxPassesOfGiver = 200, 50, 20

	// ErrUnwanted does not say whether the recipient or their grid has shut the giver out.
	ErrUnwanted      = agent.Refusal("They do not take that gift.")
	errUnconfirmed   = agent.Refusal("Their grid could not confirm where it comes from.")
	errTooManyPasses = agent.Refusal("They have had as many gifts from people who are not their friends as they may in a day.")
)

// offerGift returns an error if the recipient's home is a Skerry that will not take a gift, or not yet.
func (s *Service) offerGift(ctx context.Context, to agent.Identity, offer inventory.Offer) error {
	form := giftCall("offer_gift", offer)
	form.Set("FromID", offer.GiverID.String())
	form.Set("FromHome", string(s.config.Grid))
	answer, err := s.AskFriends(ctx, to, form)
	if status, _ := errors.AsType[xmlrpc.StatusError](err); status == http.StatusTooManyRequests {
		return err
	} else if wire.ParseConfirmation(answer) == wire.Denied {
		why := wire.Line(answer.Child("Message").Text, maxReason)
		return errors.Join(agent.Refusal(why), declined(why))
	}
	return nil // OpenSimulator takes gifts with no friends service at all
}

func giftCall(method string, offer inventory.Offer) url.Values {
	return url.Values{"METHOD": {method}, "PrincipalID": {offer.RecipientID.String()}, "ID": {offer.ID.String()}}
}

// MayGive decides on a gift that the caller offers in a grid's name. The giver, who may be a visitor
// there, is asked for only once that grid has confirmed the gift.
func (c Caller) MayGive(ctx context.Context, from Grid, offer inventory.Offer, giver func() (agent.Identity, error)) error {
	s := c.service
	friends, err := s.giversAt(ctx, c.Address, offer.RecipientID)
	if err != nil || slices.ContainsFunc(friends, func(friend agent.Identity) bool { return friend.HomeURL == string(from) }) {
		return err
	} else if !c.Is(ctx, from) {
		return errUnconfirmed
	}
	sender := agent.Identity{ID: offer.GiverID, HomeURL: string(from)}
	if answer, _ := s.AskFriends(ctx, sender, giftCall("validate_gift", offer)); wire.ParseConfirmation(answer) != wire.Confirmed {
		return errUnconfirmed // which is final, so that a grid that cannot be reached does not hold up its messages
	}
	who, err := giver()
	if err != nil {
		return err
	}
	judged := []agent.Identity{sender, who}
	if who.HomeURL == sender.HomeURL {
		judged = judged[1:]
	} else if !who.IsVisitor() {
		judged = judged[:1]
	}
	for _, one := range judged {
		if admitted, err := s.rules.allow(ctx, one, uuid.Nil); err != nil {
			return err
		} else if !admitted {
			return ErrUnwanted
		}
	}
	return s.config.DB.Write(ctx, func(tx store.Tx) error { return issuePass(ctx, tx, from, c.Address, offer) })
}

func issuePass(ctx context.Context, tx store.Tx, from Grid, address netip.Addr, offer inventory.Offer) error {
	if err := execute(ctx, tx, do(`DELETE FROM gift_passes WHERE expires_at <= $1`, until(0))); err != nil {
		return err
	}
	var all, ofGrid, ofGiver int
	err := tx.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE grid = $3 OR address = $4), count(*) FILTER (WHERE giver_id = $5)
		FROM gift_passes WHERE recipient_id = $1 AND gift_id <> $2`, offer.RecipientID, offer.ID, from, address.String(), offer.GiverID).Scan(&all, &ofGrid, &ofGiver)
	if err != nil {
		return err
	} else if all >= maxPasses || ofGrid >= maxPassesOfGrid || ofGiver >= maxPassesOfGiver {
		return errTooManyPasses
	}
	return execute(ctx, tx, do(`INSERT INTO gift_passes (recipient_id, gift_id, giver_id, grid, address, expires_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (recipient_id, gift_id) DO UPDATE SET grid = $4, address = $5, expires_at = $6`,
		offer.RecipientID, offer.ID, offer.GiverID, from, address.String(), until(passLife)))
}

// passesAt returns the grids that hold passes at an address for a resident, by the ids of their gifts.
func (s *Service) passesAt(ctx context.Context, address netip.Addr, resident uuid.UUID) (map[uuid.UUID]Grid, error) {
	return store.GetPairs[uuid.UUID, Grid](ctx, s.config.DB,
		`SELECT gift_id, grid FROM gift_passes WHERE address = $1 AND expires_at > $2 AND recipient_id = $3`, address.String(), until(0), resident)
}
