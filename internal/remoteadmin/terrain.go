package remoteadmin

import (
	"cmp"
	"errors"
	"io"

	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

func loadHeightmap(c call, r *reply) error {
	name, region, err := c.fileAndRegion(r)
	if err != nil {
		return err
	}
	heights, err := heightmap.ReadFile(name)
	if err != nil {
		return err
	}
	patches, err := heights.Patches(int(region.Size))
	if err != nil {
		return err
	}
	if _, err := c.Steward.Archives.KeepRegion(c.ctx, region); err != nil {
		return err
	}
	return c.grid.Estates.LoadTerrain(c.ctx, region, patches)
}

func saveHeightmap(c call, r *reply) error {
	name, region, err := c.fileAndRegion(r)
	format, formatErr := heightmap.FormatOf(name)
	if err := cmp.Or(err, formatErr); err != nil {
		return err
	}
	ground, err := c.grid.Estates.Terrain(c.ctx, region)
	if err != nil {
		return err
	}
	heights := heightmap.Of(ground)
	if !format.Holds(heights) {
		return errors.New("the ground is too high or too low for such a file: save a .r32 file")
	}
	return writeFile(name, func(w io.Writer) error { return format.Write(w, heights) })
}
