package estate

import (
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/edition"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
)

func revisionOf(ctx context.Context, q store.Querier, info atlas.Region) (int64, error) {
	return scanOr[int64](0, q.QueryRowContext(ctx, `SELECT revision FROM estates WHERE region_id = $1`, info.ID))
}

// ReadLand is Store.Land inside a transaction.
func ReadLand(ctx context.Context, q store.Querier, info atlas.Region) (*land.Land, error) {
	fresh := land.New(info)
	var revision int64
	var settings, plots []byte
	err := q.QueryRowContext(ctx, `SELECT revision, settings, plots FROM estates WHERE region_id = $1`, info.ID).
		Scan(&revision, &settings, &plots)
	if errors.Is(err, sql.ErrNoRows) {
		return fresh, nil
	} else if err != nil {
		return nil, err
	}
	parcels, err := store.All(ctx, q, scanParcel, `SELECT number, settings FROM parcels WHERE region_id = $1`, info.ID)
	if err = errors.Join(err, json.Unmarshal(settings, &fresh.Estate)); err != nil {
		return nil, fmt.Errorf("read the land of %s: %w", info.Name, err)
	}
	stored, whole := land.Restore(info, fresh.Estate, parcels, unpackPlots(plots))
	if !whole {
		return nil, fmt.Errorf("the stored parcels of %s do not cover it", info.Name)
	}
	stored.Revision = revision
	return stored, nil
}

func scanParcel(row store.Row) (*land.Parcel, error) {
	var p land.Parcel
	var settings []byte
	if err := row.Scan(&p.ID, &settings); err != nil {
		return nil, err
	}
	return &p, json.Unmarshal(settings, &p)
}

// writeLand stores what differs between two revisions, if the first is what is stored.
func writeLand(ctx context.Context, tx store.Tx, from, next *land.Land) error {
	if revision, err := revisionOf(ctx, tx, from.Region); err != nil {
		return err
	} else if revision != from.Revision {
		return errOvertaken
	}
	settings, err := json.Marshal(next.Estate)
	if err != nil {
		return err
	}
	id := next.Region.ID
	if _, err := tx.ExecContext(ctx, `
		INSERT INTO estates (region_id, revision, maturity, settings, plots) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (region_id) DO UPDATE SET revision = $2, maturity = $3, settings = $4, plots = $5`,
		id, next.Revision, next.Estate.Maturity, string(settings), packPlots(next.Plots())); err != nil {
		return err
	}
	if err := writeParcels(ctx, tx, from, next); err != nil {
		return err
	}
	if from.Estate.Ground() != next.Estate.Ground() {
		if err := edition.Raise(ctx, tx, id, edition.Looks); err != nil {
			return err
		}
	}
	return edition.Raise(ctx, tx, id, edition.Land)
}

func writeParcels(ctx context.Context, tx store.Tx, from, next *land.Land) error {
	id := next.Region.ID
	for p := range from.Parcels() {
		if next.Parcel(p.ID) != nil {
			continue
		}
		for _, table := range []string{"parcels", "parcel_traffic", "parcel_listings"} {
			if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE region_id = $1 AND number = $2`, id, p.ID); err != nil {
				return err
			}
		}
	}
	opened := next.Estate.Flags&^from.Estate.Flags&land.Public != 0
	for p := range next.Parcels() {
		if from.Revision > 0 && from.Parcel(p.ID) == p && !opened {
			continue
		}
		settings, err := json.Marshal(p)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO parcels (region_id, number, settings) VALUES ($1, $2, $3)
			ON CONFLICT (region_id, number) DO UPDATE SET settings = $3`, id, p.ID, string(settings)); err != nil {
			return err
		}
		if err := writeListing(ctx, tx, next, p); err != nil {
			return err
		}
	}
	return unlistIfPrivate(ctx, tx, next)
}

func packPlots(plots []uint16) (packed []byte) {
	for len(plots) > 0 {
		run := 1
		for run < len(plots) && plots[run] == plots[0] {
			run++
		}
		packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(run)), uint64(plots[0]))
		plots = plots[run:]
	}
	return packed
}

// unpackPlots gives too few plots if the bytes are damaged.
func unpackPlots(packed []byte) (plots []uint16) {
	const maxPlots = atlas.MaxSize / land.PlotSize * atlas.MaxSize / land.PlotSize
	for len(packed) > 0 {
		run, n := binary.Uvarint(packed)
		id, m := binary.Uvarint(packed[max(n, 0):])
		if n <= 0 || m <= 0 || run > uint64(maxPlots-len(plots)) {
			return []uint16{}
		}
		plots, packed = append(plots, slices.Repeat([]uint16{uint16(id)}, int(run))...), packed[n+m:]
	}
	return plots
}
