package building

import (
	"context"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// Dress has someone who is not online wear an item of theirs from their next login on.
func Dress(ctx context.Context, tx store.Tx, item inventory.Item, point uint8) error {
	if item.AssetType != asset.Object {
		return errNotAnObject
	}
	stored, err := asset.GetTx(ctx, tx, item.AssetID)
	if err != nil {
		return err
	}
	objects, err := unpack(item, stored)
	if err != nil {
		return err
	} else if len(objects) > 1 {
		return agent.Refusal("That item is several objects.")
	}
	o, packed := objects[0], ""
	if moved := fasten(o, item.ID, point); !moved {
		packed = digest(o)
	}
	return (&trade{ctx: ctx, tx: tx}).noteWorn(o, packed, item)
}
