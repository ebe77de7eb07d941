// Package inventorytest gives tests furnished inventories.
package inventorytest

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

// An Owner is someone with an inventory. Its methods fail the test on any error.
type Owner struct {
	ID uuid.UUID
	T  testing.TB
	DB *store.DB
}

// New furnishes an inventory for a new id.
func New(t testing.TB, db *store.DB) Owner {
	t.Helper()
	o := Owner{uuid.New(), t, db}
	verify.OK(o.T, db.Write(t.Context(), func(tx store.Tx) error { return inventory.Furnish(t.Context(), tx, o.ID) }))
	return o
}

// Try runs an edit and returns its error.
func (o Owner) Try(work func(inventory.Editor) error) error {
	return inventory.NewService(o.DB).Edit(o.T.Context(), o.ID, work)
}

// System lists a system folder.
func (o Owner) System(t inventory.FolderType) inventory.Contents {
	o.T.Helper()
	folder, err := store.Get(o.T.Context(), o.DB, func(q store.Querier) (inventory.Folder, error) {
		return inventory.Read(q, o.ID).SystemFolder(o.T.Context(), t)
	})
	verify.OK(o.T, err)
	return o.List(folder.ID)
}

// List lists a folder.
func (o Owner) List(folder uuid.UUID) inventory.Contents {
	o.T.Helper()
	contents, err := inventory.NewService(o.DB).Contents(o.T.Context(), o.ID, folder)
	verify.OK(o.T, err)
	return contents
}

// Item reads an item, and reports whether it is there.
func (o Owner) Item(id uuid.UUID) (item inventory.Item, found bool) {
	item, err := inventory.NewService(o.DB).Source(o.T.Context(), o.ID, id)
	return item, err == nil
}

// AddFolder makes a plain folder. A nil parent is the root.
func (o Owner) AddFolder(parent uuid.UUID, name string) (folder inventory.Folder) {
	o.T.Helper()
	verify.OK(o.T, o.Try(func(e inventory.Editor) (err error) {
		folder, err = e.AddFolder(o.T.Context(), inventory.Folder{ParentID: parent, Name: name, Type: inventory.Plain})
		return err
	}))
	return folder
}

// Add stores an asset and an item that the owner made of it, after the given changes to the item.
func (o Owner) Add(t asset.Type, data []byte, changes ...func(*inventory.Item)) inventory.Item {
	o.T.Helper()
	item := inventory.NewItem(o.ID, t, uuid.New(), "A "+t.String())
	for _, change := range changes {
		change(&item)
	}
	verify.OK(o.T, asset.NewStore(o.DB).Put(o.T.Context(), asset.Asset{ID: item.AssetID, Type: t, Data: data}))
	verify.OK(o.T, o.Try(func(e inventory.Editor) (err error) {
		item, err = e.AddItem(o.T.Context(), item)
		return err
	}))
	return item
}
