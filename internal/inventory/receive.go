package inventory

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

// MayReceive refuses a gift to someone who has no inventory here, or has had enough from its giver.
func (v View) MayReceive(ctx context.Context, giver uuid.UUID, entries int) error {
	if _, err := v.SystemFolder(ctx, Root); errors.Is(err, ErrNoFolder) {
		return ErrNoRecipient
	} else if err != nil {
		return err
	}
	allowance, err := v.giftAllowance(ctx, giver)
	if err == nil && entries > allowance {
		return ErrTooManyGifts
	}
	return err
}

// unnamedGiver stands for the giver of what another grid has put in the suitcase, until it says who that was.
var unnamedGiver = uuid.MustParse("5e0d7c1a-7b53-4c0e-9d62-0b6f3a8e41d7")

// Exists reports whether anyone has an item or a folder with an id.
func Exists(ctx context.Context, q store.Querier, id uuid.UUID) (exists bool, err error) {
	err = q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM inventory_items WHERE id = $1) OR EXISTS (SELECT 1 FROM inventory_folders WHERE id = $1)`, id).Scan(&exists)
	return exists, err
}

// Expect records the offer of what another grid is about to put at the top of the suitcase.
func (e Editor) Expect(ctx context.Context, offer Offer) error {
	if _, err := e.StopExpecting(ctx, offer.ID); err != nil {
		return err
	}
	offer.GiverID, offer.Name = unnamedGiver, CleanText(offer.Name)
	return e.RecordOffer(ctx, &offer, 1)
}

// StopExpecting undoes Expect, unless the owner has been shown the offer, and reports whether it did.
func (e Editor) StopExpecting(ctx context.Context, id uuid.UUID) (bool, error) {
	undone, err := store.All(ctx, e.tx, store.One[uuid.UUID], `DELETE FROM inventory_gifts WHERE id = $1 AND recipient_id = $2 AND giver_id = $3 AND NOT told
		RETURNING id`, id, e.owner, unnamedGiver)
	return len(undone) > 0, err
}

// IsArriving reports whether a folder is part of a gift that has been expected for less than a day.
func (v View) IsArriving(ctx context.Context, folder uuid.UUID) (arriving bool, err error) {
	path, err := v.Path(ctx, folder)
	top := slices.IndexFunc(path, func(f Folder) bool { return f.Type == Suitcase }) - 1
	if err != nil || top < 0 {
		return false, err
	}
	err = v.q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM inventory_gifts WHERE id = $1 AND giver_id = $2 AND given_at > $3)`,
		path[top].ID, unnamedGiver, time.Now().Add(-24*time.Hour).Unix()).Scan(&arriving)
	return arriving, err
}

// Unwrap fills in an expected gift, and records its offer under its giver's name. It returns ErrNoOffer
// if none is expected.
func (e Editor) Unwrap(ctx context.Context, gift *Gift) error {
	if expected, err := e.StopExpecting(ctx, gift.ID); !expected {
		return cmp.Or[error](err, ErrNoOffer)
	}
	if folder, err := e.Folder(ctx, gift.ID); err == nil {
		gift.Folders, gift.Name, gift.Type = []Folder{folder}, folder.Name, asset.Folder
	} else if item, err := e.Item(ctx, gift.ID); err == nil {
		gift.Items, gift.Name, gift.Type = []Item{item}, item.Name, item.AssetType
	} else {
		return ErrNoOffer
	}
	return e.RecordOffer(ctx, &gift.Offer, 1)
}
