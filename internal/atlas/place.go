package atlas

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/skerry-grid/skerry/internal/store"
)

// A grid starts at a random cell, because a viewer cannot travel between two regions that have the
// same one. This band is within 4,096 cells, the longest jump that older viewers draw, of the
// usual OpenSimulator positions from 1000 to 8000.
const firstCellLow, firstCellSpan = 4100, 900

func (r Region) onMap() bool {
	last := MaxCell - r.Cells() + 1
	return r.X <= last && r.Y >= MinRow && r.Y <= last
}

func checkPlace(ctx context.Context, q store.Querier, r Region) error {
	if !r.onMap() {
		return fmt.Errorf("%d,%d is off the map: a region lies within x 0 to %d and y %d to %d", r.X, r.Y, MaxCell, MinRow, MaxCell)
	}
	others, err := within(ctx, q, r.Cell, Cell{r.X + r.Cells() - 1, r.Y + r.Cells() - 1})
	if len(others) > 0 {
		return fmt.Errorf("a region of %d m at %d,%d would overlap %q at %d,%d", r.Size, r.X, r.Y, others[0].Name, others[0].X, others[0].Y)
	}
	return err
}

// freePlace finds where r shares a side with another region, as near to the oldest as it can. It
// keeps off the regions of the shared map, and goes beyond them if they leave no other way.
func freePlace(ctx context.Context, q store.Querier, r Region) (Cell, error) {
	regions, err := query(ctx, q, "ORDER BY serial")
	if err != nil || len(regions) == 0 {
		return Cell{firstCellLow + rand.Uint32N(firstCellSpan), firstCellLow + rand.Uint32N(firstCellSpan)}, err
	}
	taken := map[Cell]bool{}
	for _, other := range regions {
		for cell := range other.covered {
			taken[cell] = true
		}
	}
	// Other grids' regions may be vast, so their cells are not listed.
	foreign, err := store.All(ctx, q, func(row store.Row) (f Region, err error) {
		err = row.Scan(&f.X, &f.Y, &f.Size)
		return f, err
	}, "SELECT x, y, size FROM solipsis_places ORDER BY ABS(x - $1) + ABS(y - $2), serial", regions[0].X, regions[0].Y)
	if err != nil {
		return Cell{}, err
	}
	for _, other := range append(regions, foreign...) {
		east, north := Cell{other.X + other.Cells(), other.Y}, Cell{other.X, other.Y + other.Cells()}
		west, south := Cell{other.X - r.Cells(), other.Y}, Cell{other.X, other.Y - r.Cells()}
		for _, r.Cell = range []Cell{east, north, west, south} {
			if r.onMap() && !r.coversAny(taken) && !slices.ContainsFunc(foreign, r.overlaps) {
				return r.Cell, nil
			}
		}
	}
	return Cell{}, errors.New("there is no free place beside the other regions")
}

func (r Region) overlaps(other Region) bool {
	return r.X < other.X+other.Cells() && other.X < r.X+r.Cells() && r.Y < other.Y+other.Cells() && other.Y < r.Y+r.Cells()
}

func (r Region) covered(yield func(Cell) bool) {
	for i := range r.Cells() * r.Cells() {
		if !yield(Cell{r.X + i%r.Cells(), r.Y + i/r.Cells()}) {
			return
		}
	}
}

func (r Region) coversAny(cells map[Cell]bool) bool {
	for cell := range r.covered {
		if cells[cell] {
			return true
		}
	}
	return false
}
