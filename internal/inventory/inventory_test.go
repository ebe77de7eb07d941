package inventory_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify/property"
)

func only(rights permission.Mask) func(*inventory.Item) {
	return func(item *inventory.Item) { item.Permissions.Base, item.Permissions.Owner = rights, rights }
}

func TestNewResidentIsDressed(t *testing.T) {
	ann := inventorytest.New(t, storetest.Open(t))
	worn, err := inventory.NewService(ann.DB).Worn(t.Context(), ann.ID)
	if err != nil {
		t.Fatal(err)
	}
	types := map[uint8]bool{}
	for _, wearable := range worn {
		item, _ := ann.Item(wearable.Item)
		stored, err := asset.NewStore(ann.DB).Get(t.Context(), wearable.Asset)
		if err != nil || stored.Type != item.AssetType || item.Permissions.OwnerID != ann.ID || !item.Allows(permission.Full) {
			t.Errorf("%+v does not resolve: %v", item, err)
		}
		types[wearable.Type] = true
	}
	if !types[0] || !types[1] || !types[2] || !types[3] {
		t.Errorf("a body part is missing from %v", types)
	}
}

func TestRefusals(t *testing.T) {
	db, ctx := storetest.Open(t), t.Context()
	ann, bob := inventorytest.New(t, db), inventorytest.New(t, db)
	outer := ann.AddFolder(uuid.Nil, "outer")
	inner, deepest := ann.AddFolder(outer.ID, "inner"), ann.System(inventory.Root).Folder
	for range inventory.MaxDepth - 1 {
		deepest = ann.AddFolder(deepest.ID, "deep")
	}
	noCopy, bobs, bobsFolder := ann.Add(asset.Object, nil, only(permission.Transfer)), bob.Add(asset.Object, nil), bob.AddFolder(uuid.Nil, "")
	trash, textures := ann.System(inventory.Trash).ID, ann.System(inventory.Textures).ID
	item := func(_ inventory.Item, err error) error { return err }
	folder := func(_ inventory.Folder, err error) error { return err }
	type editor = inventory.Editor
	for i, test := range []struct {
		want error
		edit func(editor) error
	}{
		{inventory.ErrIntoItself, func(e editor) error { return e.MoveFolder(ctx, outer.ID, outer.ID) }},
		{inventory.ErrIntoItself, func(e editor) error { return e.UpdateFolder(ctx, inventory.Folder{ID: outer.ID, ParentID: inner.ID}) }},
		{inventory.ErrTooDeep, func(e editor) error { return e.MoveFolder(ctx, outer.ID, deepest.ParentID) }},
		{inventory.ErrTooDeep, func(e editor) error { return folder(e.AddFolder(ctx, inventory.Folder{ParentID: deepest.ID})) }},
		{inventory.ErrSystemFolder, func(e editor) error { return e.MoveFolder(ctx, textures, trash) }},
		{inventory.ErrSystemFolder, func(e editor) error { return e.RemoveFolder(ctx, trash) }},
		{inventory.ErrSystemFolder, func(e editor) error { return e.Purge(ctx, outer.ParentID) }},
		{inventory.ErrNoFolder, func(e editor) error { return e.Purge(ctx, bob.System(inventory.Trash).ID) }},
		{inventory.ErrNoFolder, func(e editor) error { return e.MoveFolder(ctx, outer.ID, bobsFolder.ID) }},
		{inventory.ErrNoFolder, func(e editor) error { return e.MoveFolder(ctx, outer.ID, uuid.Nil) }},
		{inventory.ErrNoFolder, func(e editor) error { return item(e.MoveItem(ctx, noCopy.ID, bobsFolder.ID, "")) }},
		{inventory.ErrNoFolder, func(e editor) error { return e.RemoveFolder(ctx, inventory.Library()[1].ID) }},
		{inventory.ErrIDTaken, func(e editor) error {
			return folder(e.AddFolder(ctx, inventory.Folder{ID: bobsFolder.ID, Type: inventory.Plain}))
		}},
		{inventory.ErrNoItem, func(e editor) error { return item(e.RemoveItem(ctx, bobs.ID)) }},
		{inventory.ErrNoItem, func(e editor) error { return item(e.CopyItem(ctx, bobs.ID, outer.ID, "")) }},
		{inventory.ErrNoItem, func(e editor) error { return item(e.Link(ctx, inventory.Item{FolderID: outer.ID, AssetID: bobs.ID})) }},
		{inventory.ErrNoCopy, func(e editor) error { return item(e.CopyItem(ctx, noCopy.ID, outer.ID, "")) }},
	} {
		if err := ann.Try(test.edit); !errors.Is(err, test.want) {
			t.Errorf("case %d: error %v, want %v", i, err, test.want)
		}
	}
}

func TestUpdateGainsNothing(t *testing.T) {
	ann := inventorytest.New(t, storetest.Open(t))
	item := ann.Add(asset.Script, nil, only(permission.Copy|permission.Move))
	want := inventory.NewItem(ann.ID, asset.Object, uuid.New(), "renamed")
	want.ID, want.SalePrice, want.Permissions.Next = item.ID, 5, permission.All
	got := item.Edited(want)
	item.Permissions.Next = permission.Copy | permission.Move
	if got != item {
		t.Errorf("got %+v, want %+v", got, item)
	}
}

func TestNamesStayOnOneLine(t *testing.T) {
	ann := inventorytest.New(t, storetest.Open(t))
	if got := ann.AddFolder(uuid.Nil, "a|b\nc"+strings.Repeat("é", 200)).Name; got != "a b c"+strings.Repeat("é", 124) {
		t.Errorf("the name is %q", got)
	}
}

func TestFullInventoryTakesNoMore(t *testing.T) {
	ann := inventorytest.New(t, storetest.Open(t))
	err := ann.DB.Write(t.Context(), func(tx store.Tx) error {
		if _, err := tx.ExecContext(t.Context(), `UPDATE inventories SET entries = $1`, inventory.MaxEntries); err != nil {
			return err
		}
		_, err := inventory.Edit(tx, ann.ID).AddItem(t.Context(), inventory.NewItem(ann.ID, asset.Object, uuid.New(), ""))
		return err
	})
	if !errors.Is(err, inventory.ErrFull) {
		t.Errorf("error %v", err)
	}
}

func TestAPathEndsAtItsOwnersRootOrIsNotFound(t *testing.T) {
	db := storetest.Open(t)
	ann, bob := inventorytest.New(t, db), inventorytest.New(t, db)
	root := ann.System(inventory.Root).ID
	outer := ann.AddFolder(root, "outer").ID
	inner := ann.AddFolder(outer, "inner").ID
	pathFor := func(owner uuid.UUID) ([]inventory.Folder, error) {
		return store.Get(t.Context(), db, func(q store.Querier) ([]inventory.Folder, error) {
			return inventory.Read(q, owner).Path(t.Context(), inner)
		})
	}
	if path, err := pathFor(ann.ID); err != nil || len(path) != 3 || path[0].ID != inner || path[1].ID != outer || path[2].ID != root {
		t.Errorf("path %v, error %v", path, err)
	}
	if _, err := pathFor(bob.ID); !errors.Is(err, inventory.ErrNoFolder) {
		t.Errorf("for another owner: error %v", err)
	}
	if err := db.Exec(t.Context(), `UPDATE inventory_folders SET parent_id = $1 WHERE id = $2`, inner, outer); err != nil {
		t.Fatal(err)
	}
	if _, err := pathFor(ann.ID); !errors.Is(err, inventory.ErrNoFolder) {
		t.Errorf("in a ring of folders: error %v", err)
	}
}

// Whatever is asked, the tree stays whole, each system folder stays single, and a folder whose
// listing differs has a higher version.
func TestAnyRequestsKeepTheTreeSound(t *testing.T) {
	db, ctx := storetest.Open(t), t.Context()
	ann, undo := inventorytest.New(t, db), errors.New("undo")
	property.Check(t, func(t *rapid.T) {
		err := db.Write(ctx, func(tx store.Tx) error {
			e := inventory.Edit(tx, ann.ID)
			before := listAll(t, tx, ann.ID)
			for range 6 {
				if err := drawEdit(t, e, before); err != nil {
					if _, refused := agent.Explain(err); !refused {
						return err
					}
					return undo
				}
				after := listAll(t, tx, ann.ID)
				compareListings(t, before, after)
				before = after
			}
			return undo
		})
		if !errors.Is(err, undo) {
			t.Fatal(err)
		}
	})
}

// listAll walks down from the root, and checks that this finds all that the owner is charged for.
func listAll(t *rapid.T, q store.Querier, owner uuid.UUID) (all []inventory.Contents) {
	view := inventory.Read(q, owner)
	root, err := view.SystemFolder(t.Context(), inventory.Root)
	found, system, charged := 0, 0, 0
	for queue := []inventory.Folder{root}; len(queue) > 0 && err == nil; queue = queue[1:] {
		var contents inventory.Contents
		contents, err = view.Contents(t.Context(), queue[0].ID)
		all, queue, found = append(all, contents), append(queue, contents.Folders...), found+1+len(contents.Items)
		if contents.Type != inventory.Plain && contents.Type != inventory.Outfit {
			system++
		}
	}
	err = errors.Join(err, q.QueryRowContext(t.Context(), `SELECT entries FROM inventories`).Scan(&charged))
	if err != nil || found != charged || system != 22 {
		t.Fatalf("%d entries of %d, %d system folders, error %v", found, charged, system, err)
	}
	return all
}

func compareListings(t *rapid.T, before, after []inventory.Contents) {
	for _, is := range after {
		for i := range is.Folders {
			is.Folders[i].Version = 0 // a listing does not carry these
		}
		for _, was := range before {
			for i := range was.Folders {
				was.Folders[i].Version = 0
			}
			same := was.Name == is.Name && reflect.DeepEqual(was.Items, is.Items) && reflect.DeepEqual(was.Folders, is.Folders)
			if was.ID == is.ID && !same && is.Version <= was.Version {
				t.Fatalf("%q changed at version %d", is.Name, is.Version)
			}
		}
	}
}

func drawEdit(t *rapid.T, e inventory.Editor, all []inventory.Contents) (err error) {
	var folders, own, items []uuid.UUID
	for _, folder := range all {
		if folders = append(folders, folder.ID); !folder.Type.IsSystem() {
			own = append(own, folder.ID)
		}
		for _, item := range folder.Items {
			items = append(items, item.ID)
		}
	}
	pick := func(ids []uuid.UUID) uuid.UUID { return ids[rapid.IntRange(0, len(ids)-1).Draw(t, "index")] }
	ctx, folderType := t.Context(), inventory.FolderType(rapid.Int8Range(-1, 60).Draw(t, "type"))
	switch edit := rapid.IntRange(0, 9).Draw(t, "edit"); {
	case edit == 0 || len(own) == 0:
		_, err = e.AddFolder(ctx, inventory.Folder{ParentID: pick(folders), Type: folderType})
	case edit == 1:
		err = e.UpdateFolder(ctx, inventory.Folder{ID: pick(own), ParentID: pick(folders), Name: "renamed", Type: folderType})
	case edit == 2:
		err = e.MoveFolder(ctx, pick(own), pick(folders))
	case edit == 3:
		err = e.RemoveFolder(ctx, pick(own))
	case edit == 4:
		err = e.Purge(ctx, pick(own))
	case edit == 5:
		_, err = e.MoveItem(ctx, pick(items), pick(own), "moved")
	case edit == 6:
		_, err = e.CopyItem(ctx, pick(items), pick(own), "")
	case edit == 7:
		_, err = e.Link(ctx, inventory.Item{FolderID: pick(own), AssetID: pick(items)})
	case edit == 8:
		_, err = e.UpdateItem(ctx, inventory.Item{ID: pick(items), Name: "updated"})
	default:
		_, err = e.RemoveItem(ctx, pick(items))
	}
	return err
}
