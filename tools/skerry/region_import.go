package main

import (
	"context"
	"fmt"
	"os"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/grid"
)

type regionImport struct {
	Files []string `arg:"" name:"file" help:"OpenSimulator's Regions.ini, or several."`
}

func (r regionImport) Run(ctx context.Context, c *console) error {
	var regions []atlas.Region
	for _, name := range r.Files {
		some, err := readRegions(name)
		if err != nil {
			return err
		}
		regions = append(regions, some...)
	}
	return c.withGrid(ctx, func(g *grid.Grid) error {
		owner, err := g.Accounts.Administrator(ctx)
		if err != nil {
			return err
		}
		for i := range regions {
			regions[i].Owner = owner.ID
		}
		added, err := g.Atlas.Import(ctx, regions)
		if err != nil {
			return fmt.Errorf("nothing was imported: %w", err)
		}
		for _, region := range added {
			c.reportAdded(region)
		}
		if known := len(regions) - len(added); known > 0 {
			fmt.Fprintf(c.out, "Here already: %d of %d.\n", known, len(regions))
		}
		return nil
	})
}

func readRegions(name string) ([]atlas.Region, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	regions, err := atlas.ReadINI(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return regions, nil
}
