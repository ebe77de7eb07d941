// Package building stores the objects of regions, and moves things between the world and
// inventories. Each move is one commit, so a crash neither loses nor copies anything.
package building

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/edition"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// A Service is safe for concurrent use. Its methods wait for the disk and for the region, so they
// must not be called on a region's goroutine.
type Service struct {
	db     *store.DB
	assets *asset.Store
	tell   func(Change)
	// Copies limits the assets that people make without an upload: copies and materials.
	Copies upload.Allowance
	// Later runs work in the background, until the server stops. A grid with visitors sets it before a region opens.
	Later func(work func(context.Context))
}

// A Change is what one commit did to inventories.
type Change struct {
	Folders        []inventory.Folder
	Added, Removed []inventory.Item // an item that changed counts as added
	Returned       []Returned
}

// Returned describes an item that was added to someone's Lost And Found.
type Returned struct {
	Owner   uuid.UUID
	Name    string
	Objects int
	From    atlas.Region
}

// NewService returns a service that calls tell after each commit that changed an inventory. Tell
// must not block.
func NewService(db *store.DB, assets *asset.Store, tell func(Change)) *Service {
	return &Service{db: db, assets: assets, tell: tell}
}

// Open gives a region that does not run yet its objects, and has its saves store their changes.
func (s *Service) Open(ctx context.Context, r *region.Region) error {
	asked := borrowed{}
	r.Do(func(tx *region.Tx) { tx.Keep(func(tx *region.Tx) region.Write { return s.keep(tx, asked) }) })
	_, err := edition.Follow(ctx, s.db, r, edition.Objects, deliveries(r.Info().ID))
	return err
}

// Each reads a region's stored objects. A damaged one is logged and left in the database.
func (s *Service) Each(ctx context.Context, regionID uuid.UUID, use func(*prim.Object)) error {
	return s.db.Read(ctx, func(q store.Querier) error { return eachSince(ctx, q, regionID, 0, use) })
}

func eachSince(ctx context.Context, q store.Querier, regionID uuid.UUID, delivery int64, use func(*prim.Object)) error {
	var id, data sql.RawBytes
	return store.Each(ctx, q, func(row store.Row) error {
		if err := row.Scan(&id, &data); err != nil {
			return err
		}
		if o, err := prim.Unmarshal(data); err != nil {
			slog.Error("an object cannot be loaded", "region", regionID, "object", string(id), "error", err)
		} else {
			use(o)
		}
		return nil
	}, `SELECT id, data FROM objects WHERE region_id = $1 AND delivery >= $2`, regionID, delivery)
}

func (s *Service) keep(tx *region.Tx, asked borrowed) region.Write {
	edits, r := tx.TakeObjectEdits(), tx.Region()
	if edits.Empty() {
		return nil
	}
	if ids := asked.newIn(tx, edits.Changed); ids != nil {
		s.Later(func(ctx context.Context) { s.secure(ctx, ids) })
	}
	return func(ctx context.Context) error {
		return s.commit(ctx, r, func(t *trade) error {
			if err := t.store(edits); !errors.Is(err, errCleared) {
				return err
			}
			return t.store(region.ObjectEdits{Worn: edits.Worn})
		})
	}
}

func (t *trade) store(edits region.ObjectEdits) error {
	regionID := t.region.Info().ID
	if err := t.refuseCleared(edits); err != nil {
		return err
	}
	for _, id := range edits.Gone {
		if _, err := t.tx.ExecContext(t.ctx, `DELETE FROM objects WHERE region_id = $1 AND id = $2`, regionID, id); err != nil {
			return err
		}
	}
	for _, o := range edits.Changed {
		if _, err := t.tx.ExecContext(t.ctx, `INSERT INTO objects (region_id, id, data) VALUES ($1, $2, $3)
			ON CONFLICT (region_id, id) DO UPDATE SET data = excluded.data`, regionID, o.ID(), o.Marshal()); err != nil {
			return err
		}
	}
	for _, edit := range edits.Worn {
		if err := t.storeWorn(edit); err != nil {
			return fmt.Errorf("attachment %s: %w", edit.Object.Attachment.Item, err)
		}
	}
	if len(edits.Gone)+len(edits.Changed) == 0 {
		return nil
	}
	return edition.Raise(t.ctx, t.tx, regionID, edition.Looks)
}
