package hypergrid

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
)

// A suitcase is a resident's inventory as a visited grid sees it, within one transaction. It may read
// and change the suitcase folder, read the current outfit, use up what cannot be copied, and put things
// in the trash. Nothing else is found, nor is an item that may not leave.
type suitcase struct {
	customs
	view inventory.View
}

// inside returns a folder that is the suitcase or lies within it.
func (s suitcase) inside(ctx context.Context, id uuid.UUID) (inventory.Folder, error) {
	path, err := s.view.Path(ctx, id)
	if err != nil {
		return inventory.Folder{}, err
	} else if !slices.ContainsFunc(path, func(f inventory.Folder) bool { return f.Type == inventory.Suitcase }) {
		return inventory.Folder{}, inventory.ErrNoFolder
	}
	return path[0], nil
}

// insideOr is inside, but also finds the system folders of some types.
func (s suitcase) insideOr(ctx context.Context, id uuid.UUID, types ...inventory.FolderType) (inventory.Folder, error) {
	if folder, err := s.view.Folder(ctx, id); err != nil || slices.Contains(types, folder.Type) {
		return folder, err
	}
	return s.inside(ctx, id)
}

// folderFor is where a thing of some type goes. All but rubbish goes to the top of the suitcase.
func (s suitcase) folderFor(ctx context.Context, t inventory.FolderType) (inventory.Folder, error) {
	if t != inventory.Trash && t != inventory.CurrentOutfit {
		t = inventory.Suitcase
	}
	return s.view.SystemFolder(ctx, t)
}

func (s suitcase) contents(ctx context.Context, id uuid.UUID) (c inventory.Contents, err error) {
	if _, err := s.insideOr(ctx, id, inventory.CurrentOutfit); err != nil {
		return c, err
	}
	if c, err = s.view.Contents(ctx, id); err != nil {
		return c, err
	}
	if c.Type == inventory.CurrentOutfit {
		c.Folders, c.Items = nil, slices.DeleteFunc(c.Items, func(item inventory.Item) bool { return !item.AssetType.IsLink() })
	}
	c.Items, err = s.passing(ctx, c.Items)
	return c, err
}

func (s suitcase) passing(ctx context.Context, items []inventory.Item) (passing []inventory.Item, err error) {
	for _, item := range items {
		if passes, err := s.passes(ctx, item); err != nil {
			return nil, err
		} else if passes {
			passing = append(passing, item)
		}
	}
	return passing, nil
}

// packed returns an item that lies within the suitcase.
func (s suitcase) packed(ctx context.Context, id uuid.UUID) (inventory.Item, error) {
	item, err := s.view.Item(ctx, id)
	if err == nil {
		_, err = s.inside(ctx, item.FolderID)
	}
	passes := false
	if err == nil {
		passes, err = s.passes(ctx, item)
	}
	if errors.Is(err, inventory.ErrNoFolder) || err == nil && !passes {
		err = inventory.ErrNoItem
	}
	return item, err
}

// carries fails with inventory.ErrNoItem unless an item is packed or worn.
func (s suitcase) carries(ctx context.Context, id uuid.UUID) error {
	if _, err := s.packed(ctx, id); !errors.Is(err, inventory.ErrNoItem) {
		return err
	}
	item, err := s.view.Item(ctx, id)
	carried := false
	if err == nil {
		carried, err = s.view.Wears(ctx, id)
	}
	if carried {
		carried, err = s.passes(ctx, item)
	}
	if err == nil && !carried {
		return inventory.ErrNoItem
	}
	return err
}

func (s suitcase) worn(ctx context.Context) ([]inventory.Item, error) {
	worn, err := s.view.CurrentOutfit(ctx)
	if err != nil {
		return nil, err
	}
	return s.passing(ctx, worn)
}

// items returns those of the items that are packed or worn.
func (s suitcase) items(ctx context.Context, ids []uuid.UUID) (items []inventory.Item, err error) {
	worn, err := s.worn(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if i := slices.IndexFunc(worn, func(item inventory.Item) bool { return item.ID == id }); i >= 0 {
			items = append(items, worn[i])
		} else if item, err := s.packed(ctx, id); err == nil {
			items = append(items, item)
		} else if !errors.Is(err, inventory.ErrNoItem) {
			return nil, err
		}
	}
	return items, nil
}

func (s suitcase) folders(ctx context.Context) ([]inventory.Folder, error) {
	top, err := s.view.SystemFolder(ctx, inventory.Suitcase)
	if err != nil {
		return nil, err
	}
	return s.view.Subtree(ctx, top.ID)
}

// everything returns every item that is packed or worn.
func (s suitcase) everything(ctx context.Context) ([]inventory.Item, error) {
	folders, err := s.folders(ctx)
	if err != nil {
		return nil, err
	}
	items, err := s.worn(ctx)
	for _, folder := range folders {
		if err != nil {
			break
		}
		var c inventory.Contents
		c, err = s.contents(ctx, folder.ID)
		items = append(items, c.Items...)
	}
	return items, err
}
