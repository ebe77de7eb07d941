package upload

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
)

// ErrNotEmbedded refuses a request for an item that a notecard does not hold.
const ErrNotEmbedded = agent.Refusal("That item is not in the notecard. If you have just added it, save the notecard first.")

// vouchForEmbedded replaces what a viewer says of each embedded item by what the server knows.
// Every reader can take copies, so an item must be one that its author may hand out freely.
func vouchForEmbedded(ctx context.Context, q store.Querier, author uuid.UUID, notecard inventory.Item, data []byte) ([]byte, error) {
	card, err := format.ParseNotecard(data)
	if err != nil || len(card.Items) == 0 {
		return data, err
	}
	before, err := notecard.Open(ctx, q)
	if err != nil && !errors.Is(err, asset.ErrNotFound) && !errors.Is(err, inventory.ErrNoRead) {
		return nil, err
	}
	earlier, _ := format.ParseNotecard(before) // one that cannot be read holds nothing
	assets := map[uuid.UUID]uuid.UUID{}        // by item, with those that were there before coming first
	for i, claimed := range card.Items {
		if at := slices.IndexFunc(earlier.Items, func(kept inventory.Item) bool {
			return kept.ID == claimed.ID && kept.AssetID == claimed.AssetID
		}); at >= 0 {
			card.Items[i], assets[claimed.ID] = earlier.Items[at], claimed.AssetID
		} else if card.Items[i], err = embeddable(ctx, q, author, claimed); err != nil {
			return nil, err
		}
	}
	// Readers ask by id alone, so another version needs its own. Viewers load a notecard again once it is saved.
	for i, item := range card.Items {
		if named, taken := assets[item.ID]; !taken {
			assets[item.ID] = item.AssetID
		} else if named != item.AssetID {
			card.Items[i].ID = uuid.New()
		}
	}
	return card.Bytes(), nil
}

func embeddable(ctx context.Context, q store.Querier, author uuid.UUID, claimed inventory.Item) (inventory.Item, error) {
	item, err := inventory.Read(q, author).Source(ctx, claimed.ID)
	switch {
	case errors.Is(err, inventory.ErrNoItem) && claimed.AssetType == asset.Landmark: // pasted from another notecard
		claimed.Permissions = permission.Free(author, author)
		return claimed, nil
	case errors.Is(err, inventory.ErrNoItem):
		return item, agent.Refusef("The notecard was not saved: %q is not in your inventory.", inventory.CleanText(claimed.Name))
	case err == nil && (item.AssetType.IsLink() || !item.Allows(permission.Full) || !item.Permissions.Next.Has(permission.Full)):
		return item, agent.Refusef("The notecard was not saved: %q must allow its next owner to modify, copy and transfer.", item.Name)
	}
	return item, err
}

// Embedded returns the item that a reader gets from a notecard, with no id or folder yet.
func (s *Service) Embedded(ctx context.Context, reader uuid.UUID, notecard inventory.Item, id uuid.UUID) (inventory.Item, error) {
	if notecard.AssetType != asset.Notecard {
		return inventory.Item{}, ErrNotEmbedded
	}
	data, err := store.Get(ctx, s.db, func(q store.Querier) ([]byte, error) { return notecard.Open(ctx, q) })
	if err != nil {
		return inventory.Item{}, err
	}
	card, _ := format.ParseNotecard(data) // one that cannot be read holds nothing
	at := slices.IndexFunc(card.Items, func(item inventory.Item) bool { return item.ID == id })
	if at < 0 {
		return inventory.Item{}, ErrNotEmbedded
	}
	item := card.Items[at]
	item.Permissions.Masks = item.Permissions.Normal() // the notecard may be from another grid
	if !item.Allows(permission.Copy) {
		return inventory.Item{}, inventory.ErrNoCopy
	} else if item.Permissions.OwnerID != reader && !item.Allows(permission.Transfer) {
		return inventory.Item{}, inventory.ErrNoTransfer
	}
	return item.PassedTo(reader), nil
}
