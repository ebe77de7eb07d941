package archive

import (
	"bytes"
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// dropUnproven takes out of a resident's cargo what would give them someone else's asset. Anyone can
// write an id into an archive, so a script, notecard or object of this grid is theirs only if the
// archive has its very bytes. What holds an item for any other goes too, however indirectly.
func (c *cargo) dropUnproven(ctx context.Context, q store.Querier) error {
	holders, unproven := map[uuid.UUID][]uuid.UUID{}, []uuid.UUID{}
	for _, id := range c.order {
		if !c.has(id) {
			continue
		}
		carried, err := c.get(id)
		if err != nil {
			return err
		}
		for _, held := range heldBy(carried.Data) {
			holders[held] = append(holders[held], id)
		}
		stored, err := asset.GetTx(ctx, q, id)
		if err != nil && !errors.Is(err, asset.ErrNotFound) {
			return err
		} else if err == nil && isGuarded(id, stored.Type) && !bytes.Equal(stored.Data, carried.Data) {
			unproven = append(unproven, id)
		}
	}
	for id := range holders {
		t, err := asset.TypeOf(ctx, q, id)
		if err != nil && !errors.Is(err, asset.ErrNotFound) {
			return err
		} else if err == nil && isGuarded(id, t) && !c.has(id) {
			unproven = append(unproven, id)
		}
	}
	for ; len(unproven) > 0; unproven = unproven[1:] {
		id := unproven[0]
		unproven = append(unproven, holders[id]...)
		delete(holders, id)
		delete(c.crates, id)
	}
	return nil
}

func isGuarded(id uuid.UUID, t asset.Type) bool { return !t.IsPublic() && !asset.IsBuiltIn(id) }

// heldBy lists the assets of the items in some bytes, whatever type the archive says they have.
func heldBy(data []byte) (held []uuid.UUID) {
	objects, _ := prim.ReadXML(data) // what is neither holds nothing
	card, _ := format.ParseNotecard(data)
	for _, item := range card.Items {
		held = append(held, item.AssetID)
	}
	for _, o := range objects {
		for _, p := range o.Prims {
			for _, item := range p.Contents {
				held = append(held, item.AssetID)
			}
		}
	}
	return held
}
