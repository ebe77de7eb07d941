package inventory

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// unknownVersion has a viewer take a folder's contents to be still unfetched.
const unknownVersion = -1

// A Tree is a whole inventory. The root comes first, and each folder before those in it.
type Tree struct {
	Folders []Folder
	Items   []Item
}

// Tree is empty for someone who has no inventory.
func (v View) Tree(ctx context.Context) (t Tree, err error) {
	folders, err := v.Skeleton(ctx)
	if err != nil {
		return t, err
	}
	t.Folders = inOrder(folders)
	t.Items, err = store.All(ctx, v.q, scanItem, `SELECT `+itemColumns+` FROM inventory_items
		WHERE folder_id IN (SELECT id FROM inventory_folders WHERE owner_id = $1)`, v.owner)
	return t, err
}

// inOrder leaves out folders that do not lie within MaxDepth of one with no parent.
func inOrder(folders []Folder) (ordered []Folder) {
	children := map[uuid.UUID][]Folder{}
	for _, f := range folders {
		children[f.ParentID] = append(children[f.ParentID], f)
	}
	level := children[uuid.Nil]
	if i := slices.IndexFunc(level, func(f Folder) bool { return f.Type == Root }); i > 0 {
		level[0], level[i] = level[i], level[0]
	}
	for depth := 0; depth < MaxDepth && len(level) > 0; depth++ {
		var next []Folder
		for _, f := range level {
			ordered, next = append(ordered, f), append(next, children[f.ID]...)
			delete(children, f.ID)
		}
		level = next
	}
	return ordered
}

// Revision is not 0, and all but certainly differs after any change.
func (v View) Revision(ctx context.Context) (revision int64, err error) {
	err = v.q.QueryRowContext(ctx, `SELECT 1 + CAST(coalesce(sum(version + 1), 0) AS BIGINT) * 1048576 + count(*)
		FROM inventory_folders WHERE owner_id = $1`, v.owner).Scan(&revision)
	return revision, err
}

// ItemExists reports whether an id is that of anyone's item.
func ItemExists(ctx context.Context, q store.Querier, id uuid.UUID) (exists bool, err error) {
	if _, found := library().items[id]; found {
		return true, nil
	}
	err = q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM inventory_items WHERE id = $1)`, id).Scan(&exists)
	return exists, err
}

// anyFolderFor is SystemFolder in a visitor's inventory, which has what folders their home chose to show.
func (v View) anyFolderFor(ctx context.Context, t FolderType) (Folder, error) {
	if folder, err := v.folderWhere(ctx, `type = $2`, t); !errors.Is(err, ErrNoFolder) {
		return folder, err
	}
	return v.SystemFolder(ctx, Root)
}

// addStandIn lets a visitor make links in a current outfit folder that their home has not shown.
func (e Editor) addStandIn(ctx context.Context, id uuid.UUID) error {
	top, err := e.SystemFolder(ctx, Suitcase)
	if err != nil || top.Type == Suitcase || id == uuid.Nil { // a visitor's suitcase is their root
		return cmp.Or[error](err, ErrNoFolder)
	}
	if err = e.account(ctx, top.ID, 1); err == nil {
		_, err = e.insertFolder(ctx, Folder{ID: id, Type: Plain})
	}
	return err
}

// Replace makes a visitor's inventory a copy of a tree from their home, and returns what it stored.
// A folder that is named but not given, as the home's real root is, gets a stand-in outside the root.
// Whatever has the id of something else here is left out.
func (e Editor) Replace(ctx context.Context, t Tree) (stored Tree, err error) {
	if err := e.clear(ctx); err != nil {
		return Tree{}, err
	}
	placed, err := e.placeFolders(ctx, inOrder(t.withStandIns()), &stored)
	if err != nil {
		return Tree{}, err
	}
	for _, item := range t.Items {
		if taken, err := ItemExists(ctx, e.tx, item.ID); err != nil {
			return Tree{}, err
		} else if taken || !placed[item.FolderID] {
			continue
		}
		if item, err = e.writeItem(ctx, item, `INSERT INTO inventory_items (`+itemColumns+`) VALUES ($1, `+itemFieldValues+`)`); err != nil {
			return Tree{}, err
		}
		stored.Items = append(stored.Items, item)
	}
	_, err = e.tx.Change(ctx, `UPDATE inventories SET root_id = $2, entries = $3 WHERE owner_id = $1`,
		e.owner, stored.Folders[0].ID, len(stored.Folders)+len(stored.Items))
	return stored, err
}

// clear leaves an inventory that has not even a root.
func (e Editor) clear(ctx context.Context) error {
	for _, table := range []string{
		`inventory_items WHERE folder_id IN (SELECT id FROM inventory_folders WHERE owner_id = $1)`,
		`inventory_folders WHERE owner_id = $1`, `inventories WHERE owner_id = $1`,
	} {
		if _, err := e.tx.Change(ctx, `DELETE FROM `+table, e.owner); err != nil {
			return err
		}
	}
	_, err := e.tx.Change(ctx, `INSERT INTO inventories (owner_id, root_id, entries) VALUES ($1, '', 0)`, e.owner)
	return err
}

func (t Tree) withStandIns() []Folder {
	folders, known := slices.Clone(t.Folders), map[uuid.UUID]bool{uuid.Nil: true}
	for _, f := range folders {
		known[f.ID] = true
	}
	standIn := func(id uuid.UUID) {
		if !known[id] {
			known[id], folders = true, append(folders, Folder{ID: id, Type: Plain, Version: unknownVersion})
		}
	}
	for _, f := range t.Folders {
		standIn(f.ParentID)
	}
	for _, item := range t.Items {
		standIn(item.FolderID)
	}
	return folders
}

// placeFolders stores one root, even if none is given or its id is taken, and one system folder of each type.
func (e Editor) placeFolders(ctx context.Context, folders []Folder, stored *Tree) (placed map[uuid.UUID]bool, err error) {
	placed = map[uuid.UUID]bool{}
	types := map[FolderType]bool{}
	for _, f := range append(folders, Folder{ID: uuid.New(), Name: systemFolders[Suitcase], Type: Root}) {
		isRoot := f.Type == Root && f.ParentID == uuid.Nil
		if isRoot && types[Root] || f.ParentID != uuid.Nil && !placed[f.ParentID] || library().contents[f.ID] != nil {
			continue
		}
		if f.Type != Outfit && !isRoot && (f.Type == Root || types[f.Type] || !f.Type.IsSystem()) {
			f.Type = Plain
		}
		f.OwnerID, f.Name = e.owner, CleanText(f.Name)
		rows, err := e.tx.Change(ctx, `INSERT INTO inventory_folders (`+folderColumns+`) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING`,
			f.ID, f.OwnerID, f.ParentID, f.Name, f.Type, f.Version)
		if err != nil {
			return nil, err
		} else if rows > 0 {
			placed[f.ID], types[f.Type], stored.Folders = true, true, append(stored.Folders, f)
		}
	}
	stored.Folders = inOrder(stored.Folders)
	return placed, nil
}

// Abroad gets what of a visitor's is still at their home.
type Abroad struct {
	// Secure is called before an item is opened, or given by a visitor.
	Secure func(ctx context.Context, assetID uuid.UUID) error
	// FindFolder reports whether a folder that was missing is there now.
	FindFolder func(ctx context.Context, owner, folder uuid.UUID) bool
}

// UseAbroad must be called before the service is shared.
func (s *Service) UseAbroad(abroad Abroad) { s.abroad = abroad }

func (s *Service) secure(ctx context.Context, item Item) error {
	if s.abroad.Secure == nil {
		return nil
	}
	return s.abroad.Secure(ctx, item.AssetID)
}

// SecureGift stores here the assets of what a visitor gives, which could not be had once they have left.
func (s *Service) SecureGift(ctx context.Context, giver agent.Identity, id uuid.UUID, isFolder bool) error {
	if !giver.IsVisitor() {
		return nil
	}
	items, err := s.Offered(ctx, giver.ID, id, isFolder)
	for _, item := range items {
		if err == nil {
			err = s.secure(ctx, item)
		}
	}
	return err
}
