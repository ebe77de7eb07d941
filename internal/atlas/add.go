package atlas

import (
	"cmp"
	"context"
	"fmt"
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
