package account

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// ErrIDTaken says that an id already stands for someone of another grid than the one that claims it.
var ErrIDTaken = errors.New("that id belongs to someone else here")

// Names returns those of the ids that are known, residents and people of other grids alike.
func (s *Service) Names(ctx context.Context, ids []uuid.UUID) ([]agent.Identity, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (known []agent.Identity, err error) {
		for _, id := range ids {
			found, err := person(ctx, q, id)
			if err != nil {
				return nil, err
			}
			known = append(known, found...)
		}
		return known, nil
	})
}

// Person returns someone who is known, or ErrNotFound.
func Person(ctx context.Context, q store.Querier, id uuid.UUID) (agent.Identity, error) {
	known, err := person(ctx, q, id)
	if len(known) == 0 {
		return agent.Identity{}, cmp.Or(err, ErrNotFound)
	}
	return known[0], nil
}

// Remember records a visitor. An id stays with the grid that first came with it, since all that is
// owned here is owned by id: any other claim to it gets ErrIDTaken and changes nothing.
func (s *Service) Remember(ctx context.Context, visitor agent.Identity) error {
	known, err := store.Get(ctx, s.db, func(q store.Querier) (known bool, err error) {
		err = q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM foreigners
			WHERE id = $1 AND first_name = $2 AND last_name = $3 AND home_url = $4 AND visited)`,
			visitor.ID, visitor.First, visitor.Last, visitor.HomeURL).Scan(&known)
		return known, err
	})
	if known || err != nil { // which spares most arrivals a commit
		return err
	}
	return s.db.Write(ctx, func(tx store.Tx) error {
		if err := refuseReserved(ctx, tx, visitor); err != nil {
			return err
		}
		added, err := addForeigner(ctx, tx, visitor, true,
			`UPDATE SET first_name = $2, last_name = $3, home_url = $4, visited = TRUE WHERE foreigners.home_url = $4 OR NOT foreigners.visited`)
		if err == nil && !added {
			return ErrIDTaken
		}
		return err
	})
}

// Credit records the name that a creation gives for its maker on another grid, unless the id is
// known. Anyone can write such a name, so it keeps no visitor out.
func Credit(ctx context.Context, tx store.Tx, maker agent.Identity) error {
	_, err := addForeigner(ctx, tx, maker, false, `NOTHING`)
	return err
}

func addForeigner(ctx context.Context, tx store.Tx, who agent.Identity, visited bool, onConflict string) (bool, error) {
	rows, err := tx.Change(ctx, `INSERT INTO foreigners (id, first_name, last_name, home_url, visited)
		SELECT CAST($1 AS TEXT), CAST($2 AS TEXT), CAST($3 AS TEXT), CAST($4 AS TEXT), CAST($5 AS BOOLEAN)
		WHERE $4 <> '' AND NOT EXISTS (SELECT 1 FROM accounts WHERE id = $1) ON CONFLICT (id) DO `+onConflict,
		who.ID, who.First, who.Last, who.HomeURL, visited)
	return rows > 0, err
}

func person(ctx context.Context, q store.Querier, id uuid.UUID) ([]agent.Identity, error) {
	return store.All(ctx, q, func(row store.Row) (who agent.Identity, err error) {
		err = row.Scan(&who.ID, &who.First, &who.Last, &who.HomeURL, &who.Admin)
		return who, err
	}, `SELECT id, first_name, last_name, '', admin FROM accounts WHERE id = $1
		UNION ALL SELECT id, first_name, last_name, home_url, FALSE FROM foreigners WHERE id = $1`, id)
}
