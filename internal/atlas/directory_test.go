package atlas_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify/property"
)

func add(t *testing.T, d *atlas.Directory, name string, x, y, size uint32) atlas.Region {
	t.Helper()
	region, err := d.Add(t.Context(), atlas.Region{Name: name, Cell: atlas.Cell{X: x, Y: y}, Size: size})
	if err != nil {
		t.Fatal(err)
	}
	return region
}

func TestLookUps(t *testing.T) {
	d, ctx := atlas.NewDirectory(storetest.Open(t)), t.Context()
	if _, err := d.Default(ctx); !errors.Is(err, atlas.ErrNotFound) {
		t.Fatal(err)
	}
	big := add(t, d, " Zürich  Straße", 1000, 1000, 4096)
	corner, far := add(t, d, "Corner", 1016, 1016, 0), add(t, d, "Far", 1017, 1000, 0)
	for name, find := range map[string]func() (atlas.Region, error){
		"id":      func() (atlas.Region, error) { return d.ByID(ctx, big.ID) },
		"name":    func() (atlas.Region, error) { return d.ByName(ctx, "ZU\u0308RICH STRASSE ") },
		"cell":    func() (atlas.Region, error) { return d.At(ctx, atlas.Cell{X: 1015, Y: 1015}) },
		"default": func() (atlas.Region, error) { return d.Default(ctx) },
	} {
		if got, err := find(); got != big {
			t.Errorf("by %s: %v, %v", name, got, err)
		}
	}
	for of, want := range map[atlas.Region][]atlas.Region{big: {corner}, corner: {big}, far: nil} {
		if got, err := d.Neighbours(ctx, of); !slices.Equal(got, want) || err != nil {
			t.Errorf("beside %s: %v, %v", of.Name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	d := atlas.NewDirectory(storetest.Open(t))
	add(t, d, "Home", 1000, 1000, 512)
	for want, region := range map[string]atlas.Region{
		`called "Home"`:  {Name: "hOME"},
		`overlap "Home"`: {Name: "A", Cell: atlas.Cell{X: 999, Y: 1001}, Size: 512},
		"not 300":        {Name: "A", Size: 300},
		"not 4352":       {Name: "A", Size: 4352},
		"5,5 is off":     {Name: "A", Cell: atlas.Cell{X: 5, Y: 5}},
		"65535,99 is":    {Name: "A", Cell: atlas.Cell{X: 65535, Y: 99}, Size: 512},
		`"a:b" cannot`:   {Name: "a:b"},
		`"" cannot`:      {Name: " "},
	} {
		if _, err := d.Add(t.Context(), region); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPlacedRegionsTouchAndNeverOverlap(t *testing.T) {
	db, ctx, undo := storetest.Open(t), t.Context(), errors.New("undo")
	gap := func(a, b atlas.Region) int {
		along := func(p, q uint32) int { return max(int(p)-int(q+b.Cells()), int(q)-int(p+a.Cells())) }
		return max(along(a.X, b.X), along(a.Y, b.Y))
	}
	property.Check(t, func(t *rapid.T) {
		_ = db.Write(ctx, func(tx store.Tx) error {
			var placed []atlas.Region
			for i, cells := range rapid.SliceOfN(rapid.Uint32Range(1, 16), 2, 8).Draw(t, "sizes") {
				region, err := atlas.AddTx(ctx, tx, atlas.Region{Name: fmt.Sprint(i), Size: cells * atlas.CellSize})
				nearest := 1 << 20
				for _, other := range placed {
					nearest = min(nearest, gap(region, other))
				}
				if err != nil || i > 0 && nearest != 0 {
					t.Fatalf("%v among %v: %v", region, placed, err)
				}
				placed = append(placed, region)
			}
			return undo
		})
	})
}
