package limits

import (
	"errors"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/terrain"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

func box(owner uuid.UUID) *prim.Object {
	return prim.NewObject(owner, prim.Box, mgl32.Vec3{128, 128, 40})
}

// inRegion tries something as the owner of a fresh region, whose clock stands still.
func inRegion(size uint32, try func(tx *region.Tx, owner agent.Identity, n int) error) func(int) error {
	return func(n int) (err error) {
		owner := someone()
		info := atlas.Region{ID: uuid.New(), Name: "Home", Size: size, Owner: owner.ID}
		region.New(region.Config{Info: info, Terrain: terrain.Island(size, 1)}).Do(func(tx *region.Tx) { err = try(tx, owner, n) })
		return err
	}
}

func raising(west, width, depth int) terrain.Brush {
	return terrain.Brush{Action: terrain.Raise, West: float32(west), East: float32(west + width), North: float32(depth), Strength: 1}
}

func TestTheRangeOfTheGround(t *testing.T) {
	t.Parallel()
	load := func(height int) error {
		return only(heightmap.Map{Side: 16, Heights: terrain.Level(float32(height))[:]}.Patches(16))
	}
	hold(t, edge{"height", 4096, "ground lies from", load}, edge{"depth", 256, "ground lies from", func(n int) error { return load(-n) }})
}

func TestBuildingAndTerraforming(t *testing.T) {
	t.Parallel()
	hold(t,
		edge{"prims in a region", 100_000, region.ErrRegionFull.Error(), inRegion(256, func(tx *region.Tx, owner agent.Identity, n int) error {
			return errors.Join(tx.Rez(box(owner.ID)), tx.MayBuild(owner, mgl32.Vec3{9, 9, 40}, n-1))
		})},
		edge{"prims in a region of 16 cells", 1_000_000, region.ErrRegionFull.Error(), inRegion(1024, func(tx *region.Tx, owner agent.Identity, n int) error {
			return tx.MayBuild(owner, mgl32.Vec3{9, 9, 40}, n)
		})},
		edge{"rezzing at once", 1000, "too fast", inRegion(256, func(tx *region.Tx, owner agent.Identity, n int) error {
			return counted(0, func(int) error { return tx.Rez(box(owner.ID)) })(n)
		})},
		edge{"moves to undo", 8192, "forgotten", inRegion(256, func(tx *region.Tx, owner agent.Identity, n int) error {
			o, elsewhere := box(owner.ID), mgl32.Vec3{9, 9, 40}
			must(t, tx.Rez(o), counted(0, func(int) error {
				return tx.Transform(owner.ID, []region.Transform{{Prim: o.Root(), Whole: true, Position: &elsewhere}})
			})(n), counted(0, func(int) error { return tx.Undo(owner.ID, o) })(n))
			if o.Position == elsewhere {
				return errors.New("the first is forgotten")
			}
			return nil
		})},
		edge{"a prim's PBR overrides", 7000, "no room for more changes", inRegion(256, func(tx *region.Tx, owner agent.Identity, n int) error {
			const faces, header = 7, 1 + 3*7
			o := box(owner.ID)
			must(t, tx.Rez(o))
			return counted(0, func(face int) error {
				return building.PBREdit{PrimID: o.ID(), Face: face, Material: &uuid.Max, Override: xs((n - header + face) / faces)}.Apply(tx, owner.ID)
			})(faces)
		})},
		edge{"square metres in a second", 1024 * 1024, "too much ground", inRegion(1024, func(tx *region.Tx, owner agent.Identity, n int) error {
			return errors.Join(tx.Terraform(owner, raising(0, 1024, 1023), nil), tx.Terraform(owner, raising(0, 1023, 1), nil),
				tx.Terraform(owner, raising(0, n-1024*1023-1023, 1), nil))
		})},
		edge{"strokes to undo", 20, "no change to the ground", inRegion(256, func(tx *region.Tx, owner agent.Identity, n int) error {
			must(t, counted(0, func(i int) error { return tx.Terraform(owner, raising(i, 1, 1), nil) })(n))
			return counted(0, func(int) error { return tx.UndoTerraform(owner) })(n)
		})},
	)
}
