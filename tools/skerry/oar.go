package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/grid"
)

type oarCommands struct {
	Load oarLoad `cmd:"" help:"Replace a region's objects, ground, parcels and settings with an archive's."`
	Save oarSave `cmd:"" reads-grid:"" help:"Write regions to an archive."`
}

type oarLoad struct {
	File         string    `arg:"" help:"The archive."`
	Region       string    `required:"" placeholder:"NAME" help:"The region. An archive's further regions go beside it."`
	Merge        bool      `help:"Add the archive's objects, and keep all that the region has."`
	MergeTerrain bool      `help:"Merge, and take the archive's ground too."`
	MergeParcels bool      `help:"Merge, and take the archive's parcels too."`
	Offset       []float32 `placeholder:"X,Y,Z" help:"Move the archive's contents by so many metres."`
	Crop         bool      `help:"Leave out what does not fit the region."`
	SkipDamaged  bool      `help:"Leave out objects that cannot be read."`
	Owner        string    `placeholder:"\"FIRST LAST\"" xor:"absent" help:"The resident who gets what belongs to people with no account here."`
	From         string    `placeholder:"GRID" xor:"absent" help:"The grid from which people with no account here may visit their things."`
}

func (cmd oarLoad) Run(ctx context.Context, c *console) (err error) {
	options := archive.LoadOptions{
		Merge: cmd.Merge || cmd.MergeTerrain || cmd.MergeParcels, MergeTerrain: cmd.MergeTerrain, MergeParcels: cmd.MergeParcels,
		Crop: cmd.Crop, SkipDamaged: cmd.SkipDamaged,
	}
	if copy(options.Offset[:], cmd.Offset); len(cmd.Offset) == 1 || len(cmd.Offset) > 3 {
		return errors.New("--offset takes X,Y or X,Y,Z in metres, such as 256,0")
	}
	if cmd.From != "" {
		if options.From, err = hypergrid.ParseGrid(cmd.From); err != nil {
			return err
		}
	}
	return c.withRegion(ctx, cmd.Region, func(g *grid.Grid, r atlas.Region) error {
		if cmd.Owner != "" {
			first, last := account.SplitName(cmd.Owner)
			heir, err := g.Accounts.ByName(ctx, first, last)
			if options.Heir = heir.ID; err != nil {
				return fmt.Errorf("%q: %w", cmd.Owner, err)
			}
		}
		report, err := c.loadArchive(g, cmd.File, func(s archive.Service, file io.Reader) (archive.Report, error) {
			return s.LoadOAR(ctx, file, r, options)
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(c.out, "Loaded %s into %s.\n", regionContents(report), r.Name)
		if report.AbsentOwners > 0 && cmd.From == "" {
			fmt.Fprintf(c.errOut, "Owners with no account here, whose things stay theirs: %d. Load with --owner to give those to a resident, "+
				"or with --from GRID to let them visit.\n", report.AbsentOwners)
		}
		return nil
	})
}

func regionContents(r archive.Report) string {
	contents := fmt.Sprintf("%s (%s), %s and %s", counted(r.Objects, "object"), counted(r.Prims, "prim"), counted(r.Parcels, "parcel"), counted(r.Assets, "asset"))
	if r.Regions > 1 {
		return counted(r.Regions, "region") + " with " + contents
	}
	return contents
}

type oarSave struct {
	File     string   `arg:"" help:"The archive to write."`
	Region   []string `required:"" xor:"which" sep:"none" placeholder:"NAME" help:"A region. Repeat it for several."`
	All      bool     `required:"" xor:"which" help:"Save every region."`
	As       string   `placeholder:"\"FIRST LAST\"" help:"Save only the objects that this resident may take from the grid."`
	NoAssets bool     `help:"Leave out textures, scripts and the other assets."`
}

func (cmd oarSave) Run(ctx context.Context, c *console) error {
	save := func(g *grid.Grid, resident account.Account) error {
		regions, err := cmd.regions(ctx, g)
		if err != nil {
			return err
		}
		report, err := c.saveArchive(ctx, g, cmd.File, func(s archive.Service, file io.Writer) (archive.Report, error) {
			return s.SaveOAR(ctx, file, regions, archive.SaveOptions{Resident: resident.ID, NoAssets: cmd.NoAssets})
		})
		if err == nil {
			fmt.Fprintf(c.out, "Saved %s to %s.\n", regionContents(report), cmd.File)
		}
		return err
	}
	if cmd.As != "" {
		return c.withUser(ctx, cmd.As, save)
	}
	return c.withGrid(ctx, func(g *grid.Grid) error { return save(g, account.Account{}) })
}

func (cmd oarSave) regions(ctx context.Context, g *grid.Grid) (regions []atlas.Region, err error) {
	if cmd.All {
		if regions, err = g.Atlas.List(ctx); len(regions) == 0 {
			return nil, cmp.Or(err, errors.New("this grid has no regions"))
		}
	}
	for _, name := range cmd.Region {
		r, err := g.Atlas.ByName(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		} else if !slices.Contains(regions, r) {
			regions = append(regions, r)
		}
	}
	return regions, nil
}
