package hypergrid

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// A Forfeit is an item that cannot be copied, which a visited grid says that it has used up or changed.
// In the trash it would be a second one, and only that grid knows whether it has lied. So it is
// kept out of its owner's reach, for the operator to judge.
type Forfeit struct {
	ID   uuid.UUID
	Grid Grid
	At   time.Time
	Item inventory.Item
}

// Forfeits are those of a grid's residents.
type Forfeits struct{ DB *store.DB }

// forfeit keeps an item that is no longer in the inventory, and leaves a receipt in the trash.
func (r repacking) forfeit(ctx context.Context, item inventory.Item) error {
	trash, err := r.folderFor(ctx, inventory.Trash)
	if err != nil {
		return err
	}
	receipt := inventory.NewItem(r.owner, asset.Notecard, uuid.Nil, "Receipt for "+item.Name)
	receipt.FolderID = trash.ID
	receipt.Description = "Used up or changed on " + r.from.grid.Host() + ". If that is wrong, your grid's operator can give it back."
	text, _ := json.Marshal(item) // ids, numbers and text always can be
	_, err = r.edit.AddItem(ctx, receipt)
	return errors.Join(err, execute(ctx, r.tx, do(`INSERT INTO forfeits (id, owner_id, grid, taken_at, item) VALUES ($1, $2, $3, $4, $5)`,
		uuid.New(), r.owner, r.from.grid, time.Now().Unix(), string(text))))
}

func scanForfeit(row store.Row) (f Forfeit, err error) {
	var at int64
	var item []byte
	if err = row.Scan(&f.ID, &f.Grid, &at, &item); err == nil {
		f.At, err = time.Unix(at, 0), json.Unmarshal(item, &f.Item)
	}
	return f, err
}

// Of lists a resident's, the oldest first.
func (t Forfeits) Of(ctx context.Context, resident uuid.UUID) ([]Forfeit, error) {
	return store.GetAll(ctx, t.DB, scanForfeit, `SELECT id, grid, taken_at, item FROM forfeits WHERE owner_id = $1 ORDER BY taken_at, id`, resident)
}

// Restore puts one in its owner's Lost And Found, once.
func (t Forfeits) Restore(ctx context.Context, id uuid.UUID) (item inventory.Item, err error) {
	err = t.DB.Write(ctx, func(tx store.Tx) error {
		f, err := scanForfeit(tx.QueryRowContext(ctx, `DELETE FROM forfeits WHERE id = $1 RETURNING id, grid, taken_at, item`, id))
		if errors.Is(err, sql.ErrNoRows) {
			return agent.Refusef("No item with the id %s is kept. It may have been given back already.", id)
		} else if err != nil {
			return err
		}
		edit := inventory.Edit(tx, f.Item.Permissions.OwnerID)
		found, err := edit.SystemFolder(ctx, inventory.LostAndFound)
		if f.Item.ID, f.Item.FolderID = uuid.Nil, found.ID; err == nil {
			item, err = edit.AddItem(ctx, f.Item)
		}
		return err
	})
	return item, err
}
