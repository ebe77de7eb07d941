package sharedmap

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/store"
)

const maxEntities = 256 // published regions and stand-ins together

// A Store holds the operator's choices and what the server has learned. Commands and a running
// server talk through it.
type Store struct{ DB *store.DB }

// Publish puts regions of this grid on the shared map: all of them, or none.
func (s Store) Publish(ctx context.Context, regions ...uuid.UUID) error {
	return s.DB.Write(ctx, func(tx store.Tx) error {
		for _, id := range regions {
			if _, err := tx.ExecContext(ctx, "INSERT INTO solipsis_published (region_id, since) VALUES ($1, $2) ON CONFLICT DO NOTHING",
				id, time.Now().Unix()); err != nil {
				return err
			}
		}
		return checkRoom(ctx, tx)
	})
}

// StandIn keeps another grid's region on the shared map, in place of an older claim to it.
func (s Store) StandIn(ctx context.Context, c Claim) error {
	return s.DB.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO solipsis_stand_ins (gatekeeper, name_key, name, x, y, size) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (gatekeeper, name_key) DO UPDATE SET name = $3, x = $4, y = $5, size = $6`,
			c.Gatekeeper, store.NameKey(c.Name), c.Name, c.X, c.Y, c.Size); err != nil {
			return err
		}
		return checkRoom(ctx, tx)
	})
}

func checkRoom(ctx context.Context, q store.Querier) error {
	var count int
	err := q.QueryRowContext(ctx, "SELECT (SELECT COUNT(*) FROM solipsis_published) + (SELECT COUNT(*) FROM solipsis_stand_ins)").Scan(&count)
	if count > maxEntities {
		return fmt.Errorf("a grid can put at most %d regions on the shared map, and this would make %d", maxEntities, count)
	}
	return err
}

// Unpublish takes a region of this grid off the shared map.
func (s Store) Unpublish(ctx context.Context, region uuid.UUID) error {
	return s.withdraw(ctx, "DELETE FROM solipsis_published WHERE region_id = $1", region)
}

// StandDown ends a stand-in.
func (s Store) StandDown(ctx context.Context, region hypergrid.Address) error {
	return s.withdraw(ctx, "DELETE FROM solipsis_stand_ins WHERE gatekeeper = $1 AND name_key = $2", region.Grid, store.NameKey(region.Region))
}

func (s Store) withdraw(ctx context.Context, statement string, args ...any) error {
	return s.DB.Write(ctx, func(tx store.Tx) error {
		count, err := tx.Change(ctx, statement, args...)
		if err == nil && count == 0 {
			return errors.New("this grid has not put that region on the shared map")
		}
		return err
	})
}

// Leave withdraws every region and forgets every peer and place.
func (s Store) Leave(ctx context.Context) error {
	return s.DB.Write(ctx, func(tx store.Tx) error {
		for _, table := range []string{"solipsis_published", "solipsis_stand_ins", "solipsis_peers", "solipsis_places"} {
			if _, err := tx.ExecContext(ctx, "DELETE FROM "+table); err != nil {
				return err
			}
		}
		return nil
	})
}

// A Publication is a region of this grid that is on the shared map.
type Publication struct {
	Claim
	Since int64 // Unix seconds
}

// Choices are what the operator has put on the shared map. The publications have no gatekeeper.
type Choices struct {
	Published []Publication
	StandIns  []Claim
}

// IsEmpty reports whether the grid takes no part.
func (c Choices) IsEmpty() bool { return len(c.Published)+len(c.StandIns) == 0 }

// Choices returns what the operator has put on the shared map.
func (s Store) Choices(ctx context.Context) (c Choices, err error) {
	err = s.DB.Read(ctx, func(q store.Querier) (err error) {
		c.Published, err = store.All(ctx, q, func(row store.Row) (p Publication, err error) {
			err = row.Scan(&p.Name, &p.X, &p.Y, &p.Size, &p.Since)
			return p, err
		}, "SELECT name, x, y, size, since FROM solipsis_published JOIN regions ON id = region_id ORDER BY name_key")
		if err != nil {
			return err
		}
		c.StandIns, err = store.All(ctx, q, scanClaim, "SELECT gatekeeper, name, x, y, size FROM solipsis_stand_ins ORDER BY gatekeeper, name_key")
		return err
	})
	return c, err
}

func scanClaim(row store.Row) (c Claim, err error) {
	err = row.Scan(&c.Gatekeeper, &c.Name, &c.X, &c.Y, &c.Size)
	return c, err
}
