package scripting

import (
	"context"

	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/script/world"
)

func (g Grid) Revoke(ctx context.Context, of world.Trust, permissions int32, at int64) error {
	return g.DB.Exec(ctx, `INSERT INTO script_revocations (granter_id, owner_id, source_id, permissions, revoked_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (granter_id, owner_id, source_id, permissions) DO UPDATE SET revoked_at = $5 WHERE script_revocations.revoked_at < $5`,
		of.Granter, of.Owner, of.Source, permissions, at)
}

func (g Grid) RevokedSince(ctx context.Context, of world.Trust, since int64) (revoked int32, err error) {
	all, err := store.GetAll(ctx, g.DB, store.One[int32], `SELECT permissions FROM script_revocations
		WHERE granter_id = $1 AND owner_id = $2 AND source_id = $3 AND revoked_at >= $4`, of.Granter, of.Owner, of.Source, since)
	for _, permissions := range all {
		revoked |= permissions
	}
	return revoked, err
}
