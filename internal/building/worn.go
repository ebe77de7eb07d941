package building

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// digest differs between two objects whose assets would.
func digest(o *prim.Object) string {
	sum := sha256.Sum256(prim.WriteXML(o))
	return hex.EncodeToString(sum[:])
}

// label stands for what the owner of an item can edit in their inventory.
func label(item inventory.Item) string {
	return fmt.Sprintf("%s%q %q", grants(item.Permissions), inventory.CleanText(item.Name), inventory.CleanText(item.Description))
}

// withEdits returns an item with what its owner has edited in their inventory since it had a label,
// and with the rest from the newer one that its object makes.
func withEdits(item inventory.Item, labelled string, newer inventory.Item) inventory.Item {
	var before inventory.Item
	was, is, made := &before.Permissions, &item.Permissions, newer.Permissions
	_, _ = fmt.Sscanf(labelled, "%x %x %x %q %q", &was.Group, &was.Everyone, &was.Next, &before.Name, &before.Description) // label wrote it
	is.Group, is.Everyone, is.Next = made.Group.Following(was.Group, is.Group), made.Everyone.Following(was.Everyone, is.Everyone), made.Next.Following(was.Next, is.Next)
	item.Name, item.Description = latest(before.Name, item.Name, newer.Name), latest(before.Description, item.Description, newer.Description)
	return item
}

func latest(before, inInventory, inWorld string) string {
	if inInventory != before {
		return inInventory
	}
	return inWorld
}

// grants is the start of a label.
func grants(p permission.Set) string { return fmt.Sprintf("%x %x %x ", p.Group, p.Everyone, p.Next) }

// noteWorn records that an object is worn, with the digest and the item that it last agreed with.
func (t *trade) noteWorn(o *prim.Object, packed string, item inventory.Item) error {
	_, err := t.tx.ExecContext(t.ctx, `INSERT INTO attachments (item_id, owner_id, data, packed, label) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (item_id) DO UPDATE SET data = excluded.data, packed = excluded.packed, label = excluded.label`,
		o.Attachment.Item, o.Owner(), o.Marshal(), packed, label(item))
	return err
}

func (t *trade) forgetWorn(owner, itemID uuid.UUID) error {
	_, err := t.tx.ExecContext(t.ctx, `DELETE FROM attachments WHERE item_id = $1 AND owner_id = $2`, itemID, owner)
	return err
}

// TakeOffStored returns an attachment to its item, if it is one, while its wearer is on another grid.
func TakeOffStored(ctx context.Context, tx store.Tx, owner, itemID uuid.UUID) error {
	o, err := scanObject(tx.QueryRowContext(ctx, `SELECT data FROM attachments WHERE item_id = $1 AND owner_id = $2`, itemID, owner))
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	t := &trade{ctx: ctx, tx: tx}
	return errors.Join(t.repack(o, false), t.forgetWorn(owner, itemID))
}

// RepackWorn brings the items of all that someone wears up to date.
func RepackWorn(ctx context.Context, tx store.Tx, owner uuid.UUID) error {
	worn, err := store.All(ctx, tx, scanObject, `SELECT data FROM attachments WHERE owner_id = $1`, owner)
	for _, o := range worn {
		if err == nil {
			err = (&trade{ctx: ctx, tx: tx}).repack(o, false)
		}
	}
	return err
}

// storeWorn does nothing for an attachment that has no row, such as a visitor's.
func (t *trade) storeWorn(edit region.WornEdit) error {
	o := edit.Object
	if edit.Aspects&(region.PrimContents|region.PrimProperties) != 0 {
		// A copy of the item must not hold what has left the object, nor allow what it now forbids.
		// The rest can wait, and scripts change it often.
		if err := t.repack(o, edit.Aspects&region.PrimContents == 0); err != nil {
			return err
		}
	}
	_, err := t.tx.ExecContext(t.ctx, `UPDATE attachments SET data = $3 WHERE item_id = $1 AND owner_id = $2`, o.Attachment.Item, o.Owner(), o.Marshal())
	return err
}

// repack brings the item of a worn object up to date, if the object has changed, or only if its
// permissions have.
func (t *trade) repack(o *prim.Object, onlyForGrants bool) error {
	var packed, labelled string
	err := t.tx.QueryRowContext(t.ctx, `SELECT packed, label FROM attachments WHERE item_id = $1 AND owner_id = $2`, o.Attachment.Item, o.Owner()).Scan(&packed, &labelled)
	if errors.Is(err, sql.ErrNoRows) || onlyForGrants && strings.HasPrefix(labelled, grants(o.Whole().Fold())) {
		return nil
	}
	now := digest(o)
	if err != nil || packed == now {
		return err
	}
	was, err := t.inventory(o.Owner()).Item(t.ctx, o.Attachment.Item)
	if err != nil {
		return err
	}
	item, err := t.pack(o)
	if err != nil {
		return err
	}
	item.ID, item.FolderID, item.Created = was.ID, was.FolderID, was.Created
	if err := t.noteWorn(o, now, item); err != nil {
		return err
	}
	if label(was) != labelled {
		item = item.Edited(withEdits(was, labelled, item))
	}
	item, err = t.inventory(o.Owner()).SetItem(t.ctx, item)
	t.change.Added = append(t.change.Added, item)
	return err
}
