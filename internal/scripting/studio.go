package scripting

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/llsd"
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
	return made.ID, g.Assets.Put(ctx, made)
}

func (g Grid) Draw(ctx context.Context, owner, slot uuid.UUID, order drawing.Order) (uuid.UUID, error) {
	texture, err := g.Easel.Draw(ctx, order)
	if err == nil {
		err = g.Made.Spend(owner, len(texture))
	}
	if err != nil {
		return uuid.Nil, err
	}
	return g.Assets.PutDrawing(ctx, owner, slot, texture)
}
