package inventory

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// An Editor changes one owner's inventory within a transaction, which must be abandoned after any
// error. It keeps the folders sound and their versions rising. AddItem, SetItem and RemoveItem trust
// their caller on permissions and assets; the other methods may be given a viewer's words.
type Editor struct {
	View
	tx store.Tx
}

// Edit starts an Editor.
func Edit(tx store.Tx, owner uuid.UUID) Editor { return Editor{Read(tx, owner), tx} }

// versionStep is more than one because viewers raise their cached versions themselves, and count
// some changes twice. With steps of one, a change made while a viewer is away could arrive at the
// very version that it has cached, and it would never show.
const versionStep = 16

// touch raises the versions of folders, which must be the owner's.
func (e Editor) touch(ctx context.Context, folders ...uuid.UUID) error {
	for _, id := range folders {
		if rows, err := e.tx.Change(ctx, `UPDATE inventory_folders SET version = version + $3 WHERE id = $1 AND owner_id = $2`, id, e.owner, versionStep); err != nil {
			return err
		} else if rows == 0 {
			return ErrNoFolder
		}
	}
	return nil
}

// account records that entries came to a folder or, if negative, left it.
func (e Editor) account(ctx context.Context, folder uuid.UUID, entries int64) error {
	if err := e.touch(ctx, folder); err != nil {
		return err
	}
	rows, err := e.tx.Change(ctx, `UPDATE inventories SET entries = entries + $2 WHERE owner_id = $1 AND entries + $2 <= $3`, e.owner, entries, MaxEntries)
	if err == nil && rows == 0 {
		return ErrFull
	}
	return err
}

// AddItem stores an item, and returns it as stored. An item with no id or date gets them. One
// whose folder is not the owner's goes to the system folder of its type, and so is never lost.
func (e Editor) AddItem(ctx context.Context, item Item) (Item, error) {
	if item.ID == uuid.Nil {
		item.ID = uuid.New()
	}
	if item.Created == 0 {
		item.Created = time.Now().Unix()
	}
	err := e.account(ctx, item.FolderID, 1)
	if errors.Is(err, ErrNoFolder) {
		var usual Folder
		if usual, err = e.SystemFolder(ctx, usualFolder(item)); err == nil {
			item.FolderID, err = usual.ID, e.account(ctx, usual.ID, 1)
		}
	}
	if err != nil {
		return Item{}, err
	}
	return e.writeItem(ctx, item, `INSERT INTO inventory_items (`+itemColumns+`) VALUES ($1, `+itemFieldValues+`)`)
}

func usualFolder(item Item) FolderType {
	if item.Kind == KindSnapshot {
		return Photos
	}
	return FolderFor(item.AssetType)
}

func (e Editor) writeItem(ctx context.Context, item Item, query string) (Item, error) {
	if item.Permissions.OwnerID != e.owner {
		return Item{}, errors.New("an item's permissions name another owner than its inventory's")
	}
	item.Name, item.Description = CleanText(item.Name), CleanText(item.Description)
	_, err := e.tx.ExecContext(ctx, query, item.columns()...)
	return item, err
}

// SetItem replaces an item, and returns it as stored.
func (e Editor) SetItem(ctx context.Context, item Item) (Item, error) {
	old, err := e.Item(ctx, item.ID)
	if err == nil {
		err = e.touch(ctx, item.FolderID)
	}
	if err == nil && old.FolderID != item.FolderID {
		err = e.touch(ctx, old.FolderID)
	}
	if err != nil {
		return Item{}, err
	}
	return e.writeItem(ctx, item, `UPDATE inventory_items SET (`+itemFields+`) = (`+itemFieldValues+`) WHERE id = $1`)
}

// RemoveItem returns what it removed, or ErrNoItem: of two commits that use up one item, one fails.
func (e Editor) RemoveItem(ctx context.Context, id uuid.UUID) (Item, error) {
	item, err := e.Item(ctx, id)
	if err != nil {
		return Item{}, err
	}
	if err := e.refuseWorn(ctx, "", `item_id = $2`, id); err != nil {
		return Item{}, err
	}
	if _, err := e.tx.Change(ctx, `DELETE FROM inventory_items WHERE id = $1`, id); err != nil {
		return Item{}, err
	}
	return item, e.account(ctx, item.FolderID, -1)
}

// refuseWorn fails if an item that meets a condition is worn as an attachment, which would outlive it.
func (e Editor) refuseWorn(ctx context.Context, with, condition string, id uuid.UUID) error {
	var worn bool
	err := e.tx.QueryRowContext(ctx, with+`SELECT EXISTS (SELECT 1 FROM attachments CROSS JOIN inventory_items
		WHERE attachments.owner_id = $1 AND id = item_id AND `+condition+`)`, e.owner, id).Scan(&worn)
	if worn {
		return ErrWorn
	}
	return err
}
