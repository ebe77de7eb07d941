package estate

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
)

// writeListing stores what searches need of a parcel.
func writeListing(ctx context.Context, tx store.Tx, l *land.Land, p *land.Parcel) error {
	at := l.Heart(p)
	_, err := tx.ExecContext(ctx, `
		INSERT INTO parcel_listings (region_id, number, owner_id, name, text_key, area, category, in_search, on_sale, x, y, z)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT (region_id, number) DO UPDATE SET
		owner_id = $3, name = $4, text_key = $5, area = $6, category = $7, in_search = $8, on_sale = $9, x = $10, y = $11, z = $12`,
		l.Region.ID, p.ID, p.Owner, p.Name, store.NameKey(p.Name+" "+p.Description), p.Area, p.Category,
		p.Flags&land.InSearch != 0, p.ForSaleTo(uuid.Nil), at[0], at[1], at[2])
	return err
}

// unlistIfPrivate keeps a private estate's parcels out of searches, until their listings are written again.
func unlistIfPrivate(ctx context.Context, tx store.Tx, l *land.Land) error {
	if l.Estate.Flags&land.Public != 0 {
		return nil
	}
	_, err := tx.ExecContext(ctx, `
		UPDATE parcel_listings SET in_search = FALSE, on_sale = FALSE WHERE region_id = $1 AND (in_search OR on_sale)`, l.Region.ID)
	return err
}
