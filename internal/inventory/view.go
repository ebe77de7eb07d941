package inventory

import (
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// A View reads one owner's inventory within a transaction. What belongs to others is not found.
type View struct {
	q     store.Querier
	owner uuid.UUID
}

// Read starts a View.
func Read(q store.Querier, owner uuid.UUID) View { return View{q, owner} }

// Item returns ErrNoItem for any id that is not the owner's.
func (v View) Item(ctx context.Context, id uuid.UUID) (Item, error) {
	item, err := scanItem(v.q.QueryRowContext(ctx, `SELECT `+itemColumns+` FROM inventory_items WHERE id = $1 AND owner_id = $2`, id, v.owner))
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoItem
	}
	return item, err
}

// Source is Item for something to copy, rez or read, which may also come from the library.
func (v View) Source(ctx context.Context, id uuid.UUID) (Item, error) {
	if item, found := library().items[id]; found {
		return item, nil
	}
	return v.Item(ctx, id)
}

// Folder returns ErrNoFolder for any id that is not the owner's.
func (v View) Folder(ctx context.Context, id uuid.UUID) (Folder, error) {
	return v.folderWhere(ctx, `id = $2`, id)
}

// SystemFolder finds the root or a system folder.
func (v View) SystemFolder(ctx context.Context, t FolderType) (Folder, error) {
	const rootID = `(SELECT root_id FROM inventories WHERE owner_id = $1)`
	if t == Root {
		return v.folderWhere(ctx, `id = `+rootID+` AND type = $2`, t)
	}
	folder, err := v.folderWhere(ctx, `parent_id = `+rootID+` AND type = $2`, t)
	if errors.Is(err, ErrNoFolder) && t.IsSystem() {
		return v.anyFolderFor(ctx, t)
	}
	return folder, err
}

func (v View) folderWhere(ctx context.Context, condition string, arg any) (Folder, error) {
	folder, err := scanFolder(v.q.QueryRowContext(ctx, `SELECT `+folderColumns+` FROM inventory_folders WHERE owner_id = $1 AND `+condition, v.owner, arg))
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoFolder
	}
	return folder, err
}

// Skeleton is every folder, in no order.
func (v View) Skeleton(ctx context.Context) ([]Folder, error) {
	return store.All(ctx, v.q, scanFolder, `SELECT `+folderColumns+` FROM inventory_folders WHERE owner_id = $1`, v.owner)
}

// Contents is a folder and what lies directly in it.
type Contents struct {
	Folder
	Folders []Folder
	Items   []Item
}

// Contents lists one of the owner's folders, or one of the library's.
func (v View) Contents(ctx context.Context, id uuid.UUID) (c Contents, err error) {
	if contents, found := library().contents[id]; found {
		return *contents, nil
	}
	if c.Folder, err = v.Folder(ctx, id); err != nil {
		return Contents{}, err
	}
	c.Folders, err = store.All(ctx, v.q, scanFolder, `SELECT `+folderColumns+` FROM inventory_folders WHERE owner_id = $1 AND parent_id = $2`, v.owner, id)
	if err == nil {
		c.Items, err = v.itemsIn(ctx, id)
	}
	return c, err
}

func (v View) itemsIn(ctx context.Context, folder uuid.UUID) ([]Item, error) {
	return store.All(ctx, v.q, scanItem, `SELECT `+itemColumns+` FROM inventory_items WHERE folder_id = $1`, folder)
}

// subtree starts a query with the table "tree": the folder $2 of the owner $1 at depth 1, and all below it.
const subtree = `WITH RECURSIVE tree (folder, depth) AS (
	SELECT id, 1 FROM inventory_folders WHERE owner_id = $1 AND id = $2
	UNION ALL
	SELECT id, depth + 1 FROM tree CROSS JOIN inventory_folders WHERE owner_id = $1 AND parent_id = folder
) `

// Subtree is a folder and all the folders below it, parents before their children.
func (v View) Subtree(ctx context.Context, id uuid.UUID) ([]Folder, error) {
	folders, err := store.All(ctx, v.q, scanFolder, subtree+`SELECT `+folderColumns+` FROM tree JOIN inventory_folders ON id = folder ORDER BY depth`, v.owner, id)
	if err == nil && len(folders) == 0 {
		err = ErrNoFolder
	}
	return folders, err
}

// Discarded returns what was put in the trash, if an entry of a folder lies there: the entry itself or
// a folder above it. Otherwise it returns the null id.
func (v View) Discarded(ctx context.Context, entry, folder uuid.UUID) (uuid.UUID, error) {
	path, err := v.Path(ctx, folder)
	for _, above := range path {
		if above.Type == Trash {
			return entry, err
		}
		entry = above.ID
	}
	return uuid.Nil, err
}

// Path is a folder and all the folders above it, ending with the root.
func (v View) Path(ctx context.Context, id uuid.UUID) ([]Folder, error) {
	// The bound on the height ends a ring of folders in damaged data.
	path, err := store.All(ctx, v.q, scanFolder, `WITH RECURSIVE path (`+folderColumns+`, height) AS (
		SELECT `+folderColumns+`, 1 FROM inventory_folders WHERE id = $2
		UNION ALL
		SELECT f.id, f.owner_id, f.parent_id, f.name, f.type, f.version, height + 1
		FROM path CROSS JOIN inventory_folders f WHERE f.id = path.parent_id AND f.owner_id = path.owner_id AND height <= $3
	) SELECT `+folderColumns+` FROM path WHERE owner_id = $1 ORDER BY height`, v.owner, id, 2*MaxDepth)
	if err == nil && (len(path) == 0 || path[len(path)-1].ParentID != uuid.Nil) {
		return nil, ErrNoFolder
	}
	return path, err
}
