package atlas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// MinRow is the southernmost row for a region. The rows below it hold stand-ins for the regions
	// of other grids, here as in OpenSimulator.
	MinRow = 32
	// MaxCell is the last row and column: map messages carry 16 bits of each.
	MaxCell = 65535

	maxNameBytes = 63

	// A grid starts at a random cell, because a viewer cannot travel between two regions that have the
	// same one. This band is within 4,096 cells, the longest jump that older viewers draw, of the
	// usual OpenSimulator positions from 1000 to 8000.
	firstCellLow, firstCellSpan = 4100, 900
)

// Add stores a new region and returns it complete. A zero ID is generated, a zero Size is one cell,
// and a zero Cell is the nearest free place to the oldest region.
func (d *Directory) Add(ctx context.Context, region Region) (Region, error) {
	return store.Put(ctx, d.db, func(tx store.Tx) (Region, error) { return AddTx(ctx, tx, region) })
}

// AddTx is Add within a transaction.
func AddTx(ctx context.Context, tx store.Tx, r Region) (_ Region, err error) {
	r.ID, r.Name, r.Size = cmp.Or(r.ID, uuid.New()), tidyName(r.Name), cmp.Or(r.Size, CellSize)
	if err := CheckSize(r.Size); err != nil {
		return Region{}, err
	}
	if err := checkName(ctx, tx, r.Name); err != nil {
		return Region{}, err
	}
	if r.Cell == (Cell{}) {
		r.Cell, err = freePlace(ctx, tx, r)
	} else {
		err = checkPlace(ctx, tx, r)
	}
	if err != nil {
		return Region{}, err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO regions (id, name, name_key, x, y, size, owner_id, serial)
		SELECT $1, $2, $3, $4, $5, $6, $7, COALESCE(MAX(serial), 0) + 1 FROM regions`,
		r.ID, r.Name, store.NameKey(r.Name), r.X, r.Y, r.Size, r.Owner)
	return r, err
}

// CheckSize refuses a side, in metres, that a region of this grid cannot have.
func CheckSize(size uint32) error {
	if size == 0 || size%CellSize != 0 || size > MaxSize {
		return fmt.Errorf("a region's size is a multiple of %d up to %d metres, not %d", CellSize, MaxSize, size)
	}
	return nil
}

func tidyName(name string) string { return strings.Join(strings.Fields(name), " ") }

// NameKey is the same for all ways to type a region's name, whatever the letter case and spacing.
func NameKey(typed string) string { return store.NameKey(tidyName(typed)) }

// Viewers and grids split addresses at these signs, so a name with one could not be typed.
const separators = `:/=&@|`

func notInName(r rune) bool {
	return !unicode.IsPrint(r) || r == utf8.RuneError || strings.ContainsRune(separators, r)
}

func checkName(ctx context.Context, q store.Querier, name string) error {
	if name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, notInName) {
		return fmt.Errorf("%q cannot name a region: use 1 to %d bytes of text without any of %s", name, maxNameBytes, separators)
	}
	taken, err := query(ctx, q, "WHERE name_key = $1", store.NameKey(name))
	if len(taken) > 0 {
		return fmt.Errorf("there is already a region called %q", taken[0].Name)
	}
	return err
}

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
