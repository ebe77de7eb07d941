package asset

import (
	"context"

	"github.com/skerry-grid/skerry/internal/store"
)

// PutTrusted is PutTx for what the operator brings in. The keys in such a script or notecard open what they name.
func PutTrusted(ctx context.Context, tx store.Tx, a Asset) error {
	if err := PutTx(ctx, tx, a); err != nil {
		return err
	}
	return noteOrigin(ctx, tx, a, true)
}

// NoteForeign follows the storing of an asset whose CreatorID is only another grid's word.
func NoteForeign(ctx context.Context, tx store.Tx, a Asset) error {
	return noteOrigin(ctx, tx, a, false)
}

func noteOrigin(ctx context.Context, tx store.Tx, a Asset, trusted bool) error {
	if a.Type != Script && a.Type != Notecard || IsBuiltIn(a.ID) {
		return nil
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO text_origins (asset_id, trusted) VALUES ($1, $2) ON CONFLICT (asset_id) DO UPDATE SET trusted = $2`, a.ID, trusted)
	return err
}
