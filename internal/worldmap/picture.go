package worldmap

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"image"
	"image/jpeg"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/jpeg2000"
	"github.com/skerry-grid/skerry/internal/store"
)

// textureLife is how long a region's texture stands. Each is a new asset, since an id keeps its bytes.
const textureLife = 24 * time.Hour

type storedPicture struct {
	whole     []byte // nil if the region has not been drawn
	texture   uuid.UUID
	textureAt int64
}

func (m *Map) readPicture(ctx context.Context, regionID uuid.UUID, patience time.Duration) (storedPicture, error) {
	if err := m.refresh(ctx, patience, Entry{Region: regionID}); err != nil {
		return storedPicture{}, err
	}
	return store.Get(ctx, m.config.DB, func(q store.Querier) (p storedPicture, err error) {
		err = q.QueryRowContext(ctx, `SELECT whole, texture_id, texture_at FROM map_pictures WHERE region_id = $1`, regionID).
			Scan(&p.whole, &p.texture, &p.textureAt)
		if errors.Is(err, sql.ErrNoRows) {
			return p, nil
		}
		return p, err
	})
}

// Texture returns the id of an asset that shows a region, for clients that do not fetch tiles. It is
// nil if the region is not drawn within patience.
func (m *Map) Texture(ctx context.Context, regionID uuid.UUID, patience time.Duration) (uuid.UUID, error) {
	p, err := m.readPicture(ctx, regionID, patience)
	if err != nil || p.whole == nil || time.Since(time.Unix(p.textureAt, 0)) < textureLife {
		return p.texture, err
	}
	whole, err := jpeg.Decode(bytes.NewReader(p.whole))
	if err != nil {
		return uuid.Nil, err
	}
	const side = 256
	pixels := image.NewRGBA(image.Rect(0, 0, side, side))
	scale(pixels, pixels.Rect, whole, whole.Bounds())
	data := jpeg2000.Encode(pixels)
	id := uuid.NewSHA1(regionID, data)
	return id, m.config.DB.Write(ctx, func(tx store.Tx) error {
		if err := asset.PutTx(ctx, tx, asset.Asset{ID: id, Type: asset.Texture, Name: "Map", Data: data}); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE map_pictures SET texture_id = $2, texture_at = $3 WHERE region_id = $1`, regionID, id, time.Now().Unix())
		return err
	})
}
