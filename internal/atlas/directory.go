package atlas

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// ErrNotFound says that the grid has no such region.
var ErrNotFound = errors.New("no such region")

// A Directory is the stored list of a grid's regions. It caches nothing, so it sees at once what
// another process adds.
type Directory struct{ db *store.DB }

// NewDirectory returns the directory kept in db.
func NewDirectory(db *store.DB) *Directory { return &Directory{db} }

// List returns every region, by name.
func (d *Directory) List(ctx context.Context) ([]Region, error) {
	return d.all(ctx, "ORDER BY name_key")
}

// ByID finds a region by its id.
func (d *Directory) ByID(ctx context.Context, id uuid.UUID) (Region, error) {
	return first(d.all(ctx, "WHERE id = $1", id))
}

// ByName finds a region by its name, whatever the letter case and spacing.
func (d *Directory) ByName(ctx context.Context, name string) (Region, error) {
	return first(d.all(ctx, "WHERE name_key = $1", NameKey(name)))
}

// At finds the region that covers a cell.
func (d *Directory) At(ctx context.Context, cell Cell) (Region, error) {
	return first(d.Within(ctx, cell, cell))
}

// Default returns the oldest region, where people go when they name no other.
func (d *Directory) Default(ctx context.Context) (Region, error) {
	return first(d.all(ctx, oldest))
}

// Within returns the regions that cover any cell from low to high, both included.
func (d *Directory) Within(ctx context.Context, low, high Cell) ([]Region, error) {
	return store.Get(ctx, d.db, func(q store.Querier) ([]Region, error) { return within(ctx, q, low, high) })
}

// Neighbours returns the regions that touch one, along a side or at a corner.
func (d *Directory) Neighbours(ctx context.Context, of Region) ([]Region, error) {
	low := Cell{max(of.X, 1) - 1, max(of.Y, 1) - 1}
	high := Cell{of.X + of.Cells(), of.Y + of.Cells()}
	return d.all(ctx, covering+" AND id <> $5", low.X, low.Y, high.X, high.Y, of.ID)
}

const (
	oldest = "ORDER BY serial LIMIT 1"
	// No region is over 16 cells wide, which lets the index bound the search on both sides.
	covering = "WHERE x BETWEEN $1 - 15 AND $3 AND y BETWEEN $2 - 15 AND $4 AND x + size / 256 > $1 AND y + size / 256 > $2"
)

func within(ctx context.Context, q store.Querier, low, high Cell) ([]Region, error) {
	return query(ctx, q, covering, low.X, low.Y, high.X, high.Y)
}

func (d *Directory) all(ctx context.Context, clause string, args ...any) ([]Region, error) {
	return store.Get(ctx, d.db, func(q store.Querier) ([]Region, error) { return query(ctx, q, clause, args...) })
}

func query(ctx context.Context, q store.Querier, clause string, args ...any) ([]Region, error) {
	return store.All(ctx, q, func(row store.Row) (r Region, err error) {
		err = row.Scan(&r.ID, &r.Name, &r.X, &r.Y, &r.Size, &r.Owner)
		return r, err
	}, "SELECT id, name, x, y, size, owner_id FROM regions "+clause, args...)
}

func first(regions []Region, err error) (Region, error) {
	if err != nil {
		return Region{}, err
	}
	if len(regions) == 0 {
		return Region{}, ErrNotFound
	}
	return regions[0], nil
}
