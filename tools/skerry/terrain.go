package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

type terrainCommands struct {
	Load terrainLoad `cmd:"" help:"Replace a region's ground with a file's."`
	Save terrainSave `cmd:"" reads-grid:"" help:"Write a region's ground to a file."`
}

type terrainFile struct {
	File   string `arg:"" help:"A .r32, .raw (Linden RAW) or .png file."`
	Region string `required:"" placeholder:"NAME" help:"The region."`
}

type terrainLoad struct {
	terrainFile
	Fit     bool      `help:"Stretch or shrink a file of another size to the region."`
	Heights []float32 `placeholder:"LOW,HIGH" help:"Put the file's lowest and highest ground at these heights, in metres."`
}

func (t terrainLoad) Run(ctx context.Context, c *console) error {
	heights, err := heightmap.ReadFile(t.File)
	if err != nil {
		return err
	}
	if len(t.Heights) == 2 && t.Heights[0] <= t.Heights[1] {
		heights.Spread(t.Heights[0], t.Heights[1])
	} else if t.Heights != nil {
		return errors.New("--heights takes two numbers, the lower first, such as 15,60")
	}
	return c.withRegion(ctx, t.Region, func(g *grid.Grid, r atlas.Region) error {
		if t.Fit {
			heights = heights.Fit(int(r.Size))
		}
		patches, err := heights.Patches(int(r.Size))
		if err != nil {
			return fmt.Errorf("%s: %w (see --fit and --heights)", t.File, err)
		}
		land, err := g.Estates.Land(ctx, r)
		if err != nil {
			return err
		}
		if err := c.keepRegion(ctx, g, r); err != nil {
			return err
		}
		if err := g.Estates.LoadTerrain(ctx, r, patches); err != nil {
			return err
		}
		low, high := heights.Span()
		fmt.Fprintf(c.out, "Loaded ground from %.1f to %.1f m into %s.\n", low, high, r.Name)
		if water := land.Estate.WaterHeight; high < water {
			fmt.Fprintf(c.errOut, "All of it lies under the water at %g m. --heights LOW,HIGH would raise it.\n", water)
		}
		return nil
	})
}

type terrainSave struct {
	terrainFile
	Clip bool `help:"Level the ground that is too high or too low for the file's format."`
}

func (t terrainSave) Run(ctx context.Context, c *console) error {
	format, err := heightmap.FormatOf(t.File)
	if err := cmp.Or(err, c.checkTarget(t.File)); err != nil {
		return err
	}
	return c.withRegion(ctx, t.Region, func(g *grid.Grid, r atlas.Region) error {
		ground, err := g.Estates.Terrain(ctx, r)
		if err != nil {
			return err
		}
		heights := heightmap.Of(ground)
		low, high := heights.Span()
		if !format.Holds(heights) && !t.Clip {
			return fmt.Errorf("the ground runs from %.1f to %.1f m, and such a file holds %.0f to %.0f m: save a .r32 file, or use --clip",
				low, high, format.Low, format.High)
		}
		if err := archive.WriteFile(t.File, func(w io.Writer) error { return format.Write(w, heights) }); err != nil {
			return err
		}
		fmt.Fprintf(c.out, "Saved the ground of %s to %s.\n", r.Name, t.File)
		return nil
	})
}
