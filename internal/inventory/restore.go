package inventory

import (
	"context"
	"errors"

	"github.com/google/uuid"
)

// restoredID gives what comes from an archive its own id if that is free, or else one made from
// it, so that loading an archive again adds nothing. Here says whether an id is that very thing's.
func (e Editor) restoredID(ctx context.Context, id uuid.UUID, here func(uuid.UUID) (bool, error)) (_ uuid.UUID, isHere bool, err error) {
	for ; ; id = uuid.NewSHA1(e.owner, id[:]) {
		if _, inLibrary := library().items[id]; inLibrary || library().contents[id] != nil || id == uuid.Nil {
			continue
		}
		taken, err := Exists(ctx, e.tx, id)
		if err != nil || !taken {
			return id, false, err
		}
		if isHere, err = here(id); isHere || err != nil && !errors.Is(err, ErrNoItem) && !errors.Is(err, ErrNoFolder) {
			return id, isHere, err
		}
	}
}

// isKept reports whether an entry of a folder is not in the trash.
func (e Editor) isKept(ctx context.Context, entry, folder uuid.UUID) (bool, error) {
	discarded, err := e.Discarded(ctx, entry, folder)
	return err == nil && discarded == uuid.Nil, err
}

// RestoreItem adds an item from an archive, unless it is in its folder with the same asset already
// or, with follow, in any other outside the trash. Links are not followed, since outfits have copies of the same.
func (e Editor) RestoreItem(ctx context.Context, item Item, follow bool) (id uuid.UUID, added bool, err error) {
	id, here, err := e.restoredID(ctx, item.ID, func(id uuid.UUID) (bool, error) {
		have, err := e.Item(ctx, id)
		if err != nil || have.AssetID != item.AssetID {
			return false, err
		} else if have.FolderID == item.FolderID || !follow || item.AssetType.IsLink() {
			return have.FolderID == item.FolderID, nil
		}
		return e.isKept(ctx, id, have.FolderID)
	})
	if item.ID = id; err == nil && !here {
		_, err = e.AddItem(ctx, item)
	}
	return id, !here, err
}

// RestoreFolder is RestoreItem for a folder. One that is named as a system folder of its parent
// is that folder, but the outfit that was worn becomes a saved one, and is not put on.
func (e Editor) RestoreFolder(ctx context.Context, parent Folder, id uuid.UUID, name string, follow bool) (Folder, error) {
	if parent.Type == Root && name == parent.Name {
		return parent, nil
	}
	for t, usual := range systemFolders {
		if parent.Type != Root || name != usual {
			continue
		} else if t != CurrentOutfit {
			return e.SystemFolder(ctx, t)
		}
		var err error
		if parent, err = e.SystemFolder(ctx, Outfits); err != nil {
			return Folder{}, err
		}
	}
	id, _, err := e.restoredID(ctx, id, func(id uuid.UUID) (bool, error) {
		have, err := e.Folder(ctx, id)
		if err != nil || have.ParentID == parent.ID || !follow || have.Type.IsSystem() {
			return err == nil && have.ParentID == parent.ID, err
		}
		return e.isKept(ctx, id, have.ParentID)
	})
	if err != nil {
		return Folder{}, err
	}
	folder := Folder{ID: id, ParentID: parent.ID, Name: name, Type: Plain}
	if parent.Type == Outfits {
		folder.Type = Outfit
	}
	return e.AddFolder(ctx, folder)
}
