// Package estate stores each region's land and ground, and keeps a running region in step with
// what is stored.
package estate

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
)

// errOvertaken means that the stored land is newer than the one an edit began from.
var errOvertaken = errors.New("the land changed meanwhile")

// A Store holds the land and ground of every region. It is safe for concurrent use.
type Store struct{ db *store.DB }

// NewStore returns the store kept in db.
func NewStore(db *store.DB) *Store { return &Store{db} }

// Land returns a region's parcels and estate.
func (s *Store) Land(ctx context.Context, info atlas.Region) (*land.Land, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (*land.Land, error) { return ReadLand(ctx, q, info) })
}

// Edit changes a region's land and returns it once it is on disk. If from is out of date, change
// runs again on what is stored.
func (s *Store) Edit(ctx context.Context, from *land.Land, by agent.Identity, change func(land.Draft) error) (*land.Land, error) {
	for {
		next, err := from.Edit(by, time.Now(), change)
		if err != nil {
			return nil, err
		}
		err = s.db.Write(ctx, func(tx store.Tx) error { return writeLand(ctx, tx, from, next) })
		if err == nil {
			return next, nil
		} else if !errors.Is(err, errOvertaken) {
			return nil, err
		}
		if from, err = s.Land(ctx, from.Region); err != nil {
			return nil, err
		}
	}
}

// EditTx is Edit as part of a larger commit, with an administrator's rights.
func EditTx(ctx context.Context, tx store.Tx, info atlas.Region, change func(land.Draft) error) error {
	from, err := ReadLand(ctx, tx, info)
	if err != nil {
		return err
	}
	next, err := from.Edit(agent.Identity{Admin: true}, time.Now(), change)
	if err != nil {
		return err
	}
	return writeLand(ctx, tx, from, next)
}

// Maturity returns a region's rating without reading all its land.
func (s *Store) Maturity(ctx context.Context, info atlas.Region) (land.Maturity, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (land.Maturity, error) {
		return scanOr(land.General, q.QueryRowContext(ctx, `SELECT maturity FROM estates WHERE region_id = $1`, info.ID))
	})
}

// IsPrivate reports whether a region admits only those on its lists.
func (s *Store) IsPrivate(ctx context.Context, regionID uuid.UUID) (bool, error) {
	text, err := store.Get(ctx, s.db, func(q store.Querier) (string, error) {
		return scanOr("", q.QueryRowContext(ctx, `SELECT settings FROM estates WHERE region_id = $1`, regionID))
	})
	if text == "" {
		return false, err
	}
	var settings struct{ Flags land.RegionFlags }
	err = json.Unmarshal([]byte(text), &settings)
	return settings.Flags&land.Public == 0, err
}

// scanOr reads a row's one column, or gives absent if there is no row.
func scanOr[T any](absent T, row *sql.Row) (value T, err error) {
	if err = row.Scan(&value); errors.Is(err, sql.ErrNoRows) {
		return absent, nil
	}
	return value, err
}
