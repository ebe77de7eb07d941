package cluster

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

const holding = "WHERE id = (SELECT machine_id FROM leases WHERE region_id = $1)"

// Claim takes a region's lease if nobody has it, and returns the machine that has it now.
func (c *Cluster) Claim(ctx context.Context, region uuid.UUID) (holder Machine, err error) {
	holder = c.Self
	if c.Alone() {
		return holder, nil
	}
	err = c.db.Write(ctx, func(tx store.Tx) error {
		holders, err := machines(ctx, tx, holding, region)
		if err != nil {
			return err
		}
		if len(holders) > 0 {
			holder = holders[0]
			return nil
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO leases (region_id, machine_id) VALUES ($1, $2)", region, c.Self.ID)
		return err
	})
	return holder, err
}

// Release gives up the lease of a region that has been saved and has stopped.
func (c *Cluster) Release(ctx context.Context, region uuid.UUID) error {
	if c.Alone() {
		return nil
	}
	return c.db.Exec(ctx, "DELETE FROM leases WHERE region_id = $1 AND machine_id = $2", region, c.Self.ID)
}

// Holder returns the machine that has a region's lease, or this one if none has.
func (c *Cluster) Holder(ctx context.Context, region uuid.UUID) (Machine, error) {
	return c.placeAmong(ctx, region, "WHERE id = $1", c.Self.ID)
}

// Place returns the machine that runs a region. For one with no lease it is the machine with the
// fewest regions, and this one among equals.
func (c *Cluster) Place(ctx context.Context, region uuid.UUID) (Machine, error) {
	// One that has missed a few beats may be dead, and is given nothing new.
	return c.placeAmong(ctx, region, `WHERE alive_until > `+now+` + $2
		ORDER BY (SELECT count(*) FROM leases WHERE machine_id = id), id <> $1 LIMIT 1`,
		c.Self.ID, (lifeSpan - 3*BeatInterval).Milliseconds())
}

// PlaceAlike is Place with the same answer on every machine, and from one moment to the next. Other
// grids ask where a region is before they send anyone to it.
func (c *Cluster) PlaceAlike(ctx context.Context, region uuid.UUID) (Machine, error) {
	return c.placeAmong(ctx, region, "WHERE alive_until > "+now+" ORDER BY id")
}

// placeAmong returns a region's holder, or else the candidate that the region's id picks.
func (c *Cluster) placeAmong(ctx context.Context, region uuid.UUID, candidates string, args ...any) (Machine, error) {
	if c.Alone() {
		return c.Self, nil
	}
	return store.Get(ctx, c.db, func(q store.Querier) (Machine, error) {
		found, err := machines(ctx, q, holding, region)
		if err == nil && len(found) == 0 {
			found, err = machines(ctx, q, candidates, args...)
		}
		if len(found) == 0 {
			return c.Self, err
		}
		return found[region.ID()%uint32(len(found))], err
	})
}
