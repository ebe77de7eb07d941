package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// BeatInterval is how often a machine must call Beat.
	BeatInterval = time.Second
	// lifeSpan is how long a machine counts as alive after a beat.
	lifeSpan = 8 * time.Second

	// now is the database's clock in milliseconds, so that machines need not agree on the time.
	now = "(extract(epoch FROM clock_timestamp()) * 1000)::BIGINT"
)

// ErrExpelled means that the others have taken this machine for dead, and have its regions.
var ErrExpelled = errors.New("this machine was out of touch with the database for too long, and others have taken its regions")

// Beat keeps this machine alive, unless it returns ErrExpelled.
func (c *Cluster) Beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lifeSpan/2)
	defer cancel()
	// After a lapse, or a jump of the database's clock either way, a machine is steady again
	// once it has beaten for a whole life span.
	changed, err := c.db.OutOfTurn(ctx, `UPDATE machines SET alive_until = `+now+` + $2,
		steady_from = CASE WHEN alive_until - `+now+` NOT BETWEEN $2 / 2 AND $2 THEN `+now+` + $2 ELSE steady_from END WHERE id = $1`,
		c.Self.ID, lifeSpan.Milliseconds())
	if err == nil && changed == 0 {
		return ErrExpelled
	}
	return err
}

func (c *Cluster) fence(ctx context.Context, q store.Querier) error {
	self, err := machines(ctx, q, "WHERE id = $1", c.Self.ID)
	if err == nil && len(self) == 0 {
		return ErrExpelled
	}
	return err
}

// Bury expels the machines that have stopped beating, and returns the regions that they ran. In the
// same commit, vacate forgets whoever was in each. Only a steady machine judges, since after an
// outage of the database all the others look dead.
func (c *Cluster) Bury(ctx context.Context, vacate func(context.Context, store.Tx, uuid.UUID) error) (orphans []uuid.UUID, err error) {
	// A life that ends more than a span from now was last renewed before the clock was set back.
	alive := fmt.Sprint("alive_until - ", now, " BETWEEN 0 AND ", lifeSpan.Milliseconds())
	dead := `WHERE id <> $1 AND (alive_until = 0 OR NOT (` + alive + `) AND EXISTS (
		SELECT 1 FROM machines WHERE id = $1 AND steady_from < ` + now + ` AND ` + alive + `))`
	suspects, err := store.Get(ctx, c.db, func(q store.Querier) ([]Machine, error) { return machines(ctx, q, dead, c.Self.ID) })
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	err = c.db.Write(ctx, func(tx store.Tx) error {
		buried, err := machines(ctx, tx, dead+" FOR UPDATE", c.Self.ID)
		if err != nil {
			return err
		}
		for _, m := range buried {
			regions, err := expel(ctx, tx, m)
			if err != nil {
				return err
			}
			slog.Warn("a machine has died, and its regions start again", "address", m.Address, "regions", len(regions))
			orphans = append(orphans, regions...)
		}
		for _, region := range orphans {
			if err := vacate(ctx, tx, region); err != nil {
				return err
			}
		}
		return nil
	})
	return orphans, err
}

func expel(ctx context.Context, tx store.Tx, m Machine) (regions []uuid.UUID, err error) {
	if regions, err = store.All(ctx, tx, store.One[uuid.UUID], "SELECT region_id FROM leases WHERE machine_id = $1", m.ID); err == nil {
		_, err = tx.ExecContext(ctx, "DELETE FROM machines WHERE id = $1", m.ID)
	}
	return regions, err
}
