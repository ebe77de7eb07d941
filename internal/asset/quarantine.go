package asset

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// QuarantineTime is how long an asset must go unnamed and unread before it is deleted. It is served
// as ever in the meantime.
const QuarantineTime = 30 * 24 * time.Hour

// Quarantine starts an asset's time, unless that has started.
func Quarantine(ctx context.Context, tx store.Tx, id uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO asset_quarantine (asset_id, since) SELECT id, $2 FROM assets WHERE id = $1
		ON CONFLICT DO NOTHING`, id, time.Now().Unix())
	return err
}

// Reprieve ends an asset's quarantine, if it is in one.
func Reprieve(ctx context.Context, tx store.Tx, id uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM asset_quarantine WHERE asset_id = $1`, id)
	return err
}

// Purge deletes an asset if it has served its time. After the commit, the caller deletes annexKey
// from the annex, unless it is empty.
func Purge(ctx context.Context, tx store.Tx, id uuid.UUID) (annexKey string, err error) {
	var hash string
	err = tx.QueryRowContext(ctx, `DELETE FROM assets WHERE id = $1
		AND EXISTS (SELECT 1 FROM asset_quarantine WHERE asset_id = $1 AND since <= $2) RETURNING hash`,
		id, time.Now().Add(-QuarantineTime).Unix()).Scan(&hash)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return dropBlob(ctx, tx, hash)
}

// ProlongQuarantine keeps a clock that has jumped ahead from cutting the assets' time short.
func ProlongQuarantine(ctx context.Context, db *store.DB, by time.Duration) error {
	return db.Exec(ctx, `UPDATE asset_quarantine SET since = since + $1`, int64(by.Seconds()))
}
