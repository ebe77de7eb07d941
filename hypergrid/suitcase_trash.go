package hypergrid

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// noteMove remembers what a visit puts in the trash, since its visitor may restore that.
func (r repacking) noteMove(ctx context.Context, id uuid.UUID, to inventory.Folder) error {
	if to.Type != inventory.Trash {
		return nil
	}
	return execute(ctx, r.tx, do(`INSERT INTO visit_discards (visit_key, entry_id) SELECT visit_key, $2 FROM visits WHERE visit_key = $1
		ON CONFLICT DO NOTHING`, r.from.key, id))
}

// isDiscarded reports whether this visit put something in the trash, alone or with a folder, and it is still there.
func (r repacking) isDiscarded(ctx context.Context, id, parent uuid.UUID) (bool, error) {
	entry, err := r.view.Discarded(ctx, id, parent)
	if entry == uuid.Nil || err != nil {
		return false, err
	}
	return store.One[bool](r.tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM visit_discards WHERE visit_key = $1 AND entry_id = $2)`, r.from.key, entry))
}

// movableItem is packed, but also finds what this visit has discarded.
func (r repacking) movableItem(ctx context.Context, id uuid.UUID) (inventory.Item, error) {
	item, err := r.packed(ctx, id)
	if !errors.Is(err, inventory.ErrNoItem) || item.ID != id {
		return item, err
	}
	movable, failure := r.isDiscarded(ctx, id, item.FolderID)
	if movable {
		movable, failure = r.passes(ctx, item)
	}
	if movable || failure != nil {
		return item, failure
	}
	return item, err
}

// movableFolder is the same for inside.
func (r repacking) movableFolder(ctx context.Context, id uuid.UUID) (inventory.Folder, error) {
	folder, err := r.view.Folder(ctx, id)
	if err != nil {
		return folder, err
	} else if discarded, err := r.isDiscarded(ctx, id, folder.ParentID); discarded || err != nil {
		return folder, err
	}
	return r.inside(ctx, id)
}
