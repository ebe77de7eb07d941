package building

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/edition"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const errCleared = agent.Refusal("This region's objects are being replaced, or it has been removed.")

// Deliver stores objects in a region, which shows them within seconds if it is running. With
// replace they take the place of all that it holds. Fill gives add each object's id and stored form.
func Deliver(ctx context.Context, tx store.Tx, regionID uuid.UUID, replace bool, fill func(add func(uuid.UUID, []byte) error) error) error {
	raised := []edition.Subject{edition.Objects, edition.Looks}
	if replace {
		raised = append(raised, edition.Clearing)
		if _, err := tx.ExecContext(ctx, `DELETE FROM objects WHERE region_id = $1`, regionID); err != nil {
			return err
		}
	}
	for _, subject := range raised {
		if err := edition.Raise(ctx, tx, regionID, subject); err != nil {
			return err
		}
	}
	delivery, err := edition.Of(ctx, tx, regionID, edition.Objects)
	if err != nil {
		return err
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO objects (region_id, id, data, delivery) VALUES ($1, $2, $3, $4)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	return fill(func(id uuid.UUID, data []byte) error {
		_, err := insert.ExecContext(ctx, regionID, id, data, delivery)
		return err
	})
}

// deliveries reads all of a region's objects at first and after a clearing, and otherwise those
// that were delivered since it last read.
func deliveries(regionID uuid.UUID) edition.Reader {
	var next, cleared int64 // a region's saves take turns, and each waits for what it enacts
	return func(ctx context.Context, q store.Querier) (func(*region.Tx), error) {
		latest, err := edition.Of(ctx, q, regionID, edition.Objects)
		if err != nil {
			return nil, err
		}
		clearing, err := edition.Of(ctx, q, regionID, edition.Clearing)
		if err != nil {
			return nil, err
		}
		since := next
		if clearing != cleared {
			since = 0
		}
		var objects []*prim.Object
		err = eachSince(ctx, q, regionID, since, func(o *prim.Object) { objects = append(objects, o) })
		return func(tx *region.Tx) {
			next, cleared = latest+1, clearing
			tx.ClearObjects(clearing)
			for _, o := range objects {
				tx.AddObject(o, region.Loaded)
			}
		}, err
	}
}

// refuseCleared fails for edits to objects that a delivery has replaced, or whose region a command has removed.
func (t *trade) refuseCleared(edits region.ObjectEdits) error {
	if len(edits.Gone)+len(edits.Changed) == 0 {
		return nil
	}
	clearing, err := edition.Of(t.ctx, t.tx, t.region.Info().ID, edition.Clearing)
	if err != nil {
		return err
	}
	exists, err := store.One[bool](t.tx.QueryRowContext(t.ctx, `SELECT EXISTS (SELECT 1 FROM regions WHERE id = $1)`, t.region.Info().ID))
	if err == nil && (!exists || clearing != edits.Clearing) {
		return errCleared
	}
	return err
}
