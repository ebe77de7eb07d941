package inventory_test

import (
	"errors"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify/property"
)

func TestAnyTreeFromAbroadIsStoredSoundly(t *testing.T) {
	ctx, db, resident, visitor := t.Context(), storetest.Open(t), uuid.New(), uuid.New()
	var ours inventory.Tree
	if err := db.Write(ctx, func(tx store.Tx) (err error) {
		if err = inventory.Furnish(ctx, tx, resident); err == nil {
			ours, err = inventory.Read(tx, resident).Tree(ctx)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	ids := rapid.SampledFrom([]uuid.UUID{uuid.New(), uuid.New(), uuid.New(), uuid.New(), ours.Folders[0].ID, ours.Items[0].ID})
	types := rapid.SampledFrom([]inventory.FolderType{inventory.Root, inventory.Plain, inventory.Trash, inventory.Suitcase, 99})
	property.Check(t, func(t *rapid.T) {
		var tree inventory.Tree
		for range rapid.IntRange(0, 6).Draw(t, "entries") {
			item := inventory.NewItem(visitor, asset.Texture, uuid.New(), "Item")
			item.ID, item.FolderID = ids.Draw(t, "item"), ids.Draw(t, "in")
			parent := rapid.OneOf(ids, rapid.Just(uuid.Nil)).Draw(t, "parent")
			tree.Folders = append(tree.Folders, inventory.Folder{ID: ids.Draw(t, "folder"), ParentID: parent, Type: types.Draw(t, "type")})
			tree.Items = append(tree.Items, item)
		}
		err := db.Write(ctx, func(tx store.Tx) error {
			e := inventory.Edit(tx, visitor)
			stored, err := e.Replace(ctx, tree)
			for _, folder := range stored.Folders {
				_, pathErr := e.Path(ctx, folder.ID)
				err = errors.Join(err, pathErr)
			}
			_, addErr := e.AddItem(ctx, inventory.NewItem(visitor, asset.Object, uuid.New(), "Taken"))
			still, readErr := inventory.Read(tx, resident).Tree(ctx)
			if len(still.Folders) != len(ours.Folders) || len(still.Items) != len(ours.Items) || stored.Folders[0].Type != inventory.Root {
				t.Errorf("stored %v, and the resident has %v", stored, still)
			}
			return errors.Join(err, addErr, readErr)
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
