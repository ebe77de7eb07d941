package asset

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// keptDrawings is how many of a slot's drawings are kept, so that a clock does not fill the disk.
const keptDrawings = 16

// NoteDrawing marks a stored texture as the newest that scripts have drawn for a slot, and deletes the slot's oldest.
func NoteDrawing(ctx context.Context, tx store.Tx, slot, id uuid.UUID) (deleted []uuid.UUID, err error) {
	const oldest = `SELECT asset_id FROM (
		SELECT asset_id, row_number() OVER (ORDER BY drawn_at DESC, asset_id) AS age FROM asset_drawings WHERE slot_id = $1 AND asset_id <> $2
	) AS earlier WHERE age >= $3`
	_, err = tx.ExecContext(ctx, `INSERT INTO asset_drawings (asset_id, slot_id, drawn_at) VALUES ($1, $2, $3)
		ON CONFLICT (asset_id) DO UPDATE SET drawn_at = $3`, id, slot, time.Now().UnixMicro())
	if err == nil {
		deleted, err = store.All(ctx, tx, store.One[uuid.UUID], oldest, slot, id, keptDrawings)
	}
	if err != nil {
		return nil, err
	}
	return deleted, deleteFleeting(ctx, tx, oldest, slot, id, keptDrawings)
}

// deleteFleeting deletes the bakes or drawings that a query finds. Neither kind is ever shelved.
func deleteFleeting(ctx context.Context, tx store.Tx, query string, args ...any) error {
	hashes, err := store.All(ctx, tx, store.One[string], `DELETE FROM assets WHERE id IN (`+query+`) RETURNING hash`, args...)
	for _, hash := range hashes {
		if err == nil {
			_, err = dropBlob(ctx, tx, hash)
		}
	}
	return err
}
