package asset

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// A viewer bakes again with every change of clothes, so bakes that nobody wears are deleted. Spare
// ones stay for a while: an appearance is saved some time after its bakes arrive, a visitor's never.
const (
	maxSpareBakes = 33 // for each agent: three sets of 11
	spareBakeLife = 48 * time.Hour
)

// PutBake stores a baked texture, which lasts until its owner has stopped wearing it: see WearBakes.
func (s *Store) PutBake(ctx context.Context, owner, id uuid.UUID, data []byte) error {
	return s.db.Write(ctx, func(tx store.Tx) error {
		if exists, err := Exists(ctx, tx, id); err != nil {
			return err
		} else if exists { // or a lasting asset could be made to expire
			return ErrConflict
		}
		if err := PutTx(ctx, tx, Asset{ID: id, Type: Texture, Name: "Baked texture", CreatorID: owner, Data: data}); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO asset_bakes (asset_id, owner_id, worn, used_at) VALUES ($1, $2, false, $3)`,
			id, owner, time.Now().UnixMicro())
		if err != nil {
			return err
		}
		return pruneBakes(ctx, tx, owner)
	})
}

// WearBakes names all the textures of the appearance that is being saved. Those that are the
// owner's bakes are kept until the next call; other ids are ignored.
func WearBakes(ctx context.Context, tx store.Tx, owner uuid.UUID, textures []uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `UPDATE asset_bakes SET worn = false, used_at = $2 WHERE owner_id = $1 AND worn`, owner, time.Now().UnixMicro())
	for _, id := range textures {
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE asset_bakes SET worn = true WHERE asset_id = $1 AND owner_id = $2`, id, owner)
		}
	}
	return err
}

func pruneBakes(ctx context.Context, tx store.Tx, owner uuid.UUID) error {
	return deleteFleeting(ctx, tx, `SELECT asset_id FROM asset_bakes WHERE worn = false AND used_at < $2
		UNION SELECT asset_id FROM (
			SELECT asset_id, row_number() OVER (ORDER BY used_at DESC) AS age FROM asset_bakes WHERE owner_id = $1 AND NOT worn
		) AS spare WHERE age > $3`, owner, time.Now().Add(-spareBakeLife).UnixMicro(), maxSpareBakes)
}
