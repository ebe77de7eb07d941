package inventory

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/store"
)

// Furnish makes a new resident's inventory: the system folders, and the starter outfit, worn.
func Furnish(ctx context.Context, tx store.Tx, owner uuid.UUID) error {
	e, root := Edit(tx, owner), Folder{ID: uuid.New(), Name: "My Inventory", Type: Root}
	_, err := e.tx.Change(ctx, `INSERT INTO inventories (owner_id, root_id, entries) VALUES ($1, $2, $3)`, owner, root.ID, 1+len(systemFolders))
	if err != nil {
		return err
	}
	if _, err := e.insertFolder(ctx, root); err != nil {
		return err
	}
	ids := map[FolderType]uuid.UUID{}
	for t, name := range systemFolders {
		ids[t] = uuid.New()
		if _, err := e.insertFolder(ctx, Folder{ID: ids[t], ParentID: root.ID, Name: name, Type: t}); err != nil {
			return err
		}
	}
	for _, starter := range content.StarterOutfit() {
		item := libraryItem(starter).PassedTo(owner)
		item.FolderID = ids[FolderFor(item.AssetType)]
		if item, err = e.AddItem(ctx, item); err != nil {
			return err
		}
		if _, err := e.AddItem(ctx, item.linkIn(ids[CurrentOutfit], owner)); err != nil {
			return err
		}
	}
	return nil
}
