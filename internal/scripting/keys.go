package scripting

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/script/world"
)

// MayRead admits the owner's own things, and a key that is written in a text whose writer had the right to it.
func (g Grid) MayRead(ctx context.Context, by world.Reader, id uuid.UUID) error {
	wanted, err := g.Assets.Get(ctx, id)
	if err != nil || wanted.Type == asset.Notecard && wanted.CreatorID == by.Owner {
		return err
	}
	return g.DB.Read(ctx, func(q store.Querier) error {
		items, err := inventory.Read(q, by.Owner).ItemsOf(ctx, wanted.Type, id)
		if err != nil || slices.ContainsFunc(items, func(item inventory.Item) bool {
			return wanted.Type == asset.Notecard || item.Permissions.Owner.Has(permission.Copy)
		}) {
			return err
		}
		text, err := asset.GetTx(ctx, q, by.Text)
		if err != nil {
			return err
		}
		// Another grid can name anyone as a text's writer. An object's creator need not have made what is in it.
		var trusted, foreign, cameTogether bool
		err = q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM text_origins WHERE asset_id = $1 AND trusted),
			EXISTS (SELECT 1 FROM text_origins WHERE asset_id = $1 AND NOT trusted) OR EXISTS (SELECT 1 FROM quota_assets WHERE asset_id = $1),
			EXISTS (SELECT 1 FROM foreign_names a JOIN foreign_names b USING (holder) WHERE a.asset_id = $1 AND b.asset_id = $2)`,
			text.ID, id).Scan(&trusted, &foreign, &cameTogether)
		oneWriter := wanted.Type == asset.Notecard && !foreign && text.CreatorID != uuid.Nil && text.CreatorID == wanted.CreatorID
		named := func(need dependency.Need) bool { return need.ID == id }
		if err == nil && (!trusted && !cameTogether && !oneWriter || !slices.ContainsFunc(dependency.Of(text), named)) {
			return asset.ErrNotFound
		}
		return err
	})
}
