package profile

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
)

// Pictures lists those in a resident's profile that may leave the grid. Anyone can name any asset
// there, and another grid can give them an item for it. So each must really be a texture, held with
// the right to export it, by an item that is more than another grid's word.
func Pictures(ctx context.Context, q store.Querier, resident uuid.UUID) (pictures []uuid.UUID, err error) {
	p, err := read(ctx, q, resident)
	if err != nil {
		return nil, err
	}
	picks, err := readPicks(ctx, q, resident)
	if err != nil {
		return nil, err
	}
	named := []uuid.UUID{p.Picture, p.FirstLifeImage}
	for _, pick := range picks {
		named = append(named, pick.Picture)
	}
	held, err := inventory.Read(q, resident).ItemsOf(ctx, asset.Texture, named...)
	for _, item := range held {
		genuine, err := store.One[bool](q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM assets WHERE id = $1 AND type = $2)
			AND NOT EXISTS (SELECT 1 FROM unproven_needs WHERE asset_id = $1 AND from_id = $3)`, item.AssetID, asset.Texture, item.ID))
		if err != nil {
			return nil, err
		} else if genuine && item.Allows(permission.Export) {
			pictures = append(pictures, item.AssetID)
		}
	}
	return pictures, err
}

// publishPictures lists the pictures that anyone may fetch: none, unless the profile is published.
func publishPictures(ctx context.Context, tx store.Tx, resident uuid.UUID) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM profile_pictures WHERE account_id = $1`, resident); err != nil {
		return err
	}
	if p, err := read(ctx, tx, resident); err != nil || !p.Publish {
		return err
	}
	pictures, err := Pictures(ctx, tx, resident)
	for _, id := range pictures {
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO profile_pictures (asset_id, account_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, resident)
		}
	}
	return err
}

// IsPublic reports whether an asset is a picture that a resident has published.
func (s *Service) IsPublic(ctx context.Context, assetID uuid.UUID) (bool, error) {
	return store.GetOne[bool](ctx, s.db, `SELECT EXISTS (SELECT 1 FROM profile_pictures WHERE asset_id = $1)`, assetID)
}
