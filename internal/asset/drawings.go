package asset

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// NoteDrawing marks a new texture as the latest that scripts have drawn for a slot.
func NoteDrawing(ctx context.Context, tx store.Tx, slot, id uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO asset_drawings (asset_id, slot_id, drawn_at) VALUES ($1, $2, $3)`, id, slot, time.Now().UnixMicro())
	return err
}

// NoteRedrawing is NoteDrawing for a texture that was stored already. One that has been kept stays so.
func NoteRedrawing(ctx context.Context, tx store.Tx, id uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `UPDATE asset_drawings SET drawn_at = $2 WHERE asset_id = $1`, id, time.Now().UnixMicro())
	return err
}

// A Drawing is a texture that a script has drawn.
type Drawing struct {
	ID       uuid.UUID
	Size     int64
	StoredAt int64 // seconds since 1970
	drawnAt  int64
}

// DrawnOver lists the drawings whose slots had newer ones before a time.
func DrawnOver(ctx context.Context, q store.Querier, before time.Time) ([]Drawing, error) {
	return store.All(ctx, q, func(row store.Row) (d Drawing, err error) {
		err = row.Scan(&d.ID, &d.Size, &d.StoredAt, &d.drawnAt)
		return d, err
	}, `SELECT id, size, created_at, drawn_at FROM asset_drawings d JOIN assets ON id = asset_id JOIN asset_blobs USING (hash)
		WHERE EXISTS (SELECT 1 FROM asset_drawings WHERE slot_id = d.slot_id AND drawn_at > d.drawn_at AND drawn_at < $1)`, before.UnixMicro())
}

// Keep makes the drawing an asset like any other.
func (d Drawing) Keep(ctx context.Context, tx store.Tx) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM asset_drawings WHERE asset_id = $1`, d.ID)
	return err
}

// Delete spares a drawing that has been kept, or drawn again, since it was listed.
func (d Drawing) Delete(ctx context.Context, tx store.Tx) error {
	return deleteFleeting(ctx, tx, `SELECT asset_id FROM asset_drawings WHERE asset_id = $1 AND drawn_at = $2`, d.ID, d.drawnAt)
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
