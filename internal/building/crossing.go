package building

import (
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// SendOff takes an object that waits at a border out of its region, and stores it with the
// neighbour in the same commit. The neighbour is then to receive the convoy.
func (s *Service) SendOff(ctx context.Context, from *region.Region, o *prim.Object, planned region.Plan, to atlas.Region) (convoy region.Convoy, err error) {
	leave := func(tx *region.Tx) (err error) {
		convoy, err = tx.SendOff(o, to, planned)
		return err
	}
	if planned.Temporary {
		err = from.Call(ctx, leave)
		return convoy, err
	}
	err = s.trade(ctx, from, func(t *trade) error {
		if err := t.inWorld(func(tx *region.Tx) (func(*region.Tx), error) { return putBack(o), leave(tx) }); err != nil {
			return err
		}
		_, err := t.tx.ExecContext(ctx, `INSERT INTO objects (region_id, id, data) VALUES ($1, $2, $3)`, to.ID, convoy.Object.ID(), convoy.Object.Marshal())
		return err
	})
	return convoy, err
}

// ReceiveStray has a region take in an object that SendOff stored with it, unless it has done so.
func (s *Service) ReceiveStray(ctx context.Context, r *region.Region, id uuid.UUID) error {
	here, err := region.Ask(ctx, r, func(tx *region.Tx) (bool, error) { return tx.Prim(id) != nil, nil })
	if err != nil || here {
		return err
	}
	// After the save, one that came and has gone is no longer stored.
	return r.SaveThen(ctx, func(ctx context.Context) error {
		data, err := store.GetOne[[]byte](ctx, s.db, `SELECT data FROM objects WHERE region_id = $1 AND id = $2`, r.Info().ID, id)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		o, err := prim.Unmarshal(data)
		if err == nil {
			r.Try(ctx, func(tx *region.Tx) { tx.Receive(region.Convoy{Object: o}) })
		}
		return err
	})
}
