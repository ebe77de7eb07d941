package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/grid"
)

type checkCommand struct{ listFlags }

func (cmd *checkCommand) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		report, err := audit.Check(ctx, g.DB, c.progress)
		if err != nil {
			return err
		}
		if cmd.JSON {
			err = json.NewEncoder(c.out).Encode(report)
		} else {
			for _, fault := range report.Faults {
				fmt.Fprintln(c.out, fault)
			}
			_, err = fmt.Fprintf(c.out, "Checked %s, %s and %s. Assets that they name and this grid lacks, such as textures: %d.\n",
				counted(report.Assets, "asset"), counted(report.Items, "item"), counted(report.Objects, "object"), report.Absent)
		}
		if len(report.Faults) > 0 {
			return fmt.Errorf("faults found: %d; the first is that %s", len(report.Faults), report.Faults[0])
		}
		return err
	})
}

type collectCommand struct {
	listFlags
	DryRun bool `help:"Only list what would be done."`
}

func (cmd *collectCommand) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		if err := c.checkpoint(ctx, g); err != nil {
			return err
		}
		cases, err := audit.Unused(ctx, g.DB)
		if err == nil && !cmd.DryRun {
			err = audit.Collect(ctx, g.DB, cases)
		}
		if err != nil {
			return err
		}
		return printList(c, cmd.listFlags, cases, "VERDICT\tASSET\tBYTES\tNAME", func(a audit.Case) string {
			return fmt.Sprintf("%s\t%s\t%d\t%q", a.Verdict, a.ID, a.Size, a.Name)
		})
	})
}
