package inventory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/content"
)

// Adopt replaces all that the owner has with the folders of an inventory of another grid, however
// unsound. It returns the id here of each, and those that it had to put in Lost And Found.
func (e Editor) Adopt(ctx context.Context, folders []Folder) (ids map[uuid.UUID]uuid.UUID, strays []Folder, err error) {
	if _, err := e.tx.Change(ctx, `DELETE FROM attachments WHERE owner_id = $1`, e.owner); err != nil {
		return nil, nil, err
	}
	if err := e.clear(ctx); err != nil {
		return nil, nil, err
	}
	a := adoption{Editor: e, children: map[uuid.UUID][]Folder{}, ids: map[uuid.UUID]uuid.UUID{}, system: map[FolderType]uuid.UUID{}}
	// Of two roots or system folders, the one in use has changed more often.
	slices.SortStableFunc(folders, func(a, b Folder) int { return cmp.Compare(b.Version, a.Version) })
	known := map[uuid.UUID]bool{}
	for _, f := range folders {
		a.children[f.ParentID], known[f.ID] = append(a.children[f.ParentID], f), true
	}
	if err := a.plant(ctx); err != nil {
		return nil, nil, err
	}
	for _, orphansOnly := range []bool{true, false} { // what is then left lies in a loop, or too deep
		for _, f := range folders {
			if a.ids[f.ID] == uuid.Nil && (!orphansOnly || !known[f.ParentID]) {
				if strays, err = append(strays, f), a.add(ctx, f, a.system[LostAndFound], 3); err != nil {
					return nil, nil, err
				}
			}
		}
	}
	_, err = e.tx.Change(ctx, `UPDATE inventories SET root_id = $2, entries = $3 WHERE owner_id = $1`, e.owner, a.system[Root], len(a.ids))
	return a.ids, strays, err
}

type adoption struct {
	Editor
	children map[uuid.UUID][]Folder
	ids      map[uuid.UUID]uuid.UUID
	system   map[FolderType]uuid.UUID
}

// plant adds the root and what can be reached from it. Other folders with no parent go into it.
func (a adoption) plant(ctx context.Context) error {
	const oldRoot = 9
	tops, root := a.children[uuid.Nil], Folder{ID: uuid.New(), Name: "My Inventory"}
	if i := slices.IndexFunc(tops, func(f Folder) bool { return f.Type == Root || f.Type == oldRoot }); i >= 0 {
		root = tops[i]
	}
	root.Type, a.children[root.ID] = Root, append(a.children[root.ID], tops...)
	err := a.add(ctx, root, uuid.Nil, 1)
	for _, t := range slices.Sorted(maps.Keys(systemFolders)) {
		if err == nil && a.system[t] == uuid.Nil {
			err = a.add(ctx, Folder{ID: uuid.New(), Name: systemFolders[t], Type: t}, a.system[Root], 2)
		}
	}
	return err
}

func (a adoption) add(ctx context.Context, f Folder, parent uuid.UUID, depth int) error {
	if a.ids[f.ID] != uuid.Nil || depth > MaxDepth {
		return nil
	}
	if isSystem := depth <= 2 && f.Type.IsSystem() && a.system[f.Type] == uuid.Nil; !isSystem && f.Type != Outfit {
		f.Type = Plain
	}
	id, _, err := a.restoredID(ctx, f.ID, func(uuid.UUID) (bool, error) { return false, nil })
	if err == nil {
		_, err = a.insertFolder(ctx, Folder{ID: id, ParentID: parent, Name: f.Name, Type: f.Type})
	}
	a.ids[f.ID], a.system[f.Type] = id, id
	for _, child := range a.children[f.ID] {
		if err == nil {
			err = a.add(ctx, child, id, depth+1)
		}
	}
	return err
}

// Wear links an item into the current outfit.
func (e Editor) Wear(ctx context.Context, item Item) error {
	outfit, err := e.SystemFolder(ctx, CurrentOutfit)
	if err == nil {
		_, err = e.AddItem(ctx, item.linkIn(outfit.ID, e.owner))
	}
	return err
}

// CompleteBody puts on the starter's body part wherever the current outfit has none that can be
// fetched, which would leave its wearer a cloud. It returns their names.
func (e Editor) CompleteBody(ctx context.Context) (given []string, err error) {
	outfit, err := e.CurrentOutfit(ctx)
	if err != nil {
		return nil, err
	}
	has := map[uint8]bool{}
	for _, item := range outfit {
		if item.AssetType != asset.BodyPart {
			continue
		}
		if _, err = asset.TypeOf(ctx, e.tx, item.AssetID); errors.Is(err, asset.ErrNotFound) {
			err = e.unlink(ctx, item.ID)
		} else {
			has[uint8(item.Flags)] = true
		}
		if err != nil {
			return nil, err
		}
	}
	for _, starter := range content.StarterOutfit() {
		if item := libraryItem(starter); item.AssetType == asset.BodyPart && !has[uint8(item.Flags)] {
			if item, err = e.AddItem(ctx, item.PassedTo(e.owner)); err == nil {
				given, err = append(given, item.Name), e.Wear(ctx, item)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return given, nil
}

// unlink takes an item's links out of the current outfit.
func (e Editor) unlink(ctx context.Context, id uuid.UUID) error {
	outfit, err := e.SystemFolder(ctx, CurrentOutfit)
	if err != nil {
		return err
	}
	links, err := e.itemsIn(ctx, outfit.ID)
	for _, link := range links {
		if err == nil && link.AssetType == asset.Link && link.AssetID == id {
			_, err = e.RemoveItem(ctx, link.ID)
		}
	}
	return err
}
