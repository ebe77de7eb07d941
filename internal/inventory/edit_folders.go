package inventory

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
)

// AddFolder makes a folder with the given parent, name, type and, if it has one, id. Asked for a
// system folder under the root, it returns the one that is there; elsewhere it makes a plain one.
// Asked again for a folder that it has made, it returns that.
func (e Editor) AddFolder(ctx context.Context, folder Folder) (Folder, error) {
	if folder.ParentID == uuid.Nil {
		root, err := e.SystemFolder(ctx, Root)
		if err != nil {
			return Folder{}, err
		}
		folder.ParentID = root.ID
	}
	path, err := e.Path(ctx, folder.ParentID)
	switch {
	case err != nil:
		return Folder{}, err
	case len(path) == 1 && folder.Type.IsSystem():
		return e.SystemFolder(ctx, folder.Type)
	case len(path) >= MaxDepth:
		return Folder{}, ErrTooDeep
	case folder.Type != Outfit:
		folder.Type = Plain
	}
	if existing, err := e.Folder(ctx, folder.ID); !errors.Is(err, ErrNoFolder) {
		return existing, err
	}
	if err := e.account(ctx, folder.ParentID, 1); err != nil {
		return Folder{}, err
	}
	return e.insertFolder(ctx, folder)
}

func (e Editor) insertFolder(ctx context.Context, f Folder) (Folder, error) {
	if f.ID == uuid.Nil {
		f.ID = uuid.New()
	}
	f.OwnerID, f.Name, f.Version = e.owner, CleanText(f.Name), 1
	rows, err := e.tx.Change(ctx, `INSERT INTO inventory_folders (`+folderColumns+`) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING`,
		f.ID, f.OwnerID, f.ParentID, f.Name, f.Type, f.Version)
	if err == nil && (rows == 0 || library().contents[f.ID] != nil) {
		err = ErrIDTaken
	}
	return f, err
}

func (e Editor) ownFolder(ctx context.Context, id uuid.UUID) (Folder, error) {
	folder, err := e.Folder(ctx, id)
	if err == nil && folder.Type.IsSystem() {
		err = ErrSystemFolder
	}
	return folder, err
}

// UpdateFolder takes a folder's name, its parent, and whether it is an outfit. A system folder
// may be sent only as it is.
func (e Editor) UpdateFolder(ctx context.Context, want Folder) error {
	folder, err := e.ownFolder(ctx, want.ID)
	if errors.Is(err, ErrSystemFolder) && want.ParentID == folder.ParentID && want.Name == folder.Name {
		return nil
	} else if err != nil {
		return err
	}
	if want.Type != Outfit {
		want.Type = Plain
	}
	_, err = e.tx.Change(ctx, `UPDATE inventory_folders SET name = $2, type = $3 WHERE id = $1`, want.ID, CleanText(want.Name), want.Type)
	if err != nil {
		return err
	}
	if err := e.touch(ctx, folder.ID, folder.ParentID); err != nil {
		return err
	}
	return e.MoveFolder(ctx, want.ID, want.ParentID)
}

// MoveFolder puts a folder, with all that it holds, into another.
func (e Editor) MoveFolder(ctx context.Context, id, parent uuid.UUID) error {
	folder, err := e.ownFolder(ctx, id)
	if err != nil || folder.ParentID == parent {
		return err
	}
	path, err := e.Path(ctx, parent)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(path, func(above Folder) bool { return above.ID == id }) {
		return ErrIntoItself
	}
	var height int
	if err := e.tx.QueryRowContext(ctx, subtree+`SELECT max(depth) FROM tree`, e.owner, id).Scan(&height); err != nil {
		return err
	} else if len(path)+height > MaxDepth {
		return ErrTooDeep
	}
	if _, err := e.tx.Change(ctx, `UPDATE inventory_folders SET parent_id = $2 WHERE id = $1`, id, parent); err != nil {
		return err
	}
	return e.touch(ctx, folder.ParentID, parent)
}

// RemoveFolder deletes a folder and all that it holds.
func (e Editor) RemoveFolder(ctx context.Context, id uuid.UUID) error {
	folder, err := e.ownFolder(ctx, id)
	if err != nil {
		return err
	}
	return e.deleteTree(ctx, id, 1, folder.ParentID)
}

// Purge deletes all that a folder holds. Of the system folders, viewers empty only the trash, the
// lost and found and the current outfit; to be asked for any other is a client's fault.
func (e Editor) Purge(ctx context.Context, id uuid.UUID) error {
	folder, err := e.ownFolder(ctx, id)
	emptiable := folder.Type == Trash || folder.Type == LostAndFound || folder.Type == CurrentOutfit
	if err != nil && !emptiable {
		return err
	}
	return e.deleteTree(ctx, id, 2, id)
}

// deleteTree deletes the items of a subtree, and its folders from a depth on.
func (e Editor) deleteTree(ctx context.Context, top uuid.UUID, fromDepth int, changed uuid.UUID) error {
	if err := e.refuseWorn(ctx, subtree, `folder_id IN (SELECT folder FROM tree)`, top); err != nil {
		return err
	}
	items, err := e.tx.Change(ctx, subtree+`DELETE FROM inventory_items WHERE folder_id IN (SELECT folder FROM tree)`, e.owner, top)
	if err != nil {
		return err
	}
	folders, err := e.tx.Change(ctx, subtree+`DELETE FROM inventory_folders WHERE id IN (SELECT folder FROM tree WHERE depth >= $3)`, e.owner, top, fromDepth)
	if err != nil {
		return err
	}
	return e.account(ctx, changed, -items-folders)
}
