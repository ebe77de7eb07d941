package scripting

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
)

func (g Grid) Material(ctx context.Context, id uuid.UUID) (llsd.Map, error) {
	return g.Building.Material(ctx, id)
}

func (g Grid) KeepMaterial(ctx context.Context, owner uuid.UUID, material llsd.Map) (uuid.UUID, error) {
	made := building.MaterialAsset(owner, material)
	if _, err := g.Assets.Get(ctx, made.ID); !errors.Is(err, asset.ErrNotFound) {
		return made.ID, err
	}
	if err := g.Made.Spend(owner, len(made.Data)); err != nil {
		return uuid.Nil, err
	}
	return made.ID, g.DB.Write(ctx, func(tx store.Tx) error { return quota.PutFor(ctx, tx, made.CreatorID, made) })
}

func (g Grid) Draw(ctx context.Context, owner, slot uuid.UUID, order drawing.Order) (uuid.UUID, error) {
	texture, err := g.Easel.Draw(ctx, order)
	if err == nil {
		err = g.Made.Spend(owner, len(texture))
	}
	if err != nil {
		return uuid.Nil, err
	}
	// The same picture keeps its id, so viewers need not fetch it again.
	made := asset.Asset{ID: uuid.NewSHA1(slot, texture), Type: asset.Texture, Name: "Drawing", CreatorID: owner, Data: texture}
	return made.ID, g.DB.Write(ctx, func(tx store.Tx) error {
		known, err := asset.Exists(ctx, tx, made.ID)
		if err == nil {
			err = quota.PutFor(ctx, tx, made.CreatorID, made)
		}
		if err != nil {
			return err
		} else if known {
			return asset.NoteRedrawing(ctx, tx, made.ID)
		}
		return asset.NoteDrawing(ctx, tx, slot, made.ID)
	})
}
