package inventory

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// maxGiven items and folders a day, from one person to another, keep anyone from filling an inventory.
	maxGiven = 5000
	// maxAnnounced offers are shown at a login. What came in the others is in the inventory all the same.
	maxAnnounced = 100
	// offerLife is how long an offer that has been shown can be answered.
	offerLife = 30 * 24 * time.Hour
)

// The refusals about offers.
const (
	ErrTooManyGifts = agent.Refusal("You may give one person at most 5,000 items and folders a day.")
	ErrNoOffer      = agent.Refusal("That offer is no longer open.")
)

// An Offer is the notice of a gift, which its recipient may answer once.
type Offer struct {
	ID                   uuid.UUID // of the recipient's new item or folder
	RecipientID, GiverID uuid.UUID
	GiverName, Name      string
	Type                 asset.Type
	Given                int64 // seconds since 1970
}

const offerColumns = `id, recipient_id, giver_id, giver_name, name, asset_type, given_at`

func scanOffer(row store.Row) (o Offer, err error) {
	err = row.Scan(&o.ID, &o.RecipientID, &o.GiverID, &o.GiverName, &o.Name, &o.Type, &o.Given)
	return o, err
}

func (v View) giftAllowance(ctx context.Context, giver uuid.UUID) (allowance int, err error) {
	err = v.q.QueryRowContext(ctx, `SELECT $4 - coalesce(sum(entries), 0) FROM inventory_gifts WHERE recipient_id = $1 AND giver_id = $2 AND given_at > $3`,
		v.owner, giver, time.Now().Add(-24*time.Hour).Unix(), maxGiven).Scan(&allowance)
	return allowance, err
}

// RecordOffer notes a gift of so many items and folders, which its recipient may then answer.
func (e Editor) RecordOffer(ctx context.Context, o *Offer, entries int) error {
	o.Given = time.Now().Unix()
	_, err := e.tx.Change(ctx, `DELETE FROM inventory_gifts WHERE recipient_id = $1 AND told AND given_at < $2`, e.owner, time.Now().Add(-offerLife).Unix())
	if err == nil {
		_, err = e.tx.Change(ctx, `INSERT INTO inventory_gifts (`+offerColumns+`, entries, told, answered) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, false, false)`,
			o.ID, o.RecipientID, o.GiverID, o.GiverName, o.Name, o.Type, o.Given, entries)
	}
	return err
}

// UntoldOffers are the newest offers that the owner has not been shown, the newest first.
func (v View) UntoldOffers(ctx context.Context) ([]Offer, error) {
	return store.All(ctx, v.q, scanOffer, `SELECT `+offerColumns+` FROM inventory_gifts
		WHERE recipient_id = $1 AND NOT told ORDER BY given_at DESC LIMIT $2`, v.owner, maxAnnounced)
}

// MarkTold records that the owner has been shown offers.
func (e Editor) MarkTold(ctx context.Context, offers ...Offer) error {
	for _, offer := range offers {
		if _, err := e.tx.Change(ctx, `UPDATE inventory_gifts SET told = true WHERE id = $1 AND recipient_id = $2`, offer.ID, e.owner); err != nil {
			return err
		}
	}
	return nil
}

// Answer closes an offer. A gift that is declined goes to the trash, if it is still there.
func (e Editor) Answer(ctx context.Context, id uuid.UUID, accept bool) (Offer, error) {
	offer, err := scanOffer(e.tx.QueryRowContext(ctx, `UPDATE inventory_gifts SET told = true, answered = true
		WHERE id = $1 AND recipient_id = $2 AND NOT answered RETURNING `+offerColumns, id, e.owner))
	if errors.Is(err, sql.ErrNoRows) {
		return Offer{}, ErrNoOffer
	} else if err != nil || accept {
		return offer, err
	}
	trash, err := e.SystemFolder(ctx, Trash)
	if err != nil {
		return Offer{}, err
	}
	if offer.Type == asset.Folder {
		err = e.MoveFolder(ctx, id, trash.ID)
	} else {
		_, err = e.MoveItem(ctx, id, trash.ID, "")
	}
	if errors.Is(err, ErrNoItem) || errors.Is(err, ErrNoFolder) {
		err = nil
	}
	return offer, err
}
