package asset

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// keptDrawings is how many of a slot's drawings are kept, so that a clock does not fill the disk.
const keptDrawings = 16

// PutDrawing stores a texture that a script has drawn for a slot, and deletes the slot's oldest.
// The same bytes in the same slot have the same id.
func (s *Store) PutDrawing(ctx context.Context, owner, slot uuid.UUID, data []byte) (uuid.UUID, error) {
	id := uuid.NewSHA1(slot, data)
	return id, s.db.Write(ctx, func(tx store.Tx) error {
		if err := PutTx(ctx, tx, Asset{ID: id, Type: Texture, Name: "Drawing", CreatorID: owner, Data: data}); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO asset_drawings (asset_id, slot_id, drawn_at) VALUES ($1, $2, $3)
			ON CONFLICT (asset_id) DO UPDATE SET drawn_at = $3`, id, slot, time.Now().UnixMicro())
		if err != nil {
			return err
		}
		return deleteFleeting(ctx, tx, `SELECT asset_id FROM (
			SELECT asset_id, row_number() OVER (ORDER BY drawn_at DESC) AS age FROM asset_drawings WHERE slot_id = $1
		) AS drawn WHERE age > $2`, slot, keptDrawings)
	})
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
